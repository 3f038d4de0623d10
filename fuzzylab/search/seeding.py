"""The global generators, which DEAP's operators draw from."""

import random
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Lock
from typing import Any

import numpy as np

_lock = Lock()
_saved: list[Any] = []  # a state for each run under way; the first is the user's own


@contextmanager
def seeded_globals(rng: np.random.Generator) -> Iterator[None]:
    """Seed them for a run. Runs on several threads end in any order, and the last restores them."""
    seed = int(rng.spawn(1)[0].integers(2**32))
    with _lock:
        _saved.append((random.getstate(), np.random.get_state()))  # noqa: NPY002
        random.seed(seed)
        np.random.seed(seed)  # noqa: NPY002
    try:
        yield
    finally:
        with _lock:
            python_state, numpy_state = _saved.pop()
            random.setstate(python_state)
            np.random.set_state(numpy_state)  # noqa: NPY002
