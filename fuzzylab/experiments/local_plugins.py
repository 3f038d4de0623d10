"""Plugin files that lie beside a study and are not installed."""

import pkgutil
import sys
import traceback
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from importlib import invalidate_caches
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType
from typing import Any

import cloudpickle

from fuzzylab.common.escaping import one_line
from fuzzylab.errors import PluginError
from fuzzylab.experiments.sources import LOCAL, file_digest
from fuzzylab.plugin import registry

_loaded: set[str] = set()


@contextmanager
def local_plugins(paths: Sequence[Path]) -> Iterator[dict[str, str]]:
    """Register what the files offer, for the length of the block, and give their hashes by module.

    Modules that they import from their own folders count too. Inside the block all of them are
    pickled by value, so that a worker needs no copy of the files.
    """
    while _loaded:  # an earlier study's, which may have been edited since
        sys.modules.pop(_loaded.pop(), None)
    with ExitStack() as stack:
        stack.enter_context(registry.temporary())
        for path in paths:
            registry.add_plugin(_load(path))
        for name in _loaded:
            cloudpickle.register_pickle_by_value(sys.modules[name])
            stack.callback(cloudpickle.unregister_pickle_by_value, sys.modules[name])
        yield {name: file_digest(Path(str(sys.modules[name].__file__))) for name in _loaded}


def imported(path: str) -> Any:
    """The object at a dotted path, which may start with the name of a loaded plugin file."""
    is_local = LOCAL + path.partition(".")[0] in _loaded
    return pkgutil.resolve_name(LOCAL * is_local + path)


def _load(path: Path) -> ModuleType:
    spec = spec_from_file_location(LOCAL + path.stem.replace(".", "_"), path)
    if spec is None or not path.is_file():
        raise PluginError(f"the plugin {path} is not a Python file.")
    if spec.name in _loaded:
        raise PluginError(f"two plugin files are called {path.name}.")
    module = module_from_spec(spec)
    try:
        with _importing_from(path.parent):
            sys.modules[spec.name] = module
            exec(compile(path.read_bytes(), path, "exec"), vars(module))
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [f", line {frame.lineno}" for frame in frames if frame.filename == str(path)]
        cause = one_line(f"{type(error).__name__}: {error}")
        raise PluginError(f"the plugin {path}{''.join(lines[-1:])} failed: {cause}") from error
    return module


@contextmanager
def _importing_from(folder: Path) -> Iterator[None]:
    before, wrote_bytecode = set(sys.modules), sys.dont_write_bytecode
    sys.path.append(str(folder))
    sys.dont_write_bytecode = True  # Python would miss an edit made within the same second
    invalidate_caches()
    try:
        yield
    finally:
        sys.path.remove(str(folder))
        sys.dont_write_bytecode = wrote_bytecode
        for name in set(sys.modules) - before:
            file = getattr(sys.modules[name], "__file__", None)
            top = folder / name.partition(".")[0].removeprefix(LOCAL)
            is_beside = file and (Path(file).parent == folder or Path(file).is_relative_to(top))
            if is_beside and not name.startswith(("fuzzylab.", "fuzzylab_plugins")):
                _loaded.add(name)
