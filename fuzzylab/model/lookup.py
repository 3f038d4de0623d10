"""A model's parts by their registered names, and the names of parts."""

from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from fuzzylab.errors import ModelError, PluginError, SettingError
from fuzzylab.model.combination import Combination
from fuzzylab.model.condition import Condition
from fuzzylab.model.consequent import Consequent
from fuzzylab.plugin import registry

_BASES = {"condition": Condition, "consequent": Consequent, "combination": Combination}


class UnknownPart(ModelError):
    """A model names a part that is not registered."""


def part(kind: str, name: Any) -> Any:
    """The registered part. A name is only ever looked up, never imported."""
    if not isinstance(name, str):
        raise ModelError(f"A model's {kind} must be a registered name, not {name!r:.60}.")
    try:
        found = registry.get(kind, name)
    except SettingError as error:
        advice = "If a plugin or a script defines it, install or register that first."
        raise UnknownPart(f"{error} {advice}") from None
    base = _BASES.get(kind)
    if base and not (isinstance(found, type) and issubclass(found, base)):
        raise PluginError(f"The {kind} {name!r} must be a subclass of fuzzylab.{base.__name__}.")
    return found


def parts(kind: str) -> dict[str, Any]:
    """All of one kind that can be loaded."""
    found = {}
    for name in registry.names(kind):
        with suppress(PluginError):  # it must not stop work that never names it
            found[name] = part(kind, name)
    return found


def names_of(kind: str, given: Iterable[Any]) -> dict[type, str]:
    """The registered name of the class of each of these conditions, or consequents."""
    classes = set(map(type, given))
    names = {cls: name for name, cls in parts(kind).items() if cls in classes} if classes else {}
    for cls in classes - names.keys():
        raise ModelError(
            f"The {kind} {cls.__name__} has no name to be read back by. Register it: "
            f"fuzzylab.registry.register({kind!r}, {cls.__name__.lower()!r}, {cls.__name__})."
        )
    return names


def registered_name(kind: str, given: Any) -> str:
    """What to call a condition or a consequent in a message: its kind's name, or its class's."""
    names = (name for name, cls in parts(kind).items() if cls is type(given))
    return next(names, type(given).__name__)
