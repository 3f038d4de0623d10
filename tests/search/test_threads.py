import joblib
import pytest

import fuzzylab as fl
from fuzzylab.errors import SettingError
from fuzzylab.search import threads
from tests.tables import numeric_table


def threads_of(n_jobs):
    toolbox = fl.build_toolbox("eglfp", *numeric_table(), n_jobs=n_jobs)
    return getattr(toolbox.map.func, "n_threads", 1)


def test_n_jobs_counts_as_in_joblib(monkeypatch):
    monkeypatch.setattr(threads, "cpu_count", lambda: 8)
    assert [threads_of(n) for n in (None, 3, -1, -2, -50)] == [1, 3, 8, 7, 1]
    with joblib.parallel_config(n_jobs=5):
        assert [threads_of(n) for n in (None, 2)] == [5, 2]


@pytest.mark.parametrize("n_jobs", [0, 1.5, True, "all"])
def test_what_is_no_number_of_workers_is_refused(n_jobs):
    with pytest.raises(SettingError, match="-2 for all but one"):
        threads_of(n_jobs)
