"""Where commands write, with care for what is already there."""

import errno
import os
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable
from itertools import count
from pathlib import Path

from fuzzylab.common.files import refuse_to_replace, write_atomically

MODEL_FILE = "model.json"


def add_model_argument(parser: ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL", help="a model.json, or the folder that holds it")


def add_out_option(parser: ArgumentParser, what: str) -> None:
    parser.add_argument(
        "--out", type=Path, metavar="FILE", help=f"where to write {what} (default: standard output)"
    )


def inputs_of(arguments: Namespace) -> dict[Path, str]:
    """The files that a command reads, each with what it holds."""
    found = {}
    for option, what in {"model": "model", "data": "data", "test": "test rows"}.items():
        if given := getattr(arguments, option, None):
            for path in (Path(given), Path(given).expanduser(), Path(given, MODEL_FILE)):
                found[path] = what
    return found


def refuse_to_overwrite(arguments: Namespace) -> None:
    """`--out` must not replace the model or data that it is made from."""
    refuse_to_replace([arguments.out] if arguments.out else [], inputs_of(arguments))


def write_out(arguments: Namespace, text: str | Iterable[str]) -> None:
    if arguments.out:
        write_atomically(arguments.out, text)
        return
    if not sys.stdout.isatty() and hasattr(sys.stdout, "reconfigure"):
        # Another program reads this, and a code page would change the names of classes.
        sys.stdout.reconfigure(encoding="utf-8")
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
