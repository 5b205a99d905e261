from tests.support.files import pdf
from tests.support.made_up import seasonal


def test_a_long_pdf_is_uploaded_and_read(visitor):
    rows = [[period, f"${value:,.0f}"] for period, value in seasonal().to_frame()[["period", "value"]].to_numpy()]
    visitor.open()
    visitor.go("Data")
    visitor.upload("report.pdf", pdf([["Month", "Harbour coin-in"], *rows], per_page=4))
    assert "Harbour coin-in" in visitor.text
    assert "Reading report.pdf" not in visitor.text
