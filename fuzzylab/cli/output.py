"""The `--out FILE` of the commands that write one text."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from fuzzylab.errors import SettingError
from fuzzylab.files import write_atomically


def add_out_option(parser: ArgumentParser, what: str) -> None:
    parser.add_argument(
        "--out", type=Path, metavar="FILE", help=f"where to write {what} (default: standard output)"
    )


def refuse_to_overwrite(arguments: Namespace) -> None:
    """An output must not replace the model or the data that it is made from."""
    if not (arguments.out and arguments.out.is_file()):
        return
    for name in ("model", "data"):
        source = Path(getattr(arguments, name, None) or "")
        source = source / "model.json" if name == "model" and source.is_dir() else source
        if source.exists() and source.samefile(arguments.out):
            raise SettingError(
                f"--out {arguments.out} would replace the {name}; name another file."
            )


def write_out(arguments: Namespace, text: str) -> None:
    if arguments.out:
        write_atomically(arguments.out, text)
    else:
        sys.stdout.write(text)
