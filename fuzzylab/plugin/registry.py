"""Components by kind and name, from installed plugins and from scripts."""

import pickle
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial, update_wrapper
from importlib.metadata import entry_points
from threading import RLock
from typing import Any

import pluggy
lazy import cloudpickle

from fuzzylab.errors import Notice, PluginError, SettingError, check_choice, choices
from fuzzylab.plugin import components, hooks
from fuzzylab.plugin.components import Algorithm, Lazy

KINDS = tuple(hooks.HOOKS)
SCRIPT = "script"
_ADOPTED = "another process"
_DISTRIBUTION = "fuzzylab-gfs"


@dataclass(frozen=True)
class _Entry:
    component: Any
    origin: str


@dataclass
class _State:
    entries: dict[tuple[str, str], _Entry] = field(default_factory=dict)
    failures: dict[str, str] = field(default_factory=dict)
    loaded: bool = False


_state = _State()
_loading = RLock()


def names(kind: str) -> list[str]:
    """The registered names of one kind."""
    check_choice("kind", kind, KINDS)
    return sorted(name for its_kind, name in _entries() if its_kind == kind)


def get(kind: str, name: str) -> Any:
    """The component of this kind and name."""
    entry = _entry(kind, name)
    if not isinstance(entry.component, Lazy):
        return entry.component
    try:
        return entry.component.load()
    except Exception as error:
        raise PluginError(
            f"The {kind} {name!r} of the plugin {entry.origin!r} cannot be loaded: {error!r}."
        ) from error


def resolve(kind: str, component: Any) -> Any:
    """The component that a name stands for; an object stands for itself."""
    if isinstance(component, str):
        return get(kind, component)
    if not _can_be(kind, component):
        raise SettingError(
            f"Expected the name or the object of a component of kind {kind}, not "
            f"{component!r:.60}. {choices(component, names(kind))}"
        )
    return component.load() if isinstance(component, Lazy) else component


def origin(kind: str, name: str) -> str:
    """The plugin that a component comes from, or "script"."""
    return _entry(kind, name).origin


def failures() -> dict[str, str]:
    """The installed plugins that could not be loaded, each with the reason."""
    _entries()
    return dict(_state.failures)


def register(kind: str, name: str, component: Any, *, maximize: bool = False) -> None:
    """Add a component from a script or a notebook. A name can be taken once."""
    check_choice("kind", kind, KINDS)
    if maximize:
        component = components.maximize(update_wrapper(partial(component), component, updated=()))
    _add({(kind, name): component}, SCRIPT)


def unregister(kind: str, name: str) -> None:
    """Free a name, as a notebook must before it registers an edited component again."""
    _entry(kind, name)
    del _state.entries[kind, name]


def add_plugin(plugin: object, name: str | None = None) -> None:
    """Add all components of a module or object that has `hookimpl` functions, or none of them."""
    manager = pluggy.PluginManager("fuzzylab")
    manager.add_hookspecs(hooks)
    name = name or components.name_of(plugin)
    try:
        manager.register(plugin, name)
        manager.check_pending()
    except pluggy.PluginValidationError as error:
        raise PluginError(f"{error}. The hooks are {', '.join(hooks.HOOKS.values())}.") from None
    offered: dict[tuple[str, str], Any] = {}
    for kind, hook in hooks.HOOKS.items():
        for result in getattr(manager.hook, hook)():
            if not isinstance(result, Mapping):
                raise PluginError(f"{hook} must return {{name: component}}, not {result!r:.60}.")
            offered |= {(kind, key): _anchored(item, plugin) for key, item in result.items()}
    _add(offered, name)


def packed_script_components(*only: tuple[str, str]) -> dict[tuple[str, str], bytes]:
    """What scripts have registered, or of these kinds and names, for `adopt` in a worker."""
    packed = {}
    for key, entry in _entries().items():
        if entry.origin in (SCRIPT, _ADOPTED) and (key in only or not only):
            with suppress(Exception):  # it must not stop work that never names it
                packed[key] = cloudpickle.dumps(entry.component)
    return packed


def adopt(packed: Mapping[tuple[str, str], bytes]) -> None:
    """Take another process's components, in place of any taken before but never of our own."""
    entries = _entries()
    for key, content in packed.items():
        if key not in entries or entries[key].origin == _ADOPTED:
            with suppress(Exception):
                component = pickle.loads(content)  # this may import a module that registers it
                if key not in entries or entries[key].origin == _ADOPTED:
                    entries[key] = _Entry(component, _ADOPTED)


@contextmanager
def temporary() -> Iterator[None]:
    """Undo, on leaving, whatever was registered inside."""
    before = dict(_entries())
    try:
        yield
    finally:
        _state.entries = before


def _anchored(component: Any, plugin: object) -> Any:
    if isinstance(component, Lazy) and component.path.startswith("."):
        return Lazy(getattr(plugin, "__package__", "") + component.path)
    return component


def _add(offered: Mapping[tuple[str, str], Any], source: str) -> None:
    entries = _entries()
    for (kind, name), component in offered.items():
        if not (isinstance(name, str) and name):
            raise PluginError(f"A component's name must be text, not {name!r:.60}.")
        if (kind, name) in entries and entries[kind, name].origin != _ADOPTED:
            owner = entries[kind, name].origin
            raise PluginError(
                f"The {kind} {name!r} is already registered, by {owner!r}. Choose another name, "
                "or free it with registry.unregister."
            )
        if not _can_be(kind, component):
            needed = "a fuzzylab.Algorithm" if kind == "algorithm" else "a function or a class"
            raise PluginError(f"The {kind} {name!r} must be {needed}, not {component!r:.60}.")
    entries.update({key: _Entry(component, source) for key, component in offered.items()})


def _can_be(kind: str, component: Any) -> bool:
    if kind == "algorithm":
        return isinstance(component, Algorithm | Lazy)
    is_encoding = kind == "encoding" and hasattr(component, "decode")
    return is_encoding or callable(component) or isinstance(component, Lazy)


def _entry(kind: str, name: str) -> _Entry:
    if not (isinstance(name, str) and (kind, name) in _entries()):
        known = names(kind)
        broken = "".join(f" The plugin {plugin!r} failed to load." for plugin in _state.failures)
        raise SettingError(f"No {kind} is named {name!r}. {choices(name, known)}{broken}")
    return _state.entries[kind, name]


def _entries() -> dict[tuple[str, str], _Entry]:
    with _loading:
        if not _state.loaded:
            _state.loaded = True
            _load_installed_plugins()
    return _state.entries


def _load_installed_plugins() -> None:
    points = entry_points(group="fuzzylab")
    packages = {point: point.dist.name if point.dist else "" for point in points}
    # Ours go first, so that a plugin which takes one of our names is the one reported.
    for point in sorted(points, key=lambda p: (packages[p] != _DISTRIBUTION, p.name)):
        try:
            add_plugin(point.load(), point.name)
        except (Exception, SystemExit) as error:
            _state.failures[point.name] = " ".join(f"{type(error).__name__}: {error}".split())
    for name, reason in _state.failures.items():
        warnings.warn(f"The plugin {name!r} is broken and was skipped. {reason}", Notice, 4)
