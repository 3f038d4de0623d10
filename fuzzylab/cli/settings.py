"""`--set NAME=VALUE`: any part or setting from the command line."""

import tomllib
from argparse import ArgumentParser, ArgumentTypeError
from typing import Any


def add_set_option(parser: ArgumentParser, example: str) -> None:
    parser.add_argument(
        "--set",
        type=setting,
        action="append",
        default=[],
        metavar="NAME=VALUE",
        help=f"a part or a setting, such as {example}",
    )


def setting(text: str) -> tuple[str, Any]:
    """NAME=VALUE, where the value is TOML, `none`, a bare name or bare names with commas."""
    name, equals, value = (part.strip() for part in text.partition("="))
    if not equals:
        raise ArgumentTypeError(f"{text!r} is not NAME=VALUE")
    constants = {"none": None, "true": True, "false": False}
    try:
        return name, tomllib.loads(f"value = {value}")["value"]
    except tomllib.TOMLDecodeError:
        names = [word.strip() for word in value.split(",")]
        return name, names if len(names) > 1 else constants.get(value.lower(), value)
