"""`fuzzylab export`: a saved model in another format."""

from argparse import ArgumentParser, Namespace

from fuzzylab.cli.output import add_out_option, refuse_to_overwrite, write_out
from fuzzylab.errors import SettingError
lazy from fuzzylab.model.storage import load_model
lazy from fuzzylab.plugin import registry
lazy from fuzzylab.posthoc.export import export


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL", help="a model.json, or the folder that holds it")
    parser.add_argument(
        "--format",
        metavar="NAME",
        help="fll (fuzzylite), fis (MATLAB, Octave), latex, or a plugin's (default: by --out)",
    )
    add_out_option(parser, "the export")


def run(arguments: Namespace) -> int:
    refuse_to_overwrite(arguments)
    write_out(arguments, export(load_model(arguments.model), _format(arguments)))
    return 0


def _format(arguments: Namespace) -> str:
    if arguments.format:
        return arguments.format
    ending = arguments.out.suffix[1:].lower() if arguments.out else ""
    name, known = "latex" if ending == "tex" else ending, registry.names("exporter")
    if name not in known:
        raise SettingError(f"Name a --format: {', '.join(known)}.")
    return name
