import csv
import io

import pandas as pd
import pytest
from matplotlib.figure import Figure

from fuzzylab.common.escaping import csv_text, for_latex, for_markdown, for_plot
from fuzzylab.report.pages import figure_bytes, render_page


def test_a_plot_draws_text_that_would_be_a_broken_formula():
    figure = Figure()
    figure.suptitle(r"cost $\oops{ in $")
    with pytest.raises(ValueError):
        figure_bytes(figure)
    figure.suptitle(for_plot(r"cost $\oops{ in $"))
    assert figure_bytes(figure) == figure_bytes(figure)


def test_latex_commands_stay_text():
    assert for_latex("\\input{a_b} 5% &\n[x]") == r"\textbackslash{}input\{a\_b\} 5\% \& {[}x{]}"


def test_latex_joins_no_signs():
    assert for_latex("a--b -1") == "a-{}-b -1"


def test_markdown_cells_hold_no_markup():
    assert for_markdown("a|b <i>*c*\nd") == r"a\|b &lt;i&gt;\*c\* d"


def test_csv_holds_no_formula_and_keeps_numbers():
    frame = pd.DataFrame(
        {
            "=a": ["=1+1", "-3.5", "ok"],
            "b": [-1.0, 2.0, 3.0],
            "c": pd.Categorical(["@x", "-y", "z"]),
        }
    )
    assert list(csv.reader(io.StringIO(csv_text(frame)))) == [
        ["'=a", "b", "c"],
        ["'=1+1", "-1.0", "'@x"],
        ["-3.5", "2.0", "'-y"],
        ["ok", "3.0", "z"],
    ]
    assert frame.iloc[0, 0] == "=1+1"


def test_classes_that_are_signs_come_back_as_they_went_in():
    assert csv_text(pd.DataFrame({"y": ["+", "-", "++", "-1+1"]})) == "y\n+\n-\n++\n'-1+1\n"


def test_a_cell_may_hold_a_list():
    assert csv_text(pd.DataFrame({"kept": [[1, 2], "=a"]})) == 'kept\n"[1, 2]"\n\'=a\n'


def test_a_page_escapes_its_values():
    page = render_page("report/page.html", "<script>x</script>")
    assert "<script>" not in page
    assert "&lt;script&gt;" in page
