"""The data sets of a study, split into folds."""

import os
import re
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn import datasets, model_selection

from fuzzylab.common.tasks import CLASSIFICATION, TASKS
from fuzzylab.data.copies import originals_of_table
from fuzzylab.data.targets import task_of_file
from fuzzylab.errors import DataError, SettingError, check_choice, check_number, choices
from fuzzylab.experiments.fingerprints import data_digest
from fuzzylab.experiments.sections import section
from fuzzylab.io.samples import SAMPLES, load_sample
from fuzzylab.io.table import Table
from fuzzylab.io.training import read_table

SPLIT_KEYS: dict[str, type] = dict.fromkeys(
    ("folds", "test_share", "repeats", "first_folds", "split_seed"), object
)
_SOURCES: dict[str, type] = {"sample": str, "path": str, "keel": str, "generate": str, "X": object}
_KEYS = _SOURCES | SPLIT_KEYS | {"name": str, "target": str, "task": str, "options": dict}
_KEYS |= {"rows": object, "y": object}
_GENERATORS = ("friedman1", "friedman2", "friedman3", "regression")
_CLASS_GENERATORS = ("classification", "blobs", "circles", "moons")
_TABLE_SUFFIXES = (".dat", ".csv", ".tsv", ".arff")
_FOLD_FILE = re.compile(r"(?P<name>.+)-(?P<count>\d+)-(?P<number>\d+)(tra|tst)\.dat", re.IGNORECASE)


class Split(NamedTuple):
    """The rows that one run learns from, and those that it is tested on."""

    X_train: pd.DataFrame
    y_train: pd.Series
    X_test: pd.DataFrame
    y_test: pd.Series


@dataclass(frozen=True, eq=False)
class Fold:
    """Positions in a table, which the folds of a data set share."""

    X: pd.DataFrame
    y: pd.Series
    train: np.ndarray
    test: np.ndarray

    def split(self) -> Split:
        parts = (table.iloc[rows] for rows in (self.train, self.test) for table in (self.X, self.y))
        return Split(*(part.reset_index(drop=True) for part in parts))

    @cached_property
    def digest(self) -> str:
        return data_digest(*self.split())


@dataclass(frozen=True, eq=False)
class DataSet:
    """`splitting` says in words how the folds were made; `notices` are the reader's."""

    name: str
    task: str
    folds: list[Fold]
    splitting: str
    notices: list[str]
    files: tuple[Path, ...] = ()


def load_data_set(
    given: Any, splitting: dict[str, Any], home: Path, data_folder: Path | None
) -> DataSet:
    """One entry of `data`. Paths start at `home`; `splitting` has the study's own split keys."""
    entry = section(_spelt_out(given, home) if isinstance(given, str) else given, _KEYS)
    sources = [key for key in _SOURCES if key in entry]
    if len(sources) != 1:
        raise SettingError("give exactly one of sample, path, keel and generate.")
    splitting = _splitting(splitting, {key: entry[key] for key in SPLIT_KEYS if key in entry})
    source = sources[0]
    unused = {"rows": ["generate"], "y": ["X"], "target": ["path", "keel", "sample"]}
    for key, users in (unused | {"options": ["path", "keel", "generate"]}).items():
        if key in entry and source not in users:
            raise SettingError(f"{key} has no meaning with {source}.")

    fold_files: list[tuple[Path, Path]] = []
    files: tuple[Path, ...] = ()
    if source in ("path", "keel"):
        path = home / Path(entry["path"]).expanduser() if source == "path" else None
        path = path or _find_keel_set(entry["keel"], data_folder)
        name = path.resolve().name if path.is_dir() else path.stem
        if path.is_dir():
            fold_files = _fold_files(path, splitting)
            path = path if fold_files else _whole_file(path)
        files = (*chain(*fold_files),) or (path,)
        tables = [_read(file, entry) for file in files]
    else:
        name = "data" if source == "X" else entry[source]
        tables = [_table_without_file(source, entry, splitting["split_seed"])]

    if tables[0].y.ndim > 1:
        raise DataError("it has several outputs, and a study takes one: name it as the target.")
    task = entry.get("task") or task_of_file(tables[0].y)
    check_choice("task", task, TASKS)
    if task != CLASSIFICATION and not pd.api.types.is_numeric_dtype(tables[0].y):
        raise DataError(f"the target {tables[0].y.name!r} is not numeric, as regression needs.")
    if fold_files:
        folds = list(map(_joined, tables[::2], tables[1::2], fold_files, strict=True))
        words = "the folder's own folds"
    else:
        folds, words = _make_folds(tables[0], task, splitting)
    notices = list(dict.fromkeys(notice for table in tables for notice in table.notices))
    folds = folds[: splitting["first_folds"]]
    return DataSet(entry.get("name", name), task, folds, words, notices, files)


