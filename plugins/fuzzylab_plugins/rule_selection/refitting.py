"""Least-squares consequents for a subset of rules."""

from dataclasses import replace

import numpy as np
from scipy import linalg, sparse

import fuzzylab as fl
from fuzzylab.kit import UNDERFLOW, Inference, mean_errors, output_units

# A pull towards the old consequent, in rows. It holds a rule that the data say little about.
_PULL = 0.01
_CELLS_AT_ONCE = 2**20


def refitted(rules: Inference, firing: sparse.csc_array, data: fl.Dataset) -> np.ndarray:
    """The consequents (rules x outputs) of least weighted squared error. ELSE stays as it is."""
    if not len(rules.weights):
        return rules.consequents
    totals = firing @ rules.weights
    roots = np.sqrt(data.weights)
    covered = totals > UNDERFLOW
    scales = np.divide(roots, totals + rules.else_weight, out=np.zeros(len(roots)), where=covered)
    P = firing.copy()
    P.data *= scales[P.indices] * rules.weights.repeat(np.diff(P.indptr))
    residuals = (data.targets.T - rules.default) * roots[:, None]
    residuals -= P @ (rules.consequents - rules.default)
    if P.shape[0] * P.shape[1] < min(20 * P.nnz, 4e6):
        P = P.toarray()  # BLAS beats a sparse product
    return rules.consequents + _steps(P.T @ P, P.T @ residuals)


def refitted_model(model: fl.FuzzyModel, data: fl.Dataset) -> fl.FuzzyModel:
    """The same for any model whose rules mix in shares; a start is fitted too.

    Shares may depend on the consequents, and a sum is clipped, so the model stays as it is unless
    the step lowers its error.
    """
    if not model.n_rules:
        return model
    outputs, default = model.outputs(data), list(model.default)
    outcomes = [list(model.outcomes(rule)) for rule in model.rules]
    for output, domain in enumerate(model.domains.outputs):
        said = [line[output] for line in outcomes]
        steps, sizes = _output_steps(
            model, data, output, said, data.targets[output] - outputs[output]
        )
        *by_rule, of_start = np.split(steps, np.cumsum(sizes))
        default[output] += of_start.sum()
        for line, outcome, own in zip(outcomes, said, by_rule, strict=True):
            line[output] = outcome.moved(own, domain)
    rules = [
        rule._replace(consequent=line, labels=None)
        for rule, line in zip(model.rules, outcomes, strict=True)
    ]
    fitted = replace(model, rules=rules, default=default)
    before, after = (
        mean_errors(each, data.targets, data.weights) @ output_units(data) ** -2
        for each in (outputs, fitted.outputs(data))
    )
    return fitted if after < before else model


def _output_steps(
    model: fl.FuzzyModel,
    data: fl.Dataset,
    output: int,
    said: list[fl.Consequent],
    errors: np.ndarray,
) -> tuple[np.ndarray, list[int]]:
    """The least-squares steps of one output's consequents and start, and how many each rule has."""
    definition, domain = model.definition, model.domains.outputs[output]
    products = moments = np.zeros(1)
    for place, rows in data.as_rows.blocks(max(1, _CELLS_AT_ONCE // model.n_rules)):
        shares = model.combiner.shares_by_score(definition.fired(rows))
        inputs, roots = definition.inputs_of(rows), np.sqrt(data.weights[place])
        slopes = [outcome.slopes(inputs, domain) for outcome in said]
        pairs = zip(shares[:, min(output, shares.shape[1] - 1)], slopes, strict=True)
        lines = [share * slope for share, own in pairs for slope in own]
        design = np.array(lines + [np.ones(rows.n_rows)] * model.adds_up) * roots
        products, moments = products + design @ design.T, moments + design @ (errors[place] * roots)
    return _steps(products, moments), list(map(len, slopes))


def _steps(products: np.ndarray, moments: np.ndarray) -> np.ndarray:
    factor = linalg.cho_factor(products + _PULL * np.eye(products.shape[0]), check_finite=False)
    return linalg.cho_solve(factor, moments, check_finite=False)
