"""A report that cannot be read is rescued by pointing at its cells."""

from tests.support.files import pdf
from tests.support.reports import coded
from tests.support.steps import select


def test_a_refused_report_is_rescued_and_its_next_edition_needs_no_click(visitor):
    visitor.open()
    visitor.go("Data")
    visitor.upload("june.pdf", pdf(coded(range(1, 7))))
    assert "no row or column of dates" in visitor.text
    select(visitor, 0.3, 3, 8)
    assert "A3 to A8 are selected" in visitor.text
    visitor.click("These are its dates")
    assert "no row or column of dates" not in visitor.text

    visitor.upload("july.pdf", pdf(coded(range(2, 8))))
    visitor.click("Add to this data")
    visitor.go("Data")
    visitor.click("What was read")
    select(visitor, 0.9, 8, 8)
    assert "C8 is Birch for 2025-07" in visitor.text
    visitor.go("Forecast")
    visitor.click("CSV")
    assert "\nAlder,2025-08," in visitor.download("Forecast (CSV)").decode()