def _spelt_out(name: str, home: Path) -> dict[str, str]:
    if name in SAMPLES:
        return {"sample": name}
    is_path = (home / name).exists() or Path(name).name != name or Path(name).suffix
    return {"path" if is_path else "keel": name}


def _splitting(of_study: dict[str, Any], own: dict[str, Any]) -> dict[str, Any]:
    if own.keys() & {"folds", "test_share"}:  # a data set's own scheme replaces the study's
        of_study = {
            k: v for k, v in of_study.items() if k not in ("folds", "test_share", "repeats")
        }
    given = of_study | own
    if {"folds", "test_share"} <= given.keys():
        raise SettingError("give folds or test_share, not both.")
    for key, least in {"folds": 2, "repeats": 1, "first_folds": 1}.items():
        check_number(key, given.get(key, least), least, 10_000, whole=True)
    check_number("split_seed", given.get("split_seed", 0), 0, 2**32 - 1, whole=True)
    check_number("test_share", given.get("test_share", 0.5), 0.001, 0.999)
    return dict.fromkeys(SPLIT_KEYS) | {"repeats": 1, "split_seed": 0} | given


def _find_keel_set(name: str, given_folder: Path | None) -> Path:
    folder = given_folder or os.environ.get("FUZZYLAB_DATA")
    if not folder:
        raise DataError(
            f"{name!r} is looked for in the data folder: name one with --data or FUZZYLAB_DATA. "
            f"The bundled samples are {', '.join(SAMPLES)}."
        )
    if not Path(folder).is_dir():
        raise DataError(f"the data folder {folder} does not exist.")
    places = sorted(Path(folder).glob("*")) + sorted(Path(folder).glob("*/*/"))
    sets = {
        (path.name if path.is_dir() else path.stem).lower(): path
        for path in reversed(places)
        if path.is_dir() or path.suffix.lower() in _TABLE_SUFFIXES
    }
    if name.lower() not in sets:
        raise DataError(f"{folder} holds no data set {name!r}. {choices(name, sorted(sets))}")
    return sets[name.lower()]


def _fold_files(folder: Path, splitting: dict[str, Any]) -> list[tuple[Path, Path]]:
    """KEEL's training and test files, unless the study asks for a split that they do not make."""
    names = filter(None, (_FOLD_FILE.fullmatch(path.name) for path in folder.iterdir()))
    series = {(match["name"], int(match["count"])) for match in names}
    series = {(name, count) for name, count in series if splitting["folds"] in (None, count)}
    if not series or splitting["test_share"] or splitting["repeats"] > 1:
        return []
    if len(series) > 1:
        found = ", ".join(f"{name}-{count}" for name, count in sorted(series))
        raise DataError(f"{folder} holds several series of folds ({found}): choose with `folds`.")
    name, count = series.pop()
    stems = [f"{name}-{count}-{k}" for k in range(1, count + 1)][: splitting["first_folds"]]
    return [(folder / f"{stem}tra.dat", folder / f"{stem}tst.dat") for stem in stems]


def _whole_file(folder: Path) -> Path:
    tables = [
        path
        for path in sorted(folder.iterdir())
        if path.suffix.lower() in _TABLE_SUFFIXES and not _FOLD_FILE.fullmatch(path.name)
    ]
    tables = [path for path in tables if path.stem == folder.resolve().name][:1] or tables
    if len(tables) != 1:
        raise DataError(f"{folder} holds neither the folds asked for nor one whole table to split.")
    return tables[0]


