"""The .xlsx file, written directly: it needs no library, and one model always gives one file."""

import re
from collections.abc import Iterable, Sequence
from functools import cache
from html import escape
from io import BytesIO
from itertools import chain
from typing import Any, NamedTuple
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from fuzzylab.errors import ModelError
from fuzzylab.kit import quoted

_SCHEMAS = "http://schemas.openxmlformats.org"
_MAIN = f'xmlns="{_SCHEMAS}/spreadsheetml/2006/main"'
_RELATIONS = f"{_SCHEMAS}/officeDocument/2006/relationships"
_TYPE = "application/vnd.openxmlformats-"
_LONGEST_TEXT, _LARGEST_WHOLE = 32_767, 10**15
_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
_BOLD, _TEXT = 1, 2  # positions among these styles
_STYLES = (
    f"<styleSheet {_MAIN}><fonts><font/><font><b/></font></fonts>"
    '<fills><fill><patternFill patternType="none"/></fill>'
    '<fill><patternFill patternType="gray125"/></fill></fills><borders><border/></borders>'
    '<cellStyleXfs><xf/></cellStyleXfs><cellXfs><xf xfId="0"/>'
    '<xf xfId="0" fontId="1" applyFont="1"/><xf xfId="0" numFmtId="49" applyNumberFormat="1"/>'
    '</cellXfs><cellStyles><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles>'
    "</styleSheet>"
)


class Formula(str):
    """Any other text stays text, even if it begins with =."""


class Sheet(NamedTuple):
    """What is typed into the `text_columns` stays text, so 1-2 does not become a date."""

    name: str
    titles: Sequence[str]
    rows: Iterable[Sequence[Any]]
    text_columns: Sequence[int] = ()


@cache
def letters(position: int) -> str:
    """A column's name: A for 0, AA for 26."""
    more, last = divmod(position, 26)
    return (letters(more - 1) if more else "") + chr(ord("A") + last)


def workbook(*sheets: Sheet) -> bytes:
    numbered = [*enumerate(sheets, 1)]
    parts = {f"worksheets/sheet{n}.xml": ("worksheet", _sheet(sheet)) for n, sheet in numbered}
    parts["styles.xml"] = "styles", _STYLES
    listed = "".join(f'<sheet name="{s.name}" sheetId="{n}" r:id="rId{n}"/>' for n, s in numbered)
    kinds = {"workbook.xml": "sheet.main"} | {path: kind for path, (kind, _) in parts.items()}
    types = "".join(
        f'<Override PartName="/xl/{path}" '
        f'ContentType="{_TYPE}officedocument.spreadsheetml.{k}+xml"/>'
        for path, k in kinds.items()
    )
    files = {
        "[Content_Types].xml": f'<Types xmlns="{_SCHEMAS}/package/2006/content-types">'
        f'<Default Extension="rels" ContentType="{_TYPE}package.relationships+xml"/>'
        f"{types}</Types>",
        "_rels/.rels": _relations({"xl/workbook.xml": "officeDocument"}),
        "xl/workbook.xml": f'<workbook {_MAIN} xmlns:r="{_RELATIONS}"><sheets>{listed}</sheets>'
        '<calcPr fullCalcOnLoad="1"/></workbook>',
        "xl/_rels/workbook.xml.rels": _relations({path: kinds[path] for path in parts}),
    } | {f"xl/{path}": text for path, (_, text) in parts.items()}
    with ZipFile(content := BytesIO(), "w") as archive:
        for path, text in files.items():
            xml = f'<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n{text}'
            archive.writestr(ZipInfo(path), xml, ZIP_DEFLATED)
    return content.getvalue()


def _relations(kinds: dict[str, str]) -> str:
    entries = "".join(
        f'<Relationship Id="rId{number}" Type="{_RELATIONS}/{kind}" Target="{path}"/>'
        for number, (path, kind) in enumerate(kinds.items(), 1)
    )
    return f'<Relationships xmlns="{_SCHEMAS}/package/2006/relationships">{entries}</Relationships>'


def _sheet(sheet: Sheet) -> str:
    columns = "".join(
        f'<col min="{at + 1}" max="{at + 1}" width="{min(max(len(title) + 3, 14), 40)}" '
        f'customWidth="1" style="{_TEXT * (at in sheet.text_columns)}"/>'
        for at, title in enumerate(sheet.titles)
    )
    rows = "".join(
        f'<row r="{row}">{"".join(_cell(at, row, value) for at, value in enumerate(values))}</row>'
        for row, values in enumerate(chain([sheet.titles], sheet.rows), 1)
    )
    return (
        f'<worksheet {_MAIN}><sheetViews><sheetView workbookViewId="0">'
        '<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/></sheetView>'
        f"</sheetViews><cols>{columns}</cols><sheetData>{rows}</sheetData></worksheet>"
    )


def _cell(position: int, row: int, value: Any) -> str:
    start = f'<c r="{letters(position)}{row}"' + f' s="{_BOLD}"' * (row == 1)
    if value is None:
        return ""
    if isinstance(value, Formula):
        return f"{start}><f>{escape(value, False)}</f></c>"
    if isinstance(value, bool):
        return f'{start} t="b"><v>{value:d}</v></c>'
    if isinstance(value, float) or (isinstance(value, int) and abs(value) < _LARGEST_WHOLE):
        return f"{start}><v>{value}</v></c>"
    if len(text := str(value)) > _LONGEST_TEXT:
        raise ModelError(f"Excel cannot hold a text as long as {quoted(text[:40])}...")
    text = _NOT_IN_XML.sub(lambda sign: f"_x{ord(sign[0]):04X}_", escape(text, False))
    return f'{start} t="inlineStr"><is><t xml:space="preserve">{text}</t></is></c>'
