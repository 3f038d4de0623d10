"""Contract checks for plugin authors. Each raises `ContractError`, saying what to change."""

from typing import Any

from fuzzylab.errors import check_choice
from fuzzylab.testing.contract import ContractError
from fuzzylab.testing.loops import check_loop
from fuzzylab.testing.model_parts import (
    check_combination,
    check_condition,
    check_consequent,
    check_t_norm,
)
from fuzzylab.testing.on_models import (
    check_exporter,
    check_relevance,
    check_rule_selector,
    check_tuner,
)
from fuzzylab.testing.operators import check_operator
from fuzzylab.testing.parts import (
    check_algorithm,
    check_encoding,
    check_objective,
    check_rule_learner,
    check_sampler,
)

__all__ = [
    "ContractError",
    "check_algorithm",
    "check_combination",
    "check_component",
    "check_condition",
    "check_consequent",
    "check_encoding",
    "check_exporter",
    "check_loop",
    "check_objective",
    "check_operator",
    "check_relevance",
    "check_rule_learner",
    "check_rule_selector",
    "check_sampler",
    "check_t_norm",
    "check_tuner",
]

_CHECKS: dict[str, Any] = {
    "encoding": check_encoding,
    "rule_learner": check_rule_learner,
    "operator": check_operator,
    "loop": check_loop,
    "objective": check_objective,
    "relevance": check_relevance,
    "sampler": check_sampler,
    "algorithm": check_algorithm,
    "rule_selector": check_rule_selector,
    "tuner": check_tuner,
    "exporter": check_exporter,
    "condition": check_condition,
    "t_norm": check_t_norm,
    "consequent": check_consequent,
    "combination": check_combination,
}


def check_component(kind: str, component: Any, **options: Any) -> None:
    """Check a component of any kind, given by name or as an object.

    A part of a search is tried inside an algorithm: the one given as `algorithm=`, else one that
    is composed of it, else the first that takes it. Other options are settings.
    """
    check_choice("kind", kind, _CHECKS)
    _CHECKS[kind](component, **options)
