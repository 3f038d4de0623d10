"""The small data sets that scikit-learn ships, as tables."""

from collections.abc import Iterable

lazy from sklearn import datasets

from fuzzylab.cells.spelling import category_text
from fuzzylab.errors import check_choice
from fuzzylab.io.options import listed
from fuzzylab.io.table import Table

_TARGETS = {
    "diabetes": "progression",
    "iris": "species",
    "wine": "cultivar",
    "breast-cancer": "diagnosis",
}
SAMPLES = tuple(_TARGETS)


def load_sample(
    name: str,
    target: str | list[str] | None = None,
    *,
    categorical: str | Iterable[str] = (),
    drop: str | Iterable[str] = (),
) -> Table:
    """diabetes, iris, wine or breast-cancer, in original units and with class names as labels."""
    check_choice("sample", name, _TARGETS)

    load = getattr(datasets, f"load_{name.replace('-', '_')}")
    if name == "diabetes":
        frame = load(as_frame=True, scaled=False).frame
    else:
        sample = load(as_frame=True)
        labels = sample.target.map(dict(enumerate(map(str, sample.target_names))))
        frame = sample.frame.assign(target=labels.astype("category"))
    frame = frame.rename(columns={"target": _TARGETS[name]})
    target = target or _TARGETS[name]
    for column in (*listed(target), *listed(categorical), *listed(drop)):
        check_choice("column", column, frame.columns)
    for column in listed(categorical):
        frame[column] = frame[column].map(category_text).astype("category")
    X = frame.drop(columns=[*listed(target), *listed(drop)])
    return Table(X, frame[target], left_out=dict.fromkeys(listed(drop), "dropped"))
