"""Reading a column as numbers. Nothing is guessed where two readings give different values."""

from collections import Counter
from collections.abc import Callable

import numpy as np

from fuzzylab.io.cells import Cells
from fuzzylab.io.options import Options
from fuzzylab.io.spelling import (
    decimal_marks,
    is_gap_among_numbers,
    number,
    quoted,
    split_currency,
    split_unit,
)


def filled_texts(texts: list[str], options: Options) -> list[str]:
    """The texts that are not gaps in a column of numbers."""
    return [text for text in texts if not (is_gap_among_numbers(text) or text in options.missing)]


def read_numbers(
    cells: Cells, options: Options, *, strip_unit: bool, advice: str = ""
) -> np.ndarray:
    """Numbers, with NaN for gaps. `advice` ends the message about a cell that is no number."""
    if cells.is_parsed:
        values = cells.values
    else:
        amounts = _amounts(cells, filled_texts(cells.texts, options), strip_unit)
        by_text = _values(cells, amounts, options, advice)
        values = np.array([by_text.get(text, np.nan) for text in cells.texts], float)[cells.codes]
    for gap in options.missing:  # -999 also stands for -999.0
        if (value := number(gap, cells.layout.decimal or ".")) is not None:
            values = np.where(values == value, np.nan, values)
    if values.dtype.kind == "f" and (is_infinite := np.isinf(values)).any():
        raise cells.error_at(
            int(is_infinite.argmax()), "the value is infinite. Give a number, or leave it empty."
        )
    return values


def narrowed(values: np.ndarray) -> np.ndarray:
    """Integers if every value is whole, however the file spelled them."""
    if values.dtype.kind == "i":
        return values
    for part in (values[:100], values):
        if not ((part == np.rint(part)).all() and np.abs(part).max(initial=0) < 2**53):
            return values
    return values.astype(np.int64)


def _amounts(cells: Cells, texts: list[str], strip_unit: bool) -> dict[str, str]:
    """Each text without the currency, or on request the unit, that the column has throughout."""
    units = {text: split_unit(text) for text in texts} if strip_unit else {}
    if units and (unit := Counter(unit for _, unit in units.values()).most_common(1)[0][0]):
        if odd := {text for text, (_, found) in units.items() if found != unit}:
            raise cells.error(odd.__contains__, f"lacks the column's unit, {quoted(unit)}.")
        return {text: amount for text, (amount, _) in units.items()}
    parts = [split_currency(text) for text in texts]
    currency = next((sign for _, sign in parts if sign), "")
    return {
        text: amount if sign == currency else text
        for text, (amount, sign) in zip(texts, parts, strict=True)
    }


def _values(
    cells: Cells, amounts: dict[str, str], options: Options, advice: str
) -> dict[str, float | None]:
    def reading(mark: str) -> dict[str, float | None]:
        return {text: number(amount, mark) for text, amount in amounts.items()}

    def faults(values: dict[str, float | None]) -> int:
        return sum(cells.counts[text] for text, value in values.items() if value is None)

    layout = cells.layout
    mark = layout.decimal or "."
    values = reading(mark)
    is_fixed = options.decimal or layout.declared
    if not is_fixed and (faults(values) or not layout.decimal):
        other = reading("," if mark == "." else ".")
        if faults(other) < faults(values):
            values = other
        elif not faults(other) and other != values:
            _refuse_if_ambiguous(
                cells, list(amounts.values()), lambda t: values.get(t) != other.get(t)
            )
    if faults(values):
        fault = next(text for text, value in values.items() if value is None)
        raise cells.error(fault.__eq__, _why_no_number(cells, fault, advice))
    return values


def _refuse_if_ambiguous(cells: Cells, amounts: list[str], differs: Callable[[str], bool]) -> None:
    """Every cell is like 1.234 or 1,234, and no other column shows the file's decimal mark."""
    if not any("," in amount for amount in amounts):
        separator = cells.layout.separator
        has_bare_units = any("." not in amount for amount in amounts)  # as 850 beside 1.234
        if separator in ", " or (separator != ";" and not has_bare_units):
            return
    raise cells.error(
        differs, "could have decimals or thousands. Pass --decimal . or --decimal , to say which."
    )


def _why_no_number(cells: Cells, text: str, advice: str) -> str:
    if decimal_marks(text):
        return "has another decimal mark or currency than the other numbers."
    unit = split_unit(text)[1]
    if unit and 2 * sum(split_unit(other)[1] == unit for other in cells.texts) > len(cells.texts):
        return (
            f"has the unit {quoted(unit)}. If every number in the column has it, "
            f"--numeric {quoted(cells.name)} reads them without it{advice}."
        )
    is_only_in_first_row = cells.rows[0] == 0 and cells.texts[0] == text and cells.counts[text] == 1
    if is_only_in_first_row and len(text) <= 6:
        advice += f"; skip a row of units with --skip-lines {cells.layout.line_of(0)}"
    return (
        f"is not a number. Correct it, or read it as a gap with --missing {quoted(text)}{advice}."
    )
