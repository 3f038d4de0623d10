"""`fuzzylab export`: a saved model in another format."""

import sys
from argparse import ArgumentParser, Namespace

from fuzzylab.cli.output import add_model_argument, add_out_option, refuse_to_overwrite, write_out
from fuzzylab.cli.settings import add_set_option
from fuzzylab.common.files import write_atomically
from fuzzylab.errors import SettingError
lazy from fuzzylab.model.storage import load_model
lazy from fuzzylab.plugin import registry
lazy from fuzzylab.posthoc.export import export

_BY_ENDING = {"py": "python", "tex": "latex", "xlsx": "excel"}  # any other is its own name


def add_arguments(parser: ArgumentParser) -> None:
    add_model_argument(parser)
    parser.add_argument(
        "--format",
        metavar="NAME",
        help="sql, python, c, excel, fll (fuzzylite), fis (MATLAB, Octave), latex, or a plugin's "
        "(default: by --out)",
    )
    add_set_option(parser, "a setting of the format, such as table=loans or keys=id for sql")
    add_out_option(parser, "the export")


def run(arguments: Namespace) -> int:
    refuse_to_overwrite(arguments)
    model, format = load_model(arguments.model), _format(arguments)
    content = export(model, format, **dict(arguments.set))
    if isinstance(content, str):
        write_out(arguments, content)
    elif arguments.out:
        write_atomically(arguments.out, content)
    elif sys.stdout.isatty():
        raise SettingError(f"The format {format} is binary; name a file with --out.")
    else:
        sys.stdout.buffer.write(content)
    return 0


def _format(arguments: Namespace) -> str:
    if arguments.format:
        return arguments.format
    ending = arguments.out.suffix[1:].lower() if arguments.out else ""
    name, known = _BY_ENDING.get(ending, ending), registry.names("exporter")
    if name not in known:
        raise SettingError(f"Name a --format: {', '.join(known)}.")
    return name
