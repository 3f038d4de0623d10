import subprocess
import sys
from argparse import ArgumentParser

import pytest

from fuzzylab.cli import table_options
from fuzzylab.data.reading import read_inputs, read_labelled
from fuzzylab.data.schema import Column, Schema
from fuzzylab.errors import DataError, Notice, SettingError

pytestmark = pytest.mark.filterwarnings("ignore::fuzzylab.errors.Notice")

SCHEMA = Schema(
    ("size", "code"),
    (Column("size", 0, 10, 5), Column.of_categories("code", ("01", "10", "NA", "red"))),
    (Column.of_categories("y", (3, 7)),),
)


def numeric_schema(inputs, target):
    return Schema(inputs, tuple(Column(n, 0, 10, 5) for n in inputs), (Column(target, 0, 900, 5),))


@pytest.mark.parametrize(
    "text",
    [
        "size,code\n1.5,01\n2,10\n",
        "y,CODE,other,Size \n,01,x,1.5\n?,10,x,2\n",
        "To predict\n\nsize;code\n1,5;01\n\n2;10\n",
        "size,code\n1.5,1\n2,10.0\n",
        "1.5,01\n2,10\n",
        "1.5,01,\n2,10,\n",
        "1.5,01,3\n2,10,7\n",
        "@relation r\n@attribute size real\n@attribute code {01,10}\n@data\n1.5,01\n2,10\n",
    ],
)
def test_inputs_are_read_as_the_model_knows_them(write, text):
    inputs = read_inputs(write(text), SCHEMA)
    assert inputs.to_dict("list") == {"size": [1.5, 2], "code": ["01", "10"]}


def test_a_row_of_gaps_is_a_row(write):
    inputs = read_inputs(write("size,code\n?,?\nNA,NA\n"), SCHEMA)
    assert inputs.isna().to_dict("list") == {"size": [True, True], "code": [True, False]}


@pytest.mark.parametrize(
    "text", ["size,code\n1,01\n,\n3,01\n\n", 'size\n1\n""\n3\n', "size\r\n1\r\n\r\n3\r\n\r\n"]
)
def test_a_row_of_empty_fields_keeps_its_place(write, text):
    assert read_inputs(write(text), SCHEMA, ["size"])["size"].fillna(-1).tolist() == [1, -1, 3]


def test_an_unseen_category_stays(write):
    inputs = read_inputs(write("size,code\n1,green\n2,Red\n"), SCHEMA)
    assert inputs.code.tolist() == ["green", "red"]


@pytest.mark.parametrize("name", ["Bill Length", "billLength", "BILL_LENGTH"])
def test_a_name_is_found_however_its_words_are_joined(write, name):
    schema = Schema(("bill_length",), (Column("bill_length", 0, 9, 1),), SCHEMA.outputs)
    assert read_inputs(write(f"a,{name}\n1,2\n"), schema).bill_length.tolist() == [2]


def test_an_input_without_values_is_noticed(write):
    with pytest.warns(Notice, match="'size' has no values"):
        read_inputs(write("size,code\n,01\n,10\n"), SCHEMA)


def test_an_input_that_is_not_needed_may_be_absent(write):
    inputs = read_inputs(write("size\n1\n2\n"), SCHEMA, needed=["size"])
    assert inputs.fillna(-1).to_dict("list") == {"size": [1, 2], "code": [-1, -1]}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("size,code\nbig,01\n", "line 2, column 'size': 'big' is not a number"),
        ("size,code\n1,01\n\ninf,01\n", "line 4, column 'size': the value is infinite"),
        ("sise,code\n1,01\n", "no column 'size'. Did you mean 'sise'"),
        ("size,code,size\n1,01,2\n", "2 columns called 'size'"),
        ("size,code\n1,01\n2,01\n3,01\n4,01\n10,Total\n", "line 6: this row holds the totals"),
        ("1,01,3,4\n", "no header, and 4 columns"),
        ("700,1,red\n300,2,red\n", "another order"),
    ],
)
def test_a_fault_is_named(write, text, message):
    with pytest.raises(DataError, match=message):
        read_inputs(write(text), SCHEMA)


@pytest.mark.parametrize("text", ["800,1.5,2\n", "1.5,2\n"])
def test_a_model_from_a_file_without_a_header_knows_its_places(write, text):
    inputs = read_inputs(write(text), numeric_schema(("x1", "x2"), "x0"))
    assert inputs.to_dict("list") == {"x1": [1.5], "x2": [2]}


def test_one_column_never_stands_for_two_inputs(write):
    with pytest.raises(DataError, match="no column 'X'"):
        read_inputs(write("x,z\n1,2\n"), numeric_schema(("x", "X"), "y"))


def test_labelled_rows_have_the_classes_of_the_model(write):
    table = read_labelled(write("size,code,y\n1,01,7\n2,01,\n3,10,3.0\n"), SCHEMA)
    assert (table.X["size"].tolist(), table.y.tolist(), table.skipped) == ([1, 3], [7, 3], 1)


def parsed(*words, training):
    parser = ArgumentParser()
    table_options.add_table_options(parser, training)
    return parser.parse_args(map(str, words))


def test_options_reach_the_reader(write):
    path = write("año:b:c:y\n1,234:1:2:3\n-9:2:3:4\nthe end\n".encode("cp1252"))
    reading = "--encoding cp1252 --separator : --decimal , --missing -9 --skip-lines -1 --header"
    words = f"{reading} --target c --drop y --categorical b"
    table = table_options.training_table(parsed(path, *words.split(), training=True))
    assert table.X.fillna({"año": 0}).to_dict("list") == {"año": [1.234, 0], "b": ["1", "2"]}
    assert table.y.name == "c"
    arguments, schema = parsed(path, *reading.split(), training=False), numeric_schema(("b",), "y")
    assert table_options.prediction_inputs(arguments, schema).b.tolist() == [1, 2]
    assert table_options.scoring_table(arguments, schema).y.tolist() == [3, 4]


@pytest.mark.parametrize("words", ["", "a.csv --sample iris", "--sample iris --decimal ,"])
def test_a_file_or_a_sample_is_needed(words):
    with pytest.raises(SettingError):
        table_options.training_table(parsed(*words.split(), training=True))


def test_reading_imports_only_what_it_needs(write):
    script = (
        "import sys, fuzzylab.cli.table_options; assert 'pandas' not in sys.modules\n"
        "import fuzzylab as fl; fl.read_table(sys.argv[1])\n"
        "assert not {'sklearn', 'scipy', 'numba'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script, write("a,y\n1,2\n")], check=True)
