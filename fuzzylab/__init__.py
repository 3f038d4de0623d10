"""Small, readable fuzzy rule models from tables, by genetic search."""

# Names load on first use, so that `fuzzylab --help` and plugin discovery need no numba or pandas.
from fuzzylab.common import about, bound
lazy from fuzzylab import errors, experiments, kit, plots, registry, testing
lazy from fuzzylab.data.dataset import Dataset
lazy from fuzzylab.estimators import FuzzyClassifier, FuzzyRegressor
lazy from fuzzylab.explain.importance import importance
lazy from fuzzylab.io.table import Table
lazy from fuzzylab.io.training import read_table
lazy from fuzzylab.language.editing import edit
lazy from fuzzylab.language.parsing import parse_model
lazy from fuzzylab.language.text import model_text
lazy from fuzzylab.model.combination import Combination
lazy from fuzzylab.model.condition import Condition
lazy from fuzzylab.model.conditions import Gaussian, Labels, Missing, NoneOf, OneOf, Trapezoid
lazy from fuzzylab.model.consequent import Consequent
lazy from fuzzylab.model.domain import Domain
lazy from fuzzylab.model.fired import Fired, Votes
lazy from fuzzylab.model.fuzzy_model import FuzzyModel
lazy from fuzzylab.model.grid import Grid, GridRules
lazy from fuzzylab.model.linear import Linear
lazy from fuzzylab.model.observed import Observed
lazy from fuzzylab.model.partition import Partition
lazy from fuzzylab.model.rules import Rule
lazy from fuzzylab.model.scoring import score
lazy from fuzzylab.model.storage import load_model, save_model
lazy from fuzzylab.plugin.components import Algorithm, Lazy, Part, maximize
lazy from fuzzylab.plugin.hooks import hookimpl
lazy from fuzzylab.posthoc.export import export
lazy from fuzzylab.posthoc.indices import interpretability
lazy from fuzzylab.posthoc.relevance import relevance
lazy from fuzzylab.posthoc.resampling import stability
lazy from fuzzylab.posthoc.selection import select_rules
lazy from fuzzylab.posthoc.stability import Stability
lazy from fuzzylab.posthoc.tuning import tune
lazy from fuzzylab.report.displays import html
lazy from fuzzylab.report.explanation import Explanation
lazy from fuzzylab.search.candidate import Candidate
lazy from fuzzylab.search.evolve import evolve
lazy from fuzzylab.search.front import Front
lazy from fuzzylab.search.individual import Individual
lazy from fuzzylab.search.loop import Search
lazy from fuzzylab.search.toolbox import build_toolbox

__version__ = about.VERSION
__all__ = [
    "Algorithm",
    "Candidate",
    "Combination",
    "Condition",
    "Consequent",
    "Dataset",
    "Domain",
    "Explanation",
    "Fired",
    "Front",
    "FuzzyClassifier",
    "FuzzyModel",
    "FuzzyRegressor",
    "Gaussian",
    "Grid",
    "GridRules",
    "Individual",
    "Labels",
    "Lazy",
    "Linear",
    "Missing",
    "NoneOf",
    "Observed",
    "OneOf",
    "Part",
    "Partition",
    "Rule",
    "Search",
    "Stability",
    "Table",
    "Trapezoid",
    "Votes",
    "build_toolbox",
    "errors",
    "evolve",
    "experiments",
    "export",
    "hookimpl",
    "interpretability",
    "kit",
    "load_model",
    "maximize",
    "parse_model",
    "plots",
    "read_table",
    "registry",
    "relevance",
    "select_rules",
    "stability",
    "testing",
    "tune",
]

bound.explain = lambda model, X: Explanation(model, X)
bound.importance = lambda model, X: importance(model, X)
bound.score = lambda model, X, y: score(model, X, y)
bound.edit = lambda model, text: edit(model, text)
bound.save = lambda model, path: save_model(model, path)
bound.text = lambda model: model_text(model)
bound.html = lambda shown: html(shown)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
