"""From an algorithm and a user's options to objects, before any data is read."""

from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass, fields, replace
from typing import Any

from fuzzylab.common.tasks import TASKS
from fuzzylab.errors import SettingError, check_choice, check_number
from fuzzylab.plugin import registry
from fuzzylab.plugin.binding import Resolved, check_settings, resolve_component
from fuzzylab.plugin.components import DEFAULT_LOOP, Algorithm
from fuzzylab.search.deap_parts import check_role
from fuzzylab.search.settings import SearchSettings

# A part's kind, and the number of arguments that it is called with.
PARTS = {
    "encoding": ("encoding", 0),
    "rule_learner": ("rule_learner", 2),
    "mate": ("operator", 2),
    "mutate": ("operator", 1),
    "tune": ("operator", 2),
    "select": ("operator", 2),
    "parents": ("operator", 2),
    "loop": ("loop", 2),
    "sampler": ("sampler", 2),
    "objectives": ("objective", 1),
    "estimate": ("objective", 1),
    "ranking": ("relevance", 2),
}
_SEVERAL = ("mutate", "objectives")
_SEARCH_SETTINGS = tuple(field.name for field in fields(SearchSettings))
_MOST_BASES = 50


@dataclass(frozen=True)
class Plan:
    """An algorithm for one task, holding objects and no names. It stands in for the algorithm.

    Attributes:
        parts: the components of each part; only `mutate` and `objectives` have more than one.
        mutation_rates: one for each mutation, or None for the search's `mutation_rate`.
        options: the settings given, by the algorithm or by the user.
        given: the names of the parts and settings that the user gave.
    """

    name: str
    task: str
    multi_output: bool
    parts: Mapping[str, tuple[Resolved, ...]]
    mutation_rates: tuple[float | None, ...]
    options: Mapping[str, Any]
    search: SearchSettings
    given: tuple[str, ...] = ()

    def components(self) -> Iterator[Resolved]:
        """Every component, nested ones too."""
        return (inner for part in self.parts.values() for top in part for inner in top.walk())

    def settings(self) -> dict[str, Any]:
        """Every setting with the value in force."""
        defaults = {k: v for part in self.components() for k, v in part.settings().items()}
        given = {name: value for name, value in self.options.items() if name in defaults}
        return defaults | given | asdict(self.search)

    def as_algorithm(self) -> Algorithm:
        parts: dict[str, Any] = {role: found for role, found in self.parts.items() if found}
        parts["mutate"] = list(zip(self.parts["mutate"], self.mutation_rates, strict=True))
        parts = {role: p if role in _SEVERAL else p[0] for role, p in parts.items()}
        options = {name: self.options[name] for name in self.settings() if name in self.options}
        return Algorithm(tasks=(self.task,), multi_output=self.multi_output, **parts, **options)


def lineage(algorithm: Any) -> list[Algorithm]:
    """An algorithm after its bases, the first base first."""
    found: list[Algorithm] = []
    while algorithm is not None:
        if len(found) > _MOST_BASES:
            raise SettingError(f"The algorithm {algorithm!r} is based on itself.")
        if isinstance(algorithm, Plan):
            algorithm = algorithm.as_algorithm()
        found.insert(0, registry.resolve("algorithm", algorithm))
        algorithm = found[0].base
    if not found:
        registry.resolve("algorithm", None)  # raises, with the valid names
    return found


def tasks_of(algorithm: Any) -> tuple[str, ...]:
    return _inherited(lineage(algorithm), "tasks", TASKS)


