import io

import pandas as pd
import pytest
from pandas.testing import assert_frame_equal, assert_series_equal

import fuzzylab as fl
from fuzzylab.common.limits import MAX_COLUMNS
from fuzzylab.errors import DataError, Notice, SettingError
from fuzzylab.io import survey

CLEAN = "size,colour,weight\n1.5,red,10\n-2.25,blue,2000\n3,red,30\n4.5,año,45\n"
HEADER, BODY = CLEAN.split("\n", 1)
LINES = CLEAN.splitlines()


def assert_is_clean_table(table):
    assert table.X.to_dict("list") == {
        "size": [1.5, -2.25, 3, 4.5],
        "colour": ["red", "blue", "red", "año"],
    }
    assert list(table.X.colour.cat.categories) == ["año", "blue", "red"]
    assert_series_equal(table.y, pd.Series([10, 2000, 30, 45], name="weight"))
    assert table.skipped == 0


def each_line(change):
    return "".join(f"{change(line)}\n" for line in LINES)


SAVED_AS = {
    "clean": CLEAN,
    "semicolons": CLEAN.replace(",", ";"),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "tabs": CLEAN.replace(",", "\t"),
    "tabs and decimal commas": CLEAN.replace(",", "\t").replace(".", ","),
    "pipes": CLEAN.replace(",", "|"),
    "aligned": each_line(lambda line: "  " + line.replace(",", "   ") + " "),
    "byte-order mark": "\ufeff" + CLEAN,
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.rstrip(),
    "quoted": each_line(lambda line: '"' + line.replace(",", '","') + '"'),
    "quoted decimal commas": each_line(
        lambda line: '"' + line.replace(",", '","').replace(".", ",") + '"'
    ),
    "spaces before quotes": each_line(lambda line: ' "' + line.replace(",", '", "') + '"'),
    "single quotes": each_line(lambda line: "'" + line.replace(",", "','") + "'"),
    "spaces": each_line(lambda line: " " + line.replace(",", " , ") + " "),
    "no-break spaces": CLEAN.replace(",", "\u00a0,"),
    "blank lines": "\n\n" + CLEAN.replace("\n", "\n  \n\n"),
    "empty rows": CLEAN.replace("\n", "\n,,\n"),
    "separator at each line's end": each_line(lambda line: line + ","),
    "separator at the header's end": f"{HEADER},\n{BODY}",
    "separator at each row's end": HEADER + "\n" + BODY.replace("\n", ",\n"),
    "title": "Weights of 2024\n\n" + CLEAN,
    "padded title": "Weights of 2024,,\n,,\n" + CLEAN,
    "title with commas": "Weights, by size, 2024\n" + CLEAN.replace(",", ";"),
    "export details": "Exported,2024-01-31\nRows,4\n\n" + CLEAN,
    "title as wide as the header": "Weights, by size, 2024\n\n" + CLEAN,
    "comments": "# made by a script\n# units: cm, kg\n" + CLEAN,
    "group names": "Inputs,,Output\n" + CLEAN,
    "Excel's hint": "sep=;\n" + CLEAN.replace(",", ";"),
    "pandas' index": "".join(f"{n - 1 if n else ''},{line}\n" for n, line in enumerate(LINES)),
    "R's row names": "".join(f'"{n}",' * bool(n) + f"{line}\n" for n, line in enumerate(LINES)),
    "separate accent": CLEAN.replace("ñ", "n\u0303"),
    "thousands": CLEAN.replace("2000", '"2,000"'),
    "whole numbers with decimals": CLEAN.replace(",10", ",10.0").replace("2000", "2e3"),
}


@pytest.mark.parametrize("text", SAVED_AS.values(), ids=SAVED_AS)
def test_a_file_saved_another_way_gives_the_same_table(read, text):
    assert_is_clean_table(read(text))


def test_a_workbook_gives_the_same_table(tmp_path):
    path = tmp_path / "book.XLSX"
    with pd.ExcelWriter(path, engine="openpyxl") as book:
        pd.read_csv(io.StringIO(CLEAN)).to_excel(book, index=False, startrow=2, startcol=1)
        pd.DataFrame({"a": [1.5, 2, "oops", 4], "b": 1}).to_excel(book, sheet_name="2", index=False)
    assert_is_clean_table(fl.read_table(path, sheet="Sheet1"))
    with pytest.raises(DataError, match="line 4, column 'a': 'oops'"):
        fl.read_table(path, sheet="2")
    with pytest.raises(DataError, match=r"no sheet 'three'.*Sheet1, 2"):
        fl.read_table(path, sheet="three")


