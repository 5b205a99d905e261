"""The Estimate page's views that draw two tables."""

from forecasting.estimate.estimating import adopting, estimate
from tests.support.app import checked, tables
from tests.support.shown import opened
from tests.support.taxes import PLAIN


def test_constant_prices_and_an_adopted_estimate_stand_under_their_views_own_table():
    analysis = PLAIN.replace(method="naive").with_setting("plan.layout.price_index", "Prices")
    app = opened(adopting(analysis, estimate(analysis), "May"), "estimate")
    while not tables(app):
        checked(app.run())
    checked(app.segmented_control(key="estimate_view").set_value("Economy").run())
    assert ["in FY2015 prices" in table for table in tables(app)] == [False, True]
    checked(app.segmented_control(key="estimate_view").set_value("Revisions").run())
    checked(app.toggle(key="as adopted").set_value(True).run())
    assert ["as adopted" in table for table in tables(app)] == [False, True]
