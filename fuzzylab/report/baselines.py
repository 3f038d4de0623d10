"""What a constant, a linear model and boosting predict, having learnt from the model's rows."""

import warnings
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
lazy from scipy import sparse
lazy from sklearn.ensemble import HistGradientBoostingClassifier, HistGradientBoostingRegressor
lazy from sklearn.linear_model import LogisticRegression, Ridge
lazy from threadpoolctl import threadpool_limits

from fuzzylab.common.drawing import draw_rows
from fuzzylab.data.dataset import Dataset
from fuzzylab.data.encoding import encode, encode_like
from fuzzylab.data.rows import held_out_rows
from fuzzylab.errors import DataError
from fuzzylab.model.fuzzy_model import FuzzyModel
from fuzzylab.posthoc.tuning import class_weight_of

Rows = tuple[Any, Any]

# The work is bounded by counts, not by a clock, so that the same rows give the same page.
_FEWEST_ROWS, _MOST_ROWS, _MOST_CELLS = 1_000, 20_000, 400_000
_MOST_ROUNDS, _FEWEST_ROUNDS, _MOST_TREES, _TREES_TIMES_INPUTS = 100, 5, 600, 30_000
_MOST_CATEGORIES = 100
_ROWS_TO_LEARN, _ROWS_TO_STOP_EARLY = 10, 100


class Baselines(NamedTuple):
    """`outputs` has scores x held-out rows, by name; `account` says how they were made."""

    outputs: dict[str, np.ndarray]
    account: str


