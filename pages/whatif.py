import streamlit as st

from forecasting.analysis.assumptions import assumptions
from forecasting.analysis.whatif import measurable, what_if
from forecasting.reporting.charts import planning as charts
from forecasting.reporting.sentences.planning import scenario_finding
from forecasting.reporting.tables import planning
from forecasting.ui import assumed, controls, downloads, members, money, scenarios, shell, state, tables
from forecasting.ui.display import beside, explained, finding, literal, show

shell.enter()
asked = state.current()
analysis, note = measurable(asked)
plan = analysis.plan
view = state.choice_of_view(["Over time", "Waterfall", "Typed values"]) if plan.scenarios else None
side, results = beside()
with side:
    with st.container():
        scenario = scenarios.editor(analysis)
    controls.measure()

with results:
    members.wait_for(analysis)
planned = what_if(analysis)
with side, explained():
    money.hold(asked, scenario)
    if asked.plan.measure == "tax":
        money.law()
    downloads.report(asked)

with results, explained():
    with st.container():
        if note:
            st.info(literal(note))
    assumed.show(assumptions(analysis))
    ledgers = planned.scenarios()
    finding(
        scenario_finding(ledgers, scenario.name, plan)
        if plan.scenarios
        else "There is no scenario yet. Choose what might happen, to see what it would cost or add."
    )
    table = planning.scenarios(ledgers, plan)
    if view == "Waterfall" and (years := table.dropna(subset="total").fiscal_year.unique().tolist()):
        year = st.selectbox("Fiscal year", years, width=140, help="The year whose total is broken down.")
        steps = planning.waterfall(planned.steps(scenario), plan.fiscal_start, year)
        show(charts.waterfall(steps, planned.ledger().history, f"FY{year}"), "waterfall")
    else:
        show(charts.scenarios(ledgers), "scenarios")
    if view == "Typed values":
        scenarios.overrides(planned, scenario)
    else:
        tables.show_readable(table, "Each scenario's fiscal totals and their differences from the baseline")
        tables.show_readable(planning.budgets(planned.base, plan), "The baseline against the budget")
