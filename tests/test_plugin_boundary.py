"""Plugins and examples use only what an outside author may. import-linter sees whole modules."""

import ast
import re
from importlib import import_module
from pathlib import Path
from types import ModuleType

import pytest

ROOT = Path(__file__).parents[1]
OPEN = {"fuzzylab", *(f"fuzzylab.{name}" for name in ("kit", "interfaces", "errors", "compiling"))}
LAZY_PATH = re.compile(r"(fuzzylab(?:\.\w+)+)(?::(\w+))?")
OF_NAMED_TUPLES = {"_asdict", "_fields", "_make", "_replace"}
PLUGINS = sorted(ROOT.glob("plugins/**/*.py"))
EXAMPLES = [
    path
    for path in sorted(ROOT.glob("examples/**/*.py"))
    if not any(part.startswith(".") or part == "build" for part in path.relative_to(ROOT).parts)
]


def is_public(module, name):
    if hasattr(module, "__all__"):
        return name in module.__all__ or name == "__version__"
    home = getattr(getattr(module, name, None), "__module__", None)
    return not name.startswith("_") and home in {module.__name__, *OPEN}


def trespasses(source, allowed=OPEN):
    nodes, modules, found = list(ast.walk(ast.parse(source))), {}, []

    def enter(name):
        if name.partition(".")[0] != "fuzzylab":
            return None
        found.extend([] if name in allowed else [name])
        return import_module(name) if name in allowed else None

    def member(module, name):
        path = f"{module.__name__}.{name}"
        if path in allowed:
            return import_module(path)
        found.extend([] if is_public(module, name) else [path])
        return getattr(module, name, None)

    def value_of(node):
        if isinstance(node, ast.Attribute) and isinstance(on := value_of(node.value), ModuleType):
            return member(on, node.attr)
        return modules.get(node.id) if isinstance(node, ast.Name) else None

    for node in nodes:
        if isinstance(node, ast.Import):
            for alias in node.names:
                if module := enter(alias.name):
                    modules[alias.asname or "fuzzylab"] = (
                        module if alias.asname else import_module("fuzzylab")
                    )
        elif isinstance(node, ast.ImportFrom) and not node.level and (module := enter(node.module)):
            modules |= {a.asname or a.name: member(module, a.name) for a in node.names}
    for node in nodes:
        if isinstance(node, ast.Attribute):
            value_of(node)
            is_own = ast.unparse(node.value) in ("self", "cls", "super()")
            if re.match("_[^_]", node.attr) and not is_own and node.attr not in OF_NAMED_TUPLES:
                found.append(ast.unparse(node))
        elif isinstance(node, ast.Constant) and (path := LAZY_PATH.fullmatch(str(node.value))):
            module = enter(path[1])
            if module and path[2]:
                member(module, path[2])
    return sorted(set(found))


def test_plugins_and_examples_keep_to_the_public_names():
    found = {}
    for path in PLUGINS + EXAMPLES:
        allowed = OPEN | {"fuzzylab.testing"} if path.name.startswith("test_") else OPEN
        found[path.relative_to(ROOT).as_posix()] = trespasses(path.read_text("utf-8"), allowed)
    assert PLUGINS and EXAMPLES
    assert {name: names for name, names in found.items() if names} == {}


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("from fuzzylab.model.grid import ANY", "fuzzylab.model.grid"),
        ("def f():\n    import fuzzylab.search", "fuzzylab.search"),
        ("lazy from fuzzylab import save_model", "fuzzylab.save_model"),
        ("from fuzzylab.testing import check_component", "fuzzylab.testing"),
        ("from fuzzylab.interfaces import Evaluator", "fuzzylab.interfaces.Evaluator"),
        ("from fuzzylab.compiling import _kernels", "fuzzylab.compiling._kernels"),
        ("import fuzzylab as fl\nfl.bound", "fuzzylab.bound"),
        ("import fuzzylab.kit\nfuzzylab.experiments.store", "fuzzylab.experiments.store"),
        (
            "from fuzzylab import errors as e\ne.get_close_matches",
            "fuzzylab.errors.get_close_matches",
        ),
        ("model._set(rules=())", "model._set"),
        ("Lazy('fuzzylab.search.run:Run')", "fuzzylab.search.run"),
    ],
)
def test_each_way_round_the_boundary_is_caught(source, expected):
    assert trespasses(source) == [expected]
