"""From a model to a front of its subsets."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from fuzzylab.data.dataset import Dataset
from fuzzylab.errors import DataError, PluginError, SettingError, check_number
from fuzzylab.model.fuzzy_model import FuzzyModel
from fuzzylab.plugin import registry
from fuzzylab.plugin.binding import Resolved, bind_component, check_settings, resolve_component
from fuzzylab.pruning.ranking import encoded_for
from fuzzylab.search.candidate import Candidate
from fuzzylab.search.evaluator import score
from fuzzylab.search.front import ESTIMATE, Front
from fuzzylab.search.harvest import start_alone
from fuzzylab.search.plan import resolve
from fuzzylab.search.provenance import of_rows, settings_record, versions
from fuzzylab.search.toolbox import seed_from

KEPT = "kept_rules"


def select_rules(
    model: FuzzyModel,
    X: Any,
    y: Any = None,
    method: Any = "spea2",
    random_state: Any = 0,
    *,
    sample_weight: Any = None,
    class_weight: Any = None,
    **options: Any,
) -> Front:
    """A front of models that each have some of the model's rules.

    A member's `provenance["kept_rules"]` lists the positions that its rules have in `model`.

    Args:
        method: a registered rule selector, or a function `f(model, data)`.
        options: its settings, such as `max_rules`, `measure` or `refit`. `spea2` takes all that
            `build_toolbox("rule_subset", ...)` does.
    """
    if y is None and not isinstance(X, Dataset):
        raise DataError("Selecting rules needs the target y.")
    data = encoded_for(model, X, y, sample_weight, class_weight)
    selector = resolve_selector(method, data.task, options, len(data.schema.outputs))
    return selector.run(model, data, seed_from(random_state))


@dataclass(frozen=True)
class Selector:
    """A rule selector with its settings and every name looked up, for any process to run."""

    resolved: Resolved
    settings: Mapping[str, Any]

    def run(self, model: FuzzyModel, data: Dataset, seed: int) -> Front:
        model.check_plain("pruned")
        from_the_run = {"data": data, "seed": seed, "rng": np.random.default_rng(seed)}
        name, values = self.resolved.name, {"max_rules": None, **self.settings, **from_the_run}
        with threadpool_limits(1):  # the last digits of BLAS, and so ties, vary with its threads
            front = self.resolved.bind(values)(model, data)
        if not isinstance(front, Front) or not len(front):
            raise PluginError(f"The rule_selector {name!r} must give a Front, not {front!r:.40}.")
        record = front.provenance or {
            "seed": seed,
            "settings": settings_record(self.resolved.in_force(self.settings), self.settings),
            **of_rows(data),
            "versions": dict(versions()),
        }
        record = record | {"selector": name}
        positions = _positions_by_conditions(model)
        members = []
        for member in front:
            kept = _kept(model, positions, member)
            own = _inherited(model, member, kept) | record | {KEPT: kept}
            scores = _scores(member, model, data, front.objectives)
            members.append(member.observed_on(data).annotated(scores, own))
        return type(front)(
            members,
            front.objectives,
            front.weights,
            tolerance=front.tolerance,
            logbook=front.logbook,
            provenance=record,
            stopped=front.stopped,
            constant=start_alone(model.annotated({}, record | {KEPT: []}), data),
        )


def resolve_selector(
    method: Any, task: str, options: Mapping[str, Any] | None = None, n_outputs: int = 1
) -> Selector:
    """Look up every name, and refuse any setting that the selector does not take.

    A selector with a setting `Part("algorithm", ...)` receives that algorithm as a plan, which
    holds all the options that are not the selector's own.
    """
    given = dict(options or {})
    if isinstance(method, Selector):
        if given:
            raise SettingError(f"This selector has its settings already; leave out {[*given]}.")
        return method
    if given.get("max_rules") is not None:
        check_number("max_rules", given["max_rules"], 1, whole=True)
    resolved = resolve_component("rule_selector", method, given)
    own = {*resolved.settings(), *({"max_rules"} & resolved.defaults.keys())}
    for key, inner in resolved.nested.items():
        if inner and inner.kind == "algorithm":
            passed_on = {name: given.pop(name) for name in list(given) if name not in own}
            plan = resolve(inner.component, task, passed_on, n_outputs)
            planned = replace(inner, component=replace(plan, name=inner.name))
            resolved = replace(resolved, nested={**resolved.nested, key: planned})
    check_settings(given, own, f"The rule_selector {resolved.name!r}")
    return Selector(resolved, given)


def _inherited(model: FuzzyModel, member: FuzzyModel, kept: list[int]) -> dict[str, Any]:
    """Consequents that were not fitted again still bear the weights that their classes had."""
    pairs = zip(member.rules, kept, strict=True)
    if any(rule.consequent != model.rules[at].consequent for rule, at in pairs):
        return {}
    return {key: value for key, value in model.provenance.items() if key == "class_weight"}


def _scores(
    member: FuzzyModel, model: FuzzyModel, data: Dataset, objectives: Sequence[str]
) -> dict[str, float]:
    """The selector's own scores, and those that it left to be measured."""
    # A copy of the model brings along scores that were measured on other rules, or other rows.
    scores = {} if member.scores == model.scores else dict(member.scores)
    by_chances = model.adds_up and data.schema.classes
    wanted = {name: name for name in objectives if name in registry.names("objective")}
    wanted[ESTIMATE] = "penalised_log_loss" if by_chances else "penalised_error"
    candidate = Candidate(member, data)
    for key, name in wanted.items():
        if key not in scores:
            scores[key] = score(name, bind_component("objective", name, {}, data=data), candidate)
    return scores


def _positions_by_conditions(model: FuzzyModel) -> dict[Any, list[int]]:
    positions = defaultdict(list)
    for position, rule in enumerate(model.rules):
        positions[rule.conditions].append(position)
    return positions


def _kept(model: FuzzyModel, positions: dict[Any, list[int]], member: FuzzyModel) -> list[int]:
    """Rules are told by their conditions, since a refit changes the consequents."""
    kept: dict[int, None] = {}
    for rule in member.rules:
        free = [position for position in positions[rule.conditions] if position not in kept]
        if not free:
            raise PluginError("A rule_selector returned a rule that the model does not have.")
        unchanged = [position for position in free if model.rules[position] == rule]
        kept[(unchanged or free)[0]] = None
    return list(kept)
