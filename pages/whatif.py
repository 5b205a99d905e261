import streamlit as st

from forecasting.charts import planning as charts
from forecasting.findings import scenario_finding
from forecasting.planning import tables as planning
from forecasting.planning.whatif import what_if
from forecasting.ui import controls, downloads, money, scenarios, shell, state, tables
from forecasting.ui.display import explained, finding, heading, show

shell.enter()
heading(state.current().name)
analysis = scenarios.with_example(state.current())
plan, unit = analysis.plan, analysis.series.unit
side, results = st.columns((1.15, 3), gap="medium")
with side:
    scenario = scenarios.editor(analysis)
    controls.measure()
with results, st.spinner("Forecasting…"):
    planned = what_if(analysis)
with side, explained():
    if plan.measure != "series" and unit.kind == "volume":
        money.hold(planned, scenario)
    if plan.measure == "tax":
        money.brackets()
    downloads.report(analysis)
with results, explained():
    ledgers = planned.scenarios()
    finding(scenario_finding(ledgers, scenario.name, plan))
    show(charts.scenarios(ledgers, plan.measure), "scenarios")
    table = planning.scenarios(ledgers, plan)
    match state.choice_of_view("View", ["Totals", "Waterfall", "Typed values"], "whatif_view"):
        case "Totals":
            tables.show_readable(table, unit, "Each scenario's fiscal totals and their differences from the baseline")
        case "Waterfall" if len(years := table.dropna(subset="total").fiscal_year.unique().tolist()):
            year = st.selectbox("Fiscal year", years, width=140, help="The year whose total is broken down.")
            show(
                charts.waterfall(
                    planning.waterfall(planned.steps(scenario), plan.fiscal_start, year), analysis.series, f"FY{year}"
                ),
                "waterfall",
            )
        case "Typed values":
            scenarios.overrides(planned, scenario)
