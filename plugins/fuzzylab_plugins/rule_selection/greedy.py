"""Greedy orders of a pool's rules, whose heads start a search near the front.

The loss is the squared error. For classes it is the wrong predictions, and the squared error
breaks ties.
"""

import heapq
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice, takewhile

import numpy as np

import fuzzylab as fl
from fuzzylab.compiling import Array, kernel
from fuzzylab.kit import UNDERFLOW, combine, output_units, rules_per_row, sparse_firing, thinned
from fuzzylab_plugins.rule_selection.pool import Pool

_MOST_FIRINGS = 1e6
_ROWS = 1000, 20_000
_ROWS_OF_ANY_MODEL, _MOST_TRIALS = 500, 10_000  # where each trial combines a subset anew
_TIE_BREAKER = 0.1
_RIDGE = 0.01
_STALE_SHARE = 16  # gains are all measured anew once the subset has changed by this fraction
_CANCELLED = 1e-9  # a total this far below the row's highest is the rounding of a zero


def greedy_orders(pool: Pool, most: int) -> list[np.ndarray]:
    """Rules as adding them lowers the loss, and for numbers or sums as dropping spares them."""
    n_rules = pool.model.n_rules
    if pool.rules.is_plain_vote:
        density = max(1.0, rules_per_row(pool.rules, pool.sample))
        data = thinned(pool.sample, np.clip(_MOST_FIRINGS / density, *_ROWS))
        firing = sparse_firing(pool.rules, data)
        # Unsigned indices spare the kernel a test for negative ones.
        arrays = firing.indptr.astype(np.uint32), firing.indices.astype(np.uint32), firing.data
        new_stepper: Callable[[], _Stepper] = partial(_VoteStepper, pool, data, arrays)
        most_steps = n_rules
    elif pool.refits_sum:
        data = thinned(pool.sample, _ROWS[1])
        new_stepper = partial(_SumStepper, pool.model, data)
        most_steps = _MOST_TRIALS // max(1, n_rules)
    else:
        data = thinned(pool.sample, _ROWS_OF_ANY_MODEL)
        new_stepper = partial(_AnyStepper, pool.model, data)
        most_steps = _MOST_TRIALS // max(1, n_rules)
    noise = 1e-12 * (((data.targets.T - pool.model.fallback) / output_units(data)) ** 2).sum()
    helpful = takewhile(lambda step: step[1] > noise, new_stepper().steps(1.0))
    orders = [[rule for rule, _ in islice(helpful, min(most, most_steps))]]
    if (pool.refits_sum or not data.schema.classes) and most_steps >= n_rules:
        stepper = new_stepper()
        stepper.toggle(np.arange(pool.model.n_rules), 1.0, True)
        dropped, gains = np.reshape(list(stepper.steps(-1.0)), (-1, 2)).T
        best_cut = np.r_[0, gains[:-1].cumsum()].argmax()
        orders.append(dropped[best_cut:][::-1])
    return [np.array(order, np.int64) for order in orders]


class _Stepper(ABC):
    """A subset, which starts empty."""

    n_rules: int

    @abstractmethod
    def toggle(self, rules: np.ndarray, sign: float, apply: bool = False) -> np.ndarray:
        """The fall in loss from adding (1) or dropping (-1) each of these rules."""

    def steps(self, sign: float) -> Iterator[tuple[int, float]]:
        """Add or drop every rule, the best first, and give each with its gain."""
        waiting = np.arange(self.n_rules)
        while len(waiting):
            size = self.n_rules - len(waiting) if sign > 0 else len(waiting)
            queue = sorted(
                zip((-self.toggle(waiting, sign)).tolist(), waiting.tolist(), strict=True)
            )
            n_steps = 1 + size // _STALE_SHARE
            while n_steps and queue:
                rule = heapq.heappop(queue)[1]
                single = np.array([rule])
                gain = self.toggle(single, sign).item()
                if queue and -gain > queue[0][0]:
                    heapq.heappush(queue, (-gain, rule))
                    continue
                self.toggle(single, sign, True)
                n_steps -= 1
                yield rule, gain
            waiting = np.array([rule for _, rule in queue], np.int64)


class _TrialStepper(_Stepper):
    """Works out the loss of each subset anew."""

    def __init__(self, n_rules: int) -> None:
        self.n_rules, self.kept = n_rules, np.zeros(n_rules, bool)
        self.loss = self._loss()

    @abstractmethod
    def _loss(self) -> float: ...

    def toggle(self, rules: np.ndarray, sign: float, apply: bool = False) -> np.ndarray:
        gains = np.empty(len(rules))
        for place, rule in enumerate(rules):
            self.kept[rule] = sign > 0
            gains[place] = self.loss - self._loss()
            self.kept[rule] = (sign > 0) == apply
            self.loss -= gains[place] * apply
        return gains


