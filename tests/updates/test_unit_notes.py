"""A heading that gains, loses or changes a note of its unit still names the same series."""

import pytest

from forecasting.reading import read_files
from forecasting.reading.meaning.headings import without_unit
from forecasting.reading.options import ReadOptions
from forecasting.updates.updating import proposed
from tests.support.updates import WIN, at_hand, table

NOTES = [(" ($)", 1), (" ($000)", 1e3), (" (in thousands of dollars)", 1e3), (" [USD millions]", 1e6)]


def games(first, last, note="", scale=1):
    """Two games' win from month `first` to before month `last`, counted from January 2020."""
    columns = {f"Slot Win{note}": WIN[first:last] * 4e3 / scale, f"Table Win{note}": WIN[first:last] * 1e3 / scale}
    return table(f"{2020 + first // 12}-{first % 12 + 1:02}", name=f"{first}.csv", **columns)


def in_currency(dataset):
    return [pytest.approx(list(series.values * series.unit.scale)) for series in dataset.series]


@pytest.mark.parametrize(("note", "scale"), NOTES)
@pytest.mark.parametrize(("first", "verdict"), [(12, "continues"), (23, "continues"), (24, "doubtful")])
def test_an_edition_with_a_unit_note_continues_the_series(note, scale, first, verdict):
    """With no shared figure to confirm the new headings, an update asks first."""
    old, new = games(0, 24), games(first, 25, note, scale)
    expected = [list(WIN[:25] * 4e3), list(WIN[:25] * 1e3)]
    assert in_currency(read_files([old, new], ReadOptions())) == expected
    update = proposed(at_hand(old), [new])
    assert (update.verdict, in_currency(update.after.dataset)) == (verdict, expected)


@pytest.mark.parametrize(
    "files",
    [
        [table(**{"Win ($)": WIN[:24]}), table("2022-01", name="next.csv", **{"Win (€)": WIN[24:]})],
        [table(**{"Win ($000)": WIN[:24]}), table("2022-01", name="next.csv", Win=WIN[24:])],
        [
            table(**{"Win ($)": WIN[:24] * 1e3, "Win ($000)": WIN[:24]}),
            table("2022-01", name="next.csv", **{"Win ($000)": WIN[24:]}),
        ],
    ],
    ids=["two currencies", "a thousand times apart", "both in one file"],
)
def test_a_unit_note_that_tells_two_series_apart_is_kept(files):
    assert len(read_files(files, ReadOptions())) == 2


@pytest.mark.parametrize("heading", ["Slots ($1)", "Win (net)", "Hold (%)", "Pit (1000)", "Casino (IN)", "$ Win"])
def test_other_notes_are_part_of_the_name(heading):
    assert without_unit(heading) == heading
