import numpy as np
import pytest

import fuzzylab as fl
from fuzzylab.errors import ModelError, Notice, PluginError, SettingError
from fuzzylab.posthoc.indices import index

X = np.random.default_rng(0).random((30, 2))


@pytest.fixture
def model():
    with fl.registry.temporary():
        yield fl.FuzzyRegressor("wang_mendel").fit(X, X.sum(axis=1)).model_


def test_a_marked_objective_joins_the_indices_and_others_stay_out(model):
    @index("rule complexity")
    def longest(candidate, *, extra=1):
        return extra + max(len(rule.conditions) for rule in candidate.model.rules)

    @index("rule semantics")
    class RowCount:
        def __init__(self, data):
            self.n_rows = data.n_rows

        def __call__(self, candidate):
            return self.n_rows

    fl.registry.register("objective", "longest", longest, maximize=True)
    fl.registry.register("objective", "row_count", RowCount)
    found = fl.interpretability(model, X)
    assert (found["longest"], found["row_count"]) == (3, 30)
    assert "mse" not in found


def test_an_objective_that_cannot_be_loaded_is_skipped_with_a_notice(model):
    fl.registry.register("objective", "absent", fl.Lazy("no_such_module:absent"))
    with pytest.warns(Notice, match="absent"):
        assert fl.interpretability(model, X)["rules"] == model.n_rules


def test_an_index_that_is_not_finite_is_named(model):
    fl.registry.register("objective", "broken", index("rule semantics")(lambda candidate: np.nan))
    with pytest.raises(PluginError, match="broken"):
        fl.interpretability(model, X)


def test_mistakes_are_named():
    with pytest.raises(ModelError, match="model_"):
        fl.interpretability(fl.FuzzyRegressor(), X)
    with pytest.raises(SettingError, match="rule semantics"):
        index("rule semantic")
