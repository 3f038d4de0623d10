"""The user's knowledge in the search's terms. Every genome passes through it as it is tidied."""

from collections.abc import Sequence
from typing import Any

import numpy as np

import fuzzylab as fl
from fuzzylab.errors import SettingError
from fuzzylab_plugins.compact.knowledge import Knowledge
from fuzzylab_plugins.compact.lines import CATEGORIES, FLAG, NUMBER, Cut, Lines
from fuzzylab_plugins.compact.targets import MOST_OUTPUTS, Targets

FAINT = 2e-4  # the least effect of a kept rule, which holds its place and is written as none

type Side = tuple[Cut, int, int]  # a cut, which of its line's fixed ramps it is, and 1 if falling


class Constraints:
    """A sum of products is monotone if each rule is, so a direction only fixes effects' signs.

    Attributes:
        directions: for each line, the sign that an effect must have where a literal rises with it.
        ramps: for each line with the user's labels, ramps x 2, in the line's units.
        kept: by its sides, each kept rule's own conditions and its least effects.
    """

    def __init__(self, known: Knowledge, data: fl.Dataset, lines: Lines, targets: Targets) -> None:
        if (known.directions or known.kept) and len(data.schema.outputs) > MOST_OUTPUTS:
            raise SettingError(f"monotone and keep take at most {MOST_OUTPUTS} outputs.")
        self.lines, self.schema = lines, known.schema
        self.directions = np.zeros(len(lines) + 1)  # the last is for no line
        turned = -1 if targets.classes and targets.scores[0] == 0 else 1
        for line, direction in known.directions.items():
            self.directions[line] = turned * direction
        self.ramps = {}
        for line, partition in known.partitions.items():
            edges = (partition.cores.ravel()[1:-1] - lines.centres[line]) / lines.spans[line]
            self.ramps[line], lines.kinds[line] = edges.reshape(-1, 2), NUMBER
            lines.limits[line] = edges.min(initial=0) - 1, edges.max(initial=0) + 1
        self.kept: dict[frozenset[Side], tuple[tuple[fl.Condition, ...], np.ndarray]] = {}
        for conditions, expected in known.kept.items():
            sides = frozenset(side for condition in conditions for side in self._sides(condition))
            if not sides or sides in self.kept:
                raise SettingError("Each kept rule must ask for something, and differ from others.")
            signs = self._signs(conditions, sides, expected, known, data, targets)
            self.kept[sides] = conditions, FAINT * signs

    def __bool__(self) -> bool:
        return bool(self.ramps or self.kept or self.directions.any())

    def _sides(self, condition: fl.Condition) -> list[Side]:
        line, column = self.schema.index[condition.column], self.schema[condition.column]
        if type(condition) is fl.Labels:
            bounds = (condition.first - 1, 0), (condition.last, 1)
            ramps = range(len(self.ramps[line]))
            return [(Cut(NUMBER, line), ramp, side) for ramp, side in bounds if ramp in ramps]
        if isinstance(condition, fl.Missing):
            if (twin := self.lines.twins.item(line)) == line:
                raise SettingError(f"A kept rule asks for gaps in {column.name!r}, which has none.")
            return [(Cut(FLAG, twin), 0, int(condition.negated))]
        if isinstance(condition, fl.OneOf | fl.NoneOf):
            members = np.isin(column.categories, condition.categories)
            members ^= isinstance(condition, fl.NoneOf)
            return [(Cut(CATEGORIES, line, (members ^ members[0]).tobytes()), 0, int(members[0]))]
        raise SettingError(f"A kept rule needs labels for {column.name!r}; give it a partition.")

    def _signs(
        self, conditions: tuple[fl.Condition, ...], sides: frozenset[Side],
        expected: tuple[float, ...], known: Knowledge, data: fl.Dataset, targets: Targets,
    ) -> np.ndarray:  # fmt: skip
        """The way that its rows point, unless a direction forbids that."""
        labels = {self.schema.inputs[v].name: own for v, own in known.partitions.items()}
        rule, start = fl.Rule(conditions, expected), np.zeros(len(expected))
        firing = fl.FuzzyModel(self.schema, [rule], start, labels, "product", "sum").firing(data)
        lifts = (targets.read(data) - targets.means[:, None]) @ (firing[:, 0] * data.counts)
        signs = np.where(lifts < 0, -1.0, 1.0)
        if len(data.schema.classes) > 2:  # it moves the classes that it names, or the likeliest
            signs *= np.abs(expected) if any(expected) else np.arange(len(lifts)) == lifts.argmax()
        needed = self.needed([(cut.line, side) for cut, _, side in sides])
        if np.isnan(needed):
            names = ", ".join(repr(condition.column) for condition in conditions)
            raise SettingError(f"The kept rule on {names} cannot be monotone as asked.")
        return np.full(len(signs), needed) if needed else signs

    def needed(self, literals: Sequence[tuple[int, int]]) -> float:
        """The sign that a rule of these lines and sides needs: 0 for any, and NaN for none."""
        signs = {self.directions.item(line) * (1 - 2 * side) for line, side in literals} - {0}
        return np.nan if len(signs) > 1 else sum(signs)

    def ramp_of(self, cut: Cut, ends: Sequence[float]) -> int:
        """The nearest of its line's fixed ramps."""
        own = self.ramps.get(cut.line)
        return 0 if own is None else int(abs(own.sum(axis=1) - sum(ends)).argmin())

    def sides_of(self, rule: Sequence[int], genome: Any) -> frozenset[Side]:
        """Of a rule of a genome, or of a draft."""
        cuts = [(genome.cuts[c >> 1], genome.ends[c >> 1], c & 1) for c in rule]
        return frozenset((cut, self.ramp_of(cut, ends), side) for cut, ends, side in cuts)

    def are_kept(self, genome: Any) -> np.ndarray:
        found = [bool(self.kept) and self.sides_of(r, genome) in self.kept for r in genome.rules]
        return np.array(found, bool)

    def impose(self, draft: Any) -> None:
        """Ramps go to the user's, effects against a direction go, and kept rules come back."""
        missing = dict(self.kept)
        for r, rule in enumerate(draft.rules):
            needed = self.needed([(draft.cuts[c >> 1].line, c & 1) for c in rule])
            draft.effects[r] = np.where(draft.effects[r] * needed >= 0, draft.effects[r], 0)
            if self.kept and (sides := self.sides_of(rule, draft)) in self.kept:
                least = missing.pop(sides, (0, 0 * draft.effects[r]))[1]  # a twin adds nothing
                is_right = draft.effects[r] * least > FAINT**2
                draft.effects[r] = np.where(is_right, draft.effects[r], least)
        for sides, (_, least) in missing.items():
            ends = [self.ramps.get(cut.line, [(0, 1)])[ramp] for cut, ramp, _ in sorted(sides)]
            pairs = zip(sorted(sides), ends, strict=True)
            draft.add_rule([draft.add_cut(cut, own) ^ side for (cut, _, side), own in pairs], least)
        first: dict[tuple[int, int], int] = {}
        renamed = list(range(len(draft.cuts)))
        for s, cut in enumerate(draft.cuts):
            if cut.line in self.ramps:
                ramp = self.ramp_of(cut, draft.ends[s])
                draft.ends[s] = self.ramps[cut.line][ramp].tolist()
                renamed[s] = first.setdefault((cut.line, ramp), s)
        draft.rules = [list({2 * renamed[c >> 1] + (c & 1) for c in rule}) for rule in draft.rules]
