"""`fuzzylab prune`: from a saved model to a smaller one."""

import io
import warnings
from argparse import ArgumentParser, Namespace
from typing import Any
lazy from math import comb

lazy from matplotlib.figure import Figure

from fuzzylab.cli.model_folder import FRONT_PLOT, PLOT_MAKER, RELEVANCE_PLOT
from fuzzylab.cli.output import add_model_argument
from fuzzylab.cli.reworking import add_result_options, given_rows, result_folder, tell_losses
from fuzzylab.cli.settings import (
    add_search_options,
    add_shorthand,
    class_weight_from,
    options_from,
    recorded,
)
from fuzzylab.cli.table_options import add_table_options
from fuzzylab.errors import DataError, Notice
from fuzzylab.plugin.components import DEFAULT_MEASURE
lazy from fuzzylab.cli import pruning_summary, summary
lazy from fuzzylab.data.dataset import Dataset
lazy from fuzzylab.model.fuzzy_model import FuzzyModel
lazy from fuzzylab.model.storage import load_model
lazy from fuzzylab.plots.relevance import plot_planes, plot_quartiles, plot_spectrum
lazy from fuzzylab.plugin.binding import Resolved, resolve_component
lazy from fuzzylab.posthoc.relevance import relevance
lazy from fuzzylab.posthoc.selection import KEPT, Selector, resolve_selector, select_rules
lazy from fuzzylab.search.front import Front

_MOST_RULES_EXPLAINED = 200


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add_model_argument(parser)
    add_table_options(parser, training=False)
    add("--method", default="spea2", metavar="NAME", help="a rule selector (default: %(default)s)")
    add_search_options(parser, "tolerance=0.1 or objectives=mse,rules,rel_ra")
    add_shorthand(parser, "--measure", f"a relevance measure (default: {DEFAULT_MEASURE})")
    add_shorthand(parser, "--refit", "refit consequents, as a sum's are by default", is_switch=True)
    add("--plots", action="store_true", help="write relevance.svg and front.svg beside the model")
    add_result_options(parser)


def run(arguments: Namespace) -> int:
    plots = [FRONT_PLOT, RELEVANCE_PLOT] * arguments.plots
    folder = result_folder(arguments, "fuzzylab-pruned", plots)
    whole = load_model(arguments.model)
    options = options_from(arguments)
    selector = resolve_selector(arguments.method, whole.task, options, len(whole.schema.outputs))
    data, test = given_rows(whole, arguments)
    front = select_rules(whole, data, method=selector, random_state=arguments.seed)
    chosen = recorded(front.best(), class_weight_from(arguments, whole.task))
    measure = _measure_of(selector)
    values = _relevance(whole, data, measure, options)
    folder.save(chosen, _plots(front, chosen.provenance[KEPT], values) if arguments.plots else {})

    print(f"Front of {arguments.method} on {data.n_rows:,} rows (seed {arguments.seed}):")
    print(pruning_summary.of_front(whole, front, data, test), end="\n\n")
    print(summary.of_model(chosen, None), end="\n\n")
    if 0 < chosen.n_rules <= _MOST_RULES_EXPLAINED:
        print("Why each rule stayed:")
        print(pruning_summary.of_kept_rules(chosen, data, measure.name, values), end="\n\n")
    tell_losses(whole, chosen)
    print(f"Saved {folder.model_file}: {chosen.n_rules:,} of the {whole.n_rules:,} rules.")
    return 0


def _measure_of(selector: Selector) -> Resolved:
    """The relevance measure that the selector goes by, or else the default one."""
    parts = list(selector.resolved.walk())
    plans = [part.component for part in parts if part.kind == "algorithm"]
    parts += [part for plan in plans for part in plan.components()]
    used = (part for part in parts if part.kind == "relevance")
    return resolve_component("relevance", next(used, DEFAULT_MEASURE), {})


def _relevance(model: FuzzyModel, data: Dataset, measure: Resolved, options: Any) -> Any:
    """None for a model too large to rank, which spea2 can prune all the same."""
    known = measure.settings()
    settings = {name: value for name, value in options.items() if name in known}
    try:
        return relevance(model, data, measure=measure, **settings)
    except DataError as error:
        warnings.warn(f"No relevance is shown. {error}", Notice, 1)
        return None


def _plots(front: Front, kept: list[int], values: Any) -> dict[str, bytes]:

    def panels(name: str, count: int) -> Any:
        figures[name] = Figure((4.5 * count, 3.8), layout="constrained")
        return figures[name].subplots(1, count, squeeze=False)[0]

    figures: dict[str, Figure] = {}
    if len(front.objectives) > 1:
        plot_planes(front, ax=panels(FRONT_PLOT, comb(len(front.objectives), 2)))
    if values is not None:
        left, right = panels(RELEVANCE_PLOT, 2)
        plot_spectrum(values, kept, ax=left)
        plot_quartiles(values, kept, ax=right)
    drawn = {name: io.BytesIO() for name in figures}
    for name, figure in figures.items():
        figure.savefig(drawn[name], format="svg", metadata={"Creator": PLOT_MAKER})
    return {name: file.getvalue() for name, file in drawn.items()}
