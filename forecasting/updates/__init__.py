"""Joining next month's file, and checking the earlier forecasts against it."""
