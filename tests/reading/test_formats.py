"""Workbooks' hidden and merged parts, encodings, web pages, zips and Parquet."""

import io
import os
import random
import subprocess
import sys
import tracemalloc
import zipfile
from contextlib import suppress

import openpyxl
import pandas as pd
import pytest
import xlsxwriter

from forecasting import InputError
from forecasting.reading import limits
from tests.support.files import html, load, notes, ods, pdf, spaced, text_file, values, xlsx, zipped

ROWS = [["Month", "Win"], *([f"2023-{month:02}", 100 + month] for month in range(1, 13))]
WIN = {"Win": dict(ROWS[1:])}


def edited(edit, **sheets):
    book, output = openpyxl.load_workbook(io.BytesIO(xlsx(**sheets))), io.BytesIO()
    edit(book)
    book.save(output)
    return output.getvalue()


def parquet(frame):
    return frame.to_parquet()


@pytest.mark.parametrize("state", ["hidden", "veryHidden"])
def test_a_hidden_sheet_is_read_only_when_named(state):
    plan = [ROWS[0], ["2024-01", 1], ["2024-02", 2]]
    content = edited(lambda book: setattr(book["Plan"], "sheet_state", state), Actual=ROWS, Plan=plan)
    assert values(load(content)) == WIN
    assert "sheet Plan: This sheet is hidden" in notes(load(content), "skipped")[0]
    assert values(load(content, sheet="plan")) == {"Win": dict(plan[1:])}


@pytest.mark.parametrize(
    ("write", "cell", "words"),
    [
        (lambda rows: xlsx(A=rows), "#REF!", "#REF! is a formula's error"),
        (text_file, "#REF!", "#REF! is a formula's error"),
        (lambda rows: xlsx(A=rows), "=B2*2", "This formula has no stored result"),
    ],
)
def test_cells_that_lost_their_value_are_named(write, cell, words):
    (problem,) = notes(load(write([*ROWS, ["2024-01", cell], ["2024-02", cell]])))
    assert f"cell B14: {words}" in problem
    assert problem.endswith("Also in B15.")


def test_a_sheet_of_formulas_without_results_is_refused_for_that():
    with pytest.raises(InputError, match="B2: This formula has no stored result"):
        load(xlsx(A=[ROWS[0], *([month, "=1+1"] for month, _ in ROWS[1:])]))


@pytest.mark.parametrize(("shown", "is_rate"), [("0.00%", True), ("0.0%;(0.0%)", True), ('0.0"%"', False)])
def test_a_percent_format_makes_a_rate(shown, is_rate):
    def edit(book):
        for cell in book["A"]["B"]:
            cell.number_format = shown

    found = load(edited(edit, A=[["Month", "Slots"], ["2024-01", 0.01234], ["2024-02", 0.09]]))["Slots"]
    assert (found.values.tolist(), found.unit.kind in ("rate", "hold")) == ([0.01234, 0.09], is_rate)


@pytest.mark.parametrize(
    ("shown", "heading", "currency"),
    [
        (r'"$"#,##0_);\("$"#,##0\)', "Win", "$"),
        ("#,##0 [$€-407]", "Win", "€"),
        ("[$-409]#,##0", "Win", ""),
        ('"$"#,##0', "Win, MOP", "MOP"),
        (r"#,##0_€", "Win", ""),
        (r"\R\$ #,##0", "Win", "R$"),
        ('"NT$"#,##0', "Win", "NT$"),
        ("#,##0", "Win (CLP millions)", "CLP"),
    ],
)
def test_a_currency_format_counts_for_its_own_column_unless_the_heading_names_another(shown, heading, currency):
    def edit(book):
        for cell in book["A"]["B"]:
            cell.number_format = shown

    found = load(edited(edit, A=[["Month", heading, "Drop"], ["2024-01", 10, 70], ["2024-02", 12, 90]]))
    assert [column.unit.currency for column in found.series] == [currency, ""]


