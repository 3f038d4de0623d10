"""Whether each rule can be read on its own. All are minimised, and 0 for a model without rules."""

import numpy as np

import fuzzylab as fl
from fuzzylab.compiling import Array, kernel
from fuzzylab.kit import index
from fuzzylab_plugins.interpretability.anatomy import dissect


@index("rule semantics")
def inconsistency(candidate: fl.Candidate) -> float:
    """The mean of each rule's worst conflict: like antecedents times unlike consequents."""
    anatomy, kept = dissect(candidate)
    if not len(kept):
        return 0.0
    low, high, choices = (part.take(kept, axis=1) for part in anatomy.antecedents[:3])
    consequents = (anatomy.model.definition.claims[kept] * anatomy.scales).T.copy()
    worst = np.zeros(len(kept))
    _worst_conflicts(low, high, choices, anatomy.antecedents.likeness, consequents, worst)
    return float(worst.mean())


@index("rule semantics")
def cofiring(candidate: fl.Candidate) -> float:
    """The mean number of rules that fire together, on the rows where any does."""
    anatomy, kept = dissect(candidate)
    if not len(kept):
        return 0.0
    bits, loads, weights = anatomy.fired(candidate.data)
    covered = np.unpackbits(np.bitwise_or.reduce(bits[kept]), count=len(weights)) @ weights
    return float(loads[kept].sum() / covered) if covered else 0.0


@index("rule semantics")
def rmi(candidate: fl.Candidate) -> float:
    """How far the model's output at a rule's core is from that rule's consequent, on average."""
    anatomy, kept = dissect(candidate)
    if not len(kept):
        return 0.0
    model, data = anatomy.model, candidate.data
    table = np.zeros((len(data.table), len(kept)))
    table[[model.schema.index[name] for name in model.variables]] = anatomy.cores[kept].T
    cores = fl.Dataset(data.schema, table, np.ones(len(kept)), data.class_weights, data.baseline)
    outputs, _ = model.inference.only(kept).infer(cores.as_rows)
    return float(
        np.minimum(np.abs(outputs.T - model.definition.claims[kept]) @ anatomy.scales, 1).mean()
    )


@kernel
def _worst_conflicts(
    low: Array, high: Array, choices: Array, likeness: Array, consequents: Array, worst: Array
) -> None:
    alike, apart = np.empty(len(worst)), np.empty(len(worst))
    for r in range(len(worst)):
        for s in range(r):
            alike[s], apart[s] = 1.0, 0.0
        for v in range(len(low)):
            left, right = low[v, r], high[v, r]
            for s in range(r):
                start = left if left > low[v, s] else low[v, s]
                end = right if right < high[v, s] else high[v, s]
                share = (end - start) / (right - left + high[v, s] - low[v, s] - (end - start))
                alike[s] = share if share < alike[s] else alike[s]
        for v in range(len(choices)):
            for s in range(r):
                alike[s] = min(alike[s], likeness[v, choices[v, r], choices[v, s]])
        for k in range(len(consequents)):
            for s in range(r):
                apart[s] += abs(consequents[k, r] - consequents[k, s])
        for s in range(r):
            if alike[s] > 0:
                conflict = alike[s] * min(apart[s], 1.0)
                worst[r], worst[s] = max(worst[r], conflict), max(worst[s], conflict)
