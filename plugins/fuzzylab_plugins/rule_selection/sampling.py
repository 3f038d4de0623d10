"""The rows on which subsets of a large table are compared."""

from collections.abc import Sequence
from typing import Any

import numpy as np

import fuzzylab as fl
from fuzzylab.errors import check_number
from fuzzylab.kit import draw_rows

SEARCH_ROWS = 30_000


class Fixed:
    """One random sample of `search_rows` rows for the whole search; all rows if there are fewer."""

    def __init__(self, data: fl.Dataset, *, search_rows: int | None = SEARCH_ROWS) -> None:
        check_rows(search_rows)
        self.rows = None
        if search_rows is not None and data.n_rows > search_rows:
            self.rows = draw_rows(np.flatnonzero(data.weights), search_rows)  # as `thinned` does

    def __call__(
        self, population: Sequence[fl.Individual], evaluator: Any
    ) -> tuple[np.ndarray, None] | None:
        return None if self.rows is None else (self.rows, None)


def check_rows(search_rows: int | None) -> None:
    if search_rows is not None:
        check_number("search_rows", search_rows, 1, whole=True)
