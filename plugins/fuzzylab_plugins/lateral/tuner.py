"""The tuner that runs the search."""

import warnings
from dataclasses import replace
from typing import Any

import numpy as np
lazy from scipy import optimize, special

import fuzzylab as fl
from fuzzylab.errors import ModelError, Notice, SettingError
from fuzzylab_plugins.lateral.encoding import ShiftedLabels

_SEARCH = fl.Part("algorithm", "lateral_tuning")
_FOR_NEW_RULES = {"model", "pool", "partitioning", "labels", "partitions"}
# Work is counted in conditions x rows. Without the kernel, each candidate is built as a model.
_MOST_WORK, _FEWEST_EVALUATIONS = 2e11, 200
_SLOWER, _A_MODEL, _A_CONDITION = 100, 2e7, 1e5


def lateral(
    model: fl.FuzzyModel, data: fl.Dataset, *, seed: int = 0, search: Any = _SEARCH
) -> fl.FuzzyModel:
    """Moves labels sideways and drops rules, by CHC. It takes every option of `lateral_tuning`."""
    if not model.partitions:
        raise ModelError(
            "Lateral tuning moves labels such as 'low' and 'high', and this model has none. "
            "To drop rules alone, use select_rules."
        )
    if idle := sorted(_FOR_NEW_RULES.intersection(getattr(search, "given", ()))):
        raise SettingError(f"Tuning starts from the model's own rules, so it takes no {idle[0]!r}.")
    is_said = not {"keep_rules", "max_rules"}.isdisjoint(getattr(search, "given", ()))
    keeping: dict[str, Any] = {"keep_rules": True} if model.kept and not is_said else {}
    toolbox = fl.build_toolbox(search, data, model=model, random_state=seed, **keeping)
    budget = _affordable(model, data, toolbox.run, getattr(search, "given", ()))
    tuned = fl.evolve(toolbox, budget).best()
    if model.adds_up and model.schema.classes and tuned != model:
        return _calibrated(tuned, data)
    return tuned


def _affordable(model: fl.FuzzyModel, data: fl.Dataset, run: Any, given: Any) -> int:
    """The budget, which is lowered for a large model unless the user gave it."""
    budget = run.settings.evaluations
    n_rows = min(data.n_rows, run.plan.settings().get("search_rows") or data.n_rows)
    if n_rows < data.n_rows and "search_rows" not in given:
        rows = f"{n_rows:,} random rows of the {data.n_rows:,}"
        warnings.warn(f"Tuning searches on {rows}; search_rows sets that.", Notice, 2)
    work = float(n_rows * (model.n_conditions + model.n_rules))
    encoding = run.evaluator.encoding
    if not (isinstance(encoding, ShiftedLabels) and encoding.scorer.has_kernel):
        work = _SLOWER * work + _A_MODEL + _A_CONDITION * model.n_conditions
    affordable = max(int(_MOST_WORK / work), _FEWEST_EVALUATIONS)
    if "evaluations" in given or affordable >= budget:
        return budget
    warnings.warn(
        f"This model is slow to score, so tuning stops after {affordable:,} evaluations, "
        f"not {budget:,}; evaluations sets that.",
        Notice,
        2,
    )
    return affordable


def _calibrated(model: fl.FuzzyModel, data: fl.Dataset) -> fl.FuzzyModel:
    """With the start of least log loss, at which each class's mean chance is its rate again."""
    shares = data.weights / data.weights.sum()
    rates, scores = data.targets @ shares, np.log(model.outputs(data).clip(1e-300))
    if not rates.all():  # the start of an absent class would fall without end
        return model

    def loss(steps: np.ndarray) -> tuple[float, np.ndarray]:
        logs = special.log_softmax(scores + steps[:, None], axis=0)
        return -(logs * data.targets).sum(axis=0) @ shares, np.exp(logs) @ shares - rates

    steps = optimize.minimize(loss, 0 * rates, jac=True, method="BFGS", tol=1e-9).x
    return replace(model, default=(model.default + steps).tolist())
