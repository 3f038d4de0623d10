"""A study file, read and checked as a whole before anything runs."""

import os
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from fuzzylab.errors import DataError, SettingError, check_choice, check_number
from fuzzylab.experiments.analysis import Settings
from fuzzylab.experiments.datasets import SPLIT_KEYS, DataSet, load_data_set
from fuzzylab.experiments.local_plugins import local_plugins
from fuzzylab.experiments.sections import check_distinct, located, section
from fuzzylab.experiments.variants import BUDGET_KEYS, Variant, VariantReader
from fuzzylab.plugin.binding import resolve_component

PathLike = str | os.PathLike[str]

_MOST_RUNS = 1_000_000
_KEYS: dict[str, type] = {
    "title": str,
    "description": str,
    "plugins": list,
    "data": list,
    "algorithms": list,
    "selections": list,
    "seeds": object,
    "indices": list,
    "keep_models": str,
    "tolerance": object,
    "analysis": dict,
    **SPLIT_KEYS,
    **BUDGET_KEYS,
}
_ANALYSIS_KEYS: dict[str, type] = {
    "error": str,
    "size": str,
    "size_limit": object,
    "control": str,
    "alpha": object,
    "compare": str,
    "clock": str,
    "logbook": list,
}


@dataclass(frozen=True)
class Study:
    """Every variant runs on every fold of every data set, once a seed."""

    title: str
    description: str
    data: list[DataSet]
    variants: list[Variant]
    seeds: list[int]
    indices: list[str]
    keep_models: str
    tolerance: float
    analysis: dict[str, Any]
    path: Path | None

    @property
    def inputs(self) -> dict[Path, str]:
        """The files that were read, each with what it holds."""
        found = {file: "data" for data_set in self.data for file in data_set.files}
        return found | ({self.path: "study"} if self.path else {})


def load_study(
    source: PathLike | Mapping[str, Any] | Study, data_folder: PathLike | None = None
) -> Study:
    """Read a TOML file, or a dict with the same keys. This runs the study's plugin files.

    `data_folder` is where `keel` data sets are found; by default, the one in FUZZYLAB_DATA.
    """
    if isinstance(source, Study):
        return source
    folder = None if data_folder is None else Path(data_folder).expanduser()
    if isinstance(source, Mapping):
        return _study(source, None, folder)
    with located(str(source)):
        try:
            given = tomllib.loads(Path(source).read_text(encoding="utf-8-sig"))
        except OSError as error:
            raise DataError(f"cannot read the study: {error.strerror}.") from error
        except ValueError as error:
            raise SettingError(f"this is not a TOML file in UTF-8: {error}.") from error
        return _study(given, Path(source), folder)


def _study(given: Mapping[str, Any], path: Path | None, data_folder: Path | None) -> Study:
    top = section(given, _KEYS)
    for key in ("data", "algorithms"):
        if not top.get(key):
            raise SettingError(f"a study needs at least one entry in {key!r}.")
    home = (path.parent if path else Path()).resolve()
    seeds = _seeds(top.get("seeds", 1))
    keep_models, tolerance = top.get("keep_models", "pick"), top.get("tolerance", 0.1)
    check_choice("keep_models", keep_models, ("pick", "front"))
    check_number("tolerance", tolerance, 0, 10)

    splitting = {key: top[key] for key in SPLIT_KEYS if key in top}
    data = []
    for number, entry in enumerate(top["data"], 1):
        with located(f"data set {number}"):
            data.append(load_data_set(entry, splitting, home, data_folder))
    check_distinct("data set", [data_set.name for data_set in data], "Give each a name.")

    tasks = dict(sorted({data_set.task: data_set for data_set in reversed(data)}.items()))
    with local_plugins([home / str(file) for file in top.get("plugins", ())]) as local_files:
        with located("indices"):
            indices = {
                name: resolve_component("objective", name, {})
                for name in map(str, top.get("indices", ()))
            }
        budget = {key: top[key] for key in BUDGET_KEYS if key in top}
        reader = VariantReader(tasks, budget, indices, local_files)
        variants = reader.read(top["algorithms"], top.get("selections", []))
    n_runs = sum(len(data_set.folds) for data_set in data) * len(seeds) * len(variants)
    if n_runs > _MOST_RUNS:
        raise SettingError(f"the study has {n_runs:,} runs, and the limit is {_MOST_RUNS:,}.")
    with located("analysis"):
        analysis = section(top.get("analysis", {}), _ANALYSIS_KEYS)
        Settings(**analysis).check(set(tasks), {v.name: (v.learner, v.selection) for v in variants})
    title, description = (
        top.get("title", path.stem if path else "Study"),
        top.get("description", ""),
    )
    return Study(
        title,
        description,
        data,
        variants,
        seeds,
        list(indices),
        keep_models,
        tolerance,
        analysis,
        path,
    )


def _seeds(given: Any) -> list[int]:
    if not isinstance(given, list | tuple | range):
        check_number("seeds (a count, or else a list)", given, 1, 10_000, whole=True)
        return list(range(given))
    if not given:
        raise SettingError("seeds is empty.")
    for seed in given:
        check_number("a seed", seed, 0, 2**32 - 1, whole=True)
    check_distinct("seed", given)
    return [int(seed) for seed in given]
