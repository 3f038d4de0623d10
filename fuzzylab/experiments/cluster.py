"""Running a study's jobs on a Dask cluster, through joblib's backend."""

from collections.abc import Callable, Iterator
from concurrent.futures import Future
from concurrent.futures.process import BrokenProcessPool
from contextlib import ExitStack, contextmanager
from typing import Any

from joblib import parallel_config
from joblib.parallel import get_active_backend

from fuzzylab.common.escaping import one_line
from fuzzylab.errors import SettingError


@contextmanager
def cluster(address: str | None) -> Iterator[None]:
    """Use the scheduler at `address`, or else the caller's Dask backend, if there is one."""
    with ExitStack() as stack:
        if address is None:
            client = getattr(get_active_backend()[0], "client", None)
        else:
            client = stack.enter_context(_connect(address))
        if type(client).__module__.startswith("distributed."):
            stack.enter_context(parallel_config(_backend(client)))
        yield


def _connect(address: str) -> Any:
    try:
        from distributed import Client

        return Client(address, set_as_default=False)
    except ImportError as error:
        raise SettingError("A cluster needs Dask: install fuzzylab-gfs[dask].") from error
    except (OSError, ValueError) as error:
        raise SettingError(f"No Dask scheduler answers at {address}: {one_line(error)}") from error


def _backend(client: Any) -> Any:
    from joblib._dask import DaskDistributedBackend

    class Backend(DaskDistributedBackend):
        def effective_n_jobs(self, n_jobs: int) -> int:
            """At least 2, since with one worker joblib would run the jobs in the caller."""
            return max(2, super().effective_n_jobs(n_jobs))

        def submit(self, func: Any, callback: Callable[[Any], Any]) -> Future[Any]:
            """Report a task that Dask gives up on as loky would. joblib would wait for ever."""

            def report_loss(done: Future[Any]) -> None:
                if done.exception():
                    callback(BrokenProcessPool(repr(done.exception())))

            future = super().submit(func, callback)
            future.add_done_callback(report_loss)
            return future

    return Backend(client=client)
