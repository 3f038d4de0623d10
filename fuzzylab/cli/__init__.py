"""The `fuzzylab` command. A sub-command is a module with `add_arguments` and `run`."""

import argparse
import logging
import sys
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module
from typing import Any, NoReturn

from fuzzylab.cli.streams import SteadyStream, steady_streams
from fuzzylab.common.about import SUMMARY, VERSION
from fuzzylab.errors import FuzzylabError, Notice

COMMANDS = {
    "fit": "learn rules from a table, and report their error on held-out rows",
    "predict": "apply a saved model to a table",
    "explain": "show which rules made each prediction",
    "stability": "refit on resamples of a table, and tell which rules return",
    "prune": "select the rules of a saved model that matter",
    "tune": "fit the fuzzy sets of a saved model to a table",
    "calibrate": "give a saved model a threshold or an interval, from rows it has not seen",
    "export": "write a saved model in another format",
    "experiment": "run, resume or check a study",
    "plugins": "list the registered components",
}
_MISTAKE, _INTERRUPTED = 2, 130


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(_MISTAKE, f"{self.prog}: error: {message} (see {self.prog} --help)\n")


def main(argv: Sequence[str] | None = None) -> int:
    """Run one command. A user's mistake is one line and exit status 2."""
    with steady_streams() as output:
        return _run(list(sys.argv[1:] if argv is None else argv), output)


def _run(words: list[str], output: SteadyStream) -> int:
    parser = _Parser(prog="fuzzylab", description=SUMMARY)
    parser.add_argument("--version", action="version", version=VERSION)
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=f"{summary.capitalize()}.")
        if words[:1] == [name]:
            module = import_module(f"{__name__}.{name}")
            module.add_arguments(command)
            command.set_defaults(run=module.run)
    arguments = parser.parse_args(words)
    try:
        with _notices_on_stderr():
            status = arguments.run(arguments)
        output.flush()
        if output.failure:
            raise OSError(output.failure.errno, output.failure.strerror, "standard output")
    except BrokenPipeError:  # `--out` named a pipe, whose reader has all that it wants
        return 0
    except (FuzzylabError, OSError) as error:
        named = isinstance(error, OSError) and error.filename
        reason = f"{error.filename}: {error.strerror}." if named else str(error)  # type: ignore[union-attr]
        print("fuzzylab: error:", *reason.splitlines(), file=sys.stderr)
        return _MISTAKE
    except KeyboardInterrupt:
        return _INTERRUPTED
    return status


@contextmanager
def _notices_on_stderr() -> Iterator[None]:
    def show(message: Any, *_: Any, **__: Any) -> None:
        print(f"Note: {message}", file=sys.stderr)

    log, handler = logging.getLogger("fuzzylab"), logging.StreamHandler()
    log.setLevel(logging.INFO)
    log.addHandler(handler)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("default", Notice)
            warnings.showwarning = show
            yield
    finally:
        log.removeHandler(handler)
