"""The model that every algorithm returns."""

import os
from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, field, fields
from functools import cached_property
from typing import Any, NoReturn

import numpy as np

from fuzzylab.common import bound
from fuzzylab.data.dataset import Dataset, Rows
from fuzzylab.data.encoding import encode_like
from fuzzylab.data.matching import match_rows
from fuzzylab.data.schema import Schema
from fuzzylab.errors import ModelError
from fuzzylab.model import checks
from fuzzylab.model.packed import PackedRules, pack
from fuzzylab.model.partition import Partition
from fuzzylab.model.rules import Labels, Rule, Trapezoid

T_NORMS = ("min", "product")
COMBINATIONS = ("mean", "winner")


class _Frozen(dict[str, Any]):
    """A dict that cannot be changed, and unlike a mapping proxy can be pickled."""

    def _refuse(self, *_: Any, **__: Any) -> NoReturn:
        raise TypeError("A model is immutable; dataclasses.replace makes a changed copy.")

    __setitem__ = __delitem__ = __ior__ = clear = pop = popitem = setdefault = update = _refuse

    def __reduce__(self) -> tuple[Any, ...]:
        return _Frozen, (dict(self),)


@dataclass(frozen=True, repr=False)
class FuzzyModel:
    """An immutable fuzzy rule model. X is a DataFrame, an array or a `Dataset` of its schema.

    Attributes:
        default: the ELSE rule's consequent, used where no rule fires.
        partitions: by column name. Those that no rule refers to are dropped.
        t_norm: how conditions join: "min" or "product".
        combination: "mean" is the firing-weighted mean of the consequents. With "winner", for
            classes, each class scores as its strongest rule.
        else_weight: the strength with which ELSE joins the mean on every row.
        scores: the objectives and errors that the search measured, by name.
        provenance: the seed, settings, versions and data hash of that search.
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

    def __post_init__(self) -> None:
        if self.t_norm not in T_NORMS:
            raise ModelError(f"t_norm must be one of {T_NORMS}, not {self.t_norm!r}.")
        if self.combination not in COMBINATIONS:
            raise ModelError(f"combination is one of {COMBINATIONS}, not {self.combination!r}.")
        else_weight = checks.number(self.else_weight, "else_weight")
        if else_weight < 0:
            raise ModelError(f"else_weight cannot be negative, but is {else_weight}.")
        if self.combination == "winner" and (else_weight or not self.schema.classes):
            raise ModelError("The winner combination is for classes, with an else_weight of 0.")
        self._set(
            rules=checks.checked_rules(self.schema, self.rules, self.partitions),
            default=checks.checked_consequent(self.schema, self.default),
            else_weight=else_weight,
            scores=_Frozen(self.scores),
            provenance=_Frozen(self.provenance),
        )
        self._drop_unused_partitions()

    def _drop_unused_partitions(self) -> None:
        used = {condition.column for condition in self.conditions if isinstance(condition, Labels)}
        if any(rule.labels is not None for rule in self.rules):
            used.update(output.name for output in self.schema.outputs)
        names = sorted(used, key=self.schema.index.__getitem__)
        self._set(partitions=_Frozen({name: self.partitions[name] for name in names}))

    def _set(self, **values: Any) -> None:
        self.__dict__.update(values)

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
    def conditions(self) -> tuple[Any, ...]:
        """The distinct conditions of all rules."""
        return tuple(dict.fromkeys(c for rule in self.rules for c in rule.conditions))

    @cached_property
    def variables(self) -> tuple[str, ...]:
        """The inputs that some rule uses, in the schema's order."""
        used = {condition.column for condition in self.conditions}
        return tuple(sorted(used, key=self.schema.index.__getitem__))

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
        """Labels of the partitions, categories of the used inputs, and rules' own trapezoids."""
        return (
            sum(map(len, self.partitions.values()))
            + sum(len(self.schema[name].categories) for name in self.variables)
            + sum(isinstance(condition, Trapezoid) for condition in self.conditions)
        )

    @cached_property
    def packed(self) -> PackedRules:
        manner = self.else_weight, self.t_norm == "product", self.combination == "winner"
        return pack(self.schema, self.rules, self.partitions, self.default, *manner)

    def outputs(self, X: Any) -> np.ndarray:
        """Outputs x rows, or class probabilities x rows."""
        return self.packed.infer(self.rows(X))[0]

    def predict(self, X: Any) -> np.ndarray:
        """A number or a class label a row; rows x outputs when there are several."""
        outputs = self.outputs(X)
        if self.schema.classes:
            return self.classes[outputs.argmax(axis=0)]
        return outputs[0] if len(outputs) == 1 else outputs.T

    def predict_proba(self, X: Any) -> np.ndarray:
        """Rows x classes."""
        if not self.schema.classes:
            raise ModelError("This model predicts numbers, so it has no class probabilities.")
        return self.outputs(X).T

    def covered(self, X: Any) -> np.ndarray:
        """For each row, whether a rule other than ELSE fires."""
        return self.packed.infer(self.rows(X))[1]

    def firing(self, X: Any) -> np.ndarray:
        """Rows x rules: how well each row matches each rule, neither weighted nor normalised."""
        return self.packed.firing(self.rows(X))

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

    def subset(self, rules: Iterable[int]) -> FuzzyModel:
        """The model with only the rules at these positions, in this order."""
        model = object.__new__(FuzzyModel)  # these rules were checked, and searches make many
        model._set(**{entry.name: getattr(self, entry.name) for entry in fields(self)})
        model._set(rules=tuple([self.rules[r] for r in rules]), scores=_Frozen())
        model._drop_unused_partitions()
        return model

    def annotated(self, scores: Mapping[str, float], provenance: Mapping[str, Any]) -> FuzzyModel:
        """The same model, with a record of what was measured and how."""
        model = copy(self)
        model._set(scores=_Frozen(scores), provenance=_Frozen(provenance))
        return model

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the model as JSON, which `load_model` restores bit for bit."""
        bound.save(self, path)

    def __str__(self) -> str:
        return bound.text(self)

    def __repr__(self) -> str:
        sizes = f"{self.n_rules} rules, {self.n_conditions} conditions, {self.n_variables} inputs"
        return f"<FuzzyModel for {self.task}: {sizes}>"

    def _repr_html_(self) -> str:
        return bound.html(self)

    def rows(self, X: Any) -> Rows:
        """X as `packed` takes it."""
        if not isinstance(X, Dataset):
            return match_rows(self.schema, X, self.variables)
        if X.schema is not self.schema and X.schema != self.schema:
            raise ModelError("This Dataset was encoded for another model; use model.encode.")
        return X.as_rows
