"""A table ready to learn from, with an account of how it was read."""

from dataclasses import dataclass, field

import pandas as pd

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
        """How each column was read, in a few words."""
        return {
            **{str(name): _summary(values) for name, values in self.X.items()},
            **{str(name): f"target: {_summary(v)}" for name, v in pd.DataFrame(self.y).items()},
            **{name: f"left out: {reason}" for name, reason in self.left_out.items()},
        }

    def describe(self) -> str:
        """One line a column: its name and how it was read."""
        columns = self.columns
        width = max(map(len, columns))
        return "\n".join(f"{name:<{width}}  {summary}" for name, summary in columns.items())

    def __repr__(self) -> str:
        return f"Table of {len(self.X)} rows\n{self.describe()}"


def _summary(values: pd.Series) -> str:
    if isinstance(values.dtype, pd.CategoricalDtype):
        names = list(values.cat.categories)
        shown = names[:_CATEGORIES_SHOWN] + ["..."] * (len(names) > _CATEGORIES_SHOWN)
        text = f"{len(names)} {'category' if len(names) == 1 else 'categories'}"
        text += f" ({', '.join(shown)})"
    else:
        text = f"numbers from {values.min():g} to {values.max():g}"
    gaps = int(values.isna().sum())
    return f"{text}, {gaps} missing" if gaps else text
