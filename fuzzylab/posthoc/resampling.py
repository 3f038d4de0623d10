"""Would the rules be the same on other rows? Refits on resamples tell."""

import warnings
from collections import Counter
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from sklearn.base import clone
from tqdm import tqdm

from fuzzylab.data.matching import matched_frame
from fuzzylab.data.rows import held_out_rows
from fuzzylab.data.targets import sample_weights, target_frame
from fuzzylab.errors import (
    DataError,
    FuzzylabError,
    Notice,
    SettingError,
    check_n_jobs,
    check_number,
)
from fuzzylab.language.text import rule_text
from fuzzylab.model.fuzzy_model import FuzzyModel
from fuzzylab.posthoc.patterns import Pattern, Patterns
from fuzzylab.posthoc.stability import RECORD, Stability, rules_digest
from fuzzylab.posthoc.variation import Variation
from fuzzylab.search.toolbox import seed_from

_MOST_OTHER_PATTERNS = 200


def stability(
    estimator: Any,
    X: Any,
    y: Any,
    *,
    n_resamples: int = 20,
    share: float = 2 / 3,
    sample_weight: Any = None,
    model: FuzzyModel | None = None,
    random_state: Any = 0,
    n_jobs: int | None = None,
    progress: bool = False,
) -> Stability:
    """Refit clones of a `FuzzyClassifier` or `FuzzyRegressor`, and tell what stays the same.

    Each refit has a seed of its own and a random `share` of the rows. They are drawn without
    replacement, since a learner may count copies as one row, and every class keeps some.

    Args:
        model: the one whose rules are looked for. By default it is the estimator's, or if that is
            not fitted, a clone's on all rows.
        n_jobs: processes that refit; the result is the same for any number.
    """
    if isinstance(estimator, type) or not hasattr(estimator, "_task"):
        raise SettingError(
            "stability needs a FuzzyClassifier() or a FuzzyRegressor() to refit, "
            f"not {estimator!r:.60}."
        )
    if not isinstance(model, FuzzyModel | None) or (model and model.task != estimator._task):
        raise SettingError(f"model must be a FuzzyModel for {estimator._task}, not {model!r:.60}.")
    check_number("n_resamples", n_resamples, 2, whole=True)
    check_number("share", share, 0.2, 0.95)
    check_n_jobs(n_jobs)
    seed = seed_from(random_state)
    model = model or getattr(estimator, "model_", None)
    model = model or clone(estimator).fit(X, y, sample_weight).model_
    X = matched_frame(model.schema, X, model.variables)
    data, y = model.encode(X, y, sample_weight), target_frame(y, set(X.columns))
    names = [output.name for output in model.schema.outputs]
    y = y[names] if set(names) == set(y.columns) else y.set_axis(names, axis=1)
    if has_classes := bool(model.schema.classes):  # as the model spells them
        y = pd.DataFrame({names[0]: model.classes[data.y]})
    y = y if names[1:] else y.iloc[:, 0]
    weights = sample_weights(sample_weight, len(X))
    rows = np.flatnonzero(weights)

    def job(own_seed: int) -> Any:
        unseen = held_out_rows(X.iloc[rows], y.iloc[rows], 1 - share, has_classes, own_seed)
        learner = clone(estimator).set_params(random_state=own_seed)
        return delayed(_refit)(learner, X, y, weights, rows[~unseen], rows[unseen])

    seeds = np.random.default_rng(seed).integers(2**31, size=n_resamples).tolist()
    results = Parallel(n_jobs, return_as="generator")(map(job, seeds))
    refits, variation = [], Variation(model, data)
    for refit, unseen, outputs in tqdm(
        results, "Refits", n_resamples, leave=False, disable=None if progress else True
    ):
        refits.append(refit)
        variation.add(unseen, outputs, refit.schema.classes)
    record = {"resamples": int(n_resamples), "share": float(share), "rows": len(rows), "seed": seed}
    return _result(model, refits, variation, X, record)


def _refit(
    learner: Any, X: pd.DataFrame, y: Any, weights: np.ndarray, seen: np.ndarray, unseen: np.ndarray
) -> tuple[FuzzyModel, np.ndarray, np.ndarray]:
    # That a resample lacks a category, or leaves a column constant, is no news about the table.
    with warnings.catch_warnings(action="ignore", category=Notice):
        try:
            model = learner.fit(X.iloc[seen], y.iloc[seen], weights[seen]).model_
        except FuzzylabError as error:
            raise DataError(f"A refit on {len(seen):,} of the rows failed. {error}") from error
        return model, unseen, model.outputs(X.iloc[unseen])


def _result(
    model: FuzzyModel,
    refits: list[FuzzyModel],
    variation: Variation,
    X: pd.DataFrame,
    record: dict[str, Any],
) -> Stability:
    own, theirs = Patterns(model), [Patterns(refit) for refit in refits]

    def returns(pattern: Pattern) -> float:
        return sum(pattern in patterns for patterns in theirs) / len(theirs)

    shares = [returns(pattern) for pattern in own.of_rules]
    rules = pd.DataFrame(
        {
            "rule": [rule_text(model, rule) for rule in model.rules],
            "pattern": [str(pattern) for pattern in own.of_rules],
            "returns": shares,
        },
        index=pd.RangeIndex(1, model.n_rules + 1),
    )
    uses = Counter(name for refit in refits for name in refit.variables)
    lines = [(uses[name] / len(refits), name in model.variables) for name in X.columns]
    inputs = _by_returns(pd.DataFrame(lines, X.columns.rename("input"), ["returns", "in model"]))
    sizes, overall = [refit.n_rules for refit in refits], variation.overall()
    record |= {
        "n_rules": [min(sizes), max(sizes)],
        "inputs": {n: float(s) for n, s in inputs["returns"].items() if s or n in model.variables},
        "rules": shares,
        "rules_hash": rules_digest(model),
        "threshold": model.threshold,
        "variation": overall,
    }
    return Stability(
        model.annotated(model.scores, {**model.provenance, RECORD: record}),
        inputs,
        rules,
        _pattern_table(own, theirs, returns),
        variation.by_row().set_axis(X.index),
        dict(overall),
        tuple(refits),
    )


def _pattern_table(
    own: Patterns, theirs: list[Patterns], returns: Callable[[Pattern], float]
) -> pd.DataFrame:
    listed = dict.fromkeys(own.of_rules, True)
    counts = Counter(p for patterns in theirs for p in dict.fromkeys(patterns.of_rules))
    said: list[Pattern] = []
    for pattern, _ in counts.most_common(_MOST_OTHER_PATTERNS):
        is_said = any(pattern.outline == p.outline and pattern.overlaps(p) for p in said)
        if not (is_said or pattern in own):
            listed[pattern] = False
            said += {wording for patterns in theirs for wording in patterns.wordings(pattern)}
    lines = [(str(pattern), returns(pattern), is_own) for pattern, is_own in listed.items()]
    frame = pd.DataFrame(lines, columns=["pattern", "returns", "in model"])
    return _by_returns(frame.astype({"returns": float, "in model": bool})).reset_index(drop=True)


def _by_returns(frame: pd.DataFrame) -> pd.DataFrame:
    return frame.sort_values("returns", ascending=False, kind="stable")
