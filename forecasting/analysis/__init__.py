"""The analysis: the data, the forecast's settings, the plan and the records, as one saved value."""

from forecasting.analysis.analysis import Analysis

__all__ = ["Analysis"]
