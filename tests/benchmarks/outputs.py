"""Seconds for the report, explanations, editing and exports, on small and on large inputs."""

import fuzzylab as fl
from fuzzylab.report.model_page import model_report
from tests.benchmarks.common import best_time, show
from tests.tables import numeric_table

CASES = (  # rows, inputs, rules
    (1_000, 8, 12),
    (1_000_000, 8, 12),
    (20_000, 8, 5_000),
    (1_000_000, 8, 5_000),
    (20_000, 80, 1_000),
)
EXPLAINED_ROWS = 10_000


def measure(n_rows, n_inputs, n_rules):
    X, y = numeric_table(n_rows, n_inputs)
    learnt_on = min(n_rows, 2 * n_rules + 200)
    front = fl.evolve(fl.build_toolbox("wang_mendel", X[:learnt_on], y[:learnt_on]))
    model = front[0].subset(range(n_rules))
    cut = n_rows * 4 // 5
    work = {
        "report": lambda: model_report(model, (X[:cut], y[:cut]), (X[cut:], y[cut:])),
        "explain": lambda: model.explain(X[:EXPLAINED_ROWS]).to_frame(),
        "edit": lambda: model.edit(str(model)),
        "fll": lambda: fl.export(model, "fll"),
    }
    seconds = {name: best_time(step, repeats=1) for name, step in work.items()}
    return {"rows": n_rows, "inputs": n_inputs, "rules": model.n_rules, **seconds}


if __name__ == "__main__":
    measure(*CASES[0])  # imports and fonts
    show([measure(*case) for case in CASES])