def baselines(model: FuzzyModel, training: Rows, held_out: Rows) -> Baselines:
    """They see every input, not only the model's, and have its class weights."""
    with warnings.catch_warnings(action="ignore"):  # the user has had these columns' notices
        truth = model.encode(*training, class_weight=class_weight_of(model))
        outputs = {"a constant": np.tile(truth.baseline[:, None], len(held_out[0]))}
        most = int(np.clip(_MOST_CELLS // max(1, training[0].shape[1]), _FEWEST_ROWS, _MOST_ROWS))
        drawn = draw_rows(np.flatnonzero(truth.weights), most)
        sample = truth.take(drawn)
        try:
            known, new = _inputs(training[0].iloc[drawn], held_out[0])
        except DataError:  # whose message may quote a column that the model does not use
            return Baselines(outputs, "The other learners could not read these columns.")
        if not known.n_inputs or len(drawn) < _ROWS_TO_LEARN or not np.ptp(sample.y):
            return Baselines(outputs, "The training rows are too few or too alike for the others.")
        trees_a_round = len(truth.baseline) if len(truth.baseline) > 2 else 1
        trees = min(_MOST_TREES, _TREES_TIMES_INPUTS // known.n_inputs)
        rounds = int(np.clip(trees // trees_a_round, _FEWEST_ROUNDS, _MOST_ROUNDS))
        outputs["a linear model"] = _linear(known, new, sample)
        outputs["boosting"] = _boosted(known, new, sample, rounds)
    is_sampled = len(drawn) < np.count_nonzero(truth.weights)
    rows = f"{len(drawn):,} of the training rows" if is_sampled else "the same training rows"
    return Baselines(
        outputs,
        f"The linear model ({'logistic' if model.schema.classes else 'ridge'} regression) and "
        f"boosting (at most {rounds} rounds of trees) are scikit-learn's. They learnt from {rows}, "
        "with every input. Neither was tuned, and with more effort they may do better.",
    )


def _inputs(known: pd.DataFrame, new: pd.DataFrame) -> tuple[Dataset, Dataset]:
    shared = known[[name for name in known.columns if name in new.columns]]
    data = encode(shared, np.zeros(len(shared)))
    names = tuple(column.name for column in data.schema.inputs)
    return data, encode_like(data.schema, new, None, names)


def _columns(known: Dataset, rows: Dataset) -> np.ndarray:
    """Rows x inputs, with gaps open. Categories go by frequency, and the rarest share a code."""
    table = np.column_stack([rows.as_rows.column(v) for v in range(rows.n_inputs)])
    for v, column in enumerate(known.schema.inputs):
        if column.categories:
            counts = np.bincount(known.values[v].astype(int), minlength=len(column.categories))
            ranks = np.argsort(np.argsort(-counts, kind="stable")).clip(max=_MOST_CATEGORIES)
            codes = np.append(ranks, np.nan)[rows.values[v].astype(int)]  # a new one is -1
            table[:, v] = np.where(np.isnan(table[:, v]), np.nan, codes)
    return table


def _design(known: Dataset, rows: Dataset) -> Any:
    """Standardised numbers, and a flag for each category and for each column's gaps."""
    blocks, table = [], _columns(known, rows)
    for v, column in enumerate(known.schema.inputs):
        if column.categories:
            codes = np.arange(min(len(column.categories), _MOST_CATEGORIES + 1))
            blocks.append(table[:, [v]] == codes)
        else:
            values = rows.values[v].clip(column.low, column.high)  # as the model reads them
            blocks.append(((values - known.values[v].mean()) / known.values[v].std())[:, None])
        if column.had_gaps:
            blocks.append(np.isnan(table[:, [v]]))
    if sum(block.shape[1] for block in blocks) <= _MOST_CATEGORIES:
        return np.hstack(blocks, dtype=float)
    return sparse.hstack([sparse.csr_array(block, dtype=float) for block in blocks], "csr")


def _linear(known: Dataset, new: Dataset, truth: Dataset) -> np.ndarray:
    learner = LogisticRegression() if truth.schema.classes else Ridge()
    with threadpool_limits(1):  # on a busy machine, threads wait for each other
        learner.fit(_design(known, known), truth.y, truth.weights)
        return _outputs(learner, _design(known, new), truth)


def _boosted(known: Dataset, new: Dataset, truth: Dataset, rounds: int) -> np.ndarray:
    X, X_new, has_classes = _columns(known, known), _columns(known, new), bool(truth.schema.classes)
    kind = HistGradientBoostingClassifier if has_classes else HistGradientBoostingRegressor
    lines = []
    for target in [truth.y] if has_classes else truth.targets:
        unit = 1 if has_classes else target.std() or 1.0  # early stopping has a fixed tolerance
        y = target if has_classes else target / unit
        share = 0.1 * (len(y) >= _ROWS_TO_STOP_EARLY)
        aside = held_out_rows(pd.DataFrame(X), pd.Series(y), share, has_classes, 0)
        check = {"X_val": X[aside], "y_val": y[aside], "sample_weight_val": truth.weights[aside]}
        learner = kind(
            learning_rate=min(0.4, 0.1 * _MOST_ROUNDS / rounds),
            max_iter=rounds,
            max_leaf_nodes=int(np.clip(len(y) // 100, 8, 31)),
            min_samples_leaf=int(np.clip(len(y) // 20, 2, 20)),
            l2_regularization=1.0,
            categorical_features=[bool(column.categories) for column in known.schema.inputs],
            early_stopping=bool(aside.any()),
            random_state=0,
        )
        with threadpool_limits(1):
            learner.fit(X[~aside], y[~aside], truth.weights[~aside], **check if aside.any() else {})
            lines.append(unit * _outputs(learner, X_new, truth))
    return np.vstack(lines)


def _outputs(learner: Any, X: Any, truth: Dataset) -> np.ndarray:
    if not truth.schema.classes:
        return np.atleast_2d(learner.predict(X).T)
    # A class that the sample lacks gets the chance of one row, lest it cost an enormous log loss.
    chances = np.full((len(truth.schema.classes), X.shape[0]), 1 / truth.n_rows)
    chances[learner.classes_] = learner.predict_proba(X).T
    return chances / chances.sum(axis=0)
