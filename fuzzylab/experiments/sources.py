"""Hashes of code on disk. The unit is a top-level package or module, or one built-in plugin."""

import ast
import sys
from collections.abc import Iterator
from contextlib import suppress
from hashlib import sha256
from importlib.util import find_spec
from pathlib import Path

LOCAL = "fuzzylab_local_"  # starts the module name of a study's plugin file

_KNOWN_BY_VERSION = {"deap", "llvmlite", "moocore", "numba", "numpy", "pandas", "scipy", "sklearn"}
_NEVER_HASHED = _KNOWN_BY_VERSION | sys.stdlib_module_names | {"__main__"}
_CODE_SUFFIXES = (".py", ".so", ".pyd")
_CORE_WITHOUT_EFFECT = ("cli", "experiments", "plots", "report", "testing")
_CORE_THAT_MEASURES = ("execution.py", "measures.py", "methods.py")
_first_seen: dict[str, str] = {}


def file_digest(path: Path) -> str:
    """A hash of a source file, whichever line ends the checkout gave it."""
    return _digest(path.read_bytes().replace(b"\r\n", b"\n"))


def code_digest(unit: str) -> str:
    """A hash of a unit's files as they are now."""
    hashes = sorted((place, file_digest(path)) for place, path in _files(unit).items())
    return _digest(repr(hashes).encode())


def loaded_digest(unit: str) -> str:
    """`code_digest` when this process first asked: the nearest thing to the code that it runs."""
    if unit not in _first_seen:
        _first_seen[unit] = code_digest(unit)
    return _first_seen[unit]


def is_ours(unit: str) -> bool:
    return unit.partition(".")[0] in ("fuzzylab", "fuzzylab_plugins")


def units_behind(modules: set[str]) -> set[str]:
    """The units of these modules, and all that the user's own code among them imports."""
    found: set[str] = set()
    waiting = list(modules)
    while waiting:
        parts = waiting.pop().split(".")
        unit = ".".join(parts[: 2 if parts[0] == "fuzzylab_plugins" else 1])
        if unit in found or unit in _NEVER_HASHED:
            continue
        found.add(unit)
        for path in () if is_ours(unit) else _files(unit).values():
            if path.suffix == ".py" and not {"site-packages", "dist-packages"} & set(path.parts):
                waiting += _imports(path)
    return found


def _digest(content: bytes) -> str:
    return sha256(content).hexdigest()[:16]


def _files(unit: str) -> dict[str, Path]:
    spec = find_spec(unit)
    if spec is None:
        return {}
    files = {
        path.relative_to(folder).as_posix(): path
        for folder in spec.submodule_search_locations or ()
        for path in Path(folder).rglob("*")
        if path.suffix in _CODE_SUFFIXES
    } or {unit: Path(str(spec.origin))}
    return {
        place: path
        for place, path in files.items()
        if path.is_file() and (unit != "fuzzylab" or _affects_results(place))
    }


def _affects_results(place: str) -> bool:
    parts = place.split("/")
    return parts[0] not in _CORE_WITHOUT_EFFECT or parts[-1] in _CORE_THAT_MEASURES


def _imports(path: Path) -> Iterator[str]:
    with suppress(SyntaxError):  # such a file cannot be imported either
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
                yield node.module
