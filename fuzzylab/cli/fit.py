"""`fuzzylab fit`: from a table to a saved model."""

import os
import signal
import threading
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from fuzzylab.cli.decisions import add_decision_options, check_decisions, decided
from fuzzylab.cli.model_folder import REPORT, ModelFolder
from fuzzylab.cli.output import MODEL_FILE, new_folder
from fuzzylab.cli.settings import (
    add_knowledge_options,
    add_search_options,
    class_weight_from,
    options_from,
    recorded,
)
from fuzzylab.cli.table_options import add_table_options, training_table
from fuzzylab.plugin.components import DEFAULT_ALGORITHM
lazy from fuzzylab.cli import summary
lazy from fuzzylab.data.encoding import encode
lazy from fuzzylab.data.rows import held_out_rows
lazy from fuzzylab.data.targets import task_of_file
lazy from fuzzylab.report.model_page import model_report
lazy from fuzzylab.search.evolve import evolve
lazy from fuzzylab.search.plan import resolve, tasks_of
lazy from fuzzylab.search.toolbox import build_toolbox, seed_from


def add_arguments(parser: ArgumentParser) -> None:
    add_table_options(parser, training=True)
    add = parser.add_argument
    add("--algorithm", default=DEFAULT_ALGORITHM, metavar="NAME", help="default: %(default)s")
    add("--task", choices=("regression", "classification"), help="default: by the target")
    add_search_options(parser, "max_labels=5 or objectives=mae,rules")
    add_knowledge_options(parser)
    add_decision_options(parser)
    add("--time-limit", type=float, metavar="SECONDS", help="end the search after this long")
    add(
        "--jobs",
        type=int,
        dest="n_jobs",
        metavar="N",
        help="threads; -1 for all cores",
    )
    add(
        "--holdout",
        type=float,
        default=0.2,
        metavar="SHARE",
        help="rows set aside to measure the error; 0 learns from all (default: %(default)s)",
    )
    add(
        "--out",
        type=Path,
        metavar="DIR",
        help="write model.json and report.html here (default: model.json alone, in a new folder)",
    )


def run(arguments: Namespace, examine: Callable[..., tuple[Any, str]] | None = None) -> int:
    """`examine(model, X, y)` gives the model to save, and what to print of it."""
    out = arguments.out or new_folder("fuzzylab-model")
    folder = ModelFolder(out / MODEL_FILE, [REPORT], arguments)
    seed, tasks = seed_from(arguments.seed), tasks_of(arguments.algorithm)
    arguments.task = arguments.task or (tasks[0] if tasks == ("classification",) else None)
    table = training_table(arguments)
    task = arguments.task or (tasks[0] if len(tasks) == 1 else task_of_file(table.y))
    options = options_from(arguments, "time_limit", "n_jobs")
    resolve(arguments.algorithm, task, options)
    class_weight = class_weight_from(arguments, task)

    held_out = held_out_rows(table.X, table.y, arguments.holdout, task == "classification", seed)
    training = table.X[~held_out], table.y[~held_out]
    test = (table.X[held_out], table.y[held_out]) if held_out.any() else None
    if test and task == "regression":  # a fault in the target is named by its row in the table
        summary.numbers(table.y)
    data = encode(*training, task, class_weight=class_weight, by_name=True)
    check_decisions(arguments, data.schema, test)
    toolbox = build_toolbox(arguments.algorithm, data, random_state=seed, **options)
    print(summary.of_table(table, task), end="\n\n", flush=True)
    with _interruptible() as interrupted:
        front = evolve(toolbox, callback=lambda _: interrupted.is_set(), progress=True)
    model = front.best()
    (saved, account), companions = decided(recorded(model, class_weight), arguments, test), {}
    notes, findings = [account] if account else [], list[str]()
    if examine:
        saved, *findings = examine(saved, *training)
    if arguments.out:
        title = arguments.sample or Path(arguments.data).name
        companions[REPORT] = model_report(
            saved, training, test, front=front, table=table, title=title, notes=notes
        )
    folder.save(saved, companions)

    print(summary.of_front(front, model, training, test), end="\n\n")
    print(summary.of_model(saved, test), *notes, *findings, sep="\n\n", end="\n\n")
    print(f"Saved {folder.model_file}: {summary.of_training(len(table.X), held_out.sum())}")
    for name in companions:
        print(f"Saved {folder.path_of(name)}.")
    return 0


@contextmanager
def _interruptible() -> Iterator[threading.Event]:
    """The first Ctrl-C sets the event, and the second interrupts as usual."""
    interrupted = threading.Event()

    def note(*_: Any) -> None:
        interrupted.set()
        signal.signal(signal.SIGINT, signal.default_int_handler)
        with suppress(OSError):  # print may be busy, so this writes past it
            os.write(2, b"\nStopping with the best so far; Ctrl-C again quits.\n")

    before = signal.signal(signal.SIGINT, note)
    try:
        yield interrupted
    finally:
        signal.signal(signal.SIGINT, before)
