"""Fiscal totals, budgets, scenarios, hold and tax, all worked on sample paths."""
