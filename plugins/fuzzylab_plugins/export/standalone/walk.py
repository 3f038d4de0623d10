"""The one walk over a model. It adds up in the model's order, so that ties stay ties."""

from collections.abc import Sequence
from itertools import batched
from math import prod

import fuzzylab as fl
from fuzzylab.kit import UNDERFLOW, quoted, registered_name
from fuzzylab_plugins.export.standalone.degrees import FADING, FAINTEST, Degree, degree
from fuzzylab_plugins.export.standalone.dialect import Dialect, distinct
from fuzzylab_plugins.export.standalone.inputs import Inputs
from fuzzylab_plugins.export.terms import cannot_hold

# What one step takes. Longer ones are split, since every format limits an expression's size.
_TERMS, _CASES, _COMPARED = 60, 30, 8
_SMALLEST = 1e-300


def result_names(model: fl.FuzzyModel) -> list[str]:
    """The predictions; then the probabilities, or each output's low and high."""
    outputs = model.schema.outputs
    endings = [f"_{output.name}" for output in outputs] if len(outputs) > 1 else [""]
    names = [f"prediction{ending}" for ending in endings]
    names += [f"probability_{label}" for label in model.schema.classes]
    if model.interval:
        names += [f"{end}{ending}" for ending in endings for end in ("low", "high")]
    return distinct(names)


def walk(dialect: Dialect) -> list[str]:
    """Define the model's steps in the dialect, and give the expressions of `result_names`."""
    model = dialect.model
    if model.t_norm not in ("min", "product", "lukasiewicz"):
        raise cannot_hold("t_norm", model.t_norm)
    if model.combination not in ("sum", "mean", "winner"):
        raise cannot_hold("combination", model.combination)
    for outcome in model.varying:
        if type(outcome) is not fl.Linear:
            raise cannot_hold("consequent", registered_name("consequent", outcome))
    return _Walk(dialect).results()


