"""The targets as the search reads them: a lane an output or class, and one for two classes."""

import warnings

import numpy as np
from scipy import linalg

import fuzzylab as fl
from fuzzylab.errors import Notice

MOST_OUTPUTS, _ROWS_TO_CHOOSE_BY = 8, 2000
_MOST_STRAYS = 3
_STRAY_DISTANCE = 30.0


class Targets:
    """Numbers count in standard deviations from their mean. A class is 0 or 1.

    Attributes:
        scores: for each lane, its output or class. Of two classes, the rarer has the lane. Of many
            outputs, the few that tell most about all have one.
        means: of each lane, without class weights: what a rule's rows are compared with.
        ranges: outputs x 2, without stray values.
        has_strays: for each lane, whether its output has such values.
    """

    def __init__(self, data: fl.Dataset) -> None:
        self.classes = bool(data.schema.classes)
        counts = data.counts
        if self.classes:
            rates = np.bincount(data.y, counts, len(data.baseline)) / counts.sum()
            self.scores = np.arange(len(rates)) if len(rates) > 2 else np.argmin(rates)[None]
            self.means, self.centres, self.spreads = rates[self.scores], 0 * rates, 1 + 0 * rates
            self.has_strays = np.zeros(len(self.scores), bool)
            return
        self.ranges = np.array([_range_without_strays(values) for values in data.targets])
        values = data.targets.clip(self.ranges[:, :1], self.ranges[:, 1:])
        self.centres = np.average(values, axis=1, weights=counts).clip(*self.ranges.T)
        spreads = np.average((values - self.centres[:, None]) ** 2, axis=1, weights=counts) ** 0.5
        self.spreads = np.where(spreads > 0, spreads, 1.0)
        self.scores = np.arange(len(spreads))
        if len(spreads) > MOST_OUTPUTS:
            some = self.standard(values[:, :: -(-data.n_rows // _ROWS_TO_CHOOSE_BY)])
            self.scores = np.sort(linalg.qr(some.T, mode="r", pivoting=True)[1][:MOST_OUTPUTS])
        self.means = np.zeros(len(self.scores))
        self.variance = float(np.mean(spreads**2))
        errors = (data.targets - self.centres[:, None]) ** 2 - (values - self.centres[:, None]) ** 2
        self.error_of_strays = float(np.average(errors, axis=1, weights=counts).mean())
        self.has_strays = (values != data.targets).any(axis=1)[self.scores]
        for output, real, kept in zip(data.schema.outputs, data.targets, values, strict=True):
            if strays := ", ".join(f"{value:g}" for value in real[real != kept]):
                message = f"Far from all other values of {output.name!r}, and learnt as the nearest"
                warnings.warn(f"{message} of those: {strays}.", Notice, 2)

    def __len__(self) -> int:
        return len(self.scores)

    def read(self, data: fl.Dataset) -> np.ndarray:
        """Lanes x rows."""
        if self.classes:
            return (self.scores[:, None] == data.y).astype(np.float32)
        return self.standard(data.targets)[self.scores].astype(np.float32)

    def standard(self, values: np.ndarray) -> np.ndarray:
        values = values.clip(self.ranges[:, :1], self.ranges[:, 1:])
        return (values - self.centres[:, None]) / self.spreads[:, None]

    def surprise(self, data: fl.Dataset, outputs: np.ndarray) -> np.ndarray:
        """Each row's squared residual, in units of what is usual."""
        if self.classes:
            chances = np.broadcast_to(outputs, (len(outputs), data.n_rows))
            squares = 1 / chances[data.y, np.arange(data.n_rows)].clip(1e-6) - 1
        else:
            squares = ((self.standard(data.targets) - self.standard(outputs)) ** 2).sum(axis=0)
        return squares / (squares @ data.weights / data.n_rows or 1.0)


def _range_without_strays(values: np.ndarray) -> tuple[float, float]:
    """Strays are the very few values that lie many times the others' range away from them."""
    few = min(len(values) // 20, _MOST_STRAYS)
    low, high = np.partition(values, [few, -1 - few])[[few, -1 - few]]
    reach = _STRAY_DISTANCE * (high - low) or np.inf
    kept = values[(values >= low - reach) & (values <= high + reach)]
    return kept.min(), kept.max()
