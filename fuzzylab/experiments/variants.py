"""What a study compares: its algorithms, each alone and followed by its rule selections."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import cloudpickle
from sklearn.base import clone
from sklearn.utils import get_tags

from fuzzylab.common.escaping import one_line
from fuzzylab.common.tasks import CLASSIFICATION
from fuzzylab.errors import SettingError, check_choice
from fuzzylab.experiments.datasets import DataSet
from fuzzylab.experiments.fingerprints import Fingerprint, fingerprint
from fuzzylab.experiments.local_plugins import imported
from fuzzylab.experiments.methods import Baseline, Learner, Selection
from fuzzylab.experiments.rehearsal import rehearse, rehearse_estimator
from fuzzylab.experiments.sections import check_distinct, located, section
from fuzzylab.search.plan import resolve
from fuzzylab.search.provenance import plain
lazy from fuzzylab.posthoc.selection import resolve_selector

BUDGET_KEYS: dict[str, type] = {"evaluations": object, "max_rules": object}
_COMMON_KEYS: dict[str, type] = {"name": str, "options": dict}
_LEARNER_KEYS = _COMMON_KEYS | BUDGET_KEYS | {"algorithm": object, "class_weight": object}
_LEARNER_KEYS |= {"select": list}
_BASELINE_KEYS = _COMMON_KEYS | {"estimator": object, "prepare": bool}
_SELECTION_KEYS = _COMMON_KEYS | {"method": object}


class Packed(NamedTuple):
    """A method and the indices to measure, pickled, so that each run gets a fresh copy."""

    payload: bytes
    fingerprint: Fingerprint


@dataclass(frozen=True)
class Variant:
    """A column of the result tables. Without a `selection`, `learner` is its own name."""

    name: str
    learner: str
    selection: str
    settings: dict[str, Any]
    by_task: dict[str, Packed]


@dataclass(frozen=True)
class VariantReader:
    """Checks entries against every task of the study, and resolves their names."""

    tasks: dict[str, DataSet]  # a data set of each
    budget: dict[str, Any]
    indices: dict[str, Any]
    local_files: dict[str, str]

    def read(self, algorithms: list[Any], selections: list[Any]) -> list[Variant]:
        """Each algorithm, followed by its selections."""
        steps = []
        for number, given in enumerate(selections, 1):
            with located(f"selection {number}"):
                steps.append(self._selection(given))
        check_distinct("selection", [step.name for step in steps], "Give each a name.")
        variants = []
        for number, given in enumerate(algorithms, 1):
            with located(f"algorithm {number}"):
                variants += self._algorithm(given, {step.name: step for step in steps})
        check_distinct("algorithm", [variant.name for variant in variants], "Give each a name.")
        return variants

    def _algorithm(self, given: Any, steps: dict[str, Variant]) -> list[Variant]:
        if isinstance(given, str):
            given = {"estimator" if "." in given else "algorithm": given}
        elif hasattr(given, "fit"):
            given = {"estimator": given}
        if isinstance(given, dict) and "estimator" in given:
            return [self._baseline(section(given, _BASELINE_KEYS))]
        entry = section(given, _LEARNER_KEYS)
        chosen = entry.pop("select", list(steps))
        for name in chosen:
            check_choice("select", name, steps)
        learner = self._learner(entry)
        return [learner, *(_followed_by(learner, steps[name]) for name in chosen)]

    def _learner(self, entry: dict[str, Any]) -> Variant:
        algorithm = _named_part(entry, "algorithm")
        budget = {key: entry.pop(key) for key in BUDGET_KEYS if key in entry}
        if twice := budget.keys() & entry.get("options", {}).keys():
            raise SettingError(f"{min(twice)} is given twice: in options, and beside them.")
        options = entry["options"] = self.budget | budget | entry.get("options", {})
        weights = entry.get("class_weight")
        if not isinstance(weights, dict):
            check_choice("class_weight", weights, (None, "balanced"))
        methods = {task: Learner(resolve(algorithm, task, options), weights) for task in self.tasks}
        variant = self._variant(entry, algorithm, methods)
        for task, packed in variant.by_task.items():
            rehearse(packed.payload, self.tasks[task])
        return variant

    def _selection(self, given: Any) -> Variant:

        entry = section({"method": given} if isinstance(given, str) else given, _SELECTION_KEYS)
        method, options = _named_part(entry, "method"), entry.get("options", {})
        methods = {task: Selection(resolve_selector(method, task, options)) for task in self.tasks}
        return self._variant(entry, method, methods)

    def _baseline(self, entry: dict[str, Any]) -> Variant:
        given, options = entry["estimator"], entry.get("options", {})
        try:
            found = imported(given) if isinstance(given, str) else given
            if not hasattr(found, "fit"):
                raise TypeError("it has no fit method")
            made = (
                found(**options) if isinstance(found, type) else clone(found).set_params(**options)
            )
            kind = get_tags(made).estimator_type
            rehearse_estimator(made)
        except (AttributeError, ImportError, TypeError, ValueError) as error:
            raise SettingError(f"the estimator {given!r} is unusable: {one_line(error)}") from error
        name = type(made).__name__
        for task in self.tasks:
            if kind != ("classifier" if task == CLASSIFICATION else "regressor"):
                raise SettingError(f"{name} cannot do {task}, which a data set of the study needs.")
        baseline = Baseline(made, entry.get("prepare", True))
        if not isinstance(given, str):
            entry |= {"estimator": name, "options": made.get_params()}
        return self._variant(entry, name, dict.fromkeys(self.tasks, baseline))

    def _variant(self, entry: dict[str, Any], part: Any, methods: dict[str, Any]) -> Variant:
        name = entry.pop("name", part if isinstance(part, str) else None)
        if not name:
            raise SettingError("give it a name.")
        by_task = {task: self._pack(method) for task, method in methods.items()}
        return Variant(name, name, "", plain(entry), by_task)

    def _pack(self, method: Any) -> Packed:
        work = method, {} if isinstance(method, Baseline) else self.indices
        try:
            payload = cloudpickle.dumps(work)
        except Exception as error:
            raise SettingError(f"it cannot be sent to a worker: {one_line(error)}") from error
        return Packed(payload, fingerprint(work, self.local_files))


def _named_part(entry: dict[str, Any], key: str) -> Any:
    """The registry name or object under `key`; the entry's own name serves where there is none."""
    if key not in entry and "name" not in entry:
        raise SettingError(f"the key {key!r} is missing.")
    return entry.setdefault(key, entry.get("name"))


def _followed_by(learner: Variant, step: Variant) -> Variant:
    name = f"{learner.name} + {step.name}"
    return Variant(name, learner.name, step.name, step.settings, step.by_task)
