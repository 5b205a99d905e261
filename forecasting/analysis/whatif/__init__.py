"""An analysis' baseline and its scenarios, in the measure that the plan asks for."""

from forecasting.analysis.analysis import Analysis
from forecasting.analysis.measures import obstacle
from forecasting.analysis.summing import sum_of
from forecasting.analysis.taxing import lack_of_law
from forecasting.analysis.whatif.single import SO_FAR, WhatIf, baseline
from forecasting.analysis.whatif.total import TotalWhatIf

__all__ = ["SO_FAR", "TotalWhatIf", "WhatIf", "baseline", "measurable", "what_if"]


def measurable(analysis: Analysis) -> tuple[Analysis, str]:
    """As it is or else measured in the series itself, with a note of why."""
    if reason := obstacle(analysis) or lack_of_law(analysis, analysis.names):
        return analysis.with_plan(measure="series"), f"These figures are not {analysis.plan.measure}. {reason}"
    return analysis, ""


def what_if(analysis: Analysis) -> WhatIf:
    if len(analysis.names) == 1:
        return WhatIf(analysis, baseline(analysis))
    summed = sum_of(analysis)
    return TotalWhatIf(analysis, summed.ledger, summed)
