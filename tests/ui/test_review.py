from forecasting.analysis.samples import open_sample
from forecasting.reading.made_up import HARBOR, RIVERSIDE
from forecasting.reading.samples import MADE_UP
from forecasting.review.rows import rows_of
from tests.support.app import start, visit


def test_the_chart_is_of_the_row_in_view_or_else_of_the_largest_finding():
    analysis = open_sample(MADE_UP)
    app = visit(start(analysis.dataset), "review")
    assert f"{RIVERSIDE} tables" in app.get("plotly_chart")[0].proto.spec
    rows = {row.title: row for row in rows_of(analysis.market, analysis.market.whole)}
    app.session_state.workspace.change(lambda old: old.replace(selection=rows[f"{HARBOR} tables"].subject))
    assert f"{HARBOR} tables" in visit(app, "review").get("plotly_chart")[0].proto.spec
