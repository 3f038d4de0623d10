"""Running a study's jobs on a Dask cluster, through a backend for joblib."""

from collections.abc import Callable, Iterator
from concurrent.futures.process import BrokenProcessPool
from contextlib import ExitStack, contextmanager
from typing import Any

from joblib import ParallelBackendBase, parallel_config
from joblib.parallel import get_active_backend

from fuzzylab.common.escaping import one_line
from fuzzylab.errors import SettingError

_PATIENCE = 10  # seconds to wait for a first worker


@contextmanager
def cluster(address: str | None) -> Iterator[None]:
    """Use the scheduler at `address`, or else the caller's Dask backend, if there is one."""
    with ExitStack() as stack:
        if address is None:
            client = getattr(get_active_backend()[0], "client", None)
        else:
            client = stack.enter_context(_connect(address))
        if type(client).__module__.startswith("distributed."):
            stack.enter_context(parallel_config(_Backend(client)))
        yield


def _connect(address: str) -> Any:
    try:
        from distributed import Client

        return Client(address, set_as_default=False)
    except ImportError as error:
        raise SettingError("A cluster needs Dask: install fuzzylab-gfs[dask].") from error
    except (OSError, ValueError) as error:
        raise SettingError(f"No Dask scheduler answers at {address}: {one_line(error)}") from error


class _Backend(ParallelBackendBase):
    """joblib's own Dask backend waits for ever on a task whose worker died."""

    supports_retrieve_callback = True

    def __init__(self, client: Any) -> None:
        super().__init__(nesting_level=0)
        self.client = client
        self.running: set[Any] = set()

    def effective_n_jobs(self, n_jobs: int) -> int:
        """At least 2, since with one worker joblib would run the jobs in the caller."""
        if not self.client.nthreads():
            try:  # a task, since an adaptive cluster starts workers only for one
                self.client.submit(int, pure=False).result(_PATIENCE)
            except TimeoutError as error:
                raise SettingError(f"The cluster has no worker after {_PATIENCE} s.") from error
        return max(2, sum(self.client.nthreads().values()))

    def submit(self, func: Callable[[], Any], callback: Callable[[Any], Any]) -> Any:
        future = self.client.submit(func, pure=False)
        self.running.add(future)
        future.add_done_callback(callback)
        return future

    def retrieve_result_callback(self, out: Any) -> Any:
        """A job catches its own faults, so any other means that Dask gave up on it."""
        self.running.discard(out)
        try:
            return out.result()
        except Exception as error:
            raise BrokenProcessPool(repr(error)) from error
        finally:
            out.release()

    def abort_everything(self, ensure_ready: bool = True) -> None:
        abandoned, self.running = self.running, set()
        self.client.cancel(list(abandoned))
