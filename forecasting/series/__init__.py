"""Series, their periods, statuses, units and events, and datasets of them."""

from forecasting.series.series import Series

__all__ = ["Series"]
