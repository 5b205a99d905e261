"""Seasonality and the shared fill for unobserved periods."""
