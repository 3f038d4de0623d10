"""A table ready to learn from, with an account of how it was read."""

from dataclasses import dataclass, field

import pandas as pd

from fuzzylab.cells.spelling import in_name_order, quoted

_CATEGORIES_SHOWN = 4


@dataclass(frozen=True, eq=False, repr=False)
class Table:
    """Inputs `X` and target `y`. Categorical columns have the `category` dtype and hold strings.

    `skipped` counts the rows that had no target, `left_out` gives the reason for each column that
    is in neither `X` nor `y`, and `notices` are sentences that the user should see.
    """

    X: pd.DataFrame
    y: pd.Series | pd.DataFrame
    skipped: int = 0
    notices: list[str] = field(default_factory=list)
    left_out: dict[str, str] = field(default_factory=dict)

    @property
    def columns(self) -> dict[str, str]:
        """How each column was read, in a few words: inputs, targets, then those left out."""
        return {
            **{name: _summary(self.X[name]) for name in in_name_order(self.X.columns)},
            **{str(name): f"target: {_summary(v)}" for name, v in pd.DataFrame(self.y).items()},
            **{name: f"left out: {self.left_out[name]}" for name in in_name_order(self.left_out)},
        }

    def describe(self) -> str:
        """One line a column: its name and how it was read."""
        lines = [(_shown(name), summary) for name, summary in self.columns.items()]
        width = max(len(name) for name, _ in lines)
        return "\n".join(f"{name:<{width}}  {summary}" for name, summary in lines)

    def __repr__(self) -> str:
        return f"Table of {len(self.X)} rows\n{self.describe()}"


def _shown(text: str) -> str:
    return text if text.isprintable() and len(text) <= 60 else quoted(text)


def _summary(values: pd.Series) -> str:
    if isinstance(values.dtype, pd.CategoricalDtype):
        names = values.cat.categories
        shown = [_shown(str(name)) for name in names[:_CATEGORIES_SHOWN]]
        shown += ["..."] * (len(names) > _CATEGORIES_SHOWN)
        text = f"{len(names)} {'category' if len(names) == 1 else 'categories'}"
        text += f" ({', '.join(shown)})"
    else:
        form = "d" if values.dtype.kind == "i" else ".7g"
        text = f"numbers from {values.min():{form}} to {values.max():{form}}"
    gaps = int(values.isna().sum())
    return f"{text}, {gaps} missing" if gaps else text