def test_a_cover_sheet_is_passed_over_with_a_notice(tmp_path):
    with pd.ExcelWriter(tmp_path / "book.xlsx") as book:
        pd.DataFrame({"About": ["Sales", "March"]}).to_excel(book, sheet_name="cover", index=False)
        pd.read_csv(io.StringIO(CLEAN)).to_excel(book, sheet_name="sales", index=False)
    with pytest.warns(fl.errors.Notice, match="'sales' was read"):
        assert_is_clean_table(fl.read_table(tmp_path / "book.xlsx"))


def test_a_damaged_workbook_is_refused(write):
    with pytest.raises(DataError, match="not a workbook"):
        fl.read_table(write(b"PK\x03\x04 and no more", "book.xlsx"))


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-16-le"])
def test_another_encoding_must_be_named(read, refusal, encoding):
    assert "--encoding" in refusal(CLEAN.encode(encoding))
    assert_is_clean_table(read(CLEAN.encode(encoding), encoding=encoding))


@pytest.mark.parametrize("text", [BODY, BODY.replace("\n", ",\n"), "A title\n" + BODY])
def test_a_file_without_a_header_keeps_its_first_row(read, text):
    table = read(text)
    assert list(table.X) == ["x0", "x1"]
    assert table.y.to_dict() == {0: 10, 1: 2000, 2: 30, 3: 45}
    assert any("--header" in notice for notice in table.notices)


def test_a_first_row_with_gaps_is_data(read):
    assert read("?,?,a\n1,2,b\n3,4,a\n5,6,b\n").y.tolist() == ["a", "b", "a", "b"]


def test_a_table_of_words_has_a_header_unless_the_first_row_recurs(read):
    rows = "sunny,hot,no\nrainy,hot,yes\nsunny,mild,no\n"
    assert len(read(rows).X) == 3
    assert list(read("outlook,heat,play\n" + rows).X) == ["outlook", "heat"]


@pytest.mark.parametrize("header", ["0,1,2", "0,1,target", "2019,2020,2021"])
def test_numbers_that_count_the_columns_are_names(read, header):
    table = read(f"{header}\n1.5,2.5,3.5\n4,5.5,6\n")
    assert [*table.X, table.y.name] == header.split(",")


def test_a_header_may_name_few_columns(read):
    assert list(read("a,,,,y\n1,2,3,4,5\n4,5,7,1,1\n").X)[:2] == ["a", "column 2"]


def test_a_doubtful_first_row_is_left_to_the_user(read, refusal):
    text = "400,450,fat\n0.1,0.2,3\n0.3,0.4,5\n"
    assert "--header or --no-header" in refusal(text)
    assert list(read(text, header=True).X) == ["400", "450"]


@pytest.mark.parametrize(
    ("row", "fault"),
    [
        ("5,red", "found 2"),
        ("5,5,red,1", "found 4"),
        ("Source: a survey", "found 1"),
        ('5,"red,1\n6,blue",2', "quotation mark"),
        ('5,"red,1', "quotation mark|found 2"),
    ],
)
@pytest.mark.parametrize("rows_before", [4, 3000])
def test_a_broken_row_is_named(read, row, fault, rows_before):
    with pytest.raises(DataError, match=f"line {rows_before + 3}: .*({fault})"):
        read(f"{HEADER}\n\n{BODY * (rows_before // 4)}{row}\n{BODY}")


def test_a_header_of_another_width_is_not_taken_for_a_title(refusal):
    assert "line 2: expected 3 fields" in refusal("a,b,c\n1,5,2,5,7\n2,5,3,5,8\n3,5,1,5,9\n")


