"""A safeguard for learners that, on a noisy table, would do worse than the mean."""

from dataclasses import replace
from typing import Any

import numpy as np

import fuzzylab as fl
from fuzzylab.kit import Inference, mean_errors, sparse_firing, split_rows, thinned
from fuzzylab_plugins.learners.training import output_spans

_LEARNER = fl.Part("rule_learner", "l_irl")
_FOLDS = 4
_FEWEST_ROWS = 40
_MOST_HELD_OUT = 1000
_MOST_TO_WEIGH_BY = 5000
_CLEARLY_BETTER = 0.8  # of the mean's error
_ELSE_WEIGHTS = (0.0, 0.1, 0.3, 1.0, 3.0, 10.0, 30.0, 100.0)
_LEAST_WEIGHT = 0.01


def hedged(data: fl.Dataset, grid: Any, *, learner: Any = _LEARNER, seed: int = 0) -> Any:
    """The rules of `learner`: as they are, unless they lose to the mean on held-out rows.

    Each rule is then weighted by how far its rows bear it out, and ELSE is blended in.
    """
    rules = learner(data, grid)
    if np.count_nonzero(data.weights) < _FEWEST_ROWS or data.schema.classes:
        return rules
    trials, plain_error, mean_error = [], 0.0, 0.0
    for others, fold in split_rows(data, _FOLDS, seed, dealt=True):
        rest = data.take(others)
        rest = replace(rest, baseline=rest.targets @ rest.weights / rest.n_rows)
        held_out = data.take(fold[:_MOST_HELD_OUT])
        inference = fl.Candidate(learner(rest, grid), rest).model.inference
        trials.append((inference, rest, held_out))
        plain_error += _error(inference.infer(held_out.as_rows)[0], held_out)
        mean_error += _error(rest.baseline[:, None], held_out)
        if plain_error <= mean_error * _CLEARLY_BETTER:
            break
    if plain_error <= mean_error:
        return rules
    errors = np.sum([_hedged_errors(*trial) for trial in trials], axis=0)
    else_weight = _ELSE_WEIGHTS[errors.argmin()]
    model = fl.Candidate(rules, data).model
    weights = borne_out(model.inference, data).tolist()
    weighted = [rule._replace(weight=w) for rule, w in zip(model.rules, weights, strict=True)]
    return replace(model, rules=weighted, else_weight=else_weight)


def borne_out(rules: Inference, data: fl.Dataset) -> np.ndarray:
    """For each rule, the share of its consequent's distance from ELSE that its rows also have."""
    data = thinned(data, _MOST_TO_WEIGH_BY)
    firing, spans = sparse_firing(rules, data).T, output_spans(data)
    claimed = (rules.consequents - rules.default) / spans
    seen = firing @ ((data.targets.T - rules.default) / spans * data.weights[:, None])
    full = (firing @ data.weights) * (claimed**2).sum(axis=1)
    shares = np.divide((seen * claimed).sum(axis=1), full, out=np.zeros(len(full)), where=full > 0)
    return shares.clip(_LEAST_WEIGHT, 1)


def _hedged_errors(rules: Inference, learnt_from: fl.Dataset, held_out: fl.Dataset) -> np.ndarray:
    weighted = rules.changed(weights=borne_out(rules, learnt_from))
    blends = (weighted.changed(else_weight=weight) for weight in _ELSE_WEIGHTS)
    return np.array([_error(blend.infer(held_out.as_rows)[0], held_out) for blend in blends])


def _error(outputs: np.ndarray, data: fl.Dataset) -> float:
    errors = mean_errors(outputs, data.targets, data.weights) / output_spans(data) ** 2
    return float(errors.sum()) * data.n_rows
