import contextlib
import csv
import random

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fuzzylab.data.reading import read_inputs
from fuzzylab.errors import FuzzylabError
from tests.io.test_declared import ARFF, KEEL
from tests.io.test_inputs import SCHEMA
from tests.io.test_layouts import SAVED_AS

pytestmark = pytest.mark.filterwarnings("ignore::fuzzylab.errors.Notice")

WORDS = ["red", "<b>x</b>", "=1+1", "a$b_c", "año %", "x, y", "p;q", 'say "hi"', "红"]
PIECES = [
    *(bytes([sign]) for sign in b",;\t \n\r\"'%{}@?.-0e\\\0\xff\x0c\x1c"),
    *(word.encode() for word in ("inf", "1e999", "NA", "01", "9" * 400, "\u2028", "²", "٣", "")),
]


@given(
    rows=st.lists(
        st.tuples(
            st.floats(-1e30, 1e30) | st.just(np.nan),
            st.sampled_from(WORDS),
            st.integers(-(10**9), 10**9),
        ),
        min_size=1,
        max_size=4,
    ),
    dialect=st.sampled_from([(",", "."), (";", "."), (";", ","), ("\t", "."), ("\t", ",")]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_what_pandas_writes_is_read_back(read, rows, dialect, quoting):
    frame = pd.DataFrame([*rows, (0.5, "red", 1)] * 2, columns=["x, cm", "kind", "y"])
    table = read(frame.to_csv(sep=dialect[0], decimal=dialect[1], quoting=quoting, index=False))
    np.testing.assert_allclose(table.X["x, cm"], frame["x, cm"], rtol=1e-12, atol=1e-300)
    assert table.X.kind.tolist() == frame.kind.tolist()
    assert table.y.tolist() == frame.y.tolist()


def mutated(content, generator):
    for _ in range(generator.randint(1, 5)):
        start = generator.randrange(len(content) + 1)
        end = start + generator.choice([0, 0, 1, 1, 3, 20])
        piece = generator.choice([*PIECES, content[max(start - 9, 0) : end]])
        content = content[:start] + piece + content[end:]
    return content


@pytest.mark.parametrize("seed", range(4))
def test_a_mutated_file_gives_a_sound_table_or_one_line(read, write, seed):
    generator = random.Random(seed)
    originals = [*SAVED_AS.values(), *[KEEL, ARFF, "size,code\n1,01\n2,red\n", "1,01\n2,10\n"] * 6]
    tables = 0
    for _ in range(120):
        content = mutated(generator.choice(originals).encode(), generator)
        with contextlib.suppress(FuzzylabError):
            assert tuple(read_inputs(write(content), SCHEMA, needed=["size"])) == SCHEMA.names
        try:
            table = read(content)
        except FuzzylabError as error:
            assert "\n" not in str(error), content
            continue
        tables += 1
        assert len(table.X) == len(table.y) > 0, content
        assert table.y.notna().all(axis=None), content
        assert not np.isinf(table.X.select_dtypes("number").to_numpy(float)).any(), content
        assert table.describe()
    assert tables > 10
