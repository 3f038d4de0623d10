"""The model that every algorithm returns."""

import os
import warnings
import weakref
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from itertools import chain
from typing import Any, NoReturn

import numpy as np

from fuzzylab.common import bound
from fuzzylab.data.dataset import Dataset, Rows
from fuzzylab.data.encoding import encode_like
from fuzzylab.data.matching import match_rows
from fuzzylab.data.schema import Schema
from fuzzylab.errors import DataError, ModelError, Notice
from fuzzylab.model import checks, lookup
from fuzzylab.model.combination import Combination
from fuzzylab.model.condition import Condition
from fuzzylab.model.consequent import Consequent
from fuzzylab.model.definition import Definition
from fuzzylab.model.domain import Domains, number
from fuzzylab.model.intervals import Interval, checked_interval
from fuzzylab.model.observed import Basis, Observed, is_laid_out_alike
from fuzzylab.model.observing import observations
from fuzzylab.model.packed import PackedRules, pack, repays_loading
from fuzzylab.model.partition import Partition
from fuzzylab.model.rules import Rule, outcomes_of
from fuzzylab.plugin import registry

type Inference = PackedRules | Definition


class _Frozen(dict[str, Any]):
    """A dict that cannot be changed, and unlike a mapping proxy can be pickled."""

    def _refuse(self, *_: Any, **__: Any) -> NoReturn:
        raise TypeError("A model is immutable; dataclasses.replace makes a changed copy.")

    __setitem__ = __delitem__ = __ior__ = clear = pop = popitem = setdefault = update = _refuse

    def __reduce__(self) -> tuple[Any, ...]:
        return _Frozen, (dict(self),)


