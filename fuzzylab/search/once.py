"""The front of an algorithm that searches nothing: its learner's one model."""

from deap import base, tools

from fuzzylab.errors import SettingError, TooManyRules
from fuzzylab.model.fuzzy_model import FuzzyModel
from fuzzylab.search.candidate import Candidate
from fuzzylab.search.front import ESTIMATE, Front
from fuzzylab.search.harvest import estimate, front_of, members
from fuzzylab.search.run import Run
from fuzzylab.search.scored import as_returned
from fuzzylab.search.settings import SearchSettings


def learn_once(toolbox: base.Toolbox, settings: SearchSettings) -> Front:
    run: Run = toolbox.run
    # Functions that a user registered, and a part's `finish`, take individuals.
    needs_individual = run.replaced or any(run.methods("finish"))
    models = members(toolbox, toolbox.population(1)) if needs_individual else _learnt(run)
    if not models:
        raise SettingError(
            f"{run.plan.name!r} makes too many rules from this table. Use "
            "fewer labels or inputs, or an algorithm that searches for small models."
        )
    logbook, scores = tools.Logbook(), models[0].scores
    logbook.record(gen=0, evaluations=1, **{k: scores[k] for k in run.evaluator.objectives})
    return front_of(run, models, logbook, "evaluations", settings)


def _learnt(run: Run) -> list[FuzzyModel]:
    evaluator, (genome,) = run.evaluator, run.genomes(1)
    try:
        candidate = Candidate(evaluator.rules_of(genome), run.data, genome)
    except TooManyRules:
        return []
    candidate = as_returned(candidate, candidate.model)
    scores = dict(zip(evaluator.objectives, evaluator.scores(candidate), strict=True))
    return [candidate.model.annotated(scores | {ESTIMATE: estimate(run, candidate)}, {})]
