"""Reading the tables of a study file, with errors that say where the mistake is."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from fuzzylab.errors import FuzzylabError, SettingError, choices

_TYPE_NAMES = {str: "text", dict: "a table", list: "a list", bool: "true or false"}


@contextmanager
def located(place: str) -> Iterator[None]:
    """Put `place` before the message of any mistake found in the block."""
    try:
        yield
    except FuzzylabError as error:
        raise type(error)(f"{place}: {error}") from error


def section(given: Any, keys: Mapping[str, type]) -> dict[str, Any]:
    """`given` as a dict, once its keys and their types are as in `keys`."""
    if not isinstance(given, Mapping):
        raise SettingError(f"expected a table of settings, not {given!r}.")
    for key, value in given.items():
        if key not in keys:
            raise SettingError(f"the key {key!r} is not known here. {choices(key, keys)}")
        if not isinstance(value, (list, tuple) if keys[key] is list else keys[key]):
            raise SettingError(f"{key} must be {_TYPE_NAMES[keys[key]]}, not {value!r}.")
    return dict(given)


def check_distinct(what: str, names: Iterable[Any], advice: str = "") -> None:
    """Refuse a name that occurs twice."""
    for name, count in Counter(names).items():
        if count > 1:
            raise SettingError(f"the {what} {name!r} occurs twice. {advice}".strip())
