"""Where commands write, with care for what is already there."""

import errno
import os
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable
from itertools import count
from pathlib import Path

from fuzzylab.common.files import write_atomically
from fuzzylab.errors import SettingError


def add_out_option(parser: ArgumentParser, what: str) -> None:
    parser.add_argument(
        "--out", type=Path, metavar="FILE", help=f"where to write {what} (default: standard output)"
    )


def refuse_to_overwrite(arguments: Namespace, out: Path | None = None) -> None:
    """An output, by default `--out`, must not replace the model or data that it is made from."""
    out = out or arguments.out
    if not (out and out.is_file()):
        return
    for name in ("model", "data"):
        source = Path(getattr(arguments, name, None) or "")
        source = source / "model.json" if name == "model" and source.is_dir() else source
        if source.exists() and source.samefile(out):
            raise SettingError(
                f"--out {arguments.out} would replace the {name}; name another file."
            )


def write_out(arguments: Namespace, text: str | Iterable[str]) -> None:
    if arguments.out:
        write_atomically(arguments.out, text)
    else:
        sys.stdout.writelines([text] if isinstance(text, str) else text)


def new_folder(stem: str) -> Path:
    """A folder that does not exist yet, so that no earlier model is overwritten."""
    names = (f"{stem}-{n}" if n > 1 else stem for n in count(1))
    return next(Path(name) for name in names if not Path(name).exists())


def check_writable(folder: Path) -> None:
    """Fail before the search, not after it."""
    nearest = next(path for path in (folder, *folder.absolute().parents) if path.exists())
    if not (nearest.is_dir() and os.access(nearest, os.W_OK)):
        code = errno.EACCES if nearest.is_dir() else errno.ENOTDIR
        raise OSError(code, os.strerror(code), str(nearest))
