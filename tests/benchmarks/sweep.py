"""CPU time and peak memory of everything, through every interface, at six sizes. Needs Linux.

python -m tests.benchmarks.sweep [PATTERN] [--rows N ...] [--inputs N ...] [--limit SECONDS]
"""

import argparse
import json
import multiprocessing
import re
import resource
import subprocess
import sys
import tempfile
import time
import warnings
from functools import cached_property, partial
from pathlib import Path

import numpy as np
import pandas as pd

import fuzzylab as fl
from fuzzylab.search.plan import tasks_of

SHORT_SEARCH = 200  # evaluations through the toolbox and the command line; estimators use defaults,
MEDIUM_SEARCH = 2_000  # but for those whose every evaluation reads a table past 20,000 rows
READ_ALL_ROWS = ("eglfp", "eglfp_p1", "eglfp_p2_1", "eglfp_p2_2")
MOST_CELLS_IN_A_WORKBOOK = 200_000
COMMAND = """import runpy, sys
try:
    runpy.run_module("fuzzylab", run_name="__main__")
finally:
    print(open("/proc/self/status").read(), file=sys.stderr)"""


class Problem:
    """A generated table that no default was chosen on: five inputs matter, one of them skewed."""

    def __init__(self, n_rows, n_inputs, folder):
        rng = np.random.default_rng(n_rows + n_inputs)
        values = rng.normal(size=(n_rows, n_inputs))
        a, b, c, d, e = values[:, :5].T.copy()
        values[:, 4] = np.exp(e)
        y = 3 * np.tanh(2 * a) + b * c + np.abs(d) + e + rng.normal(0, 0.3, n_rows)
        classes = np.array(["low", "middle", "high"])[np.digitize(y, [-1, 3])]
        self.X = pd.DataFrame(values.round(4)).add_prefix("x")
        self.y = {
            "regression": pd.Series(y.round(4), name="y"),
            "classification": pd.Series(classes, name="y"),
        }
        self.folder = Path(folder)

    @cached_property
    def model(self):
        """Up to 200 full-length rules, to rank, prune, explain and export."""
        estimator = fl.FuzzyRegressor("wang_mendel", max_rules=200, options={"labels": 3})
        return estimator.fit(self.X[:1000], self.y["regression"][:1000]).model_

    @cached_property
    def model_file(self):
        self.model.save(self.folder / "model.json")
        return self.folder / "model.json"

    def file(self, suffix="csv", task="regression"):
        path = self.folder / f"{task}.{suffix}"
        if path.exists():
            return path
        table = self.X.assign(y=self.y[task])
        if suffix == "xlsx":
            table.to_excel(path, index=False)
        elif suffix == "csv":
            table.to_csv(path, index=False)
        else:
            declared = "".join(f"@attribute {name} real\n" for name in table)
            body = self.file().read_text().partition("\n")[2]
            path.write_text(f"@relation sweep\n{declared}@data\n{body}")
        return path

    def study_file(self):
        algorithm = f'{{ algorithm = "compact", evaluations = {SHORT_SEARCH} }}'
        text = f'data = ["{self.file()}"]\ntest_share = 0.3\nalgorithms = [{algorithm}]\n'
        (self.folder / "study.toml").write_text(text)
        return self.folder / "study.toml"


def through_toolbox(name, X, y, task):
    fl.evolve(fl.build_toolbox(name, X, y, task), SHORT_SEARCH)


