"""The promises that every kind of component makes."""

import pickle
import random
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import cloudpickle
import numpy as np

from fuzzylab.model.fuzzy_model import FuzzyModel
from fuzzylab.plugin import registry
from fuzzylab.plugin.components import name_of
from fuzzylab.search.individual import Individual

SAME_SEED = (
    "gave two results for one seed. Draw numbers from the `rng` parameter alone, and keep no "
    "state between runs."
)
PURE = "gave two results for one input. It must be pure: keep no state, and draw no numbers."


class ContractError(AssertionError):
    """A component broke its contract."""


@dataclass(frozen=True)
class Contract:
    """The component under check."""

    kind: str
    given: Any

    @property
    def component(self) -> Any:
        return registry.resolve(self.kind, self.given)

    def require(self, holds: Any, fault: str) -> None:
        if not holds:
            name = self.given if isinstance(self.given, str) else name_of(self.given)
            raise ContractError(f"The {self.kind} {name!r} {fault}")

    @contextmanager
    def watching(self) -> Iterator[None]:
        """Checks that hold whatever the component does; its own exceptions become failures."""
        component = self.component
        try:
            pickle.loads(cloudpickle.dumps(component))
        except Exception as error:
            self.require(
                False,
                f"cannot be pickled for a worker process ({error}). Hold no lock, file or "
                "generator at module level or in a closure; make it when the run starts.",
            )
        before = _global_generators()
        try:
            yield
        except ContractError:
            raise
        except Exception as error:
            writes = "read-only" in str(error) or "immutable" in str(error)
            advice = (
                "Copy an argument before changing it." if writes else "See fuzzylab.interfaces."
            )
            self.require(
                False, f"raised {type(error).__name__}: {str(error).rstrip('.')}. {advice}"
            )
        self.require(
            _global_generators() == before,
            "draws from `random` or `numpy.random`. Add a parameter `rng`, and draw from that.",
        )

    def repeatable(self, compute: Callable[[], Any], fault: str = SAME_SEED) -> Any:
        """The result of `compute`, which must be the same twice."""
        first = compute()
        self.require(snapshot(first) == snapshot(compute()), fault)
        return first


def snapshot(value: Any) -> Any:
    """Equal for values that hold the same, and untouched by later changes to them."""
    if isinstance(value, Individual):
        return snapshot(value.genome), value.fitness.wvalues
    if isinstance(value, np.ndarray):
        return value.shape, value.tobytes()
    if isinstance(value, FuzzyModel):
        return value
    if isinstance(value, list | tuple):
        return [snapshot(item) for item in value]
    if isinstance(value, dict):
        return {key: snapshot(item) for key, item in value.items()}
    names = [*getattr(value, "__dict__", ()), *getattr(value, "__slots__", ())]
    names = [n for n in names if not isinstance(getattr(type(value), n, None), cached_property)]
    return snapshot({name: getattr(value, name, None) for name in names}) if names else repr(value)


def _global_generators() -> Any:
    return random.getstate(), snapshot(np.random.get_state())  # noqa: NPY002
