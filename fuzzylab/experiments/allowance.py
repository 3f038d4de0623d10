"""How far results may move on another machine. Every bound comes from the stored runs alone.

There a sum can differ in its last bit and send a search down another path, as another seed would.
Both frames have a row a run, indexed by data set, algorithm, fold and seed.
"""

from collections.abc import Collection, Iterator

import numpy as np
import pandas as pd

ERRORS = ("lowest_train_error", "test_error")
_CELL = ["data", "algorithm"]
_ONE_RUN = 1.9  # as a factor, either way
_MEDIAN = 1.15
_FEWEST_RUNS_OF_AN_ALGORITHM = 10  # the median of fewer moves by chance
_DEVIATIONS = 3
# A relative bound allows nothing where the error is nearly zero.
_SHARE_OF_CONSTANT_ERROR = 0.2
_ROUNDING = 1e-9


def excesses(
    stored: pd.DataFrame, fresh: pd.DataFrame, classified: Collection[str], tolerance: float
) -> Iterator[str]:
    """A sentence for each broken bound. `classified` names the data sets of classes."""
    fresh = fresh.reindex(stored.index)
    for name in ERRORS:
        old, new, constant = stored[name], fresh[name], stored["constant_error"]
        yield from _of_all_runs(name, old, new, constant)
        yield from _of_means(name, old, new, constant, tolerance)
        yield from _of_single_runs(name, old, new, constant, classified)


def _of_all_runs(name: str, old: pd.Series, new: pd.Series, constant: pd.Series) -> Iterator[str]:
    """Other paths move errors both ways, so a shift that most runs share is a real change."""
    ratios = (new / old)[old > _ROUNDING * constant]
    groups = {"all runs": ratios} | {
        f"the runs of {algorithm}": own
        for algorithm, own in ratios.groupby("algorithm")
        if _FEWEST_RUNS_OF_AN_ALGORITHM <= len(own) < len(ratios)
    }
    for whose, group in groups.items():
        if len(group) and not 1 / _MEDIAN <= group.median() <= _MEDIAN:
            yield (
                f"{whose}: {name} is {group.median():.3g} times the stored one, as a median; "
                f"it may move by a factor of {_MEDIAN}"
            )


def _of_means(
    name: str, old: pd.Series, new: pd.Series, constant: pd.Series, tolerance: float
) -> Iterator[str]:
    before, after, scale = (runs.groupby(_CELL).mean() for runs in (old, new, constant))
    allowed = tolerance * (before + _SHARE_OF_CONSTANT_ERROR * scale)
    allowed += _DEVIATIONS * old.groupby(_CELL).sem().fillna(0)
    for cell in before.index[~((after - before).abs() <= allowed)]:
        yield (
            f"{cell[1]} on {cell[0]}: mean {name} was {before[cell]:.4g}, is {after[cell]:.4g}; "
            f"it may move by {allowed[cell]:.2g}"
        )


def _of_single_runs(
    name: str, old: pd.Series, new: pd.Series, constant: pd.Series, classified: Collection[str]
) -> Iterator[str]:
    # Wrong classes are counted, and one row more can double a small count.
    spread = _DEVIATIONS * old.groupby(_CELL).transform("std")
    few_rows = np.fmin(spread, _SHARE_OF_CONSTANT_ERROR * constant)
    slack = few_rows * old.index.isin(classified, level="data") + _ROUNDING * constant
    within = (np.maximum(old, new) <= _ONE_RUN * np.minimum(old, new)) | (abs(new - old) <= slack)
    for run in old.index[~within]:
        yield (
            f"{run_name(run)}: {name} was {old[run]:.4g}, is {new[run]:.4g}; "
            f"one run may move by a factor of {_ONE_RUN}"
        )


def run_name(run: tuple[object, ...]) -> str:
    return "{1} on {0}, fold {2}, seed {3}".format(*run)
