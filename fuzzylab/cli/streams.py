"""Standard output and error that never raise, so that a command always finishes its work."""

import errno
import io
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from typing import Any

_READER_LEFT = (errno.EPIPE, errno.EINVAL, errno.ECONNRESET)  # Windows gives the second


class SteadyStream:
    """Escapes what the code page lacks, and falls silent once writing has failed."""

    def __init__(self, stream: Any) -> None:
        self._stream = stream or io.StringIO()  # None, if the command was started without one
        self._error: OSError | None = None

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    @property
    def is_silent(self) -> bool:
        return self._error is not None

    @property
    def failure(self) -> OSError | None:
        """Why output was lost, unless its reader, such as `head`, had all that it wanted."""
        return self._error if self._error and self._error.errno not in _READER_LEFT else None

    def write(self, text: str) -> int:
        with self._noting_errors():
            try:
                self._stream.write(text)
            except UnicodeEncodeError:
                encoding = self._stream.encoding
                self._stream.write(text.encode(encoding, "backslashreplace").decode(encoding))
        return len(text)

    def writelines(self, pieces: Iterable[str]) -> None:
        for piece in pieces:
            self.write(piece)
            if self.is_silent:
                return

    def flush(self) -> None:
        with self._noting_errors():
            self._stream.flush()

    @contextmanager
    def _noting_errors(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            self._error = self._error or error
            # What is still in the buffer would fail again as Python exits.
            with suppress(OSError), open(os.devnull, "wb") as nowhere:  # noqa: PTH123
                os.dup2(nowhere.fileno(), self._stream.fileno())


@contextmanager
def steady_streams() -> Iterator[SteadyStream]:
    """Stand in for both streams, and give the one for output."""
    output, errors = SteadyStream(sys.stdout), SteadyStream(sys.stderr)
    with redirect_stdout(output), redirect_stderr(errors):
        try:
            yield output
        finally:
            output.flush()
            errors.flush()
