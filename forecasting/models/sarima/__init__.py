"""Seasonal ARIMA: `kernel` computes the likelihood, `likelihood` maximises it, `search` chooses orders."""
