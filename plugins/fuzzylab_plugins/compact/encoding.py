"""The encoding of `compact`, which holds the rows that its operators work on."""

from typing import Any

import numpy as np

import fuzzylab as fl
from fuzzylab.errors import SettingError, check_choice, check_number
from fuzzylab_plugins.compact import growth
from fuzzylab_plugins.compact.bounds import LEAST_WIDTH
from fuzzylab_plugins.compact.decoding import DecodedRules
from fuzzylab_plugins.compact.fitting import Fitting
from fuzzylab_plugins.compact.genome import Draft, Genome
from fuzzylab_plugins.compact.links import favoured_inputs
from fuzzylab_plugins.compact.neighbours import Neighbours, neighbours_of
from fuzzylab_plugins.compact.sampling import sample
from fuzzylab_plugins.compact.scales import InputScales, Poles
from fuzzylab_plugins.compact.scoring import Scorer
from fuzzylab_plugins.compact.vectors import MOST_MIXED

_DEFAULT_RULES = 20
_FEWEST_ROWS = 500
_MOST_FINAL_CELLS = 10_000_000
_SMALL_TABLE = 500
_DRAWS = 32
_MISSES_A_PART = 0.5  # more to expect on unseen rows, for each cut and each rule


class ShortRuleBase:
    """Short rules over one strong partition an input.

    Args:
        max_rules: by default 20, or 1.5 times the number of classes if that is more.
        size_charge: scales what a model is charged for its size; more gives smaller models.
        rule_weights: whether rules may differ in weight.
        made_up_rows: whether a small table of classes may be steadied by rows near its own.
        search_rows, final_rows: the most rows that the search and its last tuning fit.
    """

    def __init__(
        self,
        data: fl.Dataset,
        rng: np.random.Generator,
        max_rules: int | None = None,
        *,
        max_conditions: int = 4,
        max_labels: int = 5,
        size_charge: float = 1.0,
        rule_weights: bool = True,
        made_up_rows: bool = True,
        search_rows: int = 4000,
        final_rows: int = 50_000,
    ) -> None:
        check_number("max_conditions", max_conditions, 1, whole=True)
        check_number("max_labels", max_labels, 2, 9, whole=True)
        check_number("size_charge", size_charge, 0, 1e6)
        check_choice("rule_weights", rule_weights, (True, False))
        check_choice("made_up_rows", made_up_rows, (True, False))
        check_number("search_rows", search_rows, 10, whole=True)
        check_number("final_rows", final_rows, 10, whole=True)
        self.rng, self.max_conditions, self.max_labels = rng, int(max_conditions), int(max_labels)
        self.max_rules = max_rules or max(_DEFAULT_RULES, 3 * len(data.schema.classes) // 2)
        n_outputs = len(data.schema.outputs)
        search_rows = max(search_rows // n_outputs, min(search_rows, _FEWEST_ROWS))
        final_rows = min(final_rows, _MOST_FINAL_CELLS // data.n_inputs) // n_outputs
        final = sample(data, max(final_rows, search_rows), rng)
        self.scales, self.poles = InputScales(final), Poles(final)
        self.rule_weights = rule_weights

        def scorer(rows: fl.Dataset, extra: Neighbours | None = None) -> Scorer:
            fitting = Fitting(rows, self.scales, self.poles, extra)
            return Scorer(fitting, size_charge, rule_weights, rng)

        self.search = self.final = scorer(final)
        if final.n_rows > search_rows:
            self.search = scorer(sample(final, search_rows, rng))
        self.census = (
            data if final is data else data.take(rng.integers(data.n_rows, size=final.n_rows))
        )
        self.favoured = favoured_inputs(self.search.fitting)
        self.n_draws = _DRAWS + min(data.n_inputs // 2, 100)
        if not data.schema.classes:
            if self.search.fitting.data.n_rows <= _SMALL_TABLE:
                self.search.allow_for_tails(growth.quick_fit(self))
        elif made_up_rows and self.search is self.final and (extra := self._neighbours()):
            self.search = self.final = scorer(final, extra)

    def _neighbours(self) -> Neighbours | None:
        """Made-up rows; but none where a few rules already do better than their smoother."""
        fitting = self.search.fitting
        data, x = fitting.data, fitting.x[:, : fitting.data.n_rows]
        found = neighbours_of(data, x, self.scales.is_categorical, self.rng)
        if found is None:
            return None
        rival = growth.quick_fit(self)
        votes = rival.masses.T @ fitting.fire(rival).firing[:, : data.n_rows]
        misses = data.weights @ (votes.argmax(axis=0) != data.y)
        misses += _MISSES_A_PART * (len(rival.cuts) + rival.n_rules)
        return found if found.misses <= misses else None

    def population(self, n: int) -> list[Genome]:
        """The stages of rule bases that are grown greedily, a rule at a time."""
        genomes: list[Genome] = []
        while len(genomes) < n:
            stages = growth.stages(self)
            room = min(n - len(genomes), len(stages))
            genomes += [stages[s] for s in np.linspace(len(stages) - 1, 0, room).astype(int)]
        return genomes

    def tidy(self, draft: Draft) -> Genome:
        """The genome of an edited draft."""
        genome = draft.tidied(self.scales.limits, len(self.poles))
        if len(self.poles) > MOST_MIXED:
            np.put_along_axis(genome.masses, genome.masses.argsort()[:, :-MOST_MIXED], 0, axis=1)
        if not self.rule_weights:
            genome.masses /= genome.masses.sum(axis=1, keepdims=True)
        return genome

    def decode(self, genome: Genome) -> DecodedRules:
        return DecodedRules(genome, self)

    def is_valid(self, genome: Any) -> bool:
        """Tidy, and within the limits on rules, conditions, labels and the ramps' widths."""
        if not isinstance(genome, Genome) or genome.n_rules > self.max_rules:
            return False
        cuts, ends, rules, masses = genome.cuts, genome.ends, genome.rules, genome.masses
        if not (
            np.isfinite(ends).all()
            and np.isfinite(masses).all()
            and (masses >= 0).all()
            and masses.any(axis=1).all()
            and masses.shape == (len(rules), len(self.poles))
            and (rules < 2 * len(cuts)).all()
            and ((cuts[:, 0] >= 0) & (cuts[:, 0] < len(self.scales.limits))).all()
        ):
            return False
        draft = genome.draft()
        tidy, is_ramp = self.tidy(draft), cuts[:, 1] == 0
        return bool(
            np.array_equal(tidy.cuts, cuts)
            and np.array_equal(tidy.rules, rules)
            and np.allclose(tidy.ends, ends)
            and (np.diff(ends[is_ramp]) > 0.999 * LEAST_WIDTH).all()
            and (np.bincount(cuts[is_ramp, 0]) < self.max_labels).all()
            and all(
                len({draft.cuts[c >> 1][0] for c in r}) <= self.max_conditions for r in draft.rules
            )
        )


def checked(encoding: Any, user: str) -> ShortRuleBase:
    if not isinstance(encoding, ShortRuleBase):
        raise SettingError(f"{user!r} works with the encoding 'short_rule_base' alone.")
    return encoding