def test_merged_ranges_cover_their_own_columns_and_a_figure_counts_once():
    def edit(book):
        for cells in ("A1:D1", "A2:A3", "B2:C2", "B6:C6"):
            book["A"].merge_cells(cells)

    head = [["Revenue"], ["Month", "Caesars"], ["", "Slots", "Tables", "Statewide"]]
    workbook = edited(edit, A=[*head, ["2024-01", 1, 2, 7], ["2024-02", 3, 4, 8], ["2024-03", 5, "", 9]])
    page = """<h1>Revenue</h1><table><tr><th rowspan=2>Month<th colspan=2>Caesars<th rowspan=2>Statewide
        <tr><th>Slots<th>Tables<tr><td>2024-01<td>1<td>2<td>7<tr><td>2024-02<td>3<td>4<td>8
        <tr><td>2024-03<td colspan=2>5<td>9</table>"""
    printed = """
                     Caesars           Borgata
        Month     Slots  Tables     Slots  Tables   Statewide
        2024-01       1       2        11      12           7
        2024-02       3       4        13      14           8
        2024-03       5                15      16           9"""
    for content in (workbook, page, printed):
        found = {
            name: list(by_period.values())
            for name, by_period in values(load(content)).items()
            if "Borgata " not in name
        }
        assert found == {"Caesars Slots": [1, 3, 5], "Caesars Tables": [2, 4], "Statewide": [7, 8, 9]}


def test_a_spacer_under_a_merged_heading_is_no_series():
    head = [["", "Prior"], ["", "period", "Counties"], ["Month", "fines", "Albany", "", "Fulton"]]
    rows = [*head, ["2024-01", 1, 2, 0, 3], ["2024-02", 4, 5, 0, 6]]
    assert len(load(edited(lambda book: book["A"].merge_cells("C2:E2"), A=rows))) == 3


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        ("博彩毛收入", "big5"),
        ("博彩毛收入", "gbk"),
        ("路氹金光大道博彩毛收入", "big5hkscs"),
        ("髙島屋の売上の合計", "cp932"),
        ("똠방각하 매출 합계", "cp949"),
        ("รายได้จากการพนันรายเดือน", "cp874"),
        *((name, "cp1252") for name in ("São João", "Côte d’Azur", "Größe", "Crédits joués", "Conceição")),
        *((name, code) for name in ("Café", "Peñasco", "Win £", "Harrah’s") for code in ("cp1252", "utf-8", "utf-16")),
    ],
)
def test_encodings(name, encoding):
    dataset = load(text_file([["Month", name], *ROWS[1:]], encoding=encoding))
    assert values(dataset) == {name: WIN["Win"]}
    assert any("not UTF-8" in note for note in notes(dataset, "assumed")) != encoding.startswith("utf")


@pytest.mark.parametrize("stray", [b"\0", b"\x81", b"\xff"])
def test_one_stray_byte_costs_nothing(stray):
    assert values(load(text_file(ROWS) + stray)) == WIN


def test_a_page_gives_only_what_a_reader_would_see():
    rows = "".join(f"<tr><td>{month}<td><i hidden>9</i><b>1</b>{win - 100:02}<sup>2</sup>" for month, win in ROWS[1:])
    page = f"""<!doctype html><script>document.write("<table><tr><td>2020-01<td>5")</script>
        <table><tr><td>Menu<td><table><tr><th>Month<th>Win{rows}</table></table>"""
    assert values(load(page)) == WIN


@pytest.mark.parametrize(
    "change",
    [
        lambda page: page.replace("<th>Win", "<th><button>Win</button>"),
        lambda page: page.replace("<tr><td>2023-02", "<tr><td><b>2023-02"),
        lambda page: page.replace("<th>Win", "<th>Win<td rowspan=0>Note"),
        lambda page: f'<img src="data:image/png;base64,{"A" * 11_000_000}">{page}',
        lambda page: page.replace("<td>105", "<td><table><tr><td>$<td>105</table>"),
    ],
    ids=["button", "unclosed", "rowspan=0", "image", "table in a cell"],
)
def test_a_page_reads_as_a_browser_shows_it(change):
    page = "<table><tr><th>Month<th>Win" + "".join(f"<tr><td>{month}<td>{win}" for month, win in ROWS[1:])
    assert values(load(change(page))) == WIN


