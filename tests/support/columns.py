"""A wide file of made-up monthly columns, and their projection under a simple law."""

import pandas as pd

from forecasting.projection import project
from tests.support.files import text_file
from tests.support.made_up import LAW, seasonal_values

A, B, C, D = (seasonal_values(36, seed=seed, noise=0.05).round(2) * size for seed, size in enumerate((1, 2, 5, 11)))


def table(columns, start="2021-01"):
    months = pd.period_range(start, periods=len(next(iter(columns.values()))), freq="M")
    rows = zip(months, *columns.values(), strict=True)
    return text_file([["Month", *columns], *([("" if cell != cell else cell) for cell in row] for row in rows)])


def ledger(analysis, measure):
    return project(analysis.with_plan(law=LAW)).ledger(analysis.subject, measure)