def test_blocks_give_what_one_pass_gives(read, monkeypatch):
    text = CLEAN + BODY * 400 + '7,"dark, red","1,234.5"\n8,"two\nlines",?\n'
    whole = read(text)
    monkeypatch.setattr(survey, "_BLOCK_BYTES", 61)
    assert_frame_equal(read(text).X, whole.X)
    assert (whole.X.colour.iloc[-1], whole.y.iloc[-1], whole.skipped) == ("dark, red", 1234.5, 1)


def test_a_long_text_far_down_is_not_cut(read):
    long = "a colour with a very long name indeed"
    assert read(f"{CLEAN}{BODY * 400}1,{long},2\n").X.colour.iloc[-1] == long


def test_a_bad_byte_far_down_is_refused(refusal):
    start = (CLEAN + BODY * 400).encode()
    assert "not utf-8" in refusal(start + b"1,caf\xe9,2\n")
    assert "line 1606: a NUL" in refusal(start + b"1\x005,red,2\n")


def test_lines_can_be_skipped(read, refusal):
    text = f"{HEADER}\ncm,name,kg\n{BODY}Source: a survey\n\n"
    assert "--skip-lines skips a row of units" in refusal(text, skip_lines=-1)
    assert_is_clean_table(read(text, skip_lines=[2, -1]))


@pytest.mark.parametrize("row", ["6.75,Total,2085", "6.75,,2085", ",Total,2085", "Total,,2085"])
def test_a_row_of_totals_is_not_an_example(refusal, row):
    assert "line 6: this row holds the totals" in refusal(CLEAN + row)


def test_a_row_of_averages_is_not_an_example_unless_its_label_is_a_category(read, refusal):
    text = "grade,y\ngood,9\npoor,1\ngood,8\npoor,2\naverage,5\n"
    assert "line 6: this row holds the averages" in refusal(text)
    assert len(read(text + "average,5").y) == 6


def test_notices_are_warnings_too(write):
    with pytest.warns(Notice, match="skipped as a title"):
        fl.read_table(write(SAVED_AS["title"]))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        (HEADER, "no rows"),
        ("a\n1\n2\n", "--separator"),
        ("Title\n\na,a,y\n1,2,3\n4,5,6\n", "line 3: 2 columns called 'a'"),
        ("a,y\n1,\n2,?\n", "no row has a value for the target 'y'"),
        (("1," * MAX_COLUMNS + "1\n") * 3, "20,000 columns"),
    ],
    ids=["empty", "header only", "one column", "same name", "no target", "too wide"],
)
def test_a_file_without_a_usable_table_is_refused(refusal, text, message):
    assert message in refusal(text)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(DataError, match=r"absent\.csv"):
        fl.read_table(tmp_path / "absent.csv")


@pytest.mark.parametrize(
    "options",
    [
        {"encodng": "utf-8"},
        {"encoding": "klingon"},
        {"separator": "::"},
        {"decimal": ";"},
        {"header": 0},
        {"skip_lines": [0]},
        {"task": "clustering"},
        {"target": "size", "drop": "size"},
    ],
    ids=str,
)
def test_a_wrong_option_is_refused(read, options):
    with pytest.raises(SettingError):
        read(CLEAN, **options)


@pytest.mark.parametrize(
    "end",
    ['"$1,000","$10,000"', ",$10000", "Total,$10000\nAvg,$2500", '$1000,$10000\n"$250",$2500'],
)
def test_totals_are_found_in_formatted_columns(refusal, end):
    rows = "".join(f'${100 * n},"${n},000.00"\n' for n in range(1, 5))
    assert "line 6: this row holds the totals" in refusal(f"a,y\n{rows}{end}\n")


def test_a_last_category_that_reads_like_a_summary_is_a_row(read):
    table = read("rating,y\nGood,1\nPoor,7\nGood,2\nPoor,8\nAverage,3\n")
    assert len(table.X) == 5


@pytest.mark.parametrize("cell", ["\"['a', 'b', 'c']\"", "'80s"])
def test_single_quotes_that_enclose_no_field_are_text(read, cell):
    table = read("c,y\n" + f"'A',1\n{cell},2\n" * 3)
    assert cell.strip('"') in set(table.X["c"])


def test_a_rising_input_with_a_name_is_kept(read):
    table = read("n,threads,y\n" + "".join(f"{n},{n % 3},{n * n}\n" for n in range(1, 31)))
    assert list(table.X) == ["n", "threads"]
