import json
import os
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import fuzzylab as fl
from fuzzylab.errors import ModelError
from fuzzylab.model import storage
from tests.model.strategies import models, random_rows

# Written by release 0.1.0, with what it printed and predicted for each.
VERSION_1 = Path(__file__).with_name("version_1")
RELEASED = list(map(json.loads, (VERSION_1 / "expected.jsonl").read_text("utf-8").splitlines()))
ODD_VALUES = [None, -1, 10**400, 1e308, float("nan"), "x", "", [], {}, [[]], True, 0.5, 99, [1, 2]]


@given(model=models)
def test_a_saved_model_predicts_bit_for_bit(tmp_path, model):
    model.save(tmp_path / "model.json")
    loaded, rows = fl.load_model(tmp_path), random_rows(30)
    assert loaded == model
    assert str(loaded) == str(model)
    assert loaded.outputs(rows).tobytes() == model.outputs(rows).tobytes()


def test_a_file_of_format_version_1_opens():
    model = fl.load_model(VERSION_1 / "by_hand.json")
    rows = [[2.5, "red", 1.0], [10.0, "blue", 9.0], [10.0, None, 0.0]]
    expected = [(0.75 * 20 + 0.001 * 50) / 0.751, (0.5 * 80 + 0.001 * 50) / 0.501, 50]
    np.testing.assert_allclose(model.predict(rows), expected)


@pytest.mark.parametrize(("name", "outputs", "text"), RELEASED, ids=[line[0] for line in RELEASED])
def test_what_each_algorithm_saved_in_version_1_opens_whole(name, outputs, text, tmp_path):
    model, rows = fl.load_model(VERSION_1 / f"{name}.json"), pd.read_csv(VERSION_1 / "rows.csv")
    for inference in (model.definition, model.inference):
        assert inference.infer(model.rows(rows))[0].tobytes() == np.array(outputs).tobytes()
    assert str(model).removesuffix("\ncolour holds categories.") == text
    stored = json.loads((VERSION_1 / f"{name}.json").read_bytes())
    assert (model.scores, model.provenance) == (stored["scores"], stored["provenance"])
    model.save(tmp_path / "model.json")
    assert json.loads((tmp_path / "model.json").read_bytes())["version"] == 2
    assert fl.load_model(tmp_path) == model


@pytest.mark.parametrize("name", ["interval_bell", "os:system", "antigravity"])
@pytest.mark.parametrize(
    ("kind", "known"),
    [
        ("condition", "gaussian"),
        ("consequent", "linear"),
        ("t_norm", "min"),
        ("combination", "mean"),
    ],
)
def test_a_part_that_is_not_installed_is_named_and_never_imported(kind, known, name, tmp_path):
    path = tmp_path / "model.json"
    fl.parse_model("IF x is near 5 (sd 2) THEN y is 3 * x\nELSE y is 0").save(path)
    path.write_text(path.read_text().replace(f'"{known}"', f'"{name}"'))
    with pytest.raises(ModelError, match=f"json: No {kind} is named '{name}'.*install") as caught:
        fl.load_model(path)
    assert "\n" not in str(caught.value)
    assert "antigravity" not in sys.modules


@settings(max_examples=200)
@given(st.sampled_from(RELEASED), st.integers(0, 10**6), st.sampled_from(ODD_VALUES))
def test_a_mutated_file_of_version_1_opens_or_is_refused(released, place, odd):
    document = json.loads((VERSION_1 / f"{released[0]}.json").read_bytes()) | {"provenance": {}}
    every = list(places(document))
    container, key = every[place % len(every)]
    container[key] = odd
    try:
        assert "ELSE" in str(storage.from_dict(document))
    except ModelError as error:
        assert "\n" not in str(error)


def places(value):
    keys = value if isinstance(value, dict) else range(len(value))
    for key in keys:
        yield value, key
        if isinstance(value[key], dict | list):
            yield from places(value[key])


@settings(max_examples=400)
@given(models, st.integers(0, 10**6), st.sampled_from([*ODD_VALUES, "delete"]))
def test_a_mutated_document_works_or_is_refused(model, place, odd):
    document = json.loads(json.dumps(storage.to_dict(model)))
    every = list(places(document))
    container, key = every[place % len(every)]
    container[key] = odd
    if odd == "delete":
        del container[key]
    try:
        mutant = storage.from_dict(document)
        assert ("Start" if mutant.adds_up else "ELSE") in str(mutant)
        assert np.isfinite(mutant.outputs(random_rows(5))).all()
    except ValueError as error:
        assert isinstance(error, fl.errors.FuzzylabError)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "not a model file"),
        (b"\x80\x04\x95", "not a model file"),
        (b"[" * 100_000, "not a model file"),
        (b'{"a": 1}', "not a fuzzylab model"),
        (b'{"format": "fuzzylab-model", "version": 3}', "upgrade fuzzylab"),
        (b'{"format": "fuzzylab-model", "version": 1}', "lacks 'rules'"),
        (b'{"format": "fuzzylab-model", "version": 2}', "lacks 'columns'"),
    ],
    ids=range(7),
)
def test_a_damaged_file_is_named(tmp_path, content, message):
    (tmp_path / "bad.json").write_bytes(content)
    with pytest.raises(ModelError, match=f"bad.json.*{message}"):
        fl.load_model(tmp_path / "bad.json")


def test_an_oversized_file_is_refused_unread(tmp_path):
    (tmp_path / "big.json").touch()
    os.truncate(tmp_path / "big.json", storage.MAX_MODEL_BYTES + 1)
    with pytest.raises(ModelError, match="larger than"):
        fl.load_model(tmp_path / "big.json")


def test_a_failed_save_leaves_the_old_file(tmp_path, monkeypatch):
    def full_disk(_):
        raise OSError(28, "No space left on device")

    (tmp_path / "model.json").write_text("old")
    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(OSError, match=r"model\.json"):
        fl.load_model(VERSION_1 / "by_hand.json").save(tmp_path / "model.json")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]
