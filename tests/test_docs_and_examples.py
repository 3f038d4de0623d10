"""The code that users are shown runs."""

import configparser
import re
import runpy
from pathlib import Path

import matplotlib.pyplot as plt
import pytest

import fuzzylab as fl

ROOT = Path(__file__).parents[1]
BLOCK = re.compile(r"^```python\n(.*?)^```", re.DOTALL | re.MULTILINE)
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
SCRIPTS = sorted(ROOT.glob("examples/*.py"))


@pytest.fixture(autouse=True)
def apart(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with fl.registry.temporary():
        yield
    plt.close("all")


@pytest.mark.parametrize(
    "page", [p for p in PAGES if BLOCK.search(p.read_text("utf-8"))], ids=lambda page: page.name
)
def test_the_blocks_of_a_page_run_in_order(page):
    namespace = {"__name__": "__main__"}
    for block in BLOCK.findall(page.read_text("utf-8")):
        exec(compile(block, str(page), "exec"), namespace)


@pytest.mark.parametrize("script", SCRIPTS, ids=lambda script: script.name)
def test_an_example_runs(script, capsys, monkeypatch):
    monkeypatch.setattr("sys.argv", [str(script)])
    runpy.run_path(str(script), run_name="__main__")
    assert capsys.readouterr().out


def test_the_reference_names_everything_public():
    reference = (ROOT / "docs/reference.md").read_text("utf-8")
    components = [name for kind in fl.registry.KINDS for name in fl.registry.names(kind)]
    names = [name for name in (*dir(fl), *components) if not name.startswith("_")]
    assert [name for name in names if not re.search(rf"`(fl\.)?{name}\b", reference)] == []


def test_the_wheel_lists_every_package():
    setup = configparser.ConfigParser()
    setup.read(ROOT / "setup.cfg")
    found = {
        ".".join(path.parent.relative_to(root).parts)
        for root, top in ((ROOT, "fuzzylab"), (ROOT / "plugins", "fuzzylab_plugins"))
        for path in (root / top).rglob("*.py")
    }
    assert set(setup["options"]["packages"].split()) == found


def test_ci_runs_the_readmes_test_command():
    command = (ROOT / ".ci/run").read_text().splitlines()[-1]
    assert command in (ROOT / "README.md").read_text("utf-8").splitlines()
