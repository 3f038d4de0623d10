"""Telling DEAP's own parts, and in which role each belongs."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NoReturn

from deap import tools

from fuzzylab.errors import SettingError
from fuzzylab.plugin.components import name_of

_ROLES = {"sel": ("select", "parents"), "cx": ("mate",), "mut": ("mutate",)}
_PENALTIES = (tools.DeltaPenalty, tools.ClosestValidPenalty)
_ELSEWHERE = {
    "History": "pass its decorator to toolbox.decorate for mate and mutate",
    "DeltaPen": "pass it to toolbox.decorate for evaluate",
    "ClosestValidPen": "pass it to toolbox.decorate for evaluate",
    "ea": "call it yourself, with the toolbox",
}


def bare(part: Any) -> Any:
    """The function or object inside any `partial`."""
    while isinstance(part, partial):
        part = part.func
    return part


def _is_deaps(part: Any) -> bool:
    # A decorator's wrapper takes the `__module__` of what it wraps, but keeps its own globals.
    module = getattr(part, "__globals__", {}).get("__name__") or getattr(part, "__module__", None)
    return str(module).startswith(("deap.tools.", "deap.algorithms"))


def decoration(part: Any) -> tuple[Any, Any] | None:
    """The `History` or the penalty that has wrapped this part, and the function inside it."""
    part = bare(part)
    if not (_is_deaps(part) and getattr(part, "__closure__", None)):
        return None
    cells = dict(zip(part.__code__.co_freevars, part.__closure__, strict=True))
    if "func" not in cells:  # the decorator itself, around nothing yet
        return cells["self"].cell_contents, None
    return cells["self"].cell_contents, cells["func"].cell_contents


def undecorated(part: Any) -> Any:
    while found := decoration(part):
        part = found[1]
    return bare(part)


def constraints(evaluate: Any) -> Iterator[Callable[[Any], bool]]:
    """The tests of feasibility of the penalties around `evaluate`."""
    while found := decoration(evaluate):
        owner, evaluate = found
        if isinstance(owner, _PENALTIES):
            yield owner.fbty_fct


def deap_name(part: Any) -> str | None:
    """What DEAP calls this part, or None for one from elsewhere."""
    if found := decoration(part):
        return type(found[0]).__name__
    return name_of(bare(part)) if _is_deaps(bare(part)) else None


def refuse(name: str, role: str, reason: str) -> NoReturn:
    raise SettingError(f"DEAP's {name} cannot be {role}: {reason}.")


def check_role(role: str, part: Any) -> None:
    """Refuse one of DEAP's parts in a role that it was not made for."""
    if not (name := deap_name(part)):
        return
    if found := decoration(part):
        is_penalty = isinstance(found[0], _PENALTIES)
        if found[1] and role in (("evaluate",) if is_penalty else ("mate", "mutate")):
            return check_role(role, found[1])
    for prefix, roles in _ROLES.items():
        if name.startswith(prefix):
            if role not in roles:
                refuse(name, role, f"it is for {' or '.join(roles)}")
            return
    advice = (text for prefix, text in _ELSEWHERE.items() if name.startswith(prefix))
    refuse(name, role, next(advice, "it is a helper for a loop or a callback of your own"))
