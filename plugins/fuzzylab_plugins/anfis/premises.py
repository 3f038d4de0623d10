"""The rules' conditions as arrays: how they fire, and how the error changes with each bell."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

import fuzzylab as fl
from fuzzylab.kit import UNDERFLOW
from fuzzylab_plugins.anfis.bell import GeneralisedBell, bell

_LEAST = np.array([[-np.inf], [1e-3], [0.5]])  # centre, reach, steepness


class Firing(NamedTuple):
    """`distances` and `degrees` are bells x rows. `shares` is rules x rows, with sums of 1 or 0."""

    distances: np.ndarray
    degrees: np.ndarray
    shares: np.ndarray


class Premises:
    """The antecedents of a model, with a bell for each fuzzy set. Rules that share one still do.

    Attributes:
        first: (centres, reaches, steepnesses) x bells, on inputs that are scaled to [0, 1].
    """

    def __init__(self, placed: fl.FuzzyModel) -> None:
        self.schema = schema = placed.schema
        sets = [c for c in placed.conditions if c.categorical is False and not c.sees_gaps]
        likes = {c: GeneralisedBell.like(c, placed.domains[c.column]) for c in sets}
        antecedents = (
            tuple(filter(None, (likes.get(c, c) for c in rule.conditions))) for rule in placed.rules
        )
        self.antecedents = list(dict.fromkeys(antecedents)) or [()]
        bells = list(dict.fromkeys(filter(None, likes.values())))
        self._places: dict[fl.Condition, int] = {one: at for at, one in enumerate(bells)}
        self._inputs = np.array([schema.index[one.column] for one in bells], int)
        low, high = schema.bounds[self._inputs, :2].T
        self._origins = np.array([low, 0 * low, 0 * low])
        self._units = np.array([high - low, high - low, np.ones(len(low))])
        numbers = np.reshape([(b.centre, b.reach, b.steepness) for b in bells], (-1, 3)).T
        self.first = (numbers - self._origins) / self._units

        uses = [[self._places[c] for c in a if c in self._places] for a in self.antecedents]
        starts, places = np.cumsum([0, *map(len, uses)]), np.concatenate(uses).astype(int)
        self._uses = sparse.csr_array(
            (np.ones(len(places)), places, starts), (len(uses), len(bells))
        )
        self._users = self._uses.T
        others = [tuple(c for c in a if c not in self._places) for a in self.antecedents]
        rules = [fl.Rule(conditions, placed.default) for conditions in others]
        self._crisp = any(others) and fl.FuzzyModel(schema, rules, placed.default)

    def inputs(self, data: fl.Dataset) -> tuple[np.ndarray, np.ndarray | float]:
        """For `fire`: each bell's input, and how each rule's categories and gaps hold."""
        crisp = self._crisp.definition.firing(data.as_rows).T if self._crisp else 1.0
        return (data.values[self._inputs] - self._origins[0, :, None]) / self._units[
            0, :, None
        ], crisp

    def fire(self, bells: np.ndarray, values: np.ndarray, crisp: np.ndarray | float) -> Firing:
        centres, reaches, steepnesses = bells[:, :, None]
        distances = (values - centres) / reaches
        degrees = bell(distances, steepnesses)
        with np.errstate(divide="ignore"):
            strengths = np.exp(self._uses @ np.log(degrees)) * crisp
        totals = strengths.sum(axis=0)
        return Firing(distances, degrees, strengths / np.where(totals > UNDERFLOW, totals, np.inf))

    def gradient(
        self, bells: np.ndarray, firing: Firing, by_log_strength: np.ndarray
    ) -> np.ndarray:
        """The error's slope in each of `bells`, from that in the log of each rule's strength."""
        _, reaches, steepnesses = bells
        pulls = 2 * (self._users @ by_log_strength) * (1 - firing.degrees)
        distances = np.where(firing.distances == 0, 1.0, firing.distances)  # no pull is left there
        return np.array(
            [
                (pulls / distances).sum(axis=1) * steepnesses / reaches,
                pulls.sum(axis=1) * steepnesses / reaches,
                -(pulls * np.log(np.abs(distances))).sum(axis=1),
            ]
        )

    @staticmethod
    def moved(bells: np.ndarray, change: np.ndarray) -> np.ndarray:
        """No bell closes up, or gets a cusp."""
        return np.maximum(bells + change, _LEAST)

    def conditions(self, bells: np.ndarray) -> list[tuple[fl.Condition, ...]]:
        """Each rule's conditions with these bells, in the data's units."""
        numbers = (self._origins + self._units * bells).T.tolist()
        tuned = {c: GeneralisedBell(c.column, *numbers[at]) for c, at in self._places.items()}
        return [tuple(tuned.get(c, c) for c in conditions) for conditions in self.antecedents]
