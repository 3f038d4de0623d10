"""The encoding of `tsk`: the rules of `compact`, with further lanes that multiply an input."""

import numpy as np

import fuzzylab as fl
from fuzzylab.errors import DataError, SettingError, check_number
from fuzzylab_plugins.compact import slopes
from fuzzylab_plugins.compact.encoding import Consequents, ShortRuleBase
from fuzzylab_plugins.compact.genome import Genome
from fuzzylab_plugins.compact.lines import CATEGORIES, Lines
from fuzzylab_plugins.compact.rounding import Numbers
from fuzzylab_plugins.compact.targets import MOST_OUTPUTS

_DEFAULT_RULES = 8
_MOST_LANES = 32


class ShortLinearRules(ShortRuleBase):
    """Short rules that each add a sparse linear formula. Other settings are `short_rule_base`'s.

    Args:
        max_rules: by default 8.
        max_terms: the most inputs in one formula.
    """

    def __init__(
        self,
        data: fl.Dataset,
        rng: np.random.Generator,
        max_rules: int | None = None,
        *,
        max_terms: int = 5,
        max_conditions: int = 3,
        max_labels: int | None = None,
        size_charge: float = 1.0,
        growths: int = 3,
        search_rows: int = 3000,
        final_rows: int = 50_000,
    ) -> None:
        if data.schema.classes:
            raise SettingError("'short_linear_rules' predicts numbers, not classes.")
        if len(data.schema.outputs) > MOST_OUTPUTS:
            raise DataError(f"Formulas are learnt for at most {MOST_OUTPUTS} outputs at a time.")
        check_number("max_terms", max_terms, 1, whole=True)
        self.max_terms = int(max_terms)
        super().__init__(
            data, rng, max_rules or _DEFAULT_RULES, max_conditions=max_conditions,
            max_labels=max_labels, size_charge=size_charge, growths=growths,
            search_rows=search_rows, final_rows=final_rows,
        )  # fmt: skip

    def _most_effects(self, asked: int) -> int:
        return len(self.targets) * (1 + self.max_terms)

    def _lines(self, rows: fl.Dataset) -> Lines:
        lines = super()._lines(rows)
        numeric = np.flatnonzero(lines.kinds[: rows.n_inputs] != CATEGORIES)
        most = max(_MOST_LANES // len(self.targets), self.max_terms)
        if len(numeric) > most:
            numeric = numeric[
                _most_telling(lines.read(rows)[numeric], self.targets.read(rows), most)
            ]
        lines.factors = numeric
        return lines

    def tuned(self, genome: Genome, steps: int, rival: Genome | None = None) -> Genome | None:
        """As `Scorer.tuned`, with the formulas revised before and after."""
        if (tuned := self.search.tuned(slopes.revised(genome, self), steps, rival)) is None:
            return None
        again = slopes.revised(tuned, self)
        return (again is not tuned and self.search.tuned(again, steps, tuned)) or tuned

    def consequents(self, genome: Genome, numbers: Numbers, start: np.ndarray) -> Consequents:
        """The search counts an input from its centre, and a formula from zero."""
        start, plain = super().consequents(genome, numbers, start)
        factors, consequents = self.lines.factors, list(map(list, plain))
        names = [self.data.schema.inputs[line].name for line in factors]
        all_slopes = numbers.effects.reshape(genome.n_rules, 1 + len(factors), len(self.targets))
        for r, lane in np.argwhere(all_slopes[:, 1:].any(axis=1)).tolist():
            own, output = all_slopes[r, 1:, lane], self.targets.scores[lane]
            intercept = consequents[r][output] - float(own @ self.lines.centres[factors])
            if not genome.rules[r]:
                start[output], intercept = start[output] + intercept, 0.0
            terms = {names[f]: own.item(f) for f in np.flatnonzero(own)}
            consequents[r][output] = fl.Linear(intercept, terms)
        return start, list(map(tuple, consequents))


def _most_telling(x: np.ndarray, y: np.ndarray, count: int) -> np.ndarray:
    """So many lines of x, by forward selection for a linear model of y."""
    x, y = (each - each.mean(axis=1, keepdims=True, dtype=float) for each in (x, y))
    floors, chosen = 1e-6 * (x**2).sum(axis=1) + 1e-300, list[int]()
    for _ in range(count):
        gains = ((x @ y.T) ** 2).sum(axis=1) / (np.einsum("vi,vi->v", x, x) + floors)
        gains[chosen] = -1
        chosen.append(best := int(gains.argmax()))
        x -= np.outer(x @ x[best], x[best] / (x[best] @ x[best] + floors[best]))
    return np.sort(chosen)
