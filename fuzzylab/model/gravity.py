"""Mamdani's inference: clip each label at its rule's strength, unite them, take the centroid."""

from typing import Any

import numpy as np

from fuzzylab.errors import ModelError
from fuzzylab.model.combination import Combination
from fuzzylab.model.domain import Domain
from fuzzylab.model.fired import Fired, Votes
from fuzzylab.model.voting import strongest_only, with_else


class CentreOfGravity(Combination):
    """The centroid of the output labels, each clipped at its strongest rule. It is exact."""

    words = "centre of gravity"
    account = (
        "Each rule's label is cut off at its match, and the prediction is the centre of gravity "
        "of these labels together."
    )
    outvoted = "Outvoted by a stronger rule for the same label"
    closes_labels = True

    def check(self, model: Any) -> None:
        if model.else_weight or model.schema.classes:
            raise ModelError("The centre of gravity is for numbers, with an else_weight of 0.")
        for position, rule in enumerate(model.rules, 1):
            if rule.labels is None:
                raise ModelError(
                    f"Rule {position}: The centre of gravity needs a label for each output, as in "
                    "'THEN y is high'."
                )

    def outputs(self, fired: Fired) -> np.ndarray:
        outputs = np.tile(fired.default[:, None], fired.n_rows)
        for output, line in enumerate(outputs if len(fired.weights) else ()):
            np.copyto(line, _parts(fired, output)[1].sum(axis=0), where=fired.covered)
        return outputs

    def votes(self, fired: Fired) -> Votes:
        rules, rows = fired.lines()
        shares, adds = np.zeros((2, len(rules), len(fired.outputs)))
        for output, labels in enumerate(fired.labels[rules].T if len(rules) else ()):
            groups = labels * fired.n_rows + rows
            counts = strongest_only(groups, fired.pulls[rules, rows, None])[:, 0] > 0
            shares[:, output], adds[:, output] = _parts(fired, output)[:, labels, rows] * counts
        return with_else(fired, Votes.of_rules(fired, rules, rows, shares.mean(axis=1), adds))


def _parts(fired: Fired, output: int) -> np.ndarray:
    """2 x labels x rows: the share of the area where each label is on top, and of the centroid."""
    domain, labels = fired.outputs[output], fired.labels[:, output]
    count = len(domain.labels)
    levels = np.array([fired.pulls[labels == k].max(axis=0, initial=0.0) for k in range(count)])
    areas, moments = _areas_and_moments(levels.clip(max=1.0), domain)
    total = areas.sum(axis=0)
    shares = areas / np.where(total > 0, total, 1.0)
    origin = domain.extent[0]
    return np.array([shares, shares * origin + moments / np.where(total > 0, total, 1.0)])


def _areas_and_moments(levels: np.ndarray, domain: Domain) -> tuple[np.ndarray, np.ndarray]:
    """Labels x rows. Moments are about the low end, so that a large offset costs no digits."""
    low, high = domain.extent
    if low == high:
        return levels, 0 * levels
    cores = domain.labels.cores - low
    cores[0, 0], cores[-1, 1] = 0.0, high - low
    left, right = cores.T[:, :, None]
    areas = levels * (right - left)
    moments = areas * (left + right) / 2
    # Between two cores only their two labels are above zero, and they cross once.
    falling, rising, width = levels[:-1], levels[1:], left[1:] - right[:-1]
    lower = np.minimum(np.minimum(falling, rising), 0.5)
    crossing = np.where(falling <= rising, lower, 1 - lower)
    for labels, level, reach, edge, direction in (
        (slice(-1), falling, crossing, right[:-1], 1),
        (slice(1, None), rising, 1 - crossing, left[1:], -1),
    ):
        area, moment = _under_slope(level, reach)
        areas[labels] += width * area
        moments[labels] += width * (area * edge + direction * width * moment)
    return areas, moments


def _under_slope(level: np.ndarray, reach: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The integrals of min(level, 1 - t), and of t times that, from 0 to `reach`."""
    flat, end = np.minimum(reach, 1 - level), np.minimum(1 - reach, level)
    slope_area = (level**2 - end**2) / 2
    slope_moment = slope_area - (level**3 - end**3) / 3
    return level * flat + slope_area, level * flat**2 / 2 + slope_moment
