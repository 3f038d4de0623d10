"""A `map` over threads. Kernels release the GIL, and threads share the table."""

import sys
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor, wait
from typing import Any

lazy from joblib import cpu_count, effective_n_jobs


def thread_count(n_jobs: int | None) -> int:
    """As joblib counts: -1 is every core, -2 all but one, and None is 1 or `parallel_config`'s."""
    if n_jobs is None:  # nothing is configured unless joblib is loaded, which takes time
        return effective_n_jobs(None) if "joblib" in sys.modules else 1
    return int(n_jobs if n_jobs > 0 else max(1, cpu_count() + 1 + n_jobs))


class ThreadMap:
    """An ordered `map` in which each thread, the caller's too, takes the next free item.

    A task for each item, as joblib or an executor would make, costs more than an evaluation.
    """

    def __init__(self, n_threads: int) -> None:
        self.n_threads = n_threads
        self._pool = ThreadPoolExecutor(n_threads - 1)

    def __reduce__(self) -> tuple[Any, ...]:
        return ThreadMap, (self.n_threads,)

    def __call__(self, function: Callable[[Any], Any], items: Iterable[Any]) -> list[Any]:
        waiting = list(enumerate(items))[::-1]
        results: list[Any] = [None] * len(waiting)

        def work() -> None:
            while True:
                try:
                    position, item = waiting.pop()
                except IndexError:
                    return
                results[position] = function(item)

        helpers = [self._pool.submit(work) for _ in range(min(self.n_threads, len(results)) - 1)]
        try:
            work()
        finally:
            waiting.clear()
            wait(helpers)
        for helper in helpers:
            helper.result()
        return results
