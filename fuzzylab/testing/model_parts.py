"""The contracts of a model's parts: conditions, t-norms, consequents and combinations."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from itertools import count
from pathlib import Path
from string import Formatter
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from fuzzylab.errors import ModelError
from fuzzylab.language.parsing import parse_model
from fuzzylab.model import lookup
from fuzzylab.model.fuzzy_model import FuzzyModel
from fuzzylab.model.storage import load_model
from fuzzylab.plugin import registry
from fuzzylab.testing.contract import PURE, Contract

_LABELS = """
x: low up to 2; medium at 5; high from 8
z: low up to 3; high from 7
"""
_OUTPUT_LABELS = "y: low up to 20; medium at 50; high from 80\n"
_ANTECEDENTS = ("x is low", "x is medium AND z is high", "x is at least medium AND z is low")
_OUTCOMES = {
    "numbers": ("y is low", "y is high", "y is medium"),
    "classes": ("y is no", "y is yes (70%), no (30%)", "y is maybe"),
    "effects": ("add 30", "subtract 45", "add 7"),
    "odds": ("odds of no x 3", "odds of yes x 0.2", "odds of maybe x 5"),
}


def check_t_norm(t_norm: Any) -> None:
    """It is commutative, associative and monotone, 1 is neutral, and it works on arrays."""
    contract = Contract("t_norm", t_norm)
    degrees = np.linspace(0, 1, 11)
    a, b, c = np.meshgrid(degrees, degrees, degrees, indexing="ij")
    a.flags.writeable = b.flags.writeable = False
    with contract.watching(), np.errstate(all="ignore"):
        join = contract.component
        joined = contract.repeatable(lambda: np.asarray(join(a, b)), PURE)
        contract.require(joined.shape == a.shape, "must join arrays element by element.")
        contract.require(np.isfinite(joined).all(), "gave NaN. Guard a division of 0 by 0.")
        laws = {
            "leave a degree as it is beside 1": np.allclose(join(a, np.ones_like(a)), a),
            "be commutative": np.allclose(joined, join(b, a)),
            "never fall as a degree rises": (np.diff(joined, axis=0) >= -1e-12).all(),
            "give 0 beside 0": np.allclose(joined[0], 0),
            "be associative": np.allclose(join(joined, c), join(a, join(b, c))),
        }
        for law, holds in laws.items():
            contract.require(holds, f"is no t-norm: it must {law}.")


def check_condition(condition: Any, example: str = "") -> None:
    """Degrees lie from 0 to 1, and it is printed, parsed, edited and saved without loss.

    Args:
        example: words of its kind, about a column from 0 to 10 with the labels low, medium and
            high, or one with the categories red, green and blue. By default its `example`, or its
            `form` with rising numbers.
    """
    contract = Contract("condition", condition)
    with contract.watching(), _registered(contract) as (_, cls):
        clause = f"{'colour' if cls.categorical else 'x'} is {example or _example(cls, 'medium')}"
        model = _parsed(f"IF {clause} THEN y is 9\nIF {clause} AND z is low THEN y is 70", False)
        _require_own_kind(contract, model.rules[0].conditions[0], cls)
        firing = model.firing(_table()[0])
        contract.require(firing.any(), f"is never true in {clause!r}. Give another `example`.")
        _check_model(contract, model)


def check_consequent(consequent: Any, example: str = "") -> None:
    """Values are finite, and it is printed, parsed, edited and saved without loss.

    Args:
        example: words of its kind, about the inputs x and z, and an output from 0 to 100 with the
            labels low, medium and high, or one with the classes no, yes and maybe.
    """
    contract = Contract("consequent", consequent)
    with contract.watching(), _registered(contract) as (_, cls):
        words = example or _example(cls, "z")
        outcome = f"y is {words}"
        if cls.is_effect:
            outcome = words if cls.categorical else f"add {words}"
        model = _parsed(f"IF x is low THEN {outcome}", cls.categorical)
        _require_own_kind(contract, model.outcomes(model.rules[0])[0], cls)
        _check_model(contract, model)


def check_combination(combination: Any) -> None:
    """Contributions add up to the outputs, and its design matrix is the same dense and sparse.

    It may refuse numbers or classes, but not both.
    """
    contract = Contract("combination", combination)
    with contract.watching(), _registered(contract) as (name, cls):
        models = []
        for outcomes in ("effects", "odds") if cls.adds_up else ("numbers", "classes"):
            pairs = zip(_ANTECEDENTS, _OUTCOMES[outcomes], strict=True)
            rules = "\n".join(f"IF {antecedent} THEN {outcome}" for antecedent, outcome in pairs)
            model = _parsed(rules, outcomes in ("odds", "classes"))
            with suppress(ModelError):
                models.append(replace(model, combination=name))
        contract.require(models, "refuses both numbers and classes.")
        for model in models:
            _check_model(contract, model)
            _check_model(contract, model.subset([]))
            firing = model.firing(_table()[0])
            roots = np.linspace(0.5, 2, len(firing))
            scattered = model.combiner.design(sparse.csc_array(firing), roots).toarray()
            contract.require(
                np.allclose(scattered, model.combiner.design(firing, roots)),
                "gave other design matrices for dense and for sparse firing.",
            )


@contextmanager
def _registered(contract: Contract) -> Iterator[tuple[str, Any]]:
    """Its name and its class, which is registered for the time if it has no name."""
    cls = contract.component
    with registry.temporary():
        names = [name for name, known in lookup.parts(contract.kind).items() if known is cls]
        if not names:
            registry.register(contract.kind, "under_check", cls)
        name = [*names, "under_check"][0]
        yield name, lookup.part(contract.kind, name)


def _example(cls: Any, word: str) -> str:
    numbers, fields = count(2), cls.__dataclass_fields__
    names = [name for _, name, _, _ in Formatter().parse(cls.form) if name]
    if missing := set(names) - fields.keys():
        raise TypeError(f"its form names {min(missing)!r}, which is no field of a frozen dataclass")
    values = {name: word if fields[name].type in (str, "str") else next(numbers) for name in names}
    return cls.example or cls.form.format_map(values)


def _table(of_classes: bool = False) -> tuple[pd.DataFrame, Any]:
    rng = np.random.default_rng(0)
    x = np.linspace(0, 10, 41)
    X = pd.DataFrame(
        {"x": x, "z": rng.permutation(x), "colour": rng.choice(["red", "green", "blue"], 41)}
    )
    X.loc[[8, 21]] = np.nan
    return X, rng.choice(["no", "yes", "maybe"], 41) if of_classes else 10 * x


def _parsed(rules: str, of_classes: bool) -> FuzzyModel:
    return parse_model(rules + _LABELS + _OUTPUT_LABELS * (not of_classes), *_table(of_classes))


def _require_own_kind(contract: Contract, part: Any, cls: type) -> None:
    contract.require(
        type(part) is cls,
        f"has an example that was read as a {type(part).__name__}. Give it words of its own.",
    )


def _check_model(contract: Contract, model: FuzzyModel) -> None:
    X, y = _table(bool(model.schema.classes))
    outputs = contract.repeatable(lambda: model.outputs(X), PURE)
    contract.require(
        np.allclose(
            np.hstack([model.outputs(X[at : at + 5]) for at in range(0, len(X), 5)]), outputs
        ),
        "lets one row change the outputs of another.",
    )
    if model.schema.classes:
        are_chances = outputs.min() >= 0 and np.allclose(outputs.sum(axis=0), 1)
        contract.require(are_chances, "gave class probabilities that do not add up to 1.")
    added = [np.sum([r.contribution for r in row.rules], axis=0) for row in model.explain(X)]
    contract.require(
        np.allclose(np.transpose(added), outputs),
        "has contributions that do not add up to the outputs.",
    )
    reread = parse_model(str(model), X, y)
    contract.require(
        model.edit(str(model)) is model and np.allclose(reread.outputs(X), outputs, 0.01, 0.01),
        "prints words that are read back as another model. Make `parse` the inverse of `text`.",
    )
    with TemporaryDirectory() as folder:
        model.save(Path(folder, "model.json"))
        contract.require(
            load_model(folder) == model,
            "is loaded as another model. Make `from_record` the inverse of `record`.",
        )
