"""Corrections made by pointing at cells, which go on working in the next edition."""

import numpy as np
import pytest

from forecasting import InputError
from forecasting.reading import examine
from forecasting.reading.options import ReadOptions
from forecasting.reading.pointing import pointed, pointed_date
from forecasting.saving import file
from forecasting.updates.updating import opened, proposed, reread
from tests.support.command import floorcast
from tests.support.files import load, notes, pdf, text_file, values, xlsx
from tests.support.reports import coded


def point(content, block, action, text="", sheet=0):
    """The corrections for a block such as "B2:C3"."""
    ends = block.split(":")
    rows, columns = range(int(ends[0][1:]) - 1, int(ends[-1][1:])), range(ord(ends[0][0]) - 65, ord(ends[-1][0]) - 64)
    grid = examine([("file1", content)], ReadOptions()).sheets[sheet].grid
    return pointed(grid, rows, columns, action, text)


@pytest.mark.parametrize("write", [text_file, pdf, lambda rows: xlsx(Sheet1=rows)], ids=["csv", "pdf", "xlsx"])
@pytest.mark.parametrize("across", [False, True])
def test_dates_that_were_pointed_at_are_found_in_an_edition_that_has_moved(write, across):
    def edition(*arguments):
        *titles, head = coded((), *arguments[1:])
        table = [head, *coded(*arguments)[len(titles) + 1 :]]
        return write([*titles, *(map(list, zip(*table, strict=True)) if across else table)])

    first = edition((1, 2, 3))
    with pytest.raises(InputError):
        load(first)
    corrections = point(first, "B2:D2" if across else "A3:A5", "dates")
    assert values(load(first, corrections=corrections))["Birch"] == {
        "2025-01": 100_001,
        "2025-02": 100_002,
        "2025-03": 100_003,
    }
    later = load(
        edition((1, 2, 3, 4), [["Amended 2025-05-02"]], ("Alder", "Cedar", "Birch")),
        corrections=corrections,
    )
    assert (values(later)["Birch"]["2025-04"], notes(later)) == (150_004, [])


def test_corrections_are_saved_and_the_command_reads_the_next_edition_with_them(tmp_path):
    first = text_file(coded(range(1, 7)))
    analysis = opened([("a.csv", first)], ReadOptions(corrections=point(first, "A3:A8", "dates")))
    (tmp_path / "saved.json").write_bytes(file.dumps(analysis))
    (tmp_path / "b.csv").write_bytes(later := text_file(coded([7])))
    printed = floorcast("forecast", tmp_path / "saved.json", tmp_path / "b.csv", "--method", "naive").table
    assert (printed.period[0], printed.forecast[0]) == ("2025-08", 50_007)
    assert values(proposed(analysis, [("b.csv", later)]).after.dataset)["Birch"]["2025-07"] == 100_007


def month_report(stamp, size):
    return text_file([["Harbour report"], [f"Close {stamp}"], ["Casino", "Win"], ["Alder", size], ["Birch", 2 * size]])


def test_a_cell_dates_every_edition_but_a_typed_date_only_its_own():
    march, april = month_report("03/P/25", 100), month_report("04/P/25", 110)
    both = load(march, april, corrections=point(march, "A2", "dates"))
    assert values(both)["Birch"] == {"2025-03": 200, "2025-04": 220}
    typed = [*point(march, "B4:B5", "date", "March 2025"), *point(april, "B4:B5", "date", "2025-04")]
    may = load(march, april, month_report("05/P/25", 120), corrections=typed)
    assert values(may) == values(both)
    assert "file3 has figures but no row or column of dates" in notes(may)[0]


def twins(last):
    return text_file(
        [
            row
            for size in (100, 7)
            for row in (["Month", "Win"], *([f"2024-0{m}", size * m] for m in range(1, last + 1)), [])
        ]
    )


def test_tables_that_look_alike_are_named_or_skipped_one_at_a_time():
    named = [*point(twins(2), "A1:B3", "name", "Online"), *point(twins(2), "B6:B7", "name", "Retail")]
    assert {name: own["2024-03"] for name, own in values(load(twins(3), corrections=named)).items()} == {
        "Online": 300,
        "Retail": 21,
    }
    skipped = load(twins(3), corrections=point(twins(2), "A5:B7", "skip"))
    assert (values(skipped), notes(skipped)) == ({"Win": {"2024-01": 100, "2024-02": 200, "2024-03": 300}}, [])


