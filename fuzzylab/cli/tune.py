"""`fuzzylab tune`: from a saved model to one whose fuzzy sets fit a table better."""

from argparse import ArgumentParser, Namespace

from fuzzylab.cli.output import add_model_argument
from fuzzylab.cli.reworking import add_result_options, given_rows, result_folder, tell_losses
from fuzzylab.cli.settings import add_search_options, options_from
from fuzzylab.cli.table_options import add_table_options
lazy from fuzzylab.cli import pruning_summary, summary
lazy from fuzzylab.model.storage import load_model
lazy from fuzzylab.posthoc.tuning import class_weight_of, tuned_by
lazy from fuzzylab.search.toolbox import seed_from


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add_model_argument(parser)
    add_table_options(parser, training=False)
    add("--method", default="lateral", metavar="NAME", help="a tuner (default: %(default)s)")
    add_search_options(parser, "population_size=100")
    add_result_options(parser)


def run(arguments: Namespace) -> int:
    folder, before = result_folder(arguments, "fuzzylab-tuned"), load_model(arguments.model)
    data, test = given_rows(before, arguments, class_weight_of(before))
    after = tuned_by(
        arguments.method, before, data, seed_from(arguments.seed), options_from(arguments)
    )
    folder.save(after, {})

    print(summary.of_model(after, None, "Tuned"), end="\n\n")
    print(f"Tuning by {arguments.method} on {data.n_rows:,} rows (seed {arguments.seed}):")
    print(pruning_summary.of_change(before, after, data, test), end="\n\n")
    if test is None:
        print("The errors are of the rows that it was tuned on; --test FILE measures others.")
    tell_losses(before, after)
    print(f"Saved {folder.model_file}.")
    return 0
