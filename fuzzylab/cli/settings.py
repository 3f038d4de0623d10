"""The options of a search, and `--set NAME=VALUE` for any other part or setting."""

import tomllib
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from functools import partial
from typing import Any

from fuzzylab.errors import SettingError
lazy from fuzzylab.model.fuzzy_model import FuzzyModel


def add_search_options(parser: ArgumentParser, example: str) -> None:
    add = parser.add_argument
    add("--max-rules", type=int, metavar="N", help="the most rules that a model may have")
    add("--evaluations", type=int, metavar="N", help="how many candidates to try")
    add("--seed", type=int, default=0, metavar="N", help="default: %(default)s")
    add("--balanced", action="store_true", help="give every class the same total weight")
    add_set_option(parser, f"a part or a setting, such as {example}")


def add_set_option(parser: ArgumentParser, help: str) -> None:
    parser.add_argument(
        "--set", type=setting, action="append", default=[], metavar="NAME=VALUE", help=help
    )


def add_knowledge_options(parser: ArgumentParser) -> None:
    add = partial(parser.add_argument, action="append")
    add(
        "--rises",
        metavar="COLUMN",
        help="the prediction, or the second class's chance, never falls with it",
    )
    add("--falls", metavar="COLUMN", help="it never rises with this column")
    add(
        "--labels",
        type=_labels,
        metavar="COLUMN=WORD:PEAK,...",
        help="your own labels for a column",
    )
    add(
        "--keep",
        metavar="RULE",
        help="such as 'IF bmi is obese AND smoker is yes'; its effect is learnt",
    )


def _labels(text: str) -> tuple[str, dict[str, float]]:
    column, _, labels = text.rpartition("=")
    try:
        pairs = (label.rsplit(":", 1) for label in labels.split(","))
        return column.strip(), {word.strip(): float(peak) for word, peak in pairs}
    except ValueError:
        raise ArgumentTypeError(f"{text!r} is not like bmi=slim:20,heavy:27,obese:33") from None


def _knowledge(arguments: Namespace) -> dict[str, Any]:
    rises, falls, labels, keep = (
        getattr(arguments, name, None) or [] for name in ("rises", "falls", "labels", "keep")
    )
    for column in set(rises) & set(falls):
        raise SettingError(f"{column!r} cannot be under both --rises and --falls.")
    monotone = dict.fromkeys(rises, 1) | dict.fromkeys(falls, -1)
    given = {"monotone": monotone, "partitions": dict(labels), "keep": keep}
    return {name: value for name, value in given.items() if value}


def add_shorthand(parser: ArgumentParser, flag: str, help: str, *, is_switch: bool = False) -> None:
    """`--NAME VALUE` as a short way to write `--set NAME=VALUE`. A switch sets it to true."""
    name = flag.removeprefix("--")
    if is_switch:
        parser.add_argument(flag, dest="set", action="append_const", const=(name, True), help=help)
    else:
        parser.add_argument(
            flag, dest="set", action="append", type=lambda v: (name, v), metavar="NAME", help=help
        )


def options_from(arguments: Namespace, *own: str) -> dict[str, Any]:
    """The settings that were given: by `--set`, by the search options, and by the `own` options."""
    given = {name: getattr(arguments, name) for name in ("max_rules", "evaluations", *own)}
    given = {name: value for name, value in given.items() if value is not None}
    return dict(arguments.set) | given | _knowledge(arguments)


def class_weight_from(arguments: Namespace, task: str) -> str | None:
    if arguments.balanced and task != "classification":
        raise SettingError("--balanced is for classification, and this is regression.")
    return "balanced" if arguments.balanced else None


def recorded(model: FuzzyModel, class_weight: str | None) -> FuzzyModel:
    """With `--balanced` on record, even where the classes were even and it changed nothing."""
    if class_weight is None:
        return model
    return model.annotated(model.scores, {**model.provenance, "class_weight": class_weight})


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
