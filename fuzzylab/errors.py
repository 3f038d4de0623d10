"""Mistakes in input. Each is a `ValueError` whose one-line message names the cause."""

from collections.abc import Iterable
from difflib import get_close_matches
from math import inf
from numbers import Integral, Real
from typing import Any

_MOST_CHOICES_LISTED = 40


class FuzzylabError(ValueError):
    """Something that the user can put right."""


class DataError(FuzzylabError):
    """A table, or a file that should hold one, cannot be used."""


class SettingError(FuzzylabError):
    """A name or a setting is unknown or out of range."""


class ModelError(FuzzylabError):
    """A model, or a file that should hold one, is damaged or cannot do what was asked."""


class PluginError(FuzzylabError):
    """A plugin or one of its components broke its contract."""


class Notice(UserWarning):
    """Something was left out or filled in, and the work went on."""


def choices(given: object, valid: Iterable[object]) -> str:
    """The end of an error message: the nearest valid name, then the valid names."""
    names = [str(name) for name in valid]
    by_lower_case = {name.lower(): name for name in names}
    nearest = get_close_matches(str(given).lower(), by_lower_case, n=1)
    hint = f"Did you mean {by_lower_case[nearest[0]]!r}? " if nearest else ""
    more = ", ..." if len(names) > _MOST_CHOICES_LISTED else ""
    listed = (name if name.isprintable() else repr(name) for name in names[:_MOST_CHOICES_LISTED])
    return f"{hint}Choose from: {', '.join(listed) or '(none)'}{more}."


def check_choice(name: str, value: Any, valid: Iterable[object]) -> None:
    """Refuse a setting that is not one of `valid`."""
    options = list(valid)
    if value not in options:
        raise SettingError(f"{name}={value!r} is not known. {choices(value, options)}")


def check_number(
    name: str, value: Any, low: float, high: float = inf, *, whole: bool = False
) -> None:
    """Refuse a setting that is not a number from `low` to `high`."""
    is_number = isinstance(value, Integral if whole else Real) and not isinstance(value, bool)
    if not (is_number and low <= value <= high):
        bounds = f"of at least {low}" if high == inf else f"from {low} to {high}"
        kind = "a whole number" if whole else "a number"
        raise SettingError(f"{name} must be {kind} {bounds}, not {value!r}.")


def check_n_jobs(value: Any) -> None:
    """Refuse what is no number of workers to joblib."""
    is_whole = isinstance(value, Integral) and not isinstance(value, bool)
    if value is not None and not (is_whole and value):
        raise SettingError(
            "n_jobs must be a number of workers, or -1 for all cores, -2 for all but one and so "
            f"on; it cannot be {value!r}."
        )


class TooManyRules(Exception):
    """A learner gave up. `n_rules` is how many it had reached, or expects."""

    def __init__(self, n_rules: int) -> None:
        super().__init__(n_rules)
        self.n_rules = n_rules
