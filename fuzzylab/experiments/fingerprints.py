"""Hashes of everything that a result depends on: data, code and library versions."""

import json
import os
import platform
import sys
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from hashlib import sha256
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np
import pandas as pd
from llvmlite.binding import get_host_cpu_features, get_host_cpu_name
from numba.extending import is_jitted

from fuzzylab.experiments import sources


def digest(*values: Any) -> str:
    """A short hash of values that JSON can hold."""
    return sha256(json.dumps(values, sort_keys=True).encode()).hexdigest()[:16]


def data_digest(*tables: pd.DataFrame | pd.Series) -> str:
    """A hash of names and values that does not depend on how pandas stores them."""
    parts: list[Any] = []
    for table in tables:
        for name, column in pd.DataFrame(table).items():
            if pd.api.types.is_numeric_dtype(column):
                values = column.to_numpy("<f8", na_value=np.nan)
            else:
                labels = pd.Categorical(column)
                parts.append([str(label) for label in labels.categories])
                values = labels.codes.astype("<i8")
            parts.append([str(name), sha256(values.tobytes()).hexdigest()])
    return digest(parts)


def machine() -> dict[str, str]:
    """What else decides the last digits of floating-point work."""
    name = os.environ.get("NUMBA_CPU_NAME") or get_host_cpu_name()
    features = os.environ.get("NUMBA_CPU_FEATURES")
    with suppress(RuntimeError):  # LLVM cannot list them on every system
        features = get_host_cpu_features().flatten() if features is None else features
    return {
        "system": " ".join([platform.system(), platform.machine(), *platform.libc_ver()]).strip(),
        "processor": f"{name} {digest(features)[:6]}",
    }


@dataclass(frozen=True)
class Fingerprint:
    """What an object computes with.

    Attributes:
        packages: a hash for each importable package that it uses.
        files: a hash for each local plugin file that it uses.
        state: a hash of its values, and of the byte code of its functions.
    """

    packages: dict[str, str]
    files: dict[str, str]
    state: str


def fingerprint(value: Any, local_files: dict[str, str]) -> Fingerprint:
    """Follow `value` to all the code that it uses. `local_files` has hashes by module name."""
    walk = _Walk()
    described = walk.describe(value)
    units = sorted(sources.units_behind({"fuzzylab", *walk.modules}))
    local = [name for name in local_files if name.partition(".")[0] in units]
    installed = [unit for unit in units if unit not in local_files]
    # fuzzylab is taken as this process first saw it. Another package may have been edited and
    # reloaded since, wholly or in part, so both its states count.
    as_loaded = {unit: sources.loaded_digest(unit) for unit in installed}
    on_disk = {unit: sources.code_digest(unit) for unit in installed if not sources.is_ours(unit)}
    files = {f"{name.removeprefix(sources.LOCAL)}.py": local_files[name] for name in sorted(local)}
    return Fingerprint(as_loaded | on_disk, files, digest(described, as_loaded))


class _Walk:
    """Describes objects as nested lists, and notes the modules that they come from."""

    def __init__(self) -> None:
        self.modules: set[str] = set()
        self.open: list[int] = []

    def describe(self, value: Any) -> Any:
        if value is None or isinstance(value, str | bytes | int | float | complex):
            return repr(value)
        if id(value) in self.open:
            return "cycle"
        self.open.append(id(value))
        description = self._describe_parts(_unwrapped(value))
        self.open.pop()
        return description

    def _describe_parts(self, value: Any) -> Any:
        if type(value) in (list, tuple):
            return [self.describe(item) for item in value]
        if type(value) in (set, frozenset):
            return sorted((self.describe(item) for item in value), key=repr)
        if type(value) is dict:
            return self.describe(list(value.items()))
        if isinstance(value, np.ndarray) and not value.dtype.hasobject:
            return [str(value.dtype), value.shape, sha256(value.tobytes()).hexdigest()]
        if isinstance(value, CodeType):
            return self.describe((value.co_code, value.co_consts, value.co_names))
        if isinstance(value, ModuleType):
            self._note(value.__name__)
            return value.__name__
        if isinstance(value, FunctionType | type):
            return [value.__module__, value.__qualname__, self._describe_definition(value)]
        if isinstance(value, property):
            return self.describe(value.fget)
        try:
            reduced = value.__reduce_ex__(4)
        except TypeError:  # a lock, a descriptor: nothing that holds a setting
            return type(value).__qualname__
        if isinstance(reduced, str):
            self._note(getattr(value, "__module__", None) or "builtins")
            return reduced
        return self.describe([list(p) if isinstance(p, Iterator) else p for p in reduced])

    def _describe_definition(self, value: Any) -> Any:
        has_file = self._note(value.__module__)
        if isinstance(value, type):
            members = {} if has_file else dict(vars(value))
            for name in ("__slotnames__", "_abc_impl", "__firstlineno__"):  # no part of its work
                members.pop(name, None)
            return self.describe([value.__bases__, members])
        parts = [value.__code__, value.__defaults__, value.__kwdefaults__, vars(value)]
        parts.append([cell.cell_contents for cell in value.__closure__ or ()])
        if not has_file:
            used = sorted(_names(value.__code__) & value.__globals__.keys())
            parts.append([value.__globals__[name] for name in used])
        return self.describe(parts)

    def _note(self, name: str) -> bool:
        """Note a module. False for a script's or notebook's own code, which has no file to hash."""
        if name == "__main__" or getattr(sys.modules.get(name), "__spec__", None) is None:
            return name in sys.stdlib_module_names
        self.modules.add(name)
        return True


def _unwrapped(value: Any) -> Any:
    """The Python function of a numba kernel or a static or class method, else the value."""
    if isinstance(value, staticmethod | classmethod):
        return value.__func__
    return value.py_func if is_jitted(value) else value


def _names(code: CodeType) -> set[str]:
    inner = (_names(constant) for constant in code.co_consts if isinstance(constant, CodeType))
    return set(code.co_names).union(*inner)
