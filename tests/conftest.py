import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

os.environ.setdefault("MPLBACKEND", "Agg")

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=40,
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.function_scoped_fixture],
)
settings.load_profile("seeded")


@pytest.fixture
def data_folder():
    """The folder of public data sets that FUZZYLAB_DATA names."""
    if not os.environ.get("FUZZYLAB_DATA"):
        pytest.skip("set FUZZYLAB_DATA to a folder of data sets")
    return Path(os.environ["FUZZYLAB_DATA"])
