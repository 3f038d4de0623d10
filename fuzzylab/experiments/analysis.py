"""From runs to comparisons: indicators for each run, means for each data set, and tests."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from fuzzylab.errors import SettingError, check_choice, check_number
from fuzzylab.experiments import measures
from fuzzylab.experiments.indicators import coverage, hypervolume, representatives
from fuzzylab.experiments.statistics import Friedman, friedman, holm, wilcoxon
from fuzzylab.experiments.tables import ResultTable
lazy from fuzzylab.experiments.outcomes import Outcomes

WHOLE_MODEL = "whole model"
_PROBLEM = ["data", "learner"]
_TRIAL = [*_PROBLEM, "fold", "seed"]
_SIZE_MARGIN = 1.1  # so that the largest model still adds some volume
_HIGHER_IS_BETTER = ("hypervolume", "accuracy", "f_score")


@dataclass(frozen=True)
class Settings:
    """The keys of a study's `[analysis]`, with their defaults."""

    error: str | None = None
    size: str = "rules"
    size_limit: float | None = None
    control: str | None = None
    alpha: float = 0.05
    compare: str = "algorithms"
    clock: str = "wall"
    logbook: tuple[str, ...] = ()

    def check(self, tasks: set[str], variants: dict[str, tuple[str, str]]) -> None:
        """Refuse what does not suit these tasks and (learner, selection) pairs."""
        check_choice("size", self.size, measures.SIZES)
        check_choice("clock", self.clock, ("wall", "cpu"))
        check_choice("compare", self.compare, ("algorithms", "selections"))
        check_number("alpha", self.alpha, 0.0001, 0.5)
        if self.size_limit is not None:
            check_number("size_limit", self.size_limit, 1)
        if self.error is not None and len(tasks) > 1:
            raise SettingError("no one error suits regression and classification; leave it out.")
        if self.error is not None:
            check_choice("error", self.error, measures.ERRORS[min(tasks)])
        learners, steps = map(set, zip(*variants.values(), strict=True))
        if self.compare == "selections" and not 1 < len(steps) == len(variants) / len(learners):
            raise SettingError("to compare selections, every algorithm must have all of them.")
        if self.control is not None:
            names = dict.fromkeys(name for _, name in self.places(variants).values())
            check_choice("control", self.control, names)

    def places(self, variants: dict[str, tuple[str, str]]) -> dict[str, tuple[str, str]]:
        """For each variant, the learner that heads its rows (or "") and the name of its column."""
        if self.compare == "algorithms":
            return {name: ("", name) for name in variants}
        return {name: (learner, step or WHOLE_MODEL) for name, (learner, step) in variants.items()}


@dataclass(frozen=True)
class Comparison:
    """The tests of one measure. `unit` says what a row was: "data sets" or "runs"."""

    unit: str
    friedman: Friedman
    control: str
    holm: pd.DataFrame
    wilcoxon: pd.DataFrame


