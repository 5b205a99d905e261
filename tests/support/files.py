"""Small files built for the reader's tests."""

import csv
import io
import re
import zipfile
from binascii import hexlify
from datetime import date
from html import escape
from itertools import zip_longest

import openpyxl

from forecasting.reading import read_files
from forecasting.reading.options import ReadOptions
from forecasting.series.periods import labels


def text_file(rows, delimiter=",", encoding="utf-8"):
    output = io.StringIO()
    csv.writer(output, delimiter=delimiter).writerows(rows)
    return output.getvalue().encode(encoding)


def xlsx(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append([None if cell == "" else cell for cell in row])
    output = io.BytesIO()
    book.save(output)
    return output.getvalue()


def _ods_cell(cell):
    if isinstance(cell, date):
        return f'<table:table-cell office:value-type="date" office:date-value="{cell}"/>'
    if not isinstance(cell, str):
        return f'<table:table-cell office:value-type="float" office:value="{cell}"/>'
    text = f'<table:table-cell office:value-type="string"><text:p>{escape(cell)}</text:p></table:table-cell>'
    return text if cell else "<table:table-cell/>"


def ods(rows, extra=""):
    body = "".join(f"<table:table-row>{''.join(map(_ods_cell, row or ['']))}</table:table-row>" for row in rows)
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"' for name in ("office", "table", "text")
    )
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f'<office:document-content {spaces}><office:body><office:spreadsheet><table:table table:name="Sheet1">'
            f"{body}{extra}</table:table></office:spreadsheet></office:body></office:document-content>",
        )
    return output.getvalue()


def html(rows):
    body = "".join(f"<tr>{''.join(f'<td>{escape(str(cell))}' for cell in row)}" for row in rows)
    return f"<html><table>{body}</table>".encode()


def spaced_lines(rows):
    """Text set left in the first column and right in the others. A row of one cell is a title."""
    rows = [[str(cell) for cell in row] for row in rows]
    table = [row for row in rows if len(row) > 1]
    widths = [max(map(len, column)) + 3 for column in zip_longest([""], *table, fillvalue="")]
    return [
        "".join(cell.rjust(widths[at]) if at else cell.ljust(widths[0]) for at, cell in enumerate(row)) for row in rows
    ]


def spaced(rows):
    return "\n".join(spaced_lines(rows)).encode()


def drawn_pdf(*pages, trailer=b"", matrix=b"1 0 0 1 0 0"):
    """Each page lists (text, x, y) or (text, x, y, size), with y down. A character is 0.6 of the size wide."""
    font = b"<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Courier/Encoding/WinAnsiEncoding>>>>>>"
    kids = b" ".join(b"%d 0 R" % (3 + 2 * at) for at in range(len(pages)))
    objects = [b"<</Type/Catalog/Pages 2 0 R>>", b"<</Type/Pages/Count %d/Kids[%b]>>" % (len(pages), kids)]
    for page in pages:
        stream = matrix + b" cm\n" + b"\n".join(
            b"BT /F %d Tf %.1f %.1f Td <%b> Tj ET" % (*(size or [10]), x, 2000 - y, hexlify(text.encode("cp1252")))
            for text, x, y, *size in page
        )  # fmt: skip
        box = b"/MediaBox[-9000 -9000 9000 9000]"
        objects.append(b"<</Type/Page/Parent 2 0 R%b/Resources%b/Contents %d 0 R>>" % (box, font, len(objects) + 2))
        objects.append(b"<</Length %d>>stream\n%b\nendstream" % (len(stream), stream))
    content, index = b"%PDF-1.4\n", b"xref\n0 %d\n0000000000 65535 f \n" % (len(objects) + 1)
    for number, body in enumerate(objects, 1):
        index += b"%010d 00000 n \n" % len(content)
        content += b"%d 0 obj\n%b\nendobj\n" % (number, body)
    end = b"trailer<</Root 1 0 R/Size %d%b>>\nstartxref\n%d\n%%%%EOF" % (len(objects) + 1, trailer, len(content))
    return content + index + end


def placed(lines):
    return [
        (cell[0], 20 + 6 * cell.start(), 20 + 14 * row)
        for row, line in enumerate(lines)
        for cell in re.finditer(r"[^ ]+( [^ ]+)*", line)
    ]


def pdf(rows, per_page=40, **options):
    lines = spaced_lines(rows)
    return drawn_pdf(*(placed(lines[at : at + per_page]) for at in range(0, len(lines), per_page)), **options)


def zipped(members):
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return output.getvalue()


def load(*contents, **options):
    files = [
        (f"file{number}", content.encode() if isinstance(content, str) else content)
        for number, content in enumerate(contents, 1)
    ]
    return read_files(files, ReadOptions(**options))


def values(dataset):
    """{name: {period: value}}, without the gaps."""
    return {
        name: {
            period: value
            for period, value in zip(labels(series.periods), series.values.tolist(), strict=True)
            if value == value
        }
        for name, series in dataset.items()
    }


def notes(dataset, kind="problem"):
    return [str(note) for note in dataset.notes if note.kind == kind]
