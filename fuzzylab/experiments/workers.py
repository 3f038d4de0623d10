"""Spreading jobs over joblib's workers, and going on when one of them dies."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures.process import BrokenProcessPool
from traceback import format_exception
from typing import Any

from joblib import Parallel, delayed

from fuzzylab.experiments.execution import Job, execute, failure

_DIED = "The worker process died: it crashed, ran out of memory, or could not load the run."


def spread(
    keys: Iterable[str], job_of: Callable[[str], Job], n_jobs: int | None
) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each key with its outcome, as it ends. A job is built only when a worker is nearly free."""
    waiting = deque(keys)
    started: dict[str, None] = {}

    def jobs() -> Iterator[Job]:
        while waiting:
            key = waiting.popleft()
            started[key] = None
            yield job_of(key)

    while waiting:
        try:
            for key, outcome in _run(jobs(), n_jobs):
                del started[key]
                yield key, outcome
        except BrokenProcessPool:
            # Which job did it is not known, so each one that had started runs alone.
            for key in list(started):
                del started[key]
                try:
                    yield from _run([job_of(key)], n_jobs)
                except BrokenProcessPool as error:
                    yield key, failure(_DIED, "".join(format_exception(error)))


def _run(jobs: Iterable[Job], n_jobs: int | None) -> Iterator[tuple[str, dict[str, Any]]]:
    parallel = Parallel(n_jobs, return_as="generator_unordered", batch_size=1, max_nbytes=None)
    return parallel(delayed(execute)(job) for job in jobs)
