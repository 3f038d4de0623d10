"""Fonts for names in scripts that matplotlib's own font lacks."""

from contextlib import suppress
from functools import cache

from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.ft2font import FT2Font
from matplotlib.text import Text


def legible(ax: Axes) -> Axes:
    """The axes, with an installed font added to each text that would show empty boxes."""
    for text in ax.findobj(Text):
        if not text.get_text().isascii():
            usual = font_manager.get_font(font_manager.findfont(text.get_fontproperties()))
            lacking = {sign for sign in text.get_text() if not usual.get_char_index(ord(sign))}
            others = {family for sign in lacking if (family := _family_with(sign))}
            text.set_fontfamily([*text.get_fontfamily(), *sorted(others)])
    return ax


@cache
def _family_with(sign: str) -> str | None:
    return next((name for name, codes in _installed() if ord(sign) in codes), None)


@cache
def _installed() -> list[tuple[str, frozenset[int]]]:
    """Each upright family with its characters, the fullest first."""
    families = {}
    for entry in font_manager.fontManager.ttflist:
        is_plain = entry.style == "normal" and entry.weight in (400, "normal")
        if is_plain and entry.name not in families and "Last Resort" not in entry.name:
            with suppress(OSError, RuntimeError):  # the list may name a font that is gone
                families[entry.name] = frozenset(FT2Font(entry.fname).get_charmap())
    return sorted(families.items(), key=lambda family: (-len(family[1]), family[0]))
