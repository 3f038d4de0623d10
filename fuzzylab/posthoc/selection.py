"""From a model to a front of its subsets."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from fuzzylab.data.dataset import Dataset
from fuzzylab.errors import DataError, PluginError, SettingError
from fuzzylab.model.fuzzy_model import FuzzyModel
from fuzzylab.plugin import registry
from fuzzylab.plugin.binding import bind_component
from fuzzylab.posthoc.method import Method
from fuzzylab.pruning.ranking import encoded_for
from fuzzylab.search.candidate import Candidate
from fuzzylab.search.evaluator import score
from fuzzylab.search.front import ESTIMATE, Front
from fuzzylab.search.harvest import start_alone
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


class Selector(Method):
    """A rule selector with its settings and every name looked up, for any process to run."""

    def run(self, model: FuzzyModel, data: Dataset, seed: int) -> Front:
        model.check_plain("pruned")
        name, front = self.resolved.name, self.call(model, data, seed)
        if not isinstance(front, Front) or not len(front):
            raise PluginError(f"The rule_selector {name!r} must give a Front, not {front!r:.40}.")
        record = (front.provenance or self.record(data, seed)) | {"selector": name}
        if learnt := model.provenance.get("learnt_with", model.provenance.get("settings")):
            record["learnt_with"] = learnt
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
    """Look up every name, and refuse any setting that the selector does not take."""
    given = dict(options or {})
    if isinstance(method, Selector):
        if given:
            raise SettingError(f"This selector has its settings already; leave out {[*given]}.")
        return method
    return Selector.of("rule_selector", method, task, given, n_outputs)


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
