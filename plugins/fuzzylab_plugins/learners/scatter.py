"""From triangles on [0, 1] to a model in which each rule has its own."""

import numpy as np

import fuzzylab as fl


def scatter_model(
    data: fl.Dataset, inputs: np.ndarray, triangles: np.ndarray, centres: np.ndarray, t_norm: str
) -> fl.FuzzyModel:
    """`triangles` is rules x inputs x (a, b, c), where a category's code stands as b.

    `centres` is rules x outputs.
    """
    schema = data.schema
    by_input: list[list[fl.OneOf] | list[fl.Trapezoid]] = []
    for position, variable in enumerate(inputs):
        column = schema.inputs[variable]
        if column.categories:
            codes = triangles[:, position, 1].round().astype(int)
            by_input.append([fl.OneOf(column.name, (column.categories[c],)) for c in codes])
        else:
            corners = (column.low + column.span * triangles[:, position]).tolist()
            by_input.append([fl.Trapezoid(column.name, a, b, b, c) for a, b, c in corners])
    low, high = schema.bounds[data.n_inputs :, :2].T
    consequents = (low + (high - low) * centres.clip(0, 1)).tolist()
    rules = [
        fl.Rule(tuple([conditions[r] for conditions in by_input]), tuple(consequent))
        for r, consequent in enumerate(consequents)
    ]
    return fl.FuzzyModel(schema, rules, data.baseline.tolist(), t_norm=t_norm)
