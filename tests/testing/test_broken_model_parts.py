from dataclasses import dataclass

import numpy as np
import pytest

import fuzzylab as fl
from fuzzylab.testing import ContractError, check_component


def condition(degree=lambda self, x, domain: np.exp(-abs(x - self.at)), **members):
    members = {"__annotations__": {"at": float}, "form": "by {at}", "degree": degree} | members
    return dataclass(frozen=True)(type("Mine", (fl.Condition,), members))


def consequent(value=lambda self, inputs, domain: self.by * inputs[self.of] ** 2, **members):
    fields = {"by": float, "of": str}
    members = {
        "__annotations__": fields,
        "form": "{by} times {of} squared",
        "value": value,
    } | members
    return dataclass(frozen=True)(type("Mine", (fl.Consequent,), members))


def combination(shares=lambda self, fired: fired.pulls / 3, **members):
    return type("Mine", (fl.Combination,), {"shares": shares} | members)


def refuse(self, model):
    raise fl.errors.ModelError("No.")


class Undecorated(fl.Condition):
    at: float
    form = "by {at}"


@pytest.mark.parametrize(
    ("kind", "part"),
    [("condition", condition()), ("consequent", consequent()), ("combination", combination())],
)
def test_the_unbroken_parts_pass(kind, part):
    check_component(kind, part)
    assert "under_check" not in fl.registry.names(kind)


BROKEN_PARTS = [
    ("t_norm", lambda a, b: (a + b) / 2, "leave a degree as it is beside 1"),
    ("t_norm", lambda a, b: a * b**2, "commutative"),
    ("t_norm", lambda a, b: a * b * (1 + (1 - a) * (1 - b)), "associative"),
    ("t_norm", lambda a, b: a * b / (a + b - a * b), "Guard a division"),
    ("t_norm", lambda a, b: np.multiply(a, b, out=a), "Copy an argument"),
    ("condition", lambda x: x, "must be a subclass of fuzzylab.Condition"),
    ("condition", Undecorated, "no field of a frozen dataclass"),
    ("condition", condition(lambda self, x, domain: x), "outside 0 to 1"),
    ("condition", condition(lambda self, x, domain: 0 * x), "never true"),
    ("condition", condition(lambda self, x, domain: x / (1 + x.max())), "one row change"),
    ("condition", condition(text=lambda self, domain: "by 9"), "read back as another model"),
    ("condition", condition(record=lambda self: {"column": "x", "at": 0}), "loaded as another"),
    ("condition", condition(form="near {at} (sd 1)"), "'gaussian' and 'under_check' both read"),
    ("condition", condition(example="low"), "read as a Labels"),
    ("consequent", consequent(lambda self, inputs, domain: 1 / inputs["z"]), "not finite"),
    ("consequent", consequent(lambda self, inputs, domain: [1, 2]), "consequent Mine failed"),
    ("combination", combination(check=refuse), "refuses both"),
    (
        "combination",
        combination(outputs=lambda self, fired: 5.0),
        "do not add up to the outputs",
    ),
    ("combination", combination(words="their sum"), "read back as another|for rules"),
]


@pytest.mark.parametrize(("kind", "part", "message"), BROKEN_PARTS)
def test_a_broken_part_is_caught(kind, part, message):
    with pytest.raises(ContractError, match=message):
        check_component(kind, part)
