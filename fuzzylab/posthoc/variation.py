"""How the predictions of refits differ, on rows that they did not see."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from fuzzylab.data.dataset import Dataset
from fuzzylab.model.fuzzy_model import FuzzyModel


class Variation:
    """Running figures for each row of `data`, as `model` encoded it."""

    def __init__(self, model: FuzzyModel, data: Dataset) -> None:
        self.model, self.data = model, data
        self.counts = np.zeros(data.n_rows, int)
        self.means, self.squares, self.votes = np.zeros((3, model.schema.n_scores, data.n_rows))

    def add(self, rows: np.ndarray, outputs: np.ndarray, classes: Sequence[object]) -> None:
        """One refit's outputs x rows. It may know fewer classes than the model."""
        if known := self.model.schema.classes:
            given, outputs = outputs, np.zeros((len(known), len(rows)))
            outputs[[known.index(label) for label in classes]] = given
            self.votes[self.model.decide(outputs), rows] += 1
        self.counts[rows] += 1
        change = outputs - self.means[:, rows]  # Welford's update, exact for large targets too
        self.means[:, rows] += change / self.counts[rows]
        self.squares[:, rows] += change * (outputs - self.means[:, rows])

    def by_row(self) -> pd.DataFrame:
        """NaN where too few refits left a row out."""
        n = np.where(self.counts > 1, self.counts, np.nan)
        means, sds = np.where(self.counts, self.means, np.nan), np.sqrt(self.squares / (n - 1))
        columns = {"refits": self.counts}
        if self.model.schema.classes:
            likeliest = self.means.argmax(axis=0), np.arange(len(n))
            labels = self.model.classes.astype(object)[likeliest[0]]
            columns |= {
                "likeliest": np.where(self.counts, labels, np.array(None)),
                "chance": means[likeliest],
                "sd": sds[likeliest],
                "disagreement": 1 - (self.votes * (self.votes - 1)).sum(axis=0) / (n * (n - 1)),
            }
        else:
            for suffix, mean, sd in zip(self._suffixes(), means, sds, strict=True):
                columns |= {f"mean{suffix}": mean, f"sd{suffix}": sd}
        return pd.DataFrame(columns)

    def overall(self) -> dict[str, float]:
        """Means by sample weight; of standard deviations, the root mean square."""
        compared = self.counts > 1
        if not compared.any():
            return {}
        rows, weights = self.by_row()[compared], self.data.weights

        def mean(values: pd.Series) -> float:
            return float(np.average(values, weights=weights[compared]))

        if self.model.schema.classes:
            return {"disagreement": mean(rows["disagreement"]), "sd": mean(rows["sd"] ** 2) ** 0.5}
        found: dict[str, float] = {}
        for suffix, target in zip(self._suffixes(), self.data.targets, strict=True):
            sd = mean(rows[f"sd{suffix}"] ** 2) ** 0.5
            spread = float(np.cov(target, aweights=weights, ddof=0)) ** 0.5
            found |= {f"sd{suffix}": sd, f"relative sd{suffix}": sd / spread if spread else 0.0}
        return found

    def _suffixes(self) -> list[str]:
        outputs = self.model.schema.outputs
        return [f" of {output.name}" * (len(outputs) > 1) for output in outputs]
