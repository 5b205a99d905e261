"""What calamine does not tell of an xlsx or ods sheet: its size before loading, number formats and empty formulas."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from html import unescape
from io import BytesIO
from pathlib import PurePosixPath
from zipfile import ZipFile

from forecasting.core.errors import InputError
from forecasting.reading.formats.archive import extract, opened
from forecasting.reading.formats.cells import Place
from forecasting.reading.grid import Shown
from forecasting.reading.limits import check_cells, column_number
from forecasting.reading.numbers import CURRENCY

_END_BYTES = 2**18  # of a sheet's XML, at each end, for a first look at its size
_XLSX_COLUMN = re.compile(rb' r=["\']([A-Z]{1,7})\d+["\'][^>/]*>')  # a cell that closes itself holds only a style
_XLSX_ROW = re.compile(rb' r=["\'][A-Z]+(\d{1,12})["\'][^>/]*>')
_ADDRESS = re.compile(rb' r=["\']([A-Z]{1,3})(\d{1,7})["\']')
_NO_RESULT = re.compile(rb"(?:</f>|<f [^<>]*/>)(?:<v ?/>|<v></v>)?</c>")
_ATTRIBUTE = re.compile(r"""\s(?:[\w-]+:)?([\w-]+)=(?:"([^"]*)"|'([^']*)')""")
_BUILT_IN_PERCENTS = {"9", "10"}
_LITERAL = re.compile(r'"[^"]*"|[\\_*].')  # in a number format, where a % does not multiply by 100
_LOCALE = re.compile(r"\[\$([^\]-]*)[^\]]*\]")  # [$€-407] shows a euro, and [$-409] nothing
_UNSHOWN = re.compile(r'[_*].|["\\]')  # padding as wide as a character, and quoting
_SCALING = re.compile(r"[0#](,{1,3})(?![,0#?])")  # each comma after the digits divides by a thousand
_DURATION = re.compile(rb'(?<=formatCode=")[^"]*\[[hms]+\][^"]*|(?<=numFmtId=")46(?=")', re.I)  # 46 is [h]:mm:ss
_STYLED = re.compile(rb'<c r="([A-Z]{1,3})(\d{1,7})"[^<>]*? s="(\d+)"[^<>/]*>')
_ODS_CURRENCY = re.compile(rb'office:currency="([A-Z]{3})"')
_ODS_TAG = re.compile(rb"<table:(table|table-row|table-cell|covered-table-cell)(?=[\s/>])([^<>]*)>")
_ODS_REPEATS = re.compile(rb'number-(?:rows|columns)-repeated=["\'](\d{1,12})')
_ODS_SPAN = re.compile(rb'number-(rows|columns)-spanned=["\'](\d{1,12})')


@dataclass
class CellFormats:
    percents: list[Place] = field(default_factory=list)
    formats: dict[Place, Shown] = field(default_factory=dict)  # of a large xlsx sheet, only its top
    uncalculated: list[Place] = field(default_factory=list)
    merged: list[tuple[Place, Place]] = field(default_factory=list)  # of ods alone


def survey(name: str, content: bytes) -> defaultdict[str, CellFormats]:
    """Find each sheet's cell formats. Too large a sheet is refused here, since Calamine allocates all its cells."""
    marks, cells = defaultdict[str, CellFormats](CellFormats), 0
    with opened(name, content) as archive:
        items = {item.filename: item for item in archive.infolist()}
        book, links, styles = (
            extract(archive, items[part]).decode(errors="replace") if part in items else ""
            for part in ("xl/workbook.xml", "xl/_rels/workbook.xml.rels", "xl/styles.xml")
        )
        targets = {link["Id"]: PurePosixPath(link["Target"]).name for link in _tags("Relationship", links)}
        titles = {targets.get(sheet["id"]): sheet["name"] for sheet in _tags("sheet", book)}
        percent_styles, shown = _number_formats(styles)
        for part, item in items.items():
            if part.lower().endswith(".bin") and "worksheets/" in part and "_rels" not in part:
                raise InputError(f"{name} is a binary workbook (.xlsb). Save it as .xlsx.")
            if not part.lower().endswith(".xml") or "sharedStrings" in part or "calcChain" in part:
                continue
            xml = extract(archive, item)
            if part == "content.xml":
                _survey_ods(name, xml, marks)
                continue
            # A sheet's two ends nearly always show that it is too large, in a fraction of the time.
            check_cells(cells + _xlsx_cells(xml[:_END_BYTES] + b"/>" + xml[-_END_BYTES:]), name)
            cells += _xlsx_cells(xml)
            check_cells(cells, name)
            if title := titles.get(PurePosixPath(part).name):
                marks[title] = _xlsx_marks(xml, percent_styles, shown)
    return marks


