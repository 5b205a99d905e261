"""The analysis, its edits and updates, and the results that follow from it."""

from forecasting.analysis.analysis import Analysis

__all__ = ["Analysis"]
