"""PDFs and text aligned by spaces, whose cells come from positions."""

import io
from concurrent.futures import ThreadPoolExecutor

import pandas as pd
import pytest
from PIL import Image

from forecasting import InputError
from forecasting.reading.formats.progress import watched
from tests.support.command import floorcast
from tests.support.files import drawn_pdf, load, notes, pdf, placed, spaced, spaced_lines, values

MONTHS = pd.period_range("2023-01", periods=12, freq="M")
HEAD = ["Month", "North", "South"]
BODY = [[month.strftime("%b-%y"), f"{71_400_100 + at:,}", f"{200_300 + at:,}"] for at, month in enumerate(MONTHS)]
BOTH = {
    "North": {str(month): 71_400_100 + at for at, month in enumerate(MONTHS)},
    "South": {str(month): 200_300 + at for at, month in enumerate(MONTHS)},
}


def read(content):
    dataset = load(content)
    assert notes(dataset) == []
    return values(dataset)


def test_regulators_reports(regulator_reports):
    expected = pd.read_csv(regulator_reports / "expected.csv", dtype={"period": str})
    rows = list(expected.itertuples())
    assert rows
    for row in rows:
        table = floorcast("read", regulator_reports / row.files).table
        holders = table.series[(table.period == row.period) & ((table.value - row.value).abs() < 0.01)]
        name = next(holder for holder in holders if row.name in holder.lower())
        assert tuple(table.period[table.series == name].iloc[[0, -1]]) == (row.first, row.last)


@pytest.mark.parametrize(
    "content",
    [
        spaced([HEAD, *BODY]),
        spaced([["Revenue, by month"], HEAD, ["-" * 30], *BODY]),
        "\n".join(map(" ".join, [HEAD, *BODY])),
        "\n".join(map(" ".join, [HEAD, *([f"{month[:3]} 2023", "$", north, south] for month, north, south in BODY)])),
        pdf([HEAD, *BODY], per_page=5),
        *(pdf([HEAD, *BODY], matrix=turn) for turn in (b"0 1 -1 0 0 0", b"-1 0 0 -1 0 0", b"0 -1 1 0 0 0")),
        drawn_pdf(sorted(placed(spaced_lines([HEAD, *BODY])), key=lambda cell: cell[1] // 60)),
    ],
    ids=["aligned", "ruled", "single spaces", "symbols", "pages", "90°", "180°", "270°", "drawn by column"],
)
def test_the_same_table(content):
    assert read(content) == BOTH


def test_what_each_page_repeats_is_dropped():
    def page(number, rows):
        lines = spaced_lines([["1/2/24, 8:10 PM"], [f"Revenue, page {number} of 2"], HEAD, *rows, ["Unaudited"]])
        return [*placed(lines), (str(number), 150, 700)]

    assert read(drawn_pdf(page(1, BODY[:7]), page(2, BODY[7:]))) == BOTH


def test_a_page_for_each_property():
    pages = [[[name], ["Month", "Win"], *([row[0], row[at]] for row in BODY)] for at, name in enumerate(BOTH, 1)]
    assert read(drawn_pdf(*(placed(spaced_lines(page)) for page in pages))) == BOTH


def test_columns_that_go_on_to_another_page():
    pages = [row[:2] for row in [HEAD, *BODY]], [row[2:] for row in [HEAD, *BODY]]
    assert read(drawn_pdf(*(placed(["   ".join(row) for row in page]) for page in pages))) == BOTH


def test_each_sheet_keeps_the_columns_that_follow_it():
    halves = [HEAD, *BODY[:6]], [HEAD, *BODY[6:]]
    for order in ((0, 0), (0, 1), (1, 0), (1, 1)), ((0, 0), (1, 0), (0, 1), (1, 1)):
        pages = (["   ".join(row[2:] if right else row[:2]) for row in halves[half]] for half, right in order)
        assert read(drawn_pdf(*map(placed, pages))) == BOTH


def test_a_wrapped_heading_that_is_drawn_last():
    cells = [(text, x, y + 14) for text, x, y in placed(spaced_lines([HEAD, *BODY]))]
    _, x, y = north = cells.pop(1)
    assert list(read(drawn_pdf([*cells, ("Far", x, y - 12), north]))) == ["Far North", "South"]


def test_a_footnote_mark_is_no_digit():
    cells = placed(spaced_lines([HEAD, *BODY]))
    marked = [piece for text, x, y in cells for piece in ((text, x, y), ("1", x + 6 * len(text), y - 4, 6))]
    assert read(drawn_pdf(marked)) == BOTH


def test_wrapped_cells_and_a_label_centred_on_its_rows():
    def rows(top, first):
        for at in range(3):
            yield from ((f"2024-0{at + 1}", 120, top + 20 * at), (f"{first + at}", 230, top + 20 * at))

    head = [("Casino", 20, 26), ("Month", 120, 26), ("Gross", 220, 20), ("win", 226, 32)]
    page = [*head, ("Hollywood at", 20, 74), ("Penn", 20, 86), *rows(60, 11), ("Rivers", 20, 140), *rows(120, 21)]
    found = read(drawn_pdf(page))
    assert {name: list(by_period.values()) for name, by_period in found.items()} == {
        "Hollywood at Penn": [11, 12, 13],
        "Rivers": [21, 22, 23],
    }


def test_blocks_side_by_side_with_currency_at_the_left():
    content = """
                 Mobile                        Retail
             Handle      GGR               Handle      GGR
    Jul-25  $  4,100  $   410     Jul-25  $   300   $   30
    Aug-25     4,200      420     Aug-25      310        -
    Sep-25     4,300     (43)     Sep-25      320       32
    """
    for form in (content, drawn_pdf(placed(content.splitlines()))):
        found = read(form)
        assert list(found["Mobile / GGR"].values()) == [410, 420, -43]
        assert found["Retail / GGR"] == {"2025-07": 30, "2025-09": 32}


def test_a_short_line_without_positions_is_not_guessed_at():
    dataset = load("\n".join(map(" ".join, [HEAD, *BODY[:3], BODY[3][::2], *BODY[4:]])))
    assert "line 5: This line does not have 2 figures" in notes(dataset)[0]
    assert "2023-04" not in values(dataset)["North"]


@pytest.mark.parametrize("content", ["Month,Win\nJan 24,100\nFeb 24,200", "Month, Win\n2024-01, 100\n2024-02, 200"])
def test_commas_beside_spaces_still_separate(content):
    assert read(content) == {"Win": {"2024-01": 100, "2024-02": 200}}


def scan():
    output = io.BytesIO()
    Image.new("1", (50, 50)).save(output, "PDF")
    return output.getvalue()


LOCKED = b"/ID[<00><00>]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<%b>/U<%b>>>" % (b"11" * 32, b"22" * 32)


@pytest.mark.parametrize(
    ("content", "cause"),
    [(scan(), "scan"), (pdf(BODY, trailer=LOCKED), "is encrypted"), (pdf([["Dear colleague"]]), "no table")],
    ids=["scan", "encrypted", "prose"],
)
def test_refusals_name_the_cause(content, cause):
    with pytest.raises(InputError, match=cause):
        load(content)


def test_only_a_long_pdf_shows_progress():
    shares = []
    with watched(lambda done, words: shares.append(done)):
        load(pdf([HEAD, *BODY]), pdf([HEAD, *BODY], per_page=1))
    assert shares == [page / 13 for page in range(1, 14)]


def test_threads_read_at_once():
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(read, [pdf([HEAD, *BODY], per_page=3)] * 12)) == [BOTH] * 12