def test_a_column_is_skipped_or_renamed_wherever_it_moves_and_it_can_be_undone():
    first = b"Month,Area,Sum A\n2024-01,900,1\n2024-02,900,2"
    corrections = [*point(first, "B2:B3", "skip"), *point(first, "C1:C3", "name", "Slot win ($000)")]
    moved = [("b.csv", b"Month,Sum A,Tax,Area\n2024-03,3,1,900\n2024-04,4,1,900")]
    analysis = opened(moved, ReadOptions(corrections=corrections))
    assert (list(analysis.dataset), analysis.dataset.series[0].unit.scale) == (["Slot win ($000)", "Tax"], 1000)
    assert list(reread(analysis, 0, ReadOptions()).dataset) == ["Sum A", "Tax", "Area"]


def test_skipping_one_months_table_leaves_the_others():
    content = text_file(
        [row for m in (1, 2, 3) for row in ([f"2024-0{m} report"], ["Casino", "Win"], ["Alder", m], ["Birch", 9])]
    )
    assert values(load(content, corrections=point(content, "A7:B8", "skip")))["Alder"] == {"2024-01": 1, "2024-03": 3}


@pytest.mark.parametrize(
    ("content", "block", "names"),
    [
        (b"Key,K1,K2\nStore,101,102\n2024-01,5,6\n2024-02,7,8", "B2:C2", ["101", "102"]),
        (b"2024-01,5,6\n2024-02,7,8\nCasino,Alder,Birch", "A3:C3", ["Alder", "Birch"]),
        (b",Jan 2024,Feb 2024\n7001,5,7\n7002,6,8", "A2:A3", ["7001", "7002"]),
    ],
    ids=["numbers", "below", "a column"],
)
def test_headings(content, block, names):
    dataset = load(content, corrections=point(content, block, "headings"))
    assert {name: series.values.tolist() for name, series in dataset.items()} == dict(
        zip(names, ([5, 7], [6, 8]), strict=True)
    )


@pytest.mark.parametrize(
    ("text", "period"),
    [
        ("P03-25", "2025-03"),
        ("2503", "2025-03"),
        ("2025/P3", "2025-03"),
        ("act.Mar25", "2025-03"),
        ("W03-25", ""),
        ("P13-25", ""),
    ],
)
def test_a_date_that_is_pointed_at(text, period):
    assert pointed_date(text) == period


@pytest.mark.parametrize(
    ("block", "action", "text", "cause"),
    [
        ("B2:C2", "dates", "", "gives a period"),
        ("B3", "date", "soon", "not a period"),
        ("B3", "name", " ", "Type the name"),
    ],
)
def test_a_correction_that_cannot_work_says_why(block, action, text, cause):
    with pytest.raises(InputError, match=cause):
        point(text_file(coded((1, 2))), block, action, text)


def test_each_cell_says_what_it_was_taken_for():
    content = b"Casino,Jan 2024,Feb 2024,Total\nAlder,1101,1202,2303\n\nSites\nCasino,Area,Staff\nBirch,30000,410"
    (sheet,) = examine([("a.csv", content)], ReadOptions()).sheets
    uses = sheet.cells(range(6), range(4))[1].to_numpy().tolist()
    assert uses[:2] == [["heading", "date", "date", "total"], ["heading", "figure", "figure", "total"]]
    assert (uses[5], sheet.title) == (["", "unused", "unused", ""], "a.csv (2 unused)")
    assert sheet.about(range(1, 2), range(2, 3)) == "C2 is Alder for 2024-02."


@pytest.mark.parametrize("seed", range(60))
def test_any_pointing_gives_a_reading_or_a_reason(seed):
    random = np.random.default_rng(seed)
    content = [
        text_file(coded((1, 2, 3))),
        twins(3),
        month_report("March 2025", 5),
        b",Jan 2024,Feb 2024\nA,5,7\nB,6,8",
    ][seed % 4]
    corrections = []
    for _ in range(8):
        reading = examine([("a.csv", content)], ReadOptions(corrections=corrections))
        assert reading.dataset or reading.refusal
        grid = reading.sheets[0].grid
        ends = [sorted(random.integers(size, size=2)) for size in grid.codes.shape]
        rows, columns = (range(first, last + 1) for first, last in ends)
        try:
            corrections += pointed(
                grid, rows, columns, str(random.choice(["skip", "dates", "date", "headings", "name"])), "2024-05"
            )
        except InputError as error:
            assert "period" in str(error)
