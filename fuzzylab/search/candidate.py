"""What an objective sees."""

from functools import cached_property
from typing import Any

import numpy as np

from fuzzylab.data.dataset import Dataset
from fuzzylab.data.schema import read_only
from fuzzylab.model.fuzzy_model import FuzzyModel


class Candidate:
    """A rule base on some rows. Each value is computed when first read, and only once.

    Args:
        rules: a `RuleBase` or a `FuzzyModel`.
        data: the rows being scored, which under a sampler are a sample.
        genome: the genome that the rules came from, if any.
    """

    def __init__(self, rules: Any, data: Dataset, genome: Any = None) -> None:
        self.rules, self.data, self.genome = rules, data, genome

    @property
    def y(self) -> np.ndarray:
        """The targets in the data's units (rows x outputs if several), or the class codes."""
        return self.data.y

    @property
    def weights(self) -> np.ndarray:
        """A weight a row, with mean 1."""
        return self.data.weights

    @cached_property
    def outputs(self) -> np.ndarray:
        """Outputs x rows, or class probabilities x rows, like `data.targets`."""
        return read_only(self.rules.outputs(self.data))

    @cached_property
    def predictions(self) -> np.ndarray:
        """The prediction for each row, in the form of `y`."""
        if self.data.schema.classes:
            decide = getattr(self.rules, "decide", None)  # a model may have a threshold
            return read_only(decide(self.outputs) if decide else self.outputs.argmax(axis=0))
        return self.outputs[0] if len(self.outputs) == 1 else self.outputs.T

    @cached_property
    def firing(self) -> np.ndarray:
        """Rows x rules, not normalised."""
        return read_only(self._quickly("firing")(self.data))

    @cached_property
    def model(self) -> FuzzyModel:
        return self.rules if isinstance(self.rules, FuzzyModel) else self.rules.to_model()

    @property
    def n_rules(self) -> int:
        return self.rules.n_rules

    @property
    def n_conditions(self) -> int:
        return self._quickly("n_conditions")

    @property
    def n_variables(self) -> int:
        return self._quickly("n_variables")

    @property
    def n_labels(self) -> int:
        return self._quickly("n_labels")

    def _quickly(self, name: str) -> Any:
        value = getattr(self.rules, name, None)
        return getattr(self.model, name) if value is None else value
