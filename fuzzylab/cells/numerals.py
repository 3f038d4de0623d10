"""Reading a column as numbers. Nothing is guessed where two readings give different values."""

from collections import Counter
from collections.abc import Collection

import numpy as np

from fuzzylab.cells import spelling
from fuzzylab.cells.column import Cells
from fuzzylab.cells.spelling import BOOLEANS, number, quoted, split_currency, split_unit


def filled(cells: Cells, counts: Counter[str]) -> Counter[str]:
    """Those of the texts that would not be gaps among numbers."""
    marks, is_gap = cells.origin.missing, spelling.is_gap_among_numbers
    return Counter({text: n for text, n in counts.items() if not (is_gap(text) or text in marks)})


def read_numbers(cells: Cells, advice: str = "") -> np.ndarray:
    """Numbers, with NaN for gaps. `advice` ends the message about a cell that is no number."""
    values = cells.values
    if not cells.is_parsed:
        by_text = _values(cells, _amounts(cells, filled(cells, cells.counts)), advice)
        values = np.array([by_text.get(t, np.nan) for t in cells.texts], float)[cells.factors[0]]
    for gap in cells.origin.missing:  # -999 also stands for -999.0
        if (value := number(gap, cells.origin.decimal or ".")) is not None:
            values = np.where(values == value, np.nan, values)
    if values.dtype.kind == "f" and (is_infinite := np.isinf(values)).any():
        problem = "the value is infinite. Give a number, or leave it empty."
        raise cells.error_at(int(is_infinite.argmax()), problem)
    return values


def note_unit(cells: Cells) -> None:
    """Let the column's numbers have their commonest unit."""
    texts = () if cells.is_parsed else filled(cells, cells.counts)
    if units := Counter(unit for text in texts if (unit := split_unit(text)[1])):
        unit = cells.origin.units[cells.name] = units.most_common(1)[0][0]
        if odd := {text for text in texts if split_unit(text)[1] != unit}:
            raise cells.error(odd.__contains__, f"lacks the column's unit, {quoted(unit)}.")


def _amounts(cells: Cells, texts: Collection[str]) -> dict[str, str]:
    """Each text without the column's unit or currency. Booleans count as 0 and 1."""
    if all(text.lower() in BOOLEANS for text in texts):
        return {text: BOOLEANS[text.lower()] for text in texts}
    unit = cells.origin.units.get(cells.name)
    parts = {text: (split_unit if unit else split_currency)(text) for text in texts}
    unit = unit or next((sign for _, sign in parts.values() if sign), "")
    return {text: amount if sign == unit else text for text, (amount, sign) in parts.items()}


def _values(cells: Cells, amounts: dict[str, str], advice: str) -> dict[str, float | None]:
    def reading(mark: str) -> dict[str, float | None]:
        return {text: number(amount, mark) for text, amount in amounts.items()}

    def faults(values: dict[str, float | None]) -> int:
        return sum(cells.counts[text] for text, value in values.items() if value is None)

    origin = cells.origin
    values = reading(origin.decimal or ".")
    if not origin.is_decimal_given and (faults(values) or not origin.decimal):
        other = reading("." if origin.decimal == "," else ",")
        if faults(other) < faults(values):
            values = other
        elif not faults(other) and other != values and _is_open(origin.separator, amounts.values()):
            advice = "Pass --decimal . or --decimal , to say which."
            problem = "could have decimals or thousands."
            raise cells.error(lambda text: values.get(text) != other.get(text), problem, advice)
    if faults(values):
        fault = next(text for text, value in values.items() if value is None)
        raise cells.error(fault.__eq__, *_why_no_number(cells, fault, advice))
    return values


def _is_open(separator: str, amounts: Collection[str]) -> bool:
    """Whether cells that are all like 1.234 or 1,234 leave the decimal mark in doubt."""
    if separator == ";" or any("," in amount for amount in amounts):
        return True
    return separator not in ", " and any("." not in amount for amount in amounts)  # 850 and 1.234


def _why_no_number(cells: Cells, text: str, advice: str) -> tuple[str, str]:
    if spelling.decimal_marks(text):
        return "has another decimal mark or currency than the other numbers.", ""
    if unit := split_unit(text)[1]:
        remedy = f"If every number in the column has it, --numeric {quoted(cells.name)} drops it"
        return f"has the unit {quoted(unit)}.", f"{remedy}{advice}."
    advice += "; --skip-lines skips a row of units" * (cells.texts[0] == text)
    return "is not a number.", f"Correct it, or make it a gap: --missing {quoted(text)}{advice}."
