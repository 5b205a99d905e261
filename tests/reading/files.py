"""Small files built for the reader's tests."""

import csv
import io
import zipfile
from datetime import date
from html import escape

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
