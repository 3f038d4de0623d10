"""What was observed on a rule's rows, in words. The text, the tables and the plot share them."""

from collections.abc import Mapping

from fuzzylab.model.fuzzy_model import FuzzyModel
from fuzzylab.model.observed import Observed
from fuzzylab.model.phrases import VALUE
from fuzzylab.model.rules import Rule
from fuzzylab.model.words import name_text, number_text, percent_text, rate_text, word_text

_MOST_CLASSES_OVERALL = 4


def rule_bracket(model: FuzzyModel, rule: Rule) -> str:
    """What follows a rule in the text, if anything is known of its rows."""
    if rule.observed is None:
        return "" if rule.share is None else f"  [{percent_text(rule.share)} of rows]"
    return f"  [{_sentence(model, rule.observed, classes_text(model, rule))}]"


def overall_bracket(model: FuzzyModel) -> str:
    """What follows ELSE or the start."""
    if model.observed is None:
        return ""
    return f"  [overall: {_sentence(model, model.observed, overall_classes_text(model))}]"


def weighting_text(model: FuzzyModel) -> str:
    """What a reader of the probabilities must know, if the classes were weighted."""
    weights = model.provenance.get("class_weight")
    if not weights:
        return ""
    how = "balanced, to count equally"
    if isinstance(weights, Mapping):
        how = f"weighted ({', '.join(f'{word_text(c)}: {w}' for c, w in weights.items())})"
    return f"The classes were {how}. The probabilities hold for that mix, not for the table's."


def rows_text(observed: Observed) -> str:
    """Whole rows, or two digits of fewer than ten."""
    return f"{observed.rows:,.0f}" if observed.rows >= 10 else f"{observed.rows:.2g}"


def mean_texts(model: FuzzyModel, observed: Observed) -> list[str]:
    pairs = zip(observed.means, model.schema.outputs, strict=False)
    return [number_text(mean, output.span) for mean, output in pairs]


def classes_text(model: FuzzyModel, rule: Rule, brief: bool = False) -> str:
    """The share among the rule's rows of each class that it moves or names; briefly, the first."""
    own, overall = rule.observed, model.observed
    if not (model.schema.classes and own and own.means and overall and overall.means):
        return ""
    codes = model.outcomes(rule)[0].named() or sorted(
        range(len(own.means)), key=lambda code: overall.means[code] - own.means[code]
    )
    first, *others = (
        f"{_share_text(model, own, code)} {'vs' if brief else 'against'} "
        f"{rate_text(overall.means[code])}"
        for code in codes
    )
    if brief:
        return first
    return ", ".join([f"{first} overall", *(others if len(own.means) > 2 else ())])


def overall_classes_text(model: FuzzyModel, brief: bool = False) -> str:
    """The share of each class, if there are few. Each rule repeats those that it needs."""
    overall = model.observed
    if not (model.schema.classes and overall and len(overall.means) <= _MOST_CLASSES_OVERALL):
        return ""
    codes = sorted(range(len(overall.means)), key=lambda code: -overall.means[code])
    return ", ".join(_share_text(model, overall, code) for code in codes[: 1 if brief else None])


def _share_text(model: FuzzyModel, observed: Observed, code: int) -> str:
    word = word_text(model.schema.classes[code])
    return f"{rate_text(observed.means[code])} {'in class ' * bool(VALUE.match(word))}{word}"


def _sentence(model: FuzzyModel, observed: Observed, classes: str) -> str:
    if not observed.rows:
        return "no rows"
    count = rows_text(observed)
    rows = f"{count} row{'s' * (count != '1')}"
    if model.schema.classes:
        return f"{rows}, {classes}" if classes else rows
    means = mean_texts(model, observed)
    if len(means) == 1:
        return f"{rows}, whose mean is {means[0]}"
    pairs = zip(means, model.schema.outputs, strict=True)
    return f"{rows}, whose means are " + ", ".join(f"{m} for {name_text(o.name)}" for m, o in pairs)