class _SumStepper(_TrialStepper):
    """A line through the firing of each subset stands in for its refit; for classes too."""

    def __init__(self, model: fl.FuzzyModel, data: fl.Dataset) -> None:
        columns = np.column_stack([model.firing(data), data.targets.T / output_units(data)])
        products, n = np.atleast_2d(np.cov(columns.T, aweights=data.weights, ddof=0)), model.n_rules
        self.products = products[:n, :n] * data.n_rows + _RIDGE * np.eye(n)
        self.moments = products[:n, n:] * data.n_rows
        super().__init__(n)

    def _loss(self) -> float:
        moments = self.moments[self.kept]
        effects = np.linalg.solve(self.products[np.ix_(self.kept, self.kept)], moments)
        return -float((effects * moments).sum())


class _AnyStepper(_TrialStepper):
    """Asks the model's combination for the outputs of each subset."""

    def __init__(self, model: fl.FuzzyModel, data: fl.Dataset) -> None:
        self.data, self.definition = data, model.definition
        self.fired, self.units = self.definition.fired(data.as_rows), output_units(data)[:, None]
        super().__init__(model.n_rules)

    def _loss(self) -> float:
        outputs = self.definition.outputs(self.fired.only(self.kept.nonzero()[0]))
        losses = (((outputs - self.data.targets) / self.units) ** 2).sum(axis=0)
        if self.data.schema.classes:
            losses = (outputs.argmax(axis=0) != self.data.y) + _TIE_BREAKER * losses
        return float(losses @ self.data.weights)


class _VoteStepper(_Stepper):
    """Keeps the subset's sums on each row, so that a rule costs only the rows where it fires."""

    def __init__(self, pool: Pool, data: fl.Dataset, arrays: Array) -> None:
        rules, n_scores = pool.rules, len(pool.rules.default)
        self.n_rules = len(rules.weights)
        units = output_units(data)
        votes, default = rules.consequents / units * rules.weights[:, None], rules.default / units
        state = np.zeros((data.n_rows, n_scores + 3))
        state[:, :n_scores], state[:, -1] = rules.else_weight * default, -1.0
        self.arguments = (
            *arrays, votes, rules.weights, default, rules.else_weight, rules.winner,
            bool(data.schema.classes), (data.targets.T / units).copy(), data.weights, state,
        )  # fmt: skip

    def toggle(self, rules: np.ndarray, sign: float, apply: bool = False) -> np.ndarray:
        gains = np.empty(len(rules))
        _toggle(rules, sign, apply, *self.arguments, gains)
        return gains


@kernel
def _toggle(
    rules: Array, sign: float, apply: bool, starts: Array, rows: Array, strengths: Array,
    votes: Array, weights: Array, default: Array, else_weight: float, winner: bool, classes: bool,
    targets: Array, row_weights: Array, state: Array, gains: Array,
) -> None:  # fmt: skip
    """A row of `state` has a sum a score, the total firing, its highest yet, and the loss."""
    n = len(default)
    if state[0, n + 2] < 0:  # the first call
        for i in range(len(state)):
            state[i, n + 2] = _loss(default, 1.0, targets, i, classes)
    trial = np.empty(n)
    for place in range(len(rules)):
        r, gain = rules[place], 0.0
        for p in range(starts[r], starts[r + 1]):
            i, h = rows[p], sign * strengths[p]
            total, scale = state[i, n] + h * weights[r], 0.0
            for k in range(n):
                trial[k] = combine(state[i, k], h * votes[r, k], winner)
                scale += trial[k]
            if total > state[i, n + 1] * _CANCELLED + UNDERFLOW:
                scale = scale if winner else total + else_weight
                loss = _loss(trial, 1 / scale, targets, i, classes)
            else:
                loss = _loss(default, 1.0, targets, i, classes)
            gain += row_weights[i] * (state[i, n + 2] - loss)
            if apply:
                for k in range(n):
                    state[i, k] = trial[k]
                state[i, n], state[i, n + 2] = total, loss
                state[i, n + 1] = max(total, state[i, n + 1])
        gains[place] = gain


@kernel(inline="always")
def _loss(sums: Array, scale: float, targets: Array, row: int, classes: bool) -> float:
    squares, highest, hit = 0.0, -1.0, 0.0
    for k in range(len(sums)):
        squares += (sums[k] * scale - targets[row, k]) ** 2
        hit = targets[row, k] if sums[k] > highest else hit
        highest = max(highest, sums[k])
    return 1.0 - hit + _TIE_BREAKER * squares if classes else squares