def resolve(
    algorithm: Any, task: str, options: Mapping[str, Any] | None = None, n_outputs: int = 1
) -> Plan:
    """Look up every name, and refuse any setting that no part takes."""
    check_choice("task", task, TASKS)
    chain = lineage(algorithm)
    name = algorithm if isinstance(algorithm, str) else getattr(algorithm, "name", "custom")
    tasks = _inherited(chain, "tasks", TASKS)
    if task not in tasks:
        raise SettingError(f"The algorithm {name!r} is for {' and '.join(tasks)}, not {task}.")
    given = dict(options or {})
    inherited: dict[str, Any] = {}
    for layer in chain:
        inherited |= layer.options | layer.by_task[task]
        inherited |= layer.several_outputs if n_outputs > 1 else {}
    presets = {key: preset for layer in chain for key, preset in layer.presets.items()}
    preset = given.pop("preset", inherited.pop("preset", None))
    if preset is not None:
        check_choice("preset", preset, presets)
        inherited |= presets[preset]

    multi_output = _inherited(chain, "multi_output", True)
    if n_outputs > 1 and not multi_output:
        raise SettingError(f"The algorithm {name!r} cannot take several outputs.")
    plan = _plan(name, task, multi_output, inherited | given)
    known = {*plan.settings(), *PARTS, "preset"}
    check_settings(given, known, f"The algorithm {name!r}")
    declared = chain[-1].options | chain[-1].by_task[task]
    if not known.issuperset(declared):  # they may belong to a part that the user replaced
        known.update(_plan(name, task, multi_output, inherited).settings())
        check_settings(declared, known, f"The algorithm {name!r}")
    return replace(plan, given=tuple(given))


def _inherited(chain: list[Algorithm], attribute: str, default: Any) -> Any:
    values = (getattr(layer, attribute) for layer in reversed(chain))
    return next((value for value in values if value is not None), default)


def _plan(name: str, task: str, multi_output: bool, options: dict[str, Any]) -> Plan:
    mutations = _with_rates(options.get("mutate"))
    listed = {role: [options[role]] if options.get(role) is not None else [] for role in PARTS}
    listed["mutate"] = [mutation for mutation, _ in mutations]
    listed["objectives"] = _as_list(options.get("objectives"))
    by_default = bool(listed["mate"] or listed["mutate"]) and not listed["loop"]
    if by_default:
        listed["loop"] = [DEFAULT_LOOP]
    for role, found in listed.items():
        for given in found:
            check_role(role, given)
    parts = {
        role: tuple(resolve_component(kind, given, options, n_arguments) for given in listed[role])
        for role, (kind, n_arguments) in PARTS.items()
    }
    if not parts["objectives"]:
        raise SettingError(f"The algorithm {name!r} needs at least one objective.")
    if not (parts["encoding"] or parts["rule_learner"]):
        raise SettingError(f"The algorithm {name!r} needs an encoding or a rule_learner.")
    if by_default and not (parts["select"] and parts["encoding"]):
        raise SettingError(f"The algorithm {name!r} varies, so it needs an encoding and select.")
    if parts["loop"] and not parts["encoding"]:
        raise SettingError(f"The algorithm {name!r} has a loop, so it needs an encoding.")
    _check_refusals(parts)
    search = SearchSettings(**{key: options[key] for key in _SEARCH_SETTINGS if key in options})
    settings = {key: value for key, value in options.items() if key not in PARTS}
    rates = tuple(rate for _, rate in mutations)
    return Plan(name, task, multi_output, parts, rates, settings, search)


def _check_refusals(parts: Mapping[str, tuple[Resolved, ...]]) -> None:
    for part in (inner for found in parts.values() for top in found for inner in top.walk()):
        refuses = getattr(getattr(part.component, "func", part.component), "refuses", {})
        for role, reason in refuses.items():
            if parts.get(role):
                raise SettingError(f"The {part.kind} {part.name!r} takes no {role}: {reason}.")


def _as_list(given: Any) -> list[Any]:
    if given is None:
        return []
    return list(given) if isinstance(given, list | tuple) else [given]


def _with_rates(mutate: Any) -> list[tuple[Any, float | None]]:
    """`mutate` is one mutation, a list of them, or {mutation: rate}."""
    entries = list(mutate.items()) if isinstance(mutate, Mapping) else _as_list(mutate)
    pairs = [entry if isinstance(entry, tuple) else (entry, None) for entry in entries]
    for mutation, rate in pairs:
        if rate is not None:
            check_number(f"The rate of the mutation {mutation!r:.40}", rate, 0, 1)
    return pairs
