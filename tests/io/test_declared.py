import re

import pytest

import fuzzylab as fl

KEEL = """@relation sample
@attribute 'the size' real[0.0, 9.0]
@attribute note integer [1, 2]
@attribute Class{01, 2, NA}
@attribute wind {None, some}
@inputs 'the size', wind
@outputs Class
@data
1.5, 1, 01, None
<null>, 2, 2.0, some
3, 1, NA , ?
4, 1, ?, some
"""
ARFF = r"""% A comment, with 'an open quote
@RELATION 'a sample'
@ATTRIBUTE when DATE "yyyy-MM-dd"
@ATTRIBUTE	size	NUMERIC % in cm
@ATTRIBUTE "the kind" {'a, b', "it's", 'say \'x\'', 5%}
@ATTRIBUTE y real

@DATA
% another
2024-01-01,1,'a, b',10
2024-01-02, 2 , "it's" ,20 % and another
2024-01-03	?	'say \'x\''	30
2024-01-04,4,5%,40
{0 2024-01-05, 3 50}
"""


def test_keel(read):
    table = read(KEEL)
    assert table.y.tolist() == ["01", "2", "NA"]
    assert table.X["the size"].fillna(-1).tolist() == [1.5, -1, 3]
    assert table.X.wind.astype(object).fillna("gap").tolist() == ["None", "some", "gap"]
    assert (table.skipped, table.left_out) == (1, {"note": "not among the @inputs"})


def test_several_declared_outputs_give_a_frame(read):
    assert list(read(KEEL.replace("@outputs Class", "@output note,Class")).y) == ["note", "Class"]


def test_the_user_overrides_the_header(read):
    table = read(KEEL, "the size", categorical="note")
    assert table.X.note.tolist() == ["1", "1", "1"]
    assert read(KEEL.replace("NA", "3"), task="regression").y.tolist() == [1, 2, 3]


def test_arff(read):
    table = read(ARFF)
    assert table.X["the kind"].tolist() == ["a, b", "it's", "say 'x'", "5%", "a, b"]
    assert table.X["size"].fillna(-1).tolist() == [1, 2, -1, 4, 0]
    assert table.y.tolist() == [10, 20, 30, 40, 50]
    assert table.left_out == {"when": "dates or times"}


def test_arff_is_read_as_weka_reads_it(read):
    head = (
        "% a note that\n  runs on, and on\n@relation r\n@attribute a {'?' u}\n@attribute y real\n"
    )
    table = read(head + "@data\n'?' 1\nu,2,\n?,3%note\nu,,4\n")
    assert table.X.a.astype(object).fillna("gap").tolist() == ["?", "u", "gap", "u"]
    assert table.y.tolist() == [1, 2, 3, 4]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (KEEL + "5, 1, 7, some", "line 13, column 'Class': '7' is not among"),
        (KEEL + "big, 1, 2, some", "line 13, column 'the size': 'big' is not a number"),
        (KEEL + "5, 1, 2, some, 7", "line 13: expected 4 fields"),
        (KEEL.replace("@data\n", ""), "line 8: expected @attribute or @data"),
        (KEEL.replace("integer", "relational"), "line 3: cannot read the attribute"),
        (KEEL.replace("@outputs Class", "@outputs Klass"), "Did you mean 'Class'"),
        (ARFF + "2024-01-06,1,'a, b,10", "line 15: a quotation mark"),
        (ARFF + "{9 1}", "line 15: a sparse row"),
    ],
    ids=range(8),
)
def test_a_fault_is_named(refusal, text, message):
    assert message in refusal(text)


@pytest.mark.filterwarnings("ignore::fuzzylab.errors.Notice")
def test_public_files_have_their_listed_sizes(data_folder):
    listed = re.findall(
        r"^\| ((?:keel|arff|csv)/\S+) \| (\d+) \| (\d+) \| '?(.+?)'? \|",
        (data_folder / "SOURCES.md").read_text("utf-8"),
        re.M,
    )
    assert len(listed) > 20
    for name, rows, columns, last in listed:
        path = data_folder / "formats" / name
        table = fl.read_table(path)
        found = (len(table.X) + table.skipped, len(table.columns))
        assert (*found, table.y.name) == (int(rows), int(columns), last), name