@dataclass(frozen=True, repr=False, eq=False)
class FuzzyModel:
    """An immutable fuzzy rule model. X is a DataFrame, an array or a `Dataset` of its schema.

    Attributes:
        default: ELSE's consequent, used where no rule fires; or if rules add up, the start.
        partitions: by column name. Those that no rule refers to are dropped.
        t_norm: the registered name of how conditions join, such as "min" or "product".
        combination: that of how rules join: "mean", "winner", "sum" or "centre_of_gravity".
        else_weight: the strength with which ELSE joins the mean on every row.
        scores: the objectives and errors that the search measured, by name.
        provenance: the seed, settings, versions and data hash of that search.
        observed: the figures of all the rows on which its rules were observed.
        threshold: of two classes, the second is predicted from this chance up.
        interval: what `with_interval` measured. It goes when anything that predicts is changed.
        kept: by the conditions of each rule that its user asked for, the signs that they expect.
    """

    schema: Schema
    rules: Sequence[Rule]
    default: Any
    partitions: Mapping[str, Partition] = field(default_factory=dict)
    t_norm: str = "min"
    combination: str = "mean"
    else_weight: float = 0.0
    scores: Mapping[str, float] = field(default_factory=dict, compare=False)
    provenance: Mapping[str, Any] = field(default_factory=dict, compare=False)
    observed: Observed | None = field(default=None, compare=False)
    threshold: float | None = field(default=None, kw_only=True)
    interval: Interval | None = field(default=None, compare=False, kw_only=True)
    kept: Mapping[Any, Any] = field(default_factory=dict, compare=False, kw_only=True)
    _measured: list[Any] | None = field(default=None, compare=False, kw_only=True)
    _basis: Basis | None = field(default=None, compare=False, kw_only=True)

    def __post_init__(self) -> None:
        self._set(join=self.join, combiner=self.combiner)  # an unknown name is refused first
        else_weight = number(self.else_weight, "else_weight")
        if else_weight < 0:
            raise ModelError(f"else_weight cannot be negative, but is {else_weight}.")
        domains = Domains(self.schema, self.partitions)
        rules = self._basis.still_true(self._present_basis()) if self._basis else self.rules
        if self.observed is None:  # a rule's figures mean little without those of all rows
            rules = [r._replace(observed=None) if r.observed else r for r in rules]
        self._set(
            rules=checks.checked_rules(domains, rules, self.adds_up),
            observed=checks.checked_figures(self.schema, self.observed),
            default=checks.checked_numbers(domains, self.default, self.adds_up),
            else_weight=else_weight,
            scores=_Frozen(self.scores),
            provenance=_Frozen(self.provenance),
        )
        self._drop_unused_partitions()
        self.combiner.check(self)
        self._set(threshold=checks.checked_threshold(self.schema, self.threshold))
        self._set(kept=_Frozen(checks.checked_signs(self.schema, self.kept)))
        is_stale = self._measured is not None and self._measured != self._essence()
        self._set(interval=None if is_stale else checked_interval(self.schema, self.interval))
        self._set(_measured=self.interval and self._essence())

    def _drop_unused_partitions(self) -> None:
        used = {condition.column for condition in self.conditions if condition.uses_partition}
        if any(rule.labels is not None for rule in self.rules) or any(
            outcome.uses_partition for outcome in self.varying
        ):
            used.update(output.name for output in self.schema.outputs)
        names = sorted(used & self.partitions.keys(), key=self.schema.index.__getitem__)
        self._set(partitions=_Frozen({name: self.partitions[name] for name in names}))
        self._set(_basis=self.observed and self._present_basis())

    def _present_basis(self) -> Basis:
        return Basis(self.schema, self.partitions, self.t_norm, self.rules)

    def __getstate__(self) -> dict[str, Any]:
        """A t-norm or a combination that a script registered goes along, for another process."""
        named = ("t_norm", self.t_norm), ("combination", self.combination)
        return self._fields() | {"carried": registry.packed_script_components(*named)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        registry.adopt(state.pop("carried", {}))
        self._set(**state)

    def _fields(self) -> dict[str, Any]:
        return {entry.name: getattr(self, entry.name) for entry in fields(self)}

    def _set(self, **values: Any) -> None:
        self.__dict__.update(values)

    def __eq__(self, other: object) -> bool:
        """Inputs that no rule uses make no difference, and a file does not keep them."""
        return type(other) is type(self) and self._essence() == other._essence()

    def _essence(self) -> list[Any]:
        schema = self.schema.with_only(self.variables)
        return [schema, *(getattr(self, entry.name) for entry in fields(self)[1:] if entry.compare)]

    def __hash__(self) -> int:
        return hash((self.rules, self.default))

    @property
    def task(self) -> str:
        return self.schema.task

    @property
    def classes(self) -> np.ndarray:
        """The class labels as they were given, in the order of `predict_proba`'s columns."""
        labels = self.schema.classes
        plain = len(set(map(type, labels))) == 1 and not isinstance(labels[0], str)
        return np.array(labels, dtype=None if plain else object)

    @cached_property
    def join(self) -> Callable[[np.ndarray, np.ndarray], np.ndarray]:
        """The part that `t_norm` names."""
        return lookup.part("t_norm", self.t_norm)

    @cached_property
    def combiner(self) -> Combination:
        """The part that `combination` names."""
        return lookup.part("combination", self.combination)()

    @property
    def adds_up(self) -> bool:
        """Whether consequents are effects, and `default` is the start that they add to."""
        return self.combiner.adds_up

    @cached_property
    def domains(self) -> Domains:
        return Domains(self.schema, self.partitions)

    @cached_property
    def conditions(self) -> tuple[Condition, ...]:
        """The distinct conditions of all rules."""
        every = list(chain.from_iterable([rule.conditions for rule in self.rules]))
        return tuple(dict(zip(map(id, every), every, strict=True)).values())

    @cached_property
    def varying(self) -> tuple[Consequent, ...]:
        """The consequents that are more than plain numbers."""
        return tuple([c for rule in self.rules for c in rule.consequent if type(c) is not float])

    def outcomes(self, rule: Rule) -> tuple[Consequent, ...]:
        """What one of its rules says of each output, as parts."""
        return outcomes_of(rule, self.schema, self.adds_up)

    @cached_property
    def fallback(self) -> np.ndarray:
        """The outputs, or the class probabilities, where no rule fires."""
        one_row = Rows(np.zeros(0), np.zeros(0, np.int64), 1, 1)
        return self.definition.only(np.arange(0)).infer(one_row)[0][:, 0]

    @cached_property
    def variables(self) -> tuple[str, ...]:
        """The inputs that some rule uses, in the schema's order."""
        used = {condition.column for condition in self.conditions}
        used.update(name for outcome in self.varying for name in outcome.inputs)
        return tuple(sorted(used, key=self.schema.index.__getitem__))

    @property
    def filled_variables(self) -> tuple[str, ...]:
        """Those of the `variables` whose gaps some rule reads as a value."""
        read = {condition.column for condition in self.conditions if not condition.sees_gaps}
        read.update(name for outcome in self.varying for name in outcome.inputs)
        return tuple(name for name in self.variables if name in read)

    @property
    def n_rules(self) -> int:
        """The number of rules, without ELSE."""
        return len(self.rules)

    @property
    def n_conditions(self) -> int:
        return sum(len(rule.conditions) for rule in self.rules)

    @property
    def n_variables(self) -> int:
        return len(self.variables)

    @property
    def n_labels(self) -> int:
        """Labels of the partitions, categories of the used inputs, and rules' own sets."""
        return (
            sum(map(len, self.partitions.values()))
            + sum(len(self.schema[name].categories) for name in self.variables)
            + sum(condition.is_own_set for condition in self.conditions)
        )

    @cached_property
    def definition(self) -> Definition:
        return Definition(self)

    @cached_property
    def inference(self) -> Inference:
        """For heavy work: the kernel if every part has one, and else the definition."""
        return pack(self.definition) or self.definition

    def inference_for(self, n_rows: int) -> Inference:
        """Whichever is quicker for so many rows. The kernel and the definition agree exactly."""
        return self.inference if repays_loading(self.definition, n_rows) else self.definition

    def outputs(self, X: Any) -> np.ndarray:
        """Outputs x rows, or class probabilities x rows."""
        rows = self.rows(X)
        return self.inference_for(rows.n_rows).infer(rows)[0]

    def predict(self, X: Any) -> np.ndarray:
        """A number or a class label a row; rows x outputs when there are several."""
        outputs = self.outputs(X)
        if self.schema.classes:
            return self.classes[self.decide(outputs)]
        return outputs[0] if len(outputs) == 1 else outputs.T

    def decide(self, chances: np.ndarray) -> np.ndarray:
        """From classes x rows, the position of each row's predicted class."""
        if self.threshold is None:
            return chances.argmax(axis=0)
        return (chances[1] >= self.threshold).astype(np.intp)

    def with_threshold(self, threshold: float | None) -> FuzzyModel:
        """Of two classes, predict the second from this chance up. None predicts the likelier."""
        return replace(self, threshold=threshold)

    def with_interval(self, X: Any, y: Any, level: float = 0.9) -> FuzzyModel:
        """The model with `predict_interval`, measured on rows that it did not learn from."""
        if self.schema.classes:
            raise ModelError("Intervals are for numbers; for classes, use predict_proba.")
        if y is None:
            raise DataError("Measuring an interval needs the target y.")
        data = self.encode(X, y)
        seen = self.provenance.get("training_rows") == data.n_rows and self.observed
        if seen and np.allclose(seen.means, data.targets.mean(axis=1), 1e-9, 0):
            text = "These seem to be the training rows, on which an interval is too narrow."
            warnings.warn(text, Notice, 2)
        interval = Interval.of(self.outputs(data) - data.targets, level)
        return replace(self, interval=interval, _measured=None)

    def predict_interval(self, X: Any) -> np.ndarray:
        """Rows x (low, high); rows x outputs x 2 when there are several."""
        if self.interval is None:
            raise ModelError("This model has no interval; with_interval(X, y) gives it one.")
        ends = self.outputs(X).T[..., None] + np.outer(self.interval.margins, (-1, 1))
        return ends[:, 0] if ends.shape[1] == 1 else ends

    def predict_proba(self, X: Any) -> np.ndarray:
        """Rows x classes."""
        if not self.schema.classes:
            raise ModelError("This model predicts numbers, so it has no class probabilities.")
        return self.outputs(X).T

    def covered(self, X: Any) -> np.ndarray:
        """For each row, whether a rule other than ELSE fires."""
        rows = self.rows(X)
        return self.inference_for(rows.n_rows).infer(rows)[1]

    def firing(self, X: Any) -> np.ndarray:
        """Rows x rules: how well each row matches each rule, neither weighted nor normalised."""
        rows = self.rows(X)
        return self.inference_for(rows.n_rows).firing(rows)

    def explain(self, X: Any) -> Any:
        """For each row, the rules that fired and their shares of the prediction."""
        return bound.explain(self, X)

    def importance(self, X: Any) -> Any:
        """How much each input matters to the predictions for these rows."""
        return bound.importance(self, X)

    def score(self, X: Any, y: Any) -> dict[str, float]:
        """The usual measures of error on these rows, by name."""
        return bound.score(self, X, y)

    def edit(self, text: str) -> FuzzyModel:
        """The model that `text`, a changed copy of `str(model)`, describes."""
        return bound.edit(self, text)

    def encode(
        self, X: Any, y: Any = None, sample_weight: Any = None, class_weight: Any = None
    ) -> Dataset:
        """Rows as this model reads them, for components that work on a `Dataset`."""
        return encode_like(self.schema, X, y, self.variables, sample_weight, class_weight)

    def observed_on(self, X: Any, y: Any = None, sample_weight: Any = None) -> FuzzyModel:
        """The same model, with each rule's rows among these, and those rows' outcome."""
        if not isinstance(X, Dataset):
            if y is None:
                raise DataError("Observing a model's rules needs the target y.")
            X = self.encode(X, y, sample_weight)
        elif not is_laid_out_alike(X.schema, self.schema):
            raise ModelError("This Dataset was encoded for another model; use model.encode.")
        if (witness := vars(self).get("_witness")) and witness() is X:
            return self
        overall, figures = observations(self.definition, X)
        rules = [
            Rule(*rule[:4], own.rows / overall.rows, own)
            for rule, own in zip(self.rules, figures, strict=True)
        ]
        model = self.annotated(self.scores, self.provenance)
        model._set(rules=tuple(rules), observed=overall, _witness=weakref.ref(X))
        model._set(_basis=model._present_basis())
        return model

    def subset(self, rules: Iterable[int]) -> FuzzyModel:
        """The model with only the rules at these positions, in this order."""
        model = object.__new__(type(self))  # these rules were checked, and searches make many
        model._set(**self._fields(), join=self.join, combiner=self.combiner)
        model._set(rules=tuple([self.rules[r] for r in rules]), scores=_Frozen())
        model._set(interval=None, _measured=None)
        model._drop_unused_partitions()
        return model

    def annotated(self, scores: Mapping[str, float], provenance: Mapping[str, Any]) -> FuzzyModel:
        """The same model, with a record of what was measured and how."""
        model = object.__new__(type(self))
        model._set(**self.__dict__)
        model._set(scores=_Frozen(scores), provenance=_Frozen(provenance))
        return model

    def check_plain(self, done: str) -> None:
        """Refuse a subclass with behaviour or fields of its own, which its rules do not hold."""
        bases = [base for base in type(self).__mro__ if base not in FuzzyModel.__mro__]
        names = {name for base in bases for name in vars(base) if not name.startswith("__")}
        added = self._fields().keys() - FuzzyModel.__dataclass_fields__.keys()
        if own := names.intersection(dir(FuzzyModel)) | added:
            raise ModelError(
                f"A {type(self).__name__} cannot be {done}, since its own {', '.join(sorted(own))} "
                "would be lost. Register a condition, consequent, t_norm or combination instead."
            )

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the model as JSON, which `load_model` restores bit for bit."""
        self.check_plain("saved")
        bound.save(self, path)

    def __str__(self) -> str:
        return bound.text(self)

    def __repr__(self) -> str:
        sizes = f"{self.n_rules} rules, {self.n_conditions} conditions, {self.n_variables} inputs"
        return f"<FuzzyModel for {self.task}: {sizes}>"

    def _repr_html_(self) -> str:
        return bound.html(self)

    def rows(self, X: Any) -> Rows:
        """X as `inference` takes it."""
        if not isinstance(X, Dataset):
            return match_rows(self.schema, X, self.variables)
        if X.schema is self.schema:
            return X.as_rows
        # A model from a file has lost the inputs that it does not use, so positions may differ.
        theirs = {column.name: column for column in X.schema.inputs}
        if not all(n in theirs and self.schema[n].extends(theirs[n]) for n in self.variables):
            raise ModelError("This Dataset was encoded for another model; use model.encode.")
        positions = [
            X.schema.index[c.name] if c.name in self.variables else 0 for c in self.schema.inputs
        ]
        return X.as_rows._replace(offsets=X.as_rows.offsets[positions])
