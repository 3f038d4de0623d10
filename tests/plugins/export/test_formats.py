"""What can be checked without the other program. The oracle tests check the predictions."""

import re
import shutil
import subprocess
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

import fuzzylab as fl
from fuzzylab.common.escaping import for_latex
from fuzzylab.errors import ModelError, PluginError
from fuzzylab_plugins.export.naming import identifiers
from tests.handmade import ODD, random_model
from tests.plugins.export.cases import HANDMADE

FAN = fl.parse_model(
    """IF heat is at most mild THEN speed is -10
       IF heat is hot AND room is one of {hall, lab} THEN speed is 80 WITH weight 2
       ELSE speed is 20 WITH weight 0.5
       heat: cold 0 to 10; mild at 15; hot 20 to 40"""
)


def test_fll_reads_as_the_model_does():
    lines = [line.strip() for line in fl.export(FAN, "fll").splitlines()]
    assert {"term: at_most_mild Ramp 20.0 15.0", "default: 20.0", "lock-range: true"} <= set(lines)
    assert lines[-3:] == [
        "rule: if heat is at_most_mild then speed is rule_1 with 0.5",
        "rule: if heat is hot and ( room is hall or room is lab ) then speed is rule_2",
        "rule: if heat is anything then speed is otherwise with 0.25",
    ]


def test_fis_repeats_a_rule_for_each_category():
    text = fl.export(FAN, "fis")
    assert "NumRules=4\n" in text
    assert text.partition("[Rules]\n")[2].splitlines() == [
        "1 0, 1 (0.5) : 1",
        "2 1, 2 (1.0) : 1",
        "2 2, 2 (1.0) : 1",
        "3 0, 3 (0.25) : 1",
    ]


@pytest.mark.parametrize("format", ["fll", "fis"])
def test_what_the_format_lacks_is_stated(format):
    text = fl.export(FAN, format)
    assert 'Give room as a code: 0 = "hall", 1 = "lab", -1 = any other.' in text
    assert "Gaps are not filled here. The model uses heat = 20.0, room = 0.0." in text


@pytest.mark.parametrize(("format", "comment"), [("fll", "# "), ("fis", "% ")])
def test_odd_names_stand_in_comments_alone(format, comment):
    lines = fl.export(random_model("runs", names=(*ODD[:2], "a\nRuleBlock: b", ODD[3])), format)
    lines = lines.splitlines()
    assert f'{comment}b_x_b stands for "<b>x</b>".' in lines
    assert f'{comment}ano stands for "año %".' in lines
    assert rf'{comment}a_RuleBlock_b stands for "a\nRuleBlock: b".' in lines
    code = [line for line in lines if not line.startswith(comment)]
    assert all(line.isascii() and not re.search("[<>$%#@]", line) for line in code)


@given(
    st.lists(
        st.sampled_from(["a", "a_1", "a_2", "a b", "a!", "if", "if_", "", "水", "1"])
        | st.text("aé² _\n", max_size=70)
    )
)
def test_identifiers_are_valid_and_distinct(names):
    chosen = identifiers(names, "x", {"if"})
    assert len(set(chosen) - {"if"}) == len(names)
    assert all(re.fullmatch("[A-Za-z][A-Za-z0-9_]{0,62}", name) for name in chosen)


def test_a_valid_name_is_never_taken_by_a_mended_one():
    assert identifiers(["a!", "a_1", "a"], "x")[1:] == ["a_1", "a"]


def test_fis_refuses_too_many_copies_of_a_rule():
    wide = " AND ".join(f"c{column} is one of {{a, b, c, d}}" for column in range(10))
    with pytest.raises(ModelError, match=r"1,048,577 .* Export it as fll"):
        fl.export(fl.parse_model(f"IF {wide} THEN y is 1\nELSE y is 0"), "fis")


def test_latex_escapes_every_name():
    text = fl.export(random_model("mamdani"), "latex")
    assert all(for_latex(name) in text for name in ODD)
    assert not re.search(r"<b>|(?<!\\)[$#_]", text)


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_latex_compiles_without_running_into_the_margin(tmp_path):
    models = [HANDMADE[kind]() for kind in ("mamdani", "scatter", "classes", "empty")]
    models.append(replace(models[1], else_weight=0.0012345))
    tables = [fl.export(model, "latex") for model in [*models, random_model("runs", n_rules=200)]]
    start = r"\documentclass{article}\usepackage{array,longtable}\begin{document}"
    document = "\n".join([start, *tables, r"\end{document}"])
    (tmp_path / "paper.tex").write_text(document, encoding="utf-8")
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "-draftmode", "paper.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, errors="replace")
    assert done.returncode == 0, done.stdout
    assert "Overfull \\hbox" not in done.stdout


def test_an_exporter_may_be_an_object_with_settings():
    assert fl.export(FAN, lambda model, *, sign="-": sign * model.n_rules, sign="+") == "++"
    with pytest.raises(PluginError, match="must return text"):
        fl.export(FAN, lambda model: 3)
    with pytest.raises(ModelError, match="model_"):
        fl.export(fl.FuzzyRegressor(), "fll")


def test_a_set_in_small_units_is_a_formula_that_needs_no_fine_comparison():
    model = fl.parse_model("IF x is about 0 to 1e-8 (from -2e-8 to 5e-8) THEN y is 1\nELSE y is 0")
    [formula] = re.findall(r"term: \w+ Function (.+)", fl.export(model, "fll"))
    coarse = {"gt": lambda a, b: a > b + 1e-6, "ge": lambda a, b: a > b - 1e-6}
    coarse["lt"] = lambda a, b: a < b - 1e-6
    degrees = [eval(formula, coarse | {"x": x * 1e-8}) for x in (-3, -1, 0, 1, 4, 6)]
    assert degrees == pytest.approx([0, 0.5, 1, 1, 0.25, 0])
