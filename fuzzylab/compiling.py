"""The one way that kernels are compiled."""

import logging
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any
from weakref import WeakSet

from numba import njit
from numba.core import event

# Inside a kernel an array follows numba's typing rules, which NumPy's annotations do not describe.
type Array = Any

_log = logging.getLogger("fuzzylab")
_kernels: WeakSet[Any] = WeakSet()


def kernel(function: Callable[..., Any] | None = None, **options: Any) -> Any:
    """`numba.njit`, without the GIL, and cached on disk where a folder can be written.

    Keep a kernel and the kernels that it calls in one file: the cache watches that file alone.
    Give `fastmath` only to a kernel that no other calls, or with `inline="always"`. A callee is
    optimised again in each caller, so its sums would round differently once loaded from the cache.
    """
    if function is None:
        return partial(kernel, **options)
    defaults: dict[str, Any] = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
    defaults["fastmath"] = False  # unless stated, numba takes that of the first caller
    compiled = njit(**(defaults | options))(function)
    if hasattr(compiled, "enable_caching"):  # a plain function under NUMBA_DISABLE_JIT
        with suppress(RuntimeError):  # no writable cache folder
            compiled.enable_caching()
        _kernels.add(compiled)
    return compiled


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