class _Walk:
    def __init__(self, dialect: Dialect) -> None:
        self.dialect, self.model, self.number = dialect, dialect.model, dialect.number
        self.zero, self.inputs = dialect.number(0), Inputs(dialect)
        self.degrees: dict[int, Degree] = {}
        for number, condition in enumerate(self.model.conditions, 1):
            expression, least = degree(dialect, self.inputs, condition)
            step = dialect.define(f"condition_{number}", expression, self._words([condition]))
            self.degrees[id(condition)] = Degree(step, least)
        self.firing = []
        for number, rule in enumerate(self.model.rules, 1):
            expression, least = self._joined([self.degrees[id(c)] for c in rule.conditions])
            step = dialect.define(f"rule_{number}", expression, self._words(rule.conditions))
            self.firing.append(Degree(step, least))

    def results(self) -> list[str]:
        model, define = self.model, self.dialect.define
        votes = [self._votes(score) for score in range(len(model.default))]
        outputs = self._added(votes) if model.adds_up else self._voted(votes)
        outputs = [define(f"output_{n}", output) for n, output in enumerate(outputs, 1)]
        if model.schema.classes:
            return [self.dialect.label(self._decision(outputs)), *outputs]
        margins = zip(outputs, model.interval.margins, strict=True) if model.interval else ()
        return outputs + [f"{y} {sign} {self.number(m)}" for y, m in margins for sign in "-+"]

    def _words(self, conditions: Sequence[fl.Condition]) -> str:
        phrases = [f"{c.column} is {c.text(self.model.domains[c.column])}" for c in conditions]
        return quoted(" AND ".join(phrases) or "anything")

    def _joined(self, degrees: list[Degree]) -> Degree:
        dialect, one = self.dialect, self.number(1)
        if len(degrees) < 2:
            return degrees[0] if degrees else Degree(dialect.as_float(one), 1.0)
        if len(degrees) > _TERMS:
            start, least = self._joined(degrees[:_TERMS])
            return self._joined([Degree(self._part(start), least), *degrees[_TERMS:]])
        each, floors = zip(*degrees, strict=True)
        if self.model.t_norm == "min":
            return Degree(self._extreme("min", each), min(floors))
        if self.model.t_norm == "lukasiewicz":
            excess = each[0] + "".join(f" + {other} - {one}" for other in each[1:])
            return Degree(dialect.call("max", excess, self.zero), 1e-17)
        product = " * ".join(each)
        if prod(floors) < FAINTEST:
            logarithm = " + ".join(dialect.call("log", factor) for factor in each)
            weakest = self._part(self._extreme("min", each))
            tests = f"{weakest} <= {self.zero}", f"{logarithm} < {self.number(-FADING)}"
            product = dialect.cases([(test, self.zero) for test in tests], product)
        return Degree(product, max(prod(floors), FAINTEST))

    def _votes(self, score: int) -> list[str]:
        """What each rule gives to an output or a class: firing times weight times consequent."""
        votes = []
        for number, (rule, firing) in enumerate(zip(self.model.rules, self.firing, strict=True), 1):
            entry = rule.consequent[score]
            if isinstance(entry, fl.Linear):
                values = self.inputs.values
                terms = [f"{self.number(k)} * {values[name]}" for name, k in entry.coefficients]
                linear = self._sum([self.number(entry.intercept), *terms])
                value = self.dialect.define(f"then_{number}_{score + 1}", linear)
                votes.append(f"{firing.expression} * ({self.number(rule.weight)} * {value})")
            else:
                votes += self._scaled(firing, rule.weight * entry)
        return votes

    def _scaled(self, firing: Degree, factor: float) -> list[str]:
        """No term for a factor of zero."""
        if abs(factor) < _SMALLEST:
            return []
        term = firing.expression + f" * {self.number(factor)}" * (factor != 1)
        if firing.least * abs(factor) < _SMALLEST:
            vanishes = f"{firing.expression} < {self.number(_SMALLEST / abs(factor))}"
            term = self._part(self.dialect.cases([(vanishes, self.zero)], term))
        return [term]

    def _added(self, votes: list[list[str]]) -> list[str]:
        dialect, model = self.dialect, self.model
        scores = [
            dialect.define(f"score_{n}", self._sum([*terms, dialect.as_float(self.number(start))]))
            for n, (terms, start) in enumerate(zip(votes, model.default, strict=True), 1)
        ]
        if model.schema.classes:
            return self._softmax(scores)
        for at, (score, output) in enumerate(zip(scores, model.schema.outputs, strict=True)):
            if not output.open_ended:
                low, high = map(self.number, output.limits)
                ends = [(f"{score} < {low}", low), (f"{score} > {high}", high)]
                scores[at] = dialect.cases(ends, score)
        return scores

    def _softmax(self, scores: list[str]) -> list[str]:
        dialect, odds = self.dialect, []
        top = dialect.define("top_score", self._extreme("max", scores))
        for number, score in enumerate(scores, 1):
            vanishes = [(f"{score} - {top} < {self.number(-FADING)}", self.zero)]
            power = dialect.cases(vanishes, dialect.call("exp", f"{score} - {top}"))
            odds.append(dialect.define(f"odds_{number}", power))
        total = dialect.define("total", self._sum(odds))
        return [f"{own} / {total}" for own in odds]

    def _voted(self, votes: list[list[str]]) -> list[str]:
        dialect, model, number = self.dialect, self.model, self.number
        is_winner, weight = model.combination == "winner", model.else_weight
        scores = [
            dialect.define(f"score_{n}", self._extreme("max", v) if is_winner else self._sum(v))
            for n, v in enumerate(votes, 1)
        ]
        pulls = scores
        if not is_winner:
            pairs = zip(self.firing, model.rules, strict=True)
            pulls = [term for firing, rule in pairs for term in self._scaled(firing, rule.weight)]
        total, outputs = dialect.define("total", self._sum(pulls)), []
        for score, default in zip(scores, model.default, strict=True):
            mean = f"{score} / {total}"
            if weight:
                mean = f"({score} + {number(weight * default)}) / ({total} + {number(weight)})"
            fires = f"{total} > {number(UNDERFLOW)}"
            outputs.append(dialect.cases([(fires, mean)], number(default)))
        return outputs

    def _decision(self, chances: list[str]) -> str:
        """The position of the predicted class."""
        dialect, number = self.dialect, self.number
        if self.model.threshold is not None:
            reached = f"{chances[1]} >= {number(self.model.threshold)}"
            return dialect.define("choice", dialect.cases([(reached, number(1))], self.zero))
        top = dialect.define("top_chance", self._extreme("max", chances))
        cases = [(f"{chance} >= {top}", number(at)) for at, chance in enumerate(chances[:-1])]
        choice = number(len(cases))
        for group in reversed([*batched(cases, _CASES, strict=False)][1:]):
            choice = self._part(dialect.cases(group, choice))
        return dialect.define("choice", dialect.cases(cases[:_CASES], choice) if cases else choice)

    def _sum(self, terms: list[str]) -> str:
        while len(terms) > _TERMS:
            terms = [self._part(" + ".join(terms[:_TERMS])), *terms[_TERMS:]]
        return " + ".join(terms) or self.dialect.as_float(self.zero)

    def _extreme(self, which: str, terms: Sequence[str]) -> str:
        while len(terms) > _COMPARED:
            groups = batched(terms, _COMPARED, strict=False)
            terms = [self._part(self._extreme(which, group)) for group in groups]
        return self.dialect.call(which, *terms) if len(terms) > 1 else self._sum([*terms])

    def _part(self, expression: str) -> str:
        return self.dialect.define(f"part_{len(self.dialect.steps)}", expression)
