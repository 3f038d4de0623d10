"""Damaged tables and model files, taken through the commands and so through the kernels."""

import random
import re
from collections import Counter
from pathlib import Path

import pytest

from fuzzylab.cli import main
from tests.handmade import random_model, random_rows
from tests.io.test_properties import mutated
from tests.tables import as_task, mixed_table

NUMBER = re.compile(rb"-?\d+(\.\d+)?")
EXTREMES = [b"0", b"-1", b"2", b"7", b"0.5", b"1e44", b"-1e44", b"1e308", b"5e-324", b"9" * 19]


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def damaged(content, generator):
    """Half keep their syntax, or few would get past the parser."""
    if generator.random() < 0.5:
        return mutated(content, generator)
    number = generator.choice(list(NUMBER.finditer(content)))
    return content[: number.start()] + generator.choice(EXTREMES) + content[number.end() :]


@pytest.mark.parametrize("task", ["regression", "classification"])
def test_a_mutated_table_is_fitted_or_refused(task):
    X, y = mixed_table(16)
    content = X.assign(out=as_task(y, task)).to_csv(index=False).encode()
    generator, statuses = random.Random(0), Counter()
    for attempt in range(20):
        Path("table.csv").write_bytes(damaged(content, generator))
        status = main(["fit", "table.csv", "--evaluations", "30"])
        if status == 0:
            Path("fuzzylab-model").rename(f"model {attempt}")
            status = main(["predict", f"model {attempt}", "table.csv"])
        statuses[status] += 1
    assert statuses.keys() == {0, 2}


@pytest.mark.parametrize("kind", ["mamdani", "scatter", "winner"])
def test_a_mutated_model_file_is_used_or_refused(kind):
    model = random_model(kind)
    model.save("model.json")
    random_rows(model, 5).to_csv("rows.csv", index=False)
    content, generator, statuses = Path("model.json").read_bytes(), random.Random(0), Counter()
    for _ in range(40):
        Path("model.json").write_bytes(damaged(content, generator))
        for command in ("explain model.json rows.csv", "export model.json --format fll"):
            statuses[main(command.split())] += 1
    assert statuses.keys() == {0, 2}
