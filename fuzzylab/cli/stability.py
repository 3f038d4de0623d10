"""`fuzzylab stability`: a fit, and whether its rules would be the same on other rows."""

from argparse import ArgumentParser, Namespace
from typing import Any

from fuzzylab.cli import fit
from fuzzylab.cli.settings import class_weight_from, options_from
from fuzzylab.errors import check_number
lazy from fuzzylab.estimators import FuzzyClassifier, FuzzyRegressor
lazy from fuzzylab.model.fuzzy_model import FuzzyModel
lazy from fuzzylab.posthoc.resampling import stability


def add_arguments(parser: ArgumentParser) -> None:
    fit.add_arguments(parser)
    parser.add_argument(
        "--resamples", type=int, default=20, metavar="N", help="refits (default: %(default)s)"
    )


def run(arguments: Namespace) -> int:
    check_number("--resamples", arguments.resamples, 2, whole=True)

    def examined(model: FuzzyModel, X: Any, y: Any) -> tuple[FuzzyModel, str]:
        algorithm, options = arguments.algorithm, options_from(arguments, "time_limit")
        weighting = class_weight_from(arguments, model.task)
        result = stability(
            FuzzyClassifier(algorithm, options=options, class_weight=weighting)
            if model.schema.classes
            else FuzzyRegressor(algorithm, options=options),
            X.sort_index(axis=1),  # so that the file's order of columns changes nothing
            y,
            n_resamples=arguments.resamples,
            model=model,
            random_state=arguments.seed,
            n_jobs=arguments.n_jobs,
            progress=True,
        )
        return result.model, str(result)

    return fit.run(arguments, examined)
