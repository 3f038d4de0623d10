"""Writing files so that a reader sees the old content or the new, never a part or a mixture."""

import errno
import os
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from uuid import uuid4

from fuzzylab.errors import SettingError

# Text, bytes, pieces of text, or a function that writes to the path that it is given.
type Content = str | bytes | Iterable[str] | Callable[[Path], object]

_PAUSES = (0.05, 0.2, 0.75)  # seconds


def write_atomically(path: str | os.PathLike[str], content: Content) -> None:
    """Replace `path` with `content` (text is written as UTF-8), making its folder if needed."""
    write_together({Path(path): content})


def write_together(files: Mapping[Path, Content], remove: Iterable[Path] = ()) -> None:
    """Write all the files and remove the outdated ones; or else fail, and change none."""
    with ExitStack() as undo:
        drafts: dict[Path, Path] = {}
        for path, content in files.items():
            with _blaming(path):
                if path.exists() and not path.is_file():  # a pipe or a device must not be replaced
                    _write(path, content)
                    continue
                _make_folder(path.resolve().parent, undo)
                drafts[path] = draft = _beside(path.resolve())
                undo.callback(_discard, draft)
                _write(draft, content)
                if path.exists():
                    draft.chmod(path.stat().st_mode)
        old = {path: path for path in remove}
        if len(drafts) + len(old) > 1:  # all go before any comes, so not even a crash mixes them
            old |= {path: path.resolve() for path in drafts if path.exists()}
        spares = [_beside(place) for place in old.values()]
        for (path, place), spare in zip(old.items(), spares, strict=True):
            with _blaming(path):
                _move(place, spare)
            undo.callback(_move, spare, place)
        for path, draft in drafts.items():
            with _blaming(path):
                _move(draft, path.resolve())
            if len(drafts) > 1:
                undo.callback(_discard, path.resolve())
        undo.pop_all()
    for spare in spares:
        _discard(spare)


def refuse_to_replace(outputs: Iterable[Path], inputs: Mapping[Path, str]) -> None:
    """Refuse an output that is one of the `inputs`, by whatever name. Each says what it holds."""
    for output in filter(Path.is_file, map(Path.resolve, outputs)):
        for source, what in inputs.items():
            if source.is_file() and source.samefile(output):
                raise SettingError(f"The output would replace the {what}, {source}; name another.")


def _write(path: Path, content: Content) -> None:
    if callable(content):
        content(path)
        return
    with path.open("wb") as file:
        for piece in [content] if isinstance(content, str | bytes) else content:
            # A file's name may hold bytes that are no text, and a report quotes it.
            file.write(piece.encode(errors="backslashreplace") if isinstance(piece, str) else piece)
        file.flush()
        if path.is_file():
            os.fsync(file.fileno())


def _make_folder(folder: Path, undo: ExitStack) -> None:
    for missing in reversed([path for path in (folder, *folder.parents) if not path.exists()]):
        missing.mkdir(exist_ok=True)
        undo.callback(_discard, missing, Path.rmdir)


def _beside(path: Path) -> Path:
    return path.with_name(f".{uuid4().hex}.tmp")


def _move(source: Path, target: Path) -> None:
    """Windows moves no file that is open, as one is for a moment in a virus scanner."""
    for pause in (*_PAUSES, None):
        try:
            source.replace(target)
            return
        except PermissionError as error:
            if pause is None:
                reason = f"{error.strerror}; if another program has it open, close it there"
                raise PermissionError(errno.EACCES, reason) from error
            time.sleep(pause)


def _discard(path: Path, remove: Callable[[Path], None] = Path.unlink) -> None:
    with suppress(OSError):
        remove(path)


@contextmanager
def _blaming(path: Path) -> Iterator[None]:
    """An error names the file that was asked for, and not its draft."""
    try:
        yield
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error