def test_a_page_may_declare_its_encoding():
    page = b'<meta charset="iso-8859-2">' + html(ROWS).replace(b"Win", "Ő".encode("iso-8859-2"))
    assert list(load(page)) == ["Ő"]


def test_a_pdf_may_follow_a_byte_order_mark():
    assert values(load(b"\xef\xbb\xbf" + pdf(ROWS))) == WIN


def test_a_conditional_format_or_one_for_time_does_not_change_amounts():
    with xlsxwriter.Workbook(output := io.BytesIO()) as book:
        sheet = book.add_worksheet()
        sheet.write_column(0, 0, [month for month, _ in ROWS])
        sheet.write_column(0, 1, [win for _, win in ROWS], book.add_format({"num_format": "[h]:mm"}))
    with zipfile.ZipFile(output) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    rule = b'<dxfs count="1"><dxf><numFmt numFmtId="164" formatCode="0%"/></dxf></dxfs>'
    parts["xl/styles.xml"] = parts["xl/styles.xml"].replace(b'<dxfs count="0"/>', rule)
    dataset = load(zipped(parts))
    assert (values(dataset), dataset["Win"].unit.kind) == (WIN, "win")
    parts["xl/worksheets/sheet1.xml"] = parts["xl/worksheets/sheet1.xml"].replace(b">105<", b">1.2e9<")
    assert values(load(zipped(parts))) == {"Win": WIN["Win"] | {"2023-05": 1.2e9}}


@pytest.mark.parametrize("shown", [46, "[mm]:ss", "[H]:MM;@"])
def test_any_format_for_a_duration_keeps_a_large_amount(shown):
    with xlsxwriter.Workbook(output := io.BytesIO()) as book:
        sheet = book.add_worksheet()
        sheet.write_column(0, 0, ["Month", "2024-01", "2024-02"])
        sheet.write_column(0, 1, ["Win", 1.2e9, 5], book.add_format({"num_format": shown}))
    assert load(output.getvalue())["Win"].values.tolist() == [1.2e9, 5]


@pytest.mark.parametrize(
    ("index", "start"),
    [
        (pd.period_range("2024Q1", periods=8, freq="Q-JUN"), "2023Q3"),
        (pd.period_range("2024-01-01", periods=8, freq="W"), "2024-01-01/2024-01-07"),
        (pd.RangeIndex(2016, 2024, name="Year"), "2016"),
    ],
)
def test_a_parquet_index(index, start):
    assert str(load(parquet(pd.DataFrame({"Win": range(50, 58)}, index)))["Win"].start) == start


def test_a_page_cannot_include_a_file(tmp_path):
    (tmp_path / "other").write_text("Elsewhere")
    entity = f'<?xml version="1.0"?><!DOCTYPE html [<!ENTITY x SYSTEM "{(tmp_path / "other").as_uri()}">]>'
    assert list(load(entity.encode() + html(ROWS).replace(b"Win", b"&x;"))) == ["&x"]


def test_a_zip_unpacks_no_more_than_it_declares():
    content = bytearray(zipped({"a.csv": bytes(50 * 2**20)}))
    size_at = content.rindex(b"PK\x01\x02") + 24
    content[size_at : size_at + 4] = (100).to_bytes(4, "little")
    tracemalloc.start()
    with pytest.raises(InputError, match="damaged"):
        load(bytes(content))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 5 * 2**20


def test_zips_within_a_zip_share_its_limit(monkeypatch):
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", 2**20)
    with pytest.raises(InputError, match="limit of 1 MB"):
        load(zipped({"a.zip": zipped({"a.csv": bytes(600_000)}), "b.csv": bytes(600_000)}))