def cases(problem):
    """Each case's name, with a function that prepares it and returns a call or a command."""
    X, y, found = problem.X, problem.y["regression"], {}

    def out():
        return ["--out", Path(tempfile.mkdtemp(dir=problem.folder), "out")]

    def algorithm(name, task):
        kind = fl.FuzzyRegressor if task == "regression" else fl.FuzzyClassifier
        fit = ["fit", "--algorithm", name, "--evaluations", SHORT_SEARCH]
        budget = MEDIUM_SEARCH if name in READ_ALL_ROWS and len(X) > 20_000 else None
        return {
            "estimator": lambda: partial(kind(name, evaluations=budget).fit, X, problem.y[task]),
            "toolbox": lambda: partial(through_toolbox, name, X, problem.y[task], task),
            "command fit": lambda: [*fit, problem.file("csv", task)],
        }

    for name in set(fl.registry.names("algorithm")) - {
        "rule_subset",
        "lateral_tuning",
    }:  # need a model
        for task in tasks_of(name):
            found |= {f"{way} {name} {task}": f for way, f in algorithm(name, task).items()}
    for name in fl.registry.names("relevance"):
        found[f"measure {name}"] = lambda n=name: partial(fl.relevance, problem.model, X, y, n)
    for name in fl.registry.names("rule_selector"):
        found[f"selector {name}"] = lambda n=name: partial(fl.select_rules, problem.model, X, y, n)
    for name in fl.registry.names("exporter"):
        found[f"exporter {name}"] = lambda n=name: partial(fl.export, problem.model, n)
    for suffix in ["csv", "dat", "arff"] + ["xlsx"] * (X.size <= MOST_CELLS_IN_A_WORKBOOK):
        found[f"reader {suffix}"] = lambda s=suffix: partial(fl.read_table, problem.file(s))
    for name in ("predict", "explain", "importance"):
        found[f"model {name}"] = lambda n=name: partial(getattr(problem.model, n), X)
    found["model interpretability"] = lambda: partial(fl.interpretability, problem.model, X)
    for name in ("predict", "explain", "prune"):
        found[f"command {name}"] = lambda n=name: [n, problem.model_file, problem.file(), *out()]
    found["command fit with report"] = lambda: ["fit", problem.file(), *out()]
    found["command export"] = lambda: ["export", problem.model_file, "--format", "fll"]
    found["command experiment"] = lambda: ["experiment", problem.study_file(), "--jobs", 1, *out()]
    found["command plugins"] = lambda: ["plugins"]
    return dict(sorted(found.items()))


def peak_megabytes(status):
    return int(re.search(r"VmHWM:\s+(\d+)", status)[1]) / 1024


def in_child(work, limit, folder, results):
    resource.setrlimit(resource.RLIMIT_CPU, (limit, limit))
    if callable(work):
        start = time.process_time()
        work()
        seconds, status = time.process_time() - start, Path("/proc/self/status").read_text()
    else:
        command = [sys.executable, "-c", COMMAND, *map(str, work)]
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
        if done.returncode:
            sys.exit(done.stderr.partition("Name:")[0] or -done.returncode)
        seconds, status = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]), done.stderr
    results.put({"seconds": round(seconds, 3), "peak_mb": round(peak_megabytes(status))})


def measure(work, limit, folder):
    """In a process of its own, so that the peak is this case's, with the table and libraries."""
    context = multiprocessing.get_context("fork")
    results = context.SimpleQueue()
    child = context.Process(target=in_child, args=(work, limit, folder, results))
    child.start()
    child.join()
    if results.empty():
        return {"ended": f"over {limit} s" if abs(child.exitcode) == 9 else "error"}
    return results.get()


def warm_up(pattern):
    """Load the kernels once, so that no call pays for them."""
    with tempfile.TemporaryDirectory() as folder:
        for name, prepare in cases(Problem(200, 5, folder)).items():
            if re.search(pattern, name) and callable(work := prepare()):
                if name.startswith("estimator"):
                    work.func.__self__.evaluations = SHORT_SEARCH
                work()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pattern", nargs="?", default="")
    parser.add_argument("--rows", type=int, nargs="+", default=[200, 20_000, 200_000])
    parser.add_argument("--inputs", type=int, nargs="+", default=[5, 80])
    parser.add_argument("--limit", type=int, default=120, help="CPU seconds a case")
    arguments = parser.parse_args()
    warnings.simplefilter("ignore", fl.errors.Notice)
    warm_up(arguments.pattern)
    for n_rows in arguments.rows:
        for n_inputs in arguments.inputs:
            with tempfile.TemporaryDirectory() as folder:
                for name, prepare in cases(Problem(n_rows, n_inputs, folder)).items():
                    if re.search(arguments.pattern, name):
                        size = {"case": name, "rows": n_rows, "inputs": n_inputs}
                        result = measure(prepare(), arguments.limit, folder)
                        print(json.dumps(size | result), flush=True)


if __name__ == "__main__":
    main()
