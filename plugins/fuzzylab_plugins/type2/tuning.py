"""Learning the width of each interval set, one label at a time."""

import warnings
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

import fuzzylab as fl
from fuzzylab.errors import ModelError, Notice, check_number
from fuzzylab.kit import confusion, log_loss, macro_f_score, output_units, thinned
from fuzzylab_plugins.type2.sets import IntervalLabels
from fuzzylab_plugins.type2.trials import Trials

_MOST_RULES = 5_000
_MOST_CELLS = 2_000_000  # rules x rows, while searching
_MOST_ROWS = 10_000
_STEPS = (0.4, 0.2, 0.1, 0.05)  # of the sweeps; the last serves for any further one
_LEAST_GAIN = 1e-6  # of the error: less is no reason to widen a set


def type2(
    model: fl.FuzzyModel, data: fl.Dataset, *, sweeps: int = 4, seed: int = 0
) -> fl.FuzzyModel:
    """Turn the labels into interval sets, and learn the width of each. Nothing else moves."""
    check_number("sweeps", sweeps, 1, whole=True)
    given = _interval_sets(model)
    n_rows = min(_MOST_CELLS // model.n_rules, _MOST_ROWS)
    if (sample := thinned(data, n_rows, seed)) is not data:
        rows = f"{sample.n_rows:,} random rows of the {data.n_rows:,}"
        warnings.warn(f"Widths were learnt from {rows}, and checked on all.", Notice, 2)
    combination = "karnik_mendel" if model.combination == "mean" else model.combination
    start = _with(model, given, combination)
    learnt = _learnt(start, sample, sweeps, np.random.default_rng(seed))
    widened = {label: learnt[plain] for label, plain in given.items() if plain in learnt}
    tuned = _with(model, learnt | widened, combination)  # the other labels stay plain
    if learnt:
        before, after = (errors(one.outputs(data), data) for one in (model, tuned))
        if (after <= before).all():
            return tuned
    warnings.warn("No other widths fit these rows better, so the model is unchanged.", Notice, 2)
    return model


def errors(outputs: np.ndarray, data: fl.Dataset) -> np.ndarray:
    """The squared error, which is searched on; and for classes three more, which must not rise."""
    misses = (outputs - data.targets) ** 2 @ data.weights
    if not data.schema.classes:
        return np.array([(misses / output_units(data) ** 2).sum()])
    predicted = outputs.argmax(axis=0)
    f_score = macro_f_score(confusion(data.y, predicted, len(outputs), data.weights))
    wrong = data.weights @ (predicted != data.y)
    return np.array([misses.sum(), wrong, -f_score, log_loss(outputs, data.y, data.weights)])


def _learnt(
    model: fl.FuzzyModel, data: fl.Dataset, sweeps: int, rng: np.random.Generator
) -> dict[fl.Condition, IntervalLabels]:
    """The sets that change, with what each becomes."""
    trials = Trials(model, data)
    labels = [c for c in model.conditions if type(c) is IntervalLabels]
    present = dict(zip(labels, labels, strict=True))
    limits = errors(trials.outputs, data)
    least = limits[0]
    for sweep in range(sweeps):
        step, before = _STEPS[min(sweep, len(_STEPS) - 1)], least
        for label in (labels[at] for at in rng.permutation(len(labels))):
            width = present[label].width
            widths = (width + step * np.array([-2, -1, 1, 2])).clip(0, 1).round(2).tolist()
            others = [replace(label, width=w) for w in dict.fromkeys(widths) if w != width]
            best = None
            for trial in trials.of(label, others):
                found = errors(trial.outputs, data)
                if found[0] < least * (1 - _LEAST_GAIN) and (found <= limits).all():
                    best, least, present[label] = trial, found[0], trial.condition
            if best:
                trials.adopt(label, best)
        if step == _STEPS[-1] and least == before:
            break
    return {old: new for old, new in present.items() if new != old}


def _interval_sets(model: fl.FuzzyModel) -> dict[fl.Condition, IntervalLabels]:
    """Each plain label, as an interval set without width."""
    if not any(type(c) in (fl.Labels, IntervalLabels) for c in model.conditions):
        found = f"only conditions such as {_example(model)!r}" if model.conditions else "none"
        raise ModelError(f"The tuner 'type2' widens labels of numbers, and this model has {found}.")
    if model.n_rules > _MOST_RULES:
        raise ModelError(
            f"The tuner 'type2' takes at most {_MOST_RULES:,} rules, not {model.n_rules:,}. "
            "Prune the model first, or fit it with max_rules."
        )
    plain = (c for c in model.conditions if type(c) is fl.Labels)
    return {c: IntervalLabels(c.column, c.first, c.last, 0.0) for c in plain}


def _example(model: fl.FuzzyModel) -> str:
    condition = model.conditions[0]
    return f"{condition.column} is {condition.text(model.domains[condition.column])}"


def _with(
    model: fl.FuzzyModel, sets: Mapping[fl.Condition, IntervalLabels], combination: str
) -> fl.FuzzyModel:
    rules = [
        r._replace(conditions=tuple(sets.get(c, c) for c in r.conditions)) for r in model.rules
    ]
    return replace(model, rules=rules, combination=combination, observed=None)
