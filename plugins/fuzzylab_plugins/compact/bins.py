"""A sample's lines, cut into bins for screening."""

import numpy as np

from fuzzylab_plugins.compact.lines import CATEGORIES, FLAG
from fuzzylab_plugins.compact.sampling import Sample

_N_BINS = 32
# Finer towards the ends, where rare regions lie.
_QUANTILES = (1 - np.cos(np.linspace(0, np.pi, _N_BINS + 1))) / 2
# New ramps run between these pairs of knots: every width that is a power of two, half overlapping.
LADDER = np.array(
    [
        (low, low + width)
        for width in (1, 2, 4, 8, 16, 32)
        for low in range(0, _N_BINS - width + 1, max(1, width // 2))
    ]
)


class Bins:
    """Line v has the bins `offsets[v]` to `offsets[v + 1]`, each with its first value and its mean.

    A category has the count of its observations in place of a mean.

    Attributes:
        of_rows: lines x rows: each row's bin, counted within its line.
    """

    def __init__(self, sample: Sample) -> None:
        lines, x = sample.lines, sample.x
        quantiles = np.sort(x, axis=1)[:, np.rint(_QUANTILES * (x.shape[1] - 1)).astype(int)]
        self.of_rows = np.empty(x.shape, np.uint16)
        knots, means = [], []
        for line, (kind, values) in enumerate(zip(lines.kinds.tolist(), x, strict=True)):
            if kind in (FLAG, CATEGORIES):
                own = np.arange(2.0 if kind == FLAG else lines.sizes[line])
                self.of_rows[line] = values
                counts = np.bincount(self.of_rows[line], sample.in_table, len(own))
                means.append(own if kind == FLAG else counts)
            else:
                own = np.unique(quantiles[line].clip(*lines.limits[line].astype(np.float32)))
                bins = self.of_rows[line] = own[1:].searchsorted(values, "right")
                totals = np.bincount(bins, values.clip(own[0], own[-1]), len(own))
                sizes = np.bincount(bins, minlength=len(own))
                means.append(np.where(sizes, totals / sizes.clip(1), own))
            knots.append(own)
        self.offsets = np.cumsum([0, *map(len, knots)])
        self.knots, self.means = np.concatenate(knots, dtype=float), np.concatenate(means)
