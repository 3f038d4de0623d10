"""A `map` over threads. Kernels release the GIL, and threads share the table."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor, wait
from typing import Any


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
