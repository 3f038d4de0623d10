"""The sweep's cases in this checkout and in another, taking turns. Needs Linux.

python -m tests.benchmarks.beside OTHER_CHECKOUT ITS_PYTHON [PATTERN] [--sizes ROWSxINPUTS ...]
"""

import argparse
import json
import os
import subprocess
import sys
from pathlib import Path

from tests.benchmarks.common import geometric_mean, show

# Each checkout runs its own sweep, so that both are asked through the names that they have.
WORKER = """
import json, re, sys, tempfile, warnings
from tests.benchmarks import sweep
warnings.simplefilter("ignore")
pattern, rows, inputs = sys.argv[1], int(sys.argv[2]), int(sys.argv[3])
sweep.warm_up(pattern)
with tempfile.TemporaryDirectory() as folder:
    cases = sweep.cases(sweep.Problem(rows, inputs, folder))
    print(json.dumps([name for name in cases if re.search(pattern, name)]), flush=True)
    for line in sys.stdin:
        print(json.dumps(sweep.measure(cases[line.strip()](), 300, folder)), flush=True)
"""


def start(checkout, python, pattern, size):
    paths = os.pathsep.join([str(checkout), str(checkout / "plugins")])
    worker = subprocess.Popen(
        [python, "-c", WORKER, pattern, *size.split("x")],
        cwd=checkout,
        env=os.environ | {"PYTHONPATH": paths},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    )
    return worker, set(json.loads(worker.stdout.readline()))


def seconds(worker, case):
    print(case, file=worker.stdin, flush=True)
    return json.loads(worker.stdout.readline())["seconds"]


def compare(checkouts, pattern, size, repeats):
    (ours, own_cases), (theirs, cases) = (start(*each, pattern, size) for each in checkouts)
    with ours, theirs:
        for case in sorted(own_cases & cases):
            turns = [(seconds(ours, case), seconds(theirs, case)) for _ in range(repeats)]
            this, other = (max(min(times), 0.001) for times in zip(*turns, strict=True))
            yield {"case": case, "size": size, "this": this, "other": other, "ratio": this / other}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkout", type=Path)
    parser.add_argument("python")
    parser.add_argument("pattern", nargs="?", default="")
    parser.add_argument("--sizes", nargs="+", default=["200x5", "20000x20"])
    parser.add_argument("--repeats", type=int, default=3, help="the least CPU time counts")
    given = parser.parse_args()
    both = (Path(__file__).parents[2], sys.executable), (given.checkout.resolve(), given.python)
    rows = [r for size in given.sizes for r in compare(both, given.pattern, size, given.repeats)]
    show(rows)
    print(f"Geometric mean of the ratios: {geometric_mean(row['ratio'] for row in rows):.3f}")
