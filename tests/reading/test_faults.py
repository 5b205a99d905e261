import io
import subprocess
import sys
import zipfile
from contextlib import suppress

import pytest
import xlsxwriter

from forecasting import InputError
from forecasting.core.home import APP_FOLDER
from forecasting.reading import limits
from tests.support.files import drawn_pdf, load, notes, ods, text_file, values, xlsx

ROWS = [["Month", "Win", "Drop"], *([f"2023-{month:02}-28", 100 + month, 900 + month] for month in range(1, 13))]


def with_cell(row, column, cell):
    return [[cell if (r, c) == (row, column) else old for c, old in enumerate(line)] for r, line in enumerate(ROWS)]


@pytest.mark.parametrize(
    ("rows", "words"),
    [
        (with_cell(6, 0, "6/30/20203"), "cell A7: “6/30/20203” is not a date"),
        (with_cell(6, 0, "2023-06-31"), "cell A7: “2023-06-31” is not a date"),
        (with_cell(6, 0, "2203-06-28"), "cell A7: “2203-06-28” is 179 years from"),
        (with_cell(6, 0, ""), "cell A7: These figures have no date"),
        (with_cell(6, 1, "pending"), "cell B7: “pending” is not a number"),
        (with_cell(6, 1, "1e999"), "cell B7: “1e999” is not a number"),
        ([*ROWS, ["2023-06-28", 5, 906]], "cell B14: Win has two different values for 2023-06, 5 here and 106 in B7"),
        ([*ROWS[:6], ["2023-06-28", 1, 106, 906], *ROWS[7:]], "cell D7: This row has more cells than the header"),
    ],
)
def test_a_bad_cell_is_named_and_costs_only_itself(rows, words):
    dataset = load(text_file(rows))
    (problem,) = notes(dataset)
    assert words in problem
    assert values(dataset)["Win"] == {f"2023-{month:02}": 100 + month for month in range(1, 13) if month != 6}


def test_a_repeated_heading_is_mended_from_the_other_blocks_and_reported():
    months = [f"2024-0{month}" for month in range(1, 8)]
    slipped = [*months[:2], months[3], *months[3:]]
    dataset = load(
        text_file([["Alpha", *months], ["Win", *range(1, 8)], [], ["Beta", *slipped], ["Win", *range(11, 18)]])
    )
    assert dataset["Beta"].values.tolist() == list(range(11, 18))
    assert "cell D4: “2024-04” is repeated" in notes(dataset)[0]


def test_a_doubtful_name_is_reported_and_not_joined():
    dataset = load("m,Hollywood Casino\n2024-01,1\n2024-02,2", "m,Hlloywood Casino\n2024-03,3\n2024-04,4")
    assert len(dataset) == 2
    assert "spell them alike" in notes(dataset)[0]


def test_a_bad_file_does_not_cost_the_good_one():
    dataset = load(b"", text_file(ROWS))
    assert (list(dataset), notes(dataset)) == (["Win", "Drop"], ["file1 is empty."])


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b" \n", "is empty"),
        (xlsx(Sheet1=[]), "is empty"),
        (b"%PDF-1.7 1 0 obj", "damaged"),
        (bytes(range(256)), "not a table"),
        (b"Dear colleague,\nplease see attached.", "no figures"),
        (xlsx(Sheet1=ROWS)[:900], "damaged"),
        (b"\xd0\xcf\x11\xe0" + bytes(600), "encrypted"),
        (b'Month,Win,Note\n2024-01,1,\n2024-02,2,"big\n2024-03,3,', "row 3 has a cell that never ends"),
        (b"Casino,Win\nAlpha,5\nBeta,6", "one month"),
        (b"Month,Casino,Win\n2024-03,Alpha,5\n2024-03,Beta,6", "one period"),
        (b"Month,Win\nJan,5\nFeb,6", "no year"),
        (b"Day,Win\nMar 10,5\nMar 11,6\nMar 12,7", "no year"),
        (b"Day,Win\n2024-01-01,5\n2024-01-15,6\n2024-01-29,7", "14 days apart"),
        (text_file(with_cell(6, 0, "9999-12-31")), "cell A7.*limit of 200 years"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals_name_the_cause(content, cause):
    with pytest.raises(InputError, match=cause):
        load(content)


def test_a_workbook_with_a_damaged_directory_is_read_or_refused():
    content = ods(ROWS)
    for at in range(content.index(b"PK\x01\x02"), len(content)):
        with suppress(InputError):
            load(content[:at] + b"\xc7" + content[at + 1 :])


def far_off_xlsx():
    output = io.BytesIO()
    with xlsxwriter.Workbook(output) as book:
        sheet = book.add_worksheet()
        sheet.write("A1", "Month")
        sheet.write("XFD1048576", 1)
    return output.getvalue()


def far_off_ods():
    cells = (
        '<table:table-cell table:number-columns-repeated="90"/><table:table-cell office:value-type="float" '
        'office:value="1"/>'
    )
    return ods(
        ROWS, f'<table:table-row table:number-rows-repeated="1000000"/><table:table-row>{cells}</table:table-row>'
    )


def zip_bomb():
    output = io.BytesIO()
    with (
        zipfile.ZipFile(output, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("xl/a.xml", "w") as part,
    ):
        for _ in range(limits.MAX_UNPACKED_BYTES // 2**20 + 1):
            part.write(bytes(2**20))
    return output.getvalue()


@pytest.mark.skipif(sys.platform != "linux", reason="the memory cap needs Linux")
@pytest.mark.parametrize(
    "build",
    [
        far_off_xlsx, far_off_ods, zip_bomb,
        lambda: bytes(limits.MAX_BYTES + 1),
        lambda: b"," * 20_000 + b"\n1" * 20_000,
        lambda: text_file(with_cell(6, 0, "9999-12-31")),
        lambda: b"<table>" + b"<tr><td colspan=1000 rowspan=60000>x" * 20_000,
        lambda: drawn_pdf(*[[]] * (limits.MAX_PAGES + 1)),
    ],
    ids=["far-off xlsx cell", "far-off ods cell", "unpacked size", "bytes", "one very wide row", "year 9999", "spans",
         "pages"],
)  # fmt: skip
def test_limits_are_refused_under_a_memory_cap(build, tmp_path):
    path = tmp_path / "input"
    path.write_bytes(build())
    code = (
        "import resource; resource.setrlimit(resource.RLIMIT_DATA, (2**30,) * 2); "
        "from forecasting.cli.commands import main; main()"
    )
    run = subprocess.run([sys.executable, "-c", code, "read", path], capture_output=True, text=True, cwd=APP_FOLDER)
    assert (run.returncode, "the limit of" in run.stderr) == (2, True), run.stderr