def without_durations(name: str, content: bytes) -> bytes:
    """Take formats such as [h]:mm out of a workbook. Calamine makes durations of them, which a billion overflows."""
    with opened(name, content) as archive:
        styles = [item for item in archive.infolist() if item.filename == "xl/styles.xml"]
        if not any(_DURATION.search(extract(archive, item)) for item in styles):
            return content
        with ZipFile(output := BytesIO(), "w") as copy:
            for part, item in {item.filename: item for item in archive.infolist()}.items():
                xml = extract(archive, item)
                copy.writestr(part, _DURATION.sub(b"0", xml) if item in styles else xml)
    return output.getvalue()


def _attributes(tag: str) -> defaultdict[str, str]:
    return defaultdict(str, {key: unescape(double or single) for key, double, single in _ATTRIBUTE.findall(tag)})


def _tags(tag: str, xml: str) -> list[defaultdict[str, str]]:
    return [_attributes(found) for found in re.findall(rf"<(?:\w+:)?{tag}(?=[\s/>])([^<]*)", xml)]


def _number_formats(styles: str) -> tuple[list[bytes], dict[bytes, Shown]]:
    """Return the cell styles that show a percentage, and those that show a currency or thousands.

    A built-in format that is not spelled out shows the reader's own currency, so it says nothing.
    """
    head, _, cell_styles = styles.partition("cellXfs")  # conditional formats come later, and reuse the ids
    codes = {tag["numFmtId"]: tag["formatCode"].partition(";")[0] for tag in _tags("numFmt", head)}
    percents, shown = [], {}
    for number, style in enumerate(_tags("xf", cell_styles)):
        code = codes.get(style["numFmtId"], "")
        if style["numFmtId"] in _BUILT_IN_PERCENTS or "%" in _LITERAL.sub("", code):
            percents.append(b"%d" % number)
        currency = re.search(CURRENCY, _UNSHOWN.sub("", _LOCALE.sub(r" \1 ", code)))
        commas = _SCALING.search(_LITERAL.sub("", code))
        if currency or commas:
            shown[b"%d" % number] = Shown(currency[0] if currency else "", 1000.0 ** len(commas[1]) if commas else 1.0)
    return percents, shown


def _xlsx_cells(xml: bytes) -> int:
    columns = max((column_number(letters.decode()) for letters in set(_XLSX_COLUMN.findall(xml))), default=0)
    return columns * max(map(int, _XLSX_ROW.findall(xml)), default=0)


def _xlsx_marks(xml: bytes, percent_styles: list[bytes], shown: dict[bytes, Shown]) -> CellFormats:
    def tag_before(offset: int) -> bytes:
        start = xml.rfind(b"<c ", max(offset - _END_BYTES, 0), offset)
        return xml[start : xml.find(b">", start)] if start >= 0 else b""

    def places(tags: list[bytes]) -> list[Place]:
        addresses = filter(None, map(_ADDRESS.search, tags))
        return [(int(found[2]) - 1, column_number(found[1].decode()) - 1) for found in addresses]

    styled = rb'<c [^<>]*\bs="(?:%b)"[^<>/]*>' % b"|".join(percent_styles)
    empty = (tag_before(found.start()) for found in _NO_RESULT.finditer(xml))
    return CellFormats(
        places(re.findall(styled, xml)) if percent_styles else [],
        {
            (int(row) - 1, column_number(column.decode()) - 1): shown[style]
            for column, row, style in _STYLED.findall(xml[:_END_BYTES])
            if style in shown
        },
        places([tag for tag in empty if b't="str"' not in tag]),  # whose result is the empty text
    )


def _survey_ods(name: str, xml: bytes, marks: defaultdict[str, CellFormats]) -> None:
    sheet = CellFormats()
    cells = top = row = column = last_row = last_column = 0
    for kind, tag in (found.groups() for found in _ODS_TAG.finditer(xml)):
        repeats = int(found[1]) if (found := _ODS_REPEATS.search(tag)) else 1
        if kind == b"table":
            cells, row, last_row, last_column = cells + last_row * last_column, 0, 0, 0
            sheet = marks[_attributes(tag.decode(errors="replace"))["name"]]
        elif kind == b"table-row":
            top, row, column = row, row + repeats, 0
        else:
            left, column = column, column + repeats
            if b"value" in tag:
                last_row, last_column = row, max(last_column, column)
                check_cells(cells + last_row * last_column, name)
            elif b":formula=" in tag:
                sheet.uncalculated.append((top, left))
            if b'value-type="percentage"' in tag:
                sheet.percents += [(down, across) for down in range(top, row) for across in range(left, column)]
            if b"value" in tag and (money := _ODS_CURRENCY.search(tag)):
                sheet.formats |= {(top, across): Shown(money[1].decode()) for across in range(left, column)}
            if spans := {way: int(count) - 1 for way, count in _ODS_SPAN.findall(tag)}:
                sheet.merged.append(((top, left), (top + spans.get(b"rows", 0), left + spans.get(b"columns", 0))))
