"""Scores forecasts against values that the models did not see."""
