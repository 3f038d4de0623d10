"""A component that works on a finished model, ready to run."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from threadpoolctl import threadpool_limits

from fuzzylab.data.dataset import Dataset
from fuzzylab.errors import check_number
from fuzzylab.model.fuzzy_model import FuzzyModel
from fuzzylab.plugin.binding import Resolved, check_settings, resolve_component
from fuzzylab.search.plan import resolve
from fuzzylab.search.provenance import of_rows, settings_record, versions


@dataclass(frozen=True)
class Method:
    resolved: Resolved
    settings: Mapping[str, Any]

    @classmethod
    def of(
        cls, kind: str, method: Any, task: str, options: Mapping[str, Any], n_outputs: int
    ) -> Self:
        """Look up every name, and refuse any setting that the component does not take.

        One with a setting `Part("algorithm", ...)` receives that algorithm as a plan, which holds
        all the options that are not the component's own.
        """
        given = dict(options)
        if given.get("max_rules") is not None:
            check_number("max_rules", given["max_rules"], 1, whole=True)
        resolved = resolve_component(kind, method, given)
        own = {*resolved.settings(), *({"max_rules"} & resolved.defaults.keys())}
        for key, inner in resolved.nested.items():
            if inner and inner.kind == "algorithm":
                passed_on = {name: given.pop(name) for name in list(given) if name not in own}
                plan = resolve(inner.component, task, passed_on, n_outputs)
                planned = replace(inner, component=replace(plan, name=inner.name))
                resolved = replace(resolved, nested={**resolved.nested, key: planned})
        check_settings(given, own, f"The {kind} {resolved.name!r}")
        return cls(resolved, given)

    def call(self, model: FuzzyModel, data: Dataset, seed: int) -> Any:
        from_the_run = {"data": data, "seed": seed, "rng": np.random.default_rng(seed)}
        values = {"max_rules": None, **self.settings, **from_the_run}
        with threadpool_limits(1):  # the last digits of BLAS, and so ties, vary with its threads
            return self.resolved.bind(values)(model, data)

    def record(self, data: Dataset, seed: int) -> dict[str, Any]:
        return {
            "seed": seed,
            "settings": settings_record(self.resolved.in_force(self.settings), self.settings),
            **of_rows(data),
            "versions": dict(versions()),
        }
