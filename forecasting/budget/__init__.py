"""Budgets: entering them, the sheet by game, its variance, and the month in progress."""
