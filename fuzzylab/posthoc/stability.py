"""The result of refitting on resamples, and its record in a model."""

from collections.abc import Mapping
from dataclasses import dataclass
from hashlib import sha256
from typing import Any

import pandas as pd

from fuzzylab.language.text import else_text, partition_text, rule_text
from fuzzylab.model.fuzzy_model import FuzzyModel
from fuzzylab.model.words import name_text, number_text, percent_text

RECORD = "stability"  # in the provenance

_MOST_LINES, _MOST_OTHERS = 30, 10
_OFTEN = 0.5


@dataclass(frozen=True, eq=False, repr=False)
class Stability:
    """What `stability` found. `returns` is always a share of the refits.

    Attributes:
        model: the model in question, with the main figures in `provenance["stability"]`.
        inputs: for each input, `returns` and `in model`.
        rules: for each rule of the model, by its number, `rule`, `pattern` and `returns`.
        patterns: the model's patterns and the refits' commonest, with `returns` and `in model`.
        predictions: for each row, how the refits that did not see it predict it.
        variation: those over all rows: `sd`; and `disagreement` for classes, or `relative sd`.
        refits: the refitted models.
    """

    model: FuzzyModel
    inputs: pd.DataFrame
    rules: pd.DataFrame
    patterns: pd.DataFrame
    predictions: pd.DataFrame
    variation: dict[str, float]
    refits: tuple[FuzzyModel, ...]

    def __repr__(self) -> str:
        inputs = self.inputs["returns"][(self.inputs["returns"] > 0) | self.inputs["in model"]]
        marks = {True: "", False: "  (not in the model)"}
        used = [name_text(name) + marks[name in self.model.variables] for name in inputs.index]
        rules = [f"{number}. {text}" for number, text in self.rules["rule"].items()]
        others = self.patterns[~self.patterns["in model"] & (self.patterns["returns"] >= _OFTEN)]
        blocks = [
            "\n".join(summary_texts(self.model.provenance[RECORD])),
            _listing("Refits that use each input:", inputs, used),
            _listing("Refits with each rule's pattern:", self.rules["returns"], rules),
            _listing(
                "Patterns that the model lacks, and half of the refits or more have:",
                others["returns"],
                list(others["pattern"]),
                _MOST_OTHERS,
            ),
        ]
        return "\n\n".join(filter(None, blocks))


def _listing(heading: str, shares: pd.Series, texts: list[str], most: int = _MOST_LINES) -> str:
    pairs = zip(shares, texts[:most], strict=False)
    lines = [f"  {percent_text(share):>4}  {text}" for share, text in pairs]
    more = [f"  and {len(texts) - most:,} more"] * (len(texts) > most)
    return "\n".join([heading, *lines, *more]) if lines else ""


def rules_digest(model: FuzzyModel) -> str:
    """Tells whether a record is still about these rules, and quotes none of them."""
    lines = [else_text(model), *(rule_text(model, rule) for rule in model.rules)]
    lines += sorted(partition_text(model, name) for name in model.partitions)
    return sha256("\n".join(lines).encode()).hexdigest()[:16]


def record_of(model: FuzzyModel) -> Mapping[str, Any] | None:
    """The model's record, unless its rules have changed since."""
    record = model.provenance.get(RECORD)
    is_current = isinstance(record, Mapping) and record.get("rules_hash") == rules_digest(model)
    return record if is_current else None


def summary_texts(record: Mapping[str, Any]) -> list[str]:
    variation, (fewest, most) = record["variation"], record["n_rules"]
    texts = [
        f"{record['resamples']} refits, each on a random {percent_text(record['share'])} of "
        f"{record['rows']:,} rows, have {fewest if fewest == most else f'{fewest} to {most}'} "
        f"rule{'s' * ((fewest, most) != (1, 1))}."
    ]
    if not variation:
        return [*texts, "No row was left out of two refits, so predictions cannot be compared."]
    if "disagreement" in variation:
        cut = record["threshold"]
        at = "" if cut is None else f", at a threshold of {100 * cut:.4g}%"
        return [
            *texts,
            f"Two refits decide differently on {percent_text(variation['disagreement'], 1)} of the "
            f"rows that neither saw{at}.",
            "The chance of such a row's likeliest class has a standard deviation of "
            f"{100 * variation['sd']:.2g} percentage points.",
        ]
    for name, value in variation.items():
        if name.startswith("sd"):
            texts.append(
                f"On a row that they did not see, their predictions{name.removeprefix('sd')} have "
                f"a standard deviation of {number_text(value)}, which is "
                f"{percent_text(variation[f'relative {name}'])} of the target's."
            )
    return texts
