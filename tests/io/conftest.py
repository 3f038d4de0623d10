import warnings

import pytest

import fuzzylab as fl
from fuzzylab.errors import DataError, Notice
from fuzzylab.io import body


@pytest.fixture(params=["at once", "row by row"])
def write(request, monkeypatch, tmp_path):
    """Each test runs on the route of regular files and on that of irregular ones."""
    if request.param == "row by row":
        monkeypatch.setattr(body, "_are_all_fields", lambda *_: False)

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
