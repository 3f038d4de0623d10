"""`fuzzylab stability`: whether the rules would be the same on other rows."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from fuzzylab.cli.model_folder import REPORT, ModelFolder
from fuzzylab.cli.output import MODEL_FILE
from fuzzylab.cli.settings import add_search_options, class_weight_from, options_from, recorded
from fuzzylab.cli.table_options import add_table_options, training_table
from fuzzylab.common.tasks import CLASSIFICATION, TASKS
from fuzzylab.errors import check_n_jobs, check_number
from fuzzylab.plugin.components import DEFAULT_ALGORITHM
lazy from fuzzylab.data.encoding import encode
lazy from fuzzylab.data.rows import held_out_rows
lazy from fuzzylab.data.targets import task_of_file
lazy from fuzzylab.estimators import FuzzyClassifier, FuzzyRegressor
lazy from fuzzylab.posthoc.resampling import stability
lazy from fuzzylab.report.model_page import model_report
lazy from fuzzylab.search.evolve import evolve
lazy from fuzzylab.search.plan import resolve, tasks_of
lazy from fuzzylab.search.toolbox import build_toolbox, seed_from


def add_arguments(parser: ArgumentParser) -> None:
    add_table_options(parser, training=True)
    add = parser.add_argument
    add("--resamples", type=int, default=20, metavar="N", help="refits (default: %(default)s)")
    add("--algorithm", default=DEFAULT_ALGORITHM, metavar="NAME", help="default: %(default)s")
    add("--task", choices=TASKS, help="default: by the target")
    add_search_options(parser, "max_labels=5")
    add("--time-limit", type=float, metavar="SECONDS", help="end each search after this long")
    add("--jobs", type=int, metavar="N", help="refits at a time; -1 for all cores")
    add(
        "--holdout",
        type=float,
        default=0.2,
        metavar="SHARE",
        help="rows set aside first, as fit does, so that the model is fit's (default: %(default)s)",
    )
    add("--out", type=Path, metavar="DIR", help="write model.json and report.html, with the result")


def run(arguments: Namespace) -> int:
    check_number("--resamples", arguments.resamples, 2, whole=True)
    check_n_jobs(arguments.jobs)
    folder = arguments.out and ModelFolder(arguments.out / MODEL_FILE, [REPORT], arguments)
    algorithm, seed = arguments.algorithm, seed_from(arguments.seed)
    tasks = tasks_of(algorithm)
    if tasks == (CLASSIFICATION,):  # the target is then read as classes
        arguments.task = arguments.task or CLASSIFICATION
    table = training_table(arguments)
    task = arguments.task or (task_of_file(table.y) if tasks[1:] else tasks[0])
    options, weighting = options_from(arguments, "time_limit"), class_weight_from(arguments, task)
    resolve(algorithm, task, options)
    aside = held_out_rows(table.X, table.y, arguments.holdout, task == CLASSIFICATION, seed)
    training, held_out = ((table.X[rows], table.y[rows]) for rows in (~aside, aside))
    data = encode(*training, task, class_weight=weighting, by_name=True)
    front = evolve(build_toolbox(algorithm, data, random_state=seed, **options), progress=True)
    result = stability(
        FuzzyClassifier(algorithm, options=options, class_weight=weighting)
        if task == CLASSIFICATION
        else FuzzyRegressor(algorithm, options=options),
        training[0].sort_index(axis=1),  # so that the file's order of columns changes nothing
        training[1],
        n_resamples=arguments.resamples,
        model=recorded(front.best(), weighting),
        random_state=seed,
        n_jobs=arguments.jobs,
        progress=True,
    )
    print(result)
    if folder:
        title, test = (
            arguments.sample or Path(arguments.data).name,
            held_out if aside.any() else None,
        )
        page = model_report(result.model, training, test, front=front, table=table, title=title)
        folder.save(result.model, {REPORT: page})
        print(f"\nSaved {folder.model_file} and {folder.path_of(REPORT)}.")
    return 0
