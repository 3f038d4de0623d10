"""The encoding of `compact`, which holds the rows that its operators work on."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import compress
from typing import Any

import numpy as np

import fuzzylab as fl
from fuzzylab.errors import SettingError, check_number
from fuzzylab.kit import MAX_LABELS
from fuzzylab_plugins.compact import growth, moves
from fuzzylab_plugins.compact.constraints import FAINT, Constraints
from fuzzylab_plugins.compact.decoding import DecodedRules
from fuzzylab_plugins.compact.genome import Draft, Genome, ramp_lines, without_rules
from fuzzylab_plugins.compact.knowledge import Knowledge
from fuzzylab_plugins.compact.lines import Lines
from fuzzylab_plugins.compact.proposing import Proposer
from fuzzylab_plugins.compact.rounding import Numbers
from fuzzylab_plugins.compact.sampling import Drawer, Sample
from fuzzylab_plugins.compact.scoring import Scorer
from fuzzylab_plugins.compact.targets import Targets

_DEFAULT_RULES, _RULES_A_CLASS = 24, 3
_LARGEST_BATCH = 12
_CLASSES_A_SAMPLE = 16
_FEWEST_ROWS = 500
_MOST_FINAL_CELLS = 10_000_000

type Consequents = tuple[np.ndarray, list[tuple[Any, ...]]]


class ShortRuleBase:
    """Short rules that add up, over one strong partition an input.

    Args:
        max_rules: by default 24, or three for each class if that is more.
        max_labels: of an input. By default more than five are allowed where they gain much.
        max_effects: the most classes whose odds one rule moves.
        size_charge: scales what a model is charged for its choices; more gives smaller models.
        growths: how many rule bases are grown for a first population.
        search_rows, final_rows: the most rows that the search and its last tuning fit.
        monotone: by input, 1 if the prediction may only rise with it, or -1 if only fall.
        partitions: by input, labels of your own, which stay exactly as they are.
        keep: rules in words, whose conditions stay while their effects are learnt.
    """

    def __init__(
        self,
        data: fl.Dataset,
        rng: np.random.Generator,
        max_rules: int | None = None,
        *,
        max_conditions: int = 4,
        max_labels: int | None = None,
        max_effects: int = 4,
        size_charge: float = 1.0,
        growths: int = 3,
        search_rows: int = 3000,
        final_rows: int = 50_000,
        monotone: Mapping[str, int] | None = None,
        partitions: Mapping[str, Any] | None = None,
        keep: str | Sequence[str] | None = None,
    ) -> None:
        counts = {"max_conditions": max_conditions, "max_effects": max_effects, "growths": growths}
        for name, count in counts.items():
            check_number(name, count, 1, whole=True)
        if max_labels is not None:
            check_number("max_labels", max_labels, 2, MAX_LABELS, whole=True)
        check_number("size_charge", size_charge, 0, 1e6)
        check_number("search_rows", search_rows, 10, whole=True)
        check_number("final_rows", final_rows, 10, whole=True)
        self.targets, n_classes = Targets(data), len(data.schema.classes)
        n_outputs = 1 if n_classes else len(self.targets)
        self.data, self.rng, self.size_charge = data, rng, size_charge
        self.max_rules = max_rules or max(_DEFAULT_RULES, _RULES_A_CLASS * n_classes)
        self.known = known = Knowledge.of(data, monotone, partitions, keep)
        if len(known.kept) > self.max_rules:
            raise SettingError(f"keep has {len(known.kept)} rules, but max_rules is lower.")
        self.max_conditions, self.max_labels = int(max_conditions), int(max_labels or MAX_LABELS)
        self.max_effects = self._most_effects(int(max_effects))
        # Rules for different classes hardly interfere, so several are edited at once.
        self.batch = max(1, min(n_classes // 3, _LARGEST_BATCH))
        self.growths = -(-growths // self.batch)
        self.finalists: set[bytes] = set()
        self.search: Scorer

        search_rows = int(search_rows * np.clip(n_classes / _CLASSES_A_SAMPLE, 1, 4))
        search_rows = max(search_rows // n_outputs, min(search_rows, _FEWEST_ROWS))
        final_rows = min(final_rows, _MOST_FINAL_CELLS // data.n_inputs) // n_outputs
        final_rows = max(final_rows, search_rows)
        drawer = Drawer(data, self.targets, rng)
        self.lines = self._lines(data.take(drawer.draw(min(final_rows, 4 * search_rows))[0]))
        self.lines.known = Constraints(known, data, self.lines, self.targets) or None
        self._search_on(drawer.draw(search_rows))
        self._pilot = growth.stages(self, self.first)
        if not self.search.sample.is_whole:
            drawer.favour_misses(self.decode(min(self._pilot, key=self.search)).outputs(data))
            stages = _best_of_each_size(self._pilot, self.search)
            self._search_on(drawer.draw(search_rows))
            self._pilot = [self.search.tuned(genome, 2) or genome for genome in stages]
            if final_rows > search_rows:
                self.final = self._scorer(drawer.draw(final_rows))

    def _most_effects(self, asked: int) -> int:
        return asked if self.targets.classes else len(self.targets)

    def _lines(self, rows: fl.Dataset) -> Lines:
        return Lines(self.data, rows)

    def _scorer(self, drawn: tuple[np.ndarray, np.ndarray]) -> Scorer:
        sample = Sample(self.data, *drawn, self.lines, self.targets)
        return Scorer(sample, self.size_charge, self.max_labels)

    def _search_on(self, drawn: tuple[np.ndarray, np.ndarray]) -> None:
        self.search = self.final = self._scorer(drawn)
        self.proposer = Proposer(self.search, self.max_conditions, self.rng)

    @property
    def empty(self) -> Genome:
        return without_rules(self.search.sample.loss.start, self.lines)

    @property
    def first(self) -> Genome:
        """What growth starts from: the kept rules alone."""
        kept = self.known.kept and self.search.tuned(self.tidy(self.empty.draft()), 2)
        return kept or self.empty

    def population(self, n: int) -> list[Genome]:
        """The best of each size, of rule bases that are grown greedily."""
        grown, self._pilot = self._pilot or growth.stages(self, self.first), []
        for turn in range(1, self.growths):
            start = turn == 1 and growth.hidden_pair(self, min(grown, key=self.search))
            grown += growth.stages(self, start or self.first)
        best = _best_of_each_size(grown, self.search)
        return [best[s] for s in np.linspace(len(best) - 1, 0, n).round().astype(int)]

    def affordable(self, steps: int) -> int:
        """With many classes a step is slow, so fewer are taken."""
        return min(steps, max(2, steps // self.batch))

    def tuned(self, genome: Genome, steps: int, rival: Genome | None = None) -> Genome | None:
        """As `Scorer.tuned`, on the search's rows; then its rules may move other lanes too."""
        steps = self.affordable(steps)
        tuned = self.search.tuned(genome, steps, rival)
        if tuned is None or len(self.targets) == 1 or not tuned.n_rules:
            return tuned
        spread = moves.spread_effects(tuned, self)
        return (spread and self.search.tuned(spread, steps, tuned)) or tuned

    def tidy(self, draft: Draft) -> Genome:
        """The genome of an edited draft."""
        genome = draft.tidied(self.lines)
        if genome.effects.shape[1] > self.max_effects:  # merged twins may have too many
            least = np.argsort(abs(genome.effects), axis=1)[:, : -self.max_effects]
            np.put_along_axis(genome.effects, least, 0, axis=1)
        return genome

    def decode(self, genome: Genome) -> DecodedRules:
        return DecodedRules(genome, self)

    def consequents(self, genome: Genome, numbers: Numbers, start: np.ndarray) -> Consequents:
        """The start, and each rule's effects on all outputs or classes."""
        effects = np.zeros((genome.n_rules, self.data.schema.n_scores))
        effects[:, self.targets.scores] = numbers.effects[:, : len(self.targets)]
        effects[(abs(genome.effects) <= FAINT).all(axis=1) & self.lines.are_kept(genome)] = 0
        return start, list(map(tuple, effects.tolist()))

    def is_valid(self, genome: Any) -> bool:
        """Tidy, and within the limits on rules, conditions and labels."""
        if not isinstance(genome, Genome) or genome.n_rules > self.max_rules:
            return False
        cuts, rules = genome.cuts, genome.rules
        if not (
            genome.effects.shape == (len(rules), self.lines.n_lanes(len(self.targets)))
            and (np.count_nonzero(genome.effects, axis=1) <= self.max_effects).all()
            and genome.ends.shape == (len(cuts), 2)
            and all(np.isfinite(part).all() for part in (genome.ends, genome.effects, genome.start))
            and all(0 <= literal < 2 * len(cuts) for rule in rules for literal in rule)
            and all(0 <= cut.line < len(self.lines) for cut in cuts)
        ):
            return False
        tidy, ramps = self.tidy(genome.draft()), ramp_lines(cuts)
        inputs = [Counter(self.lines.inputs[list({cuts[c >> 1].line for c in r})]) for r in rules]
        return bool(
            (tidy.cuts, tidy.rules) == (cuts, rules)
            and np.allclose(tidy.ends, genome.ends)
            and (np.bincount(ramps[~self.lines.are_fixed(ramps)]) < self.max_labels).all()
            and all(
                own.total() == len(own) <= self.max_conditions
                for own in compress(inputs, ~self.lines.are_kept(genome))
            )
        )


def _best_of_each_size(genomes: list[Genome], scorer: Scorer) -> list[Genome]:
    """By rising size; without rules only if there is no other."""
    best = {genome.n_rules: genome for genome in sorted(genomes, key=scorer, reverse=True)}
    return [best[size] for size in sorted(best) if size or len(best) == 1]


def checked(encoding: Any, user: str) -> ShortRuleBase:
    if not isinstance(encoding, ShortRuleBase):
        raise SettingError(f"{user!r} works with the encoding 'short_rule_base' alone.")
    return encoding