def test_a_zip_is_its_files():
    inner = zipped({"c.xls": html([ROWS[0], *ROWS[9:]])})
    members = {"a/1.xlsx": xlsx(A=ROWS[:5]), "b.pdf": pdf([ROWS[0], *ROWS[5:9]]), "more.zip": inner}
    dataset = load(zipped(members | {"__MACOSX/._b.pdf": b"\0\5", "empty.csv": b""}))
    assert (values(dataset), notes(dataset)) == (WIN, ["empty.csv is empty."])


@pytest.mark.parametrize("indexed", [True, False])
def test_parquet(indexed):
    frame = pd.DataFrame(ROWS[1:], columns=ROWS[0]).astype({"Month": "datetime64[ns]"})
    assert values(load(parquet(frame.set_index("Month").to_period() if indexed else frame))) == WIN


@pytest.mark.parametrize(
    ("build", "cause"),
    [
        (lambda: zipped({f"{at}.csv": b"" for at in range(limits.MAX_MEMBERS + 1)}), "limit of 1,000 files"),
        (lambda: zipped({"a": zipped({"b": zipped({"c": zipped({"d": text_file(ROWS)})})})}), "limit of 3 deep"),
        (lambda: b"<div>" * 5000 + html(ROWS), "nested beyond the limit"),
        (lambda: b"a  1  " * limits.MAX_LINE, "line beyond the limit"),
        (lambda: (html(ROWS[:2]) + html([[1, 2, 3]] * 2)) * limits.MAX_TABLES, "limit of 500 different tables"),
        (lambda: b"<html><p>Loading", "no table"),
        (lambda: b'<?xml version="1.0"?><Workbook><Table><Row/></Table></Workbook>', "XML spreadsheet"),
        (lambda: b"PAR1 and no more", "damaged"),
    ],
)
def test_refusals_name_the_cause(build, cause):
    with pytest.raises(InputError, match=cause):
        load(build())


def test_a_csv_loads_no_other_formats_library():
    code = (
        "import sys; from forecasting.reading import *;"
        "read_files([('a', b'm,a\\n2024-01,1\\n2024-02,2')], ReadOptions());"
        "print({'pypdfium2', 'selectolax', 'pyarrow.parquet'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


TABLE = [["Revenue 2023"], ["", "Slots", "", "Tables"], ["Month", "Win", "Drop", "Win"]]
TABLE += [[month, f"$ {win},000", "-", win] for month, win in ROWS[1:7]]
SAMPLES = {
    "pdf": lambda: pdf(TABLE, per_page=6),
    "html": lambda: html(TABLE).replace(b"<td>Slots", b"<td colspan=2 rowspan=2>Slots"),
    "aligned": lambda: spaced(TABLE),
    "single spaces": lambda: "\n".join(" ".join(map(str, row)) for row in TABLE).encode(),
    "csv": lambda: text_file(TABLE),
    "zip": lambda: zipped({"a.csv": text_file(TABLE), "b.ods": ods(TABLE)}),
    "parquet": lambda: parquet(pd.DataFrame(ROWS[1:], columns=ROWS[0])),
}


ROUNDS = int(os.environ.get("FLOORCAST_FUZZ_ROUNDS", 100))


@pytest.mark.parametrize("kind", SAMPLES)
def test_a_damaged_file_is_read_or_refused(kind):
    whole, chance = SAMPLES[kind](), random.Random(kind)
    for _ in range(ROUNDS // 5 if kind in ("pdf", "html") else ROUNDS):  # each of those starts a process
        content = bytearray(whole)
        for _ in range(chance.randint(1, 8)):
            at, source, size = chance.randrange(len(content)), chance.randrange(len(whole)), chance.choice([1, 1, 2, 9])
            new = chance.choice([whole[source : source + size], chance.randbytes(1), b" " * size, b"9", b"\n"])
            content[at : at + chance.choice([len(new), len(new), 0, size])] = new
        with suppress(InputError):
            load(bytes(content))
