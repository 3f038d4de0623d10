"""The small data sets that scikit-learn ships, as tables."""

from fuzzylab.data.reading.table import Table
from fuzzylab.errors import check_choice

_LOADERS = {
    "diabetes": "load_diabetes",
    "iris": "load_iris",
    "wine": "load_wine",
    "breast-cancer": "load_breast_cancer",
}


def load_sample(name: str) -> Table:
    """diabetes, iris, wine or breast-cancer, in original units and with class names as labels."""
    check_choice("sample", name, _LOADERS)
    from sklearn import datasets  # slow to import, and reading a file never needs it

    load = getattr(datasets, _LOADERS[name])
    if name == "diabetes":
        sample = load(as_frame=True, scaled=False)
        return Table(sample.data, sample.target.rename("progression"))
    sample = load(as_frame=True)
    labels = sample.target.map(dict(enumerate(map(str, sample.target_names))))
    target = {"iris": "species", "wine": "cultivar", "breast-cancer": "diagnosis"}[name]
    return Table(sample.data, labels.astype("category").rename(target))
