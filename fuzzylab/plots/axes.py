"""What the plots share: new axes, names that fit, and a bounded number of points."""

from collections.abc import Sequence
from typing import Any

from matplotlib.axis import Axis, XAxis
lazy from matplotlib import pyplot

from fuzzylab.common.escaping import for_plot, one_line
from fuzzylab.data.schema import Schema
from fuzzylab.errors import check_choice

_MOST_TICKS = 40
_LETTERS_ACROSS = 40  # of tick labels side by side, under a small plot


def new_axes(**layout: Any) -> Any:
    """The axes of a new pyplot figure."""

    return pyplot.subplots(layout="constrained", **layout)[1]


def shortened(name: object, most: int = 40) -> str:
    """A name for a plot, without its middle if it is long: names often differ only at the end."""
    text = one_line(name)
    if len(text) > most:
        tail = most // 3
        text = f"{text[: most - tail - 1]}…{text[-tail:]}"
    return for_plot(text)


def name_ticks(axis: Axis, names: Sequence[object], most: int = 18) -> None:
    """A tick for each name, at 0, 1, 2..., thinned out and slanted where they would collide."""
    places = range(0, len(names), len(names) // (_MOST_TICKS + 1) + 1)
    labels = [shortened(names[place], most) for place in places]
    style: dict[str, Any] = {"fontsize": "x-small"} if len(labels) > 12 else {}
    if isinstance(axis, XAxis) and max(map(len, labels), default=0) * len(labels) > _LETTERS_ACROSS:
        style |= {"rotation": 40 if len(labels) <= 12 else 90, "rotation_mode": "anchor"}
        style |= {"ha": "right", "va": "center"}
    axis.set_ticks(list(places), labels, **style)


def output_position(schema: Schema, output: Any) -> int:
    """Which output, or class, a name stands for; the first by default."""
    names = list(schema.classes or [column.name for column in schema.outputs])
    if output is None:
        return 0
    check_choice("output", output, names)
    return names.index(output)
