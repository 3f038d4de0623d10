"""Timing a run without the time that numba takes to compile kernels or load them."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
from numba.core import event


def _now() -> np.ndarray:
    return np.array([time.perf_counter(), time.thread_time()])


class _CompileTimer(event.Listener):
    """Adds up the time for which this thread holds, or waits for, numba's re-entrant lock."""

    def __init__(self) -> None:
        self.thread = threading.get_ident()
        self.depth = 0
        self.spent = np.zeros(2)

    def on_start(self, started: event.Event) -> None:
        if threading.get_ident() == self.thread:
            if self.depth == 0:
                self.spent -= _now()
            self.depth += 1

    def on_end(self, ended: event.Event) -> None:
        if threading.get_ident() == self.thread:
            self.depth -= 1
            if self.depth == 0:
                self.spent += _now()


@contextmanager
def stopwatch() -> Iterator[dict[str, float]]:
    """After the block, the dict has its `seconds`, `cpu_seconds` and `compile_seconds`."""
    times: dict[str, float] = {}
    compiling = _CompileTimer()
    with event.install_listener("numba:compiler_lock", compiling):
        start = _now()
        yield times
        wall, cpu = (_now() - start - compiling.spent).tolist()
    times.update(seconds=wall, cpu_seconds=cpu, compile_seconds=float(compiling.spent[0]))
