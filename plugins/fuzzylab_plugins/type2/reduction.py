"""Centre-of-sets type reduction (Karnik and Mendel, Information Sciences 132, 2001)."""

import numpy as np

import fuzzylab as fl
from fuzzylab.kit import UNDERFLOW


class KarnikMendel(fl.Combination):
    """The middle between the least and the greatest weighted mean that the firing intervals allow.

    For classes it reduces each class's share, and scales the results to add up to 1.
    """

    words = "Karnik-Mendel reduction"
    account = (
        "Each rule matches within an interval. The prediction is halfway between the least and "
        "the greatest weighted mean of what the rules say that these intervals allow."
    )

    def shares(self, fired: fl.Fired) -> np.ndarray:
        """Rules x scores x rows. ELSE takes part as a rule whose firing is certain."""
        certain = np.full((1, fired.n_rows), fired.else_weight)
        lower, upper = (
            np.vstack([bound * fired.weights[:, None], certain])
            for bound in (fired.lower, fired.upper)
        )
        default = np.broadcast_to(fired.default[:, None], (1, *fired.values.shape[1:]))
        values = np.concatenate([fired.values, default])
        ends = _of_least_mean(values, lower, upper) + _of_least_mean(-values, lower, upper)
        return ends[:-1] * (fired.covered / 2)

    def outputs(self, fired: fl.Fired) -> np.ndarray:
        outputs = super().outputs(fired)
        return outputs / outputs.sum(axis=0) if _has_classes(fired) else outputs

    def votes(self, fired: fl.Fired) -> fl.Votes:
        votes = super().votes(fired)
        if not _has_classes(fired):
            return votes
        totals = np.bincount(votes.rows, votes.contributions.sum(axis=1))
        return votes._replace(contributions=votes.contributions / totals[votes.rows, None])


def _has_classes(fired: fl.Fired) -> bool:
    return bool(fired.outputs[0].column.categories)


def _of_least_mean(values: np.ndarray, lower: np.ndarray, upper: np.ndarray) -> np.ndarray:
    """The shares that give the least mean: upper firing up to a switch point, and lower past it.

    Running sums try every switch point at once, and find the one at which the iteration stops.
    """
    order = values.argsort(axis=0, kind="stable")
    rising = np.take_along_axis(values, order, axis=0)
    low, high = (np.take_along_axis(bound[:, None], order, axis=0) for bound in (lower, upper))
    totals = high.cumsum(axis=0) + _after_each(low)
    sums = (high * rising).cumsum(axis=0) + _after_each(low * rising)
    means = np.divide(sums, totals, out=np.full(sums.shape, np.inf), where=totals > UNDERFLOW)
    is_early = order.argsort(axis=0) <= means.argmin(axis=0)
    pulls = np.where(is_early, upper[:, None], lower[:, None])
    return pulls / pulls.sum(axis=0).clip(UNDERFLOW)


def _after_each(terms: np.ndarray) -> np.ndarray:
    """The sum of the later terms, added from the end so that nothing cancels."""
    sums = np.zeros_like(terms)
    sums[:-1] = terms[:0:-1].cumsum(axis=0)[::-1]
    return sums
