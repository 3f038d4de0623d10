"""Prediction intervals by split conformal prediction."""

from fractions import Fraction
from math import ceil
from typing import Any, NamedTuple

import numpy as np

from fuzzylab.data.schema import Schema
from fuzzylab.errors import DataError, ModelError, SettingError, check_number
from fuzzylab.model.domain import number


class Interval(NamedTuple):
    """The share `level` of new rows lies within `margins` of the prediction, as `rows` showed."""

    level: float
    margins: tuple[float, ...]
    rows: int

    @classmethod
    def of(cls, errors: np.ndarray, level: float) -> Interval:
        """From the errors, outputs x rows, on rows that the model did not learn from."""
        check_number("level", level, 0, 1)
        if level in (0, 1):
            raise SettingError(f"level must lie between 0 and 1, such as 0.9, not be {level}.")
        share, n_rows = Fraction(str(level)), errors.shape[1]
        if (rank := ceil((n_rows + 1) * share)) > n_rows:
            needed = ceil(share / (1 - share))
            raise DataError(f"The level {level} needs at least {needed:,} rows, not {n_rows:,}.")
        margins = np.partition(abs(errors), rank - 1, axis=1)[:, rank - 1]
        return cls(float(level), tuple(margins.tolist()), n_rows)


def checked_interval(schema: Schema, interval: Any) -> Interval | None:
    if interval is None:
        return None
    level, margins, rows = interval
    level, margins = number(level, "A level"), tuple([number(m, "A margin") for m in margins])
    is_sound = len(margins) == len(schema.outputs) and min(margins) >= 0 and 0 < level < 1
    if schema.classes or not (is_sound and type(rows) is int and rows > 0):
        raise ModelError("An interval needs a level, rows, and a margin for each numeric output.")
    return Interval(level, margins, rows)
