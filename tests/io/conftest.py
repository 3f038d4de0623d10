import warnings

import pytest

import fuzzylab as fl
from fuzzylab.errors import DataError, Notice
from fuzzylab.io import source


@pytest.fixture(params=["in memory", "on disk"])
def write(request, monkeypatch, tmp_path):
    """Each test runs on the route of small files and on that of large ones."""
    if request.param == "on disk":
        monkeypatch.setattr(source, "_LARGE_BYTES", 1)

    def write(content, name="table.csv"):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


@pytest.fixture
def read(write):
    def read(content, *args, **options):
        with warnings.catch_warnings(action="error"):
            warnings.simplefilter("ignore", Notice)
            return fl.read_table(write(content), *args, **options)

    return read


@pytest.fixture
def refusal(read):
    """The one-line message with which a file is refused."""

    def refusal(content, *args, **options):
        with pytest.raises(DataError) as caught:
            read(content, *args, **options)
        assert "\n" not in str(caught.value)
        return str(caught.value)

    return refusal
