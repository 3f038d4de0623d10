"""What a study measured, as data frames."""

import os
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from fuzzylab.errors import DataError, check_choice
from fuzzylab.experiments.fingerprints import digest
from fuzzylab.experiments.measures import ERRORS, as_error
from fuzzylab.experiments.store import Store, write_document
lazy from fuzzylab.model.fuzzy_model import FuzzyModel
lazy from fuzzylab.model.storage import from_dict

RUN = ["data", "algorithm", "fold", "seed"]
RESULTS_FILE = "results.json"
KIND = "fuzzylab study results"
_DIGITS = 10


class Outcomes:
    """The runs of a study. Folds count from 1, and a front's members from 0.

    Attributes:
        about: the study's title, data sets, algorithms, versions and hashes.
        reused: how many runs were found stored, and so not run.
    """

    def __init__(self, about: dict[str, Any], store: Store, reused: int = 0) -> None:
        self.about = about
        self.reused = reused
        self._store = store
        self._keys = {tuple(run[name] for name in RUN): run["key"] for run in about["runs"]}
        self._outcomes = {run: _without_bulk(store.get(key)) for run, key in self._keys.items()}

    def __repr__(self) -> str:
        counts = f"{len(self._keys)} runs, {len(self.failures)} failed"
        return f"Results of {self.about['title']!r}: {counts}"

    @cached_property
    def members(self) -> pd.DataFrame:
        """A row for each model of each front: its size, accuracy, scores and indices."""
        return self._frame(
            (run, {"member": place, "pick": place == outcome["pick"], **member})
            for run, outcome in self._outcomes.items()
            for place, member in enumerate(outcome.get("members", ()))
        )

    @cached_property
    def runs(self) -> pd.DataFrame:
        """A row for each run that succeeded: its times, its pick, and its logbook's means."""
        return self._frame(
            (
                run,
                {"models": len(outcome["members"])}
                | outcome["times"]
                | outcome["members"][outcome["pick"]]
                | {f"constant_{name}": value for name, value in outcome["constant"].items()}
                | {f"log_{name}": value for name, value in outcome["logbook"].items()},
            )
            for run, outcome in self._outcomes.items()
            if "members" in outcome
        )

    @cached_property
    def failures(self) -> pd.DataFrame:
        """A row for each run that failed, with its `error` and `traceback`."""
        return self._frame((run, out) for run, out in self._outcomes.items() if "error" in out)

    @cached_property
    def notices(self) -> list[str]:
        """What the readers and the runs warned of, each once."""
        data = self.about["data"]
        found = [f"{name}: {notice}" for name in data for notice in data[name]["notices"]]
        for (name, algorithm, *_), outcome in self._outcomes.items():
            found += [f"{algorithm} on {name}: {notice}" for notice in outcome.get("notices", ())]
        return list(dict.fromkeys(found))

    def logbook(
        self, data: str, algorithm: str, fold: int = 1, seed: int | None = None
    ) -> pd.DataFrame:
        """A row for each generation of one run; by default, the run of the first seed."""
        return pd.DataFrame(self._stored(data, algorithm, fold, seed)["logbook"])

    def model(
        self,
        data: str,
        algorithm: str,
        fold: int = 1,
        seed: int | None = None,
        member: int | None = None,
    ) -> FuzzyModel:
        """One run's pick, or another `member` if the study has `keep_models = "front"`."""

        outcome = self._stored(data, algorithm, fold, seed)
        place = str(outcome["pick"] if member is None else member)
        if place not in outcome["models"]:
            raise DataError(
                f"Model {place} of {algorithm} is not stored. A study keeps each fuzzy pick, "
                'and with keep_models = "front" the other members.'
            )
        return from_dict(outcome["models"][place])

    def summary(self) -> dict[str, Any]:
        """What a check compares: `about`, with a few numbers and a hash of all numbers a run."""
        runs = [
            dict(zip(RUN, run, strict=True)) | _numbers(outcome, self.about["data"][run[0]]["task"])
            for run, outcome in self._outcomes.items()
        ]
        return self.about | {"runs": runs}

    def record(self, path: str | os.PathLike[str]) -> None:
        """Write the summary to a small file, to keep with the study and to check against."""
        if len(self.failures):
            raise DataError(f"{path} was not written, because some runs failed.")
        write_document(Path(path), KIND, self.summary())

    def save(self, out: str | os.PathLike[str]) -> None:
        """Write the summary, with each run's key, into the folder that holds the runs."""
        self.write_summary(Path(out) / RESULTS_FILE)

    def write_summary(self, path: Path) -> None:
        summary = self.summary()
        for run, key in zip(summary["runs"], self._keys.values(), strict=True):
            run["key"] = key
        write_document(path, KIND, summary)

    def _stored(self, data: str, algorithm: str, fold: int, seed: int | None) -> dict[str, Any]:
        run = data, algorithm, fold, self.about["seeds"][0] if seed is None else seed
        for place, name in enumerate(RUN):
            valid = dict.fromkeys(key[place] for key in self._keys if key[:place] == run[:place])
            check_choice(name, run[place], valid)
        if "error" in self._outcomes[run]:
            raise DataError(f"That run failed: {self._outcomes[run]['error']}")
        return self._store.get(self._keys[run])

    @staticmethod
    def _frame(rows: Any) -> pd.DataFrame:
        frame = pd.DataFrame([dict(zip(RUN, run, strict=True)) | row for run, row in rows])
        return frame if len(frame) else pd.DataFrame(columns=RUN)


def _without_bulk(outcome: dict[str, Any]) -> dict[str, Any]:
    if "error" in outcome:
        return outcome
    means = pd.DataFrame(outcome["logbook"]).mean(numeric_only=True).to_dict()
    return outcome | {"logbook": means, "models": None}


def _numbers(outcome: dict[str, Any], task: str) -> dict[str, Any]:
    if "error" in outcome:
        return {"error": outcome["error"]}
    members, measure = outcome["members"], ERRORS[task][0]
    pick = members[outcome["pick"]]
    numbers = {
        "models": len(members),
        "rules": pick.get("rules"),
        "lowest_train_error": min(as_error(measure, one[f"train_{measure}"]) for one in members),
        "test_error": as_error(measure, pick[f"test_{measure}"]),
        "constant_error": as_error(measure, outcome["constant"][f"test_{measure}"]),
    }
    return _rounded(numbers) | {"hash": digest(_rounded(members), outcome["pick"])}


def _rounded(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _rounded(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_rounded(item) for item in value]
    return float(f"{value:.{_DIGITS}g}") if isinstance(value, float) else value