def _read(path: Path, entry: dict[str, Any]) -> Table:
    if not path.is_file():
        raise DataError(f"the file {path} does not exist.")
    options = entry.get("options", {})
    if misplaced := options.keys() & {"path", "target", "task"}:
        raise SettingError(f"{min(misplaced)} belongs beside options, not in them.")
    return read_table(path, entry.get("target"), task=entry.get("task"), **options)


def _table_without_file(source: str, entry: dict[str, Any], seed: int) -> Table:
    if source == "sample":
        return load_sample(entry["sample"], entry.get("target"))
    if source == "X":
        if np.ndim(entry["X"]) != 2 or np.shape(entry.get("y", ())) != (len(entry["X"]),):
            raise DataError("X must be a table, and y must have one value for each of its rows.")
        return _named_table(entry["X"], entry["y"])
    problem, rows = entry["generate"], entry.get("rows", 1000)
    check_choice("generate", problem, _GENERATORS + _CLASS_GENERATORS)
    check_number("rows", rows, 4, whole=True)
    options = {"n_samples": rows, "random_state": seed} | entry.get("options", {})
    try:
        X, y, *_ = getattr(datasets, f"make_{problem}")(**options)
    except (TypeError, ValueError) as error:
        raise SettingError(str(error)) from error
    # Rounded, because the last digits of sines and products differ between processors.
    y = pd.Categorical(y) if problem in _CLASS_GENERATORS else y.round(6)
    return _named_table(X.round(6), y)


def _named_table(X: Any, y: Any) -> Table:
    inputs = X if isinstance(X, pd.DataFrame) else pd.DataFrame(X).add_prefix("x")
    return Table(inputs, y if isinstance(y, pd.Series) else pd.Series(y, name="y"))


def _joined(train: Table, test: Table, files: tuple[Path, Path]) -> Fold:
    missing = train.X.columns.difference(test.X.columns)
    if len(missing):
        raise DataError(f"{files[1]} lacks the column {missing[0]!r} of {files[0].name}.")
    X = pd.concat([train.X, test.X[train.X.columns]], ignore_index=True)
    y = pd.concat([train.y, test.y], ignore_index=True)
    return Fold(X, y, *np.split(np.arange(len(y)), [len(train.y)]))


def _make_folds(table: Table, task: str, splitting: dict[str, Any]) -> tuple[list[Fold], str]:
    share, count, repeats = splitting["test_share"], splitting["folds"] or 5, splitting["repeats"]
    kind = "Stratified" if task == CLASSIFICATION else ""
    common = {"random_state": splitting["split_seed"]}
    if share:
        make = getattr(model_selection, f"{kind}ShuffleSplit")
        splitter = make(n_splits=repeats, test_size=share, **common)
        words = f"{kind.lower()} {100 - 100 * share:g}/{100 * share:g} split"
    else:
        make = getattr(model_selection, f"Repeated{kind}KFold")
        splitter = make(n_splits=count, n_repeats=repeats, **common)
        words = f"{count} {kind.lower() or 'shuffled'} folds"
    originals = originals_of_table(table.X, table.y)
    labels = pd.factorize(table.y)[0][originals.rows]
    free = np.arange(len(labels))
    if kind and share and originals.have_copies:  # a class of one row and its copies is learnt
        free = free[np.bincount(labels)[labels] > 1]
    try:
        rows = list(splitter.split(free, labels[free]))
    except ValueError as error:
        distinct = "distinct " * originals.have_copies
        raise DataError(f"its {len(labels)} {distinct}rows cannot be split so: {error}") from error
    words = words.strip() + (f", {repeats} times" if repeats > 1 else "")
    if originals.have_copies:
        tests = [np.sort(originals.with_copies(free[test])) for _, test in rows]
        rows = [(np.delete(np.arange(len(table.y)), test), test) for test in tests]
        words += ", copies together"
    return [Fold(table.X, table.y, train, test) for train, test in rows], words