class Analysis:
    """A study's results in the plane of error against size.

    Attributes:
        algorithms: the names that are compared: algorithms, or else selections.
        members: `Results.members`, with the columns `size`, `train_error` and `test_error`.
        runs: `Results.runs`, with those, and with hypervolume and coverage.
    """

    def __init__(self, results: Outcomes, **given: Any) -> None:
        for key in given:
            check_choice("analysis", key, vars(Settings()))
        self.settings = Settings(**results.about["analysis"] | given)
        self._about = about = results.about
        variants = {name: (v["learner"], v["selection"]) for name, v in about["algorithms"].items()}
        self.settings.check({data["task"] for data in about["data"].values()}, variants)
        self._places = self.settings.places(variants)
        self.algorithms = list(dict.fromkeys(name for _, name in self._places.values()))
        learners = dict.fromkeys(learner for learner, _ in self._places.values())
        self.problems = [(data, learner) for data in about["data"] for learner in learners]
        self._failures = self._placed(results.failures)
        self.members = self._with_errors(results.members, "train", "test")
        runs = self._with_errors(results.runs, "train", "test", "constant_train", "constant_test")
        runs["seconds"] = runs.get("cpu_seconds" if self.settings.clock == "cpu" else "seconds")
        self.runs = runs.join(self._indicators(runs), on=[*_TRIAL, "algorithm"])

    def error_name(self, data: str) -> str:
        """The error that is used on a data set, in words."""
        return measures.error_name(self._measure(data))

    def table(self, measure: str) -> pd.DataFrame:
        """Means of a column of `runs`: a row a data set, a column an algorithm.

        A cell with a failed run is empty, since its mean would be of other folds than the rest.
        """
        check_choice("measure", measure, self.runs.select_dtypes("number"))
        means = self._complete.groupby([*_PROBLEM, "algorithm"])[measure].mean().unstack()
        rows = pd.MultiIndex.from_tuples(self.problems, names=_PROBLEM)
        table = means.reindex(index=rows, columns=self.algorithms).rename_axis(columns=None)
        return table if self.settings.compare == "selections" else table.droplevel("learner")

    def compare(self, measure: str) -> Comparison | None:
        """Friedman, Holm and Wilcoxon, or None where fewer than two rows or columns are complete.

        A row is a data set. In a study of one data set it is a fold and seed.
        """
        table, unit = self.table(measure), "data sets"
        if len(self._about["data"]) == 1:
            by_trial = self._complete.set_index([*_TRIAL, "algorithm"])[measure].unstack()
            table, unit = by_trial.reindex(columns=self.algorithms), "runs"
        # Learners on the same rows are not independent, so they make one row.
        units = ["data"] if unit == "data sets" else ["fold", "seed"]
        table = table.dropna(axis=1, how="all").dropna().groupby(level=units).mean()
        if min(table.shape) < 2:
            return None
        losses = -table if higher_is_better(measure) else table
        test, alpha = friedman(losses), self.settings.alpha
        control = self.settings.control if self.settings.control in table else test.ranks.index[0]
        pairs = wilcoxon(losses, alpha, relative=self._has_units(measure))
        return Comparison(unit, test, str(control), holm(test, control, alpha), pairs)

    def overview(self) -> ResultTable:
        """A row an algorithm: its means if there is one data set, and else its mean ranks."""
        headings = {
            "test_error": "test error",
            "size": self.settings.size,
            "test_hypervolume": "test hypervolume",
            "test_coverage": "test coverage",
            "seconds": "seconds",
        }
        ranked = {name: self.compare(name) for name in headings if len(self.problems) > 1}
        if any(ranked.values()):
            caption = "Mean ranks; 1 is best"
            columns = {
                headings[name]: found.friedman.ranks for name, found in ranked.items() if found
            }
        else:
            caption = "Means over folds and seeds"
            columns = {text: self.table(name).mean() for name, text in headings.items()}
        frame = pd.DataFrame(columns).reindex(self.algorithms)
        return ResultTable(caption, frame.rename_axis("algorithm").reset_index())

    def fronts(
        self, data: str, *, learner: str = "", fold: int = 1, seed: int | None = None
    ) -> pd.DataFrame:
        """The members of every algorithm's front on one fold and seed (by default the first)."""
        check_choice("data", data, self._about["data"])
        check_choice("learner", learner, dict.fromkeys(name for _, name in self.problems))
        check_number("fold", fold, 1, len(self._about["data"][data]["folds"]), whole=True)
        seed = self._about["seeds"][0] if seed is None else seed
        check_choice("seed", seed, self._about["seeds"])
        return self.members[(self.members[_TRIAL] == [data, learner, fold, seed]).all(axis=1)]

    def points(self) -> pd.DataFrame:
        """Each front's most accurate, median and most interpretable member, by training error."""
        chosen = [
            (front.index[place], point)
            for _, front in self.members.groupby([*_TRIAL, "algorithm"], sort=False)
            for point, place in representatives(front["train_error"], front["size"]).items()
        ]
        points = self.members.loc[[row for row, _ in chosen]].reset_index(drop=True)
        return points.assign(point=[point for _, point in chosen])

    @cached_property
    def _complete(self) -> pd.DataFrame:
        cell = [*_PROBLEM, "algorithm"]
        failed = self.runs.set_index(cell).index.isin(self._failures.set_index(cell).index)
        return self.runs[~failed]

    def _measure(self, data: str) -> str:
        return self.settings.error or measures.ERRORS[self._about["data"][data]["task"]][0]

    def _has_units(self, measure: str) -> bool:
        if measure.endswith("_error"):
            return any(data["task"] == "regression" for data in self._about["data"].values())
        return not measure.endswith((*_HIGHER_IS_BETTER, "coverage"))

    def _placed(self, frame: pd.DataFrame) -> pd.DataFrame:
        places = [self._places[name] for name in frame["algorithm"]]
        return frame.assign(learner=[p[0] for p in places], algorithm=[p[1] for p in places])

    def _with_errors(self, given: pd.DataFrame, *prefixes: str) -> pd.DataFrame:
        frame = self._placed(given).assign(size=given.get(self.settings.size, np.nan))
        for prefix in prefixes:
            frame[f"{prefix}_error"] = np.nan
            for data, rows in frame.groupby("data"):
                measure = self._measure(data)
                errors = measures.as_error(measure, rows[f"{prefix}_{measure}"])
                frame.loc[rows.index, f"{prefix}_error"] = errors
        return frame

    def _indicators(self, runs: pd.DataFrame) -> pd.DataFrame:
        sized = self.members.dropna(subset="size")
        largest = sized.groupby(_PROBLEM)["size"].max().clip(lower=1)
        constants = runs.groupby(_TRIAL)[["constant_train_error", "constant_test_error"]].first()
        found = []
        for trial, members in sized.groupby(_TRIAL):
            size_limit = self.settings.size_limit or _SIZE_MARGIN * largest[trial[:2]]
            names, constant = members["algorithm"].to_numpy(), constants.loc[trial]
            planes = {r: members[["size", f"{r}_error"]].to_numpy(float) for r in ("train", "test")}
            for name in dict.fromkeys(names):
                values = []
                for rows, joint in planes.items():
                    front, corner = joint[names == name], constant[f"constant_{rows}_error"]
                    values += [hypervolume(front, [size_limit, corner]), coverage(joint, front)]
                found.append((*trial, name, *values))
        columns = ["train_hypervolume", "train_coverage", "test_hypervolume", "test_coverage"]
        frame = pd.DataFrame(found, columns=[*_TRIAL, "algorithm", *columns])
        return frame.set_index([*_TRIAL, "algorithm"]).astype(float)


def higher_is_better(measure: str) -> bool:
    """The direction of a column of `Analysis.runs`."""
    return measure.endswith(_HIGHER_IS_BETTER)
