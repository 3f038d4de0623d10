"""`fuzzylab prune`: from a saved model to a smaller one."""

from __future__ import annotations

import io
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

import fuzzylab as fl
from fuzzylab.cli.output import check_writable, new_folder, refuse_to_overwrite
from fuzzylab.cli.settings import add_set_option
from fuzzylab.cli.table_options import add_table_options, scoring_table
from fuzzylab.errors import DataError
from fuzzylab.files import write_atomically

_OPTIONS = ("measure", "max_rules", "evaluations", "refit")
_MOST_RULES_EXPLAINED = 200


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("model", metavar="MODEL", help="a model.json, or the folder that holds it")
    add_table_options(parser, training=False)
    add("--method", default="spea2", metavar="NAME", help="a rule selector (default: %(default)s)")
    add("--measure", metavar="NAME", help="a relevance measure (default: pqr)")
    add("--max-rules", type=int, metavar="N", help="the most rules to keep")
    add("--evaluations", type=int, metavar="N", help="how many subsets spea2 tries")
    add("--refit", action="store_const", const=True, help="refit consequents by least squares")
    add("--seed", type=int, default=0, metavar="N", help="default: %(default)s")
    add("--test", metavar="FILE", help="other rows, on which the error is only reported")
    add("--plots", action="store_true", help="write relevance.svg and front.svg beside the model")
    add_set_option(parser, "tolerance=0.1 or objectives=mse,rules,rel_ra")
    add(
        "--out",
        type=Path,
        metavar="DIR",
        help="write model.json here, or name a .json file (default: a new folder)",
    )


def run(arguments: Namespace) -> int:
    from fuzzylab.cli import summary
    from fuzzylab.pruning.selection import KEPT, resolve_selector

    out = arguments.out or new_folder("fuzzylab-pruned")
    target = out if out.suffix.lower() == ".json" and not out.is_dir() else out / "model.json"
    refuse_to_overwrite(Namespace(**vars(arguments) | {"out": target}))
    check_writable(target.parent)
    whole = fl.load_model(arguments.model)
    given = {name: getattr(arguments, name) for name in _OPTIONS}
    options = dict(arguments.set) | {k: v for k, v in given.items() if v is not None}
    selector = resolve_selector(arguments.method, whole.task, options, len(whole.schema.outputs))
    tables = {"": scoring_table(arguments, whole.schema)}
    if arguments.test:
        source = {"data": arguments.test, "sample": None}
        tables["test "] = scoring_table(Namespace(**vars(arguments) | source), whole.schema)
    rows = {name: whole.encode(table.X, table.y) for name, table in tables.items()}
    front = fl.select_rules(whole, rows[""], method=selector, random_state=arguments.seed)
    chosen = front.best()
    chosen.save(target)

    for notice in dict.fromkeys(n for table in tables.values() for n in table.notices):
        print(f"Note: {notice}")
    print(f"Front of {arguments.method} on {rows[''].n_rows:,} rows (seed {arguments.seed}):")
    print(_front_table(whole, front, chosen, rows), end="\n\n")
    print(summary.of_model(chosen, None), end="\n\n")
    kept, measure = chosen.provenance[KEPT], options.get("measure") or "pqr"
    values = _relevance(whole, rows[""], measure, options)
    if 0 < len(kept) <= _MOST_RULES_EXPLAINED:
        print(f"Why each rule stayed:\n{_reasons(chosen, kept, rows[''], measure, values)}\n")
    if arguments.plots:
        _write_plots(target.parent, front, kept, values)
    print(f"Saved {target}: {chosen.n_rules:,} of the {whole.n_rules:,} rules.")
    return 0


def _error_name(model: fl.FuzzyModel) -> str:
    return "percent_wrong" if model.schema.classes else "mse"


def _error(model: fl.FuzzyModel, data: fl.Dataset) -> float:
    return fl.registry.get("objective", _error_name(model))(fl.Candidate(model, data))


def _front_table(
    whole: fl.FuzzyModel, front: fl.Front, chosen: fl.FuzzyModel, rows: dict[str, fl.Dataset]
) -> str:
    """The whole model's line ends the table, for comparison."""
    lines = []
    for place, model in enumerate([*front, whole]):
        is_member = place < len(front)
        line: dict[str, Any] = {"rules": model.n_rules}
        line |= {f"{name}{_error_name(model)}": _error(model, data) for name, data in rows.items()}
        line |= {
            name: model.scores[name] for name in front.objectives if is_member and name not in line
        }
        line["rows covered"] = f"{model.covered(rows['']).mean():.0%}"
        line[""] = "<- chosen" if model is chosen else "" if is_member else "<- before"
        lines.append(line)
    return _text(lines)


def _relevance(model: fl.FuzzyModel, data: fl.Dataset, measure: str, options: Any) -> Any:
    """None for a model too large to rank, which spea2 can prune all the same."""
    from fuzzylab.evolution.binding import resolve_component

    known = resolve_component("relevance", measure, options).settings()
    settings = {name: value for name, value in options.items() if name in known}
    try:
        return fl.relevance(model, data, measure=measure, **settings)
    except DataError as error:
        print(f"Note: no relevance is shown. {error}")
        return None


def _reasons(
    model: fl.FuzzyModel, kept: list[int], data: fl.Dataset, measure: str, values: Any
) -> str:
    from fuzzylab.pruning.ranking import by_rank

    ranks = None if values is None else by_rank(values).argsort() + 1
    lines = []
    for place, position in enumerate(kept):
        line: dict[str, Any] = {"rule": place + 1, "was": position + 1}
        if ranks is not None:
            line |= {measure: values[position], "rank": ranks[position]}
        others = model.subset(other for other in range(len(kept)) if other != place)
        lines.append(line | {f"{_error_name(model)} without it": _error(others, data)})
    return _text(lines)


def _text(lines: list[dict[str, Any]]) -> str:
    import pandas as pd

    from fuzzylab.model.text import number_text

    text = pd.DataFrame(lines).to_string(index=False, float_format=number_text, na_rep="-")
    return "\n".join(line.rstrip() for line in text.splitlines())


def _write_plots(folder: Path, front: fl.Front, kept: list[int], values: Any) -> None:
    from math import comb

    from matplotlib.figure import Figure

    from fuzzylab.plots.relevance import plot_planes, plot_quartiles, plot_spectrum

    def panels(name: str, count: int) -> Any:
        figures[name] = Figure((4.5 * count, 3.8), layout="constrained")
        return figures[name].subplots(1, count, squeeze=False)[0]

    figures: dict[str, Figure] = {}
    if len(front.objectives) > 1:
        plot_planes(front, ax=panels("front.svg", comb(len(front.objectives), 2)))
    if values is not None:
        left, right = panels("relevance.svg", 2)
        plot_spectrum(values, kept, ax=left)
        plot_quartiles(values, kept, ax=right)
    for name, figure in figures.items():
        drawn = io.BytesIO()
        figure.savefig(drawn, format="svg")
        write_atomically(folder / name, drawn.getvalue())
