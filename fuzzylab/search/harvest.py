"""From the last population to the front."""

from collections.abc import Sequence
from typing import Any

import moocore
import numpy as np
from deap import base

from fuzzylab.data.dataset import Dataset
from fuzzylab.model.fuzzy_model import FuzzyModel
from fuzzylab.search.candidate import Candidate
from fuzzylab.search.deap_parts import constraints, undecorated
from fuzzylab.search.evaluator import score, within_limit
from fuzzylab.search.front import ESTIMATE, UNIT, Front
from fuzzylab.search.individual import Individual
from fuzzylab.search.provenance import provenance
from fuzzylab.search.run import Run, constant_model
from fuzzylab.search.scored import as_returned
from fuzzylab.search.settings import SearchSettings
from fuzzylab.search.toolbox import score_all
lazy from fuzzylab.pruning.ranking import Cutter


def non_dominated(individuals: Sequence[Individual]) -> list[Individual]:
    """Those within the rule limit that no other beats; of equals, the first."""
    allowed = list(filter(within_limit, individuals))
    if not allowed:
        return []
    points = np.array([individual.fitness.wvalues for individual in allowed])
    if points.shape[1] == 1:
        return [allowed[points.argmax()]]
    _, firsts = np.unique(points, axis=0, return_index=True)
    keep = moocore.is_nondominated(points[firsts], maximise=True)
    return [allowed[index] for index in sorted(firsts[keep])]


def harvest(
    toolbox: base.Toolbox,
    population: Sequence[Individual],
    logbook: Any,
    stopped: str,
    settings: SearchSettings,
) -> Front:
    """The front of a search's last population, with the ELSE model where that is as good."""
    run: Run = toolbox.run
    models = members(toolbox, population)
    if not models or (settings.allow_constant and all(model.n_rules for model in models)):
        candidate = Candidate(constant_model(run.data, *models[:1]), run.data)
        error = estimate(run, candidate)
        least = min((model.scores[ESTIMATE] for model in models), default=np.inf)
        if error <= least + abs(least) * settings.pick_tolerance:
            scores = _constant_scores(run, candidate) | {ESTIMATE: error}
            models.append(candidate.model.annotated(scores, {}))
    return front_of(run, models, logbook, stopped, settings)


def members(toolbox: base.Toolbox, population: Sequence[Individual]) -> list[FuzzyModel]:
    """The models that no other beats, with every score exact on all training rows."""
    run: Run = toolbox.run
    finalists = list({i.key(): i for i in toolbox.finish(population)}.values())
    for is_feasible in constraints(toolbox.evaluate):  # a penalty is not a model's score
        finalists = list(filter(is_feasible, finalists))
    models: dict[int, FuzzyModel] = {}
    with run.evaluator.remembering():
        for individual in finalists:
            if not individual.fitness.valid:
                score_all(toolbox, [individual])
        # A member's true scores may let in another, which then needs its own.
        while unseen := [i for i in non_dominated(finalists) if id(i) not in models]:
            models |= {id(individual): _member(toolbox, individual) for individual in unseen}
    return [models[id(individual)] for individual in non_dominated(finalists)]


def _member(toolbox: base.Toolbox, individual: Individual) -> FuzzyModel:
    """Scored anew: an outside part may leave a stale fitness, or not learn the same twice."""
    run: Run = toolbox.run
    model = toolbox.decode(individual)
    candidate = as_returned(run.evaluator.candidate(individual), model)
    if undecorated(toolbox.evaluate) == run.evaluator.evaluate:
        individual.fitness.values = run.evaluator.scores(candidate)
    scores = dict(zip(run.evaluator.objectives, individual.fitness.values, strict=True))
    return model.annotated(scores | {ESTIMATE: estimate(run, candidate)}, {})


def front_of(
    run: Run, models: Sequence[FuzzyModel], logbook: Any, stopped: str, settings: SearchSettings
) -> Front:
    """Scored models as the result of this run."""
    record = provenance(run, settings)
    if unit := _unit(run):
        record[UNIT] = str(unit)
    models = [run.evaluator.observed(model).annotated(model.scores, record) for model in models]
    return Front(
        models,
        tuple(run.evaluator.objectives),
        run.evaluator.weights,
        tolerance=settings.pick_tolerance,
        logbook=logbook,
        provenance=record,
        stopped=stopped,
        cut=_cutter(run, models[0]),
        constant=start_alone(models[0], run.data),
    )


def start_alone(model: FuzzyModel, data: Dataset) -> FuzzyModel | None:
    """What is left of a sum without rules. Its own start is right only beside them."""
    if not model.adds_up:
        return None
    return constant_model(data, model).observed_on(data).annotated({}, model.provenance)


def _unit(run: Run) -> str | None:
    """What the estimate measures, if it says so."""
    part = run.part("estimate")
    unit = getattr(getattr(part, "func", part), "unit", None)
    return unit(run.data.task) if callable(unit) else unit


def _cutter(run: Run, model: FuzzyModel) -> Any:
    if not (run.part("ranking") and model.n_rules > 1):
        return None

    return Cutter(model, run.data, run.part("ranking"))


def estimate(run: Run, candidate: Candidate) -> float:
    """Without an `estimate` part, the first objective stands in, signed so that less is better."""
    if run.part("estimate"):
        return score(run.plan.parts["estimate"][0].name, run.part("estimate"), candidate)
    name, objective = next(iter(run.evaluator.objectives.items()))
    return -run.evaluator.weights[0] * score(name, objective, candidate)


def _constant_scores(run: Run, candidate: Candidate) -> dict[str, float]:
    """The search never proposes this model, so an objective need not be defined for it."""
    scores = {}
    for name, objective in run.evaluator.objectives.items():
        try:
            with np.errstate(all="raise"):
                scores[name] = score(name, objective, candidate)
        except ValueError, ArithmeticError, LookupError, AttributeError, TypeError:
            scores[name] = np.nan
    return scores
