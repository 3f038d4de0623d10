"""The one way that kernels are compiled."""

import logging
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from enum import Enum, EnumType
from functools import partial
from hashlib import sha256
from numbers import Number
from threading import RLock
from types import CodeType, FunctionType, LazyImportType, ModuleType
from typing import Any
from weakref import WeakSet

import numpy as np
from numba import njit
from numba.core import event
from numba.extending import is_jitted

from fuzzylab.kernel_cache import KernelCache

__all__ = ["Array", "kernel"]

# Inside a kernel an array follows numba's typing rules, which NumPy's annotations do not describe.
type Array = Any

_log = logging.getLogger("fuzzylab")
_kernels: WeakSet[Any] = WeakSet()
_opening = RLock()
_LIBRARIES = sys.stdlib_module_names | {"numba", "numpy"}


def kernel(function: Callable[..., Any] | None = None, **options: Any) -> Any:
    """`numba.njit`, without the GIL, and cached on disk where a folder can be written.

    It may call kernels and read constants of any file: a change to one compiles it anew.
    Give `fastmath` only to a kernel that no other calls, or with `inline="always"`. A callee is
    optimised again in each caller, so its sums would round differently once loaded from the cache.
    """
    if function is None:
        return partial(kernel, **options)
    defaults: dict[str, Any] = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
    defaults["fastmath"] = False  # unless stated, numba takes that of the first caller
    compiled = njit(**(defaults | options))(function)
    if hasattr(compiled, "enable_caching"):  # a plain function under NUMBA_DISABLE_JIT
        compiled.compile = partial(_compile_first, compiled)
        _kernels.add(compiled)
    return compiled


def _compile_first(compiled: Any, signature: Any) -> Any:
    """Open the cache under a name that holds a digest of all that the kernel is made of.

    numba watches a kernel's own file alone. This waits for the first call, by when every name that
    the kernel uses is defined, and so an import costs nothing.
    """
    with _opening:
        if "compile" in vars(compiled):  # unless another thread came first
            function, name = compiled.py_func, compiled.py_func.__qualname__
            digest = sha256(repr(list(_ingredients(compiled, (), set()))).encode())
            function.__qualname__ = f"{name}-{digest.hexdigest()[:12]}"
            with suppress(RuntimeError, OSError):  # no writable cache folder
                compiled._cache = KernelCache(function)
            function.__qualname__ = name
            del compiled.compile
    return compiled.compile(signature)


def _ingredients(value: Any, names: tuple[str, ...], seen: set[Any]) -> Iterator[Any]:
    """What numba freezes of a value, alike in every process. `names` are those the code reads."""
    if is_jitted(value):
        options = tuple(sorted(value.targetoptions.items()))
        yield from _ingredients((options, value.py_func), (), seen)
    elif isinstance(value, FunctionType | ModuleType):
        home = value.__name__ if isinstance(value, ModuleType) else value.__module__ or ""
        yield value.__name__
        is_library = home != "__main__" and home.partition(".")[0] in _LIBRARIES
        if not is_library and (value, names) not in seen:
            seen.add((value, names))
            yield from _ingredients(*_reached_from(value, names), seen)
    elif isinstance(value, CodeType):
        yield value.co_code, value.co_names
        yield from _ingredients(value.co_consts, (), seen)
    elif isinstance(value, tuple):
        yield len(value), getattr(value, "_fields", None)
        for item in value:
            yield from _ingredients(item, names, seen)
    elif isinstance(value, set | frozenset | EnumType):
        yield sorted(map(repr, value))
    elif isinstance(value, np.ndarray):
        yield value.dtype, value.shape, sha256(value.tobytes()).digest()
    elif isinstance(value, Number | str | bytes | slice | Enum | np.generic | np.dtype | None):
        yield value
    else:
        yield getattr(value, "__name__", type(value).__name__), getattr(value, "_fields", None)


def _reached_from(value: Any, names: tuple[str, ...]) -> tuple[tuple[Any, ...], tuple[str, ...]]:
    """The values that a function or a module leads to, and the names that are read of them."""
    if isinstance(value, ModuleType):
        return tuple(getattr(value, name, None) for name in names), names
    names, scope = _names_in(value.__code__), value.__globals__
    for name in names:
        if isinstance(scope.get(name), LazyImportType):  # numba would not resolve it
            scope[name] = scope[name].resolve()
    cells = [cell.cell_contents for cell in value.__closure__ or ()]
    return (value.__code__, value.__defaults__, *cells, *map(scope.get, names)), names


def _names_in(code: CodeType) -> tuple[str, ...]:
    inner = (_names_in(constant) for constant in code.co_consts if isinstance(constant, CodeType))
    return sum(inner, code.co_names)


class _Announcer(event.Listener):
    """Explains the wait, once, when a kernel is not in the cache."""

    announced = False

    def on_start(self, started: event.Event) -> None:
        if not self.announced and started.data["dispatcher"] in _kernels:
            self.announced = True
            _log.info("Compiling kernels for this machine; later runs use the cache.")

    def on_end(self, ended: event.Event) -> None:
        pass


event.register("numba:compile", _Announcer())
