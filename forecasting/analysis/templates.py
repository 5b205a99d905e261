"""Effects to start a scenario from."""

from typing import Any

from forecasting.planning.scenario import Effect
from forecasting.series import Series

# Starting points to edit, not estimates.
TEMPLATES: dict[str, dict[str, Any]] = {
    "A competitor opens": {"size": -10, "ramp": 6},
    "An expansion": {"size": 12, "ramp": 12},
    "A smoking ban": {"size": -15, "duration": 12, "recovery": 24},
    "Closed for some days": {"size": -100, "duration": 7, "unit": "days"},
    "A one-off event": {"size": 8, "duration": 1},
    "A recession": {"size": -8, "ramp": 6, "duration": 12, "recovery": 18},
}


def from_template(name: str, series: Series) -> Effect:
    """It starts with the series' first forecast period."""
    return Effect(name=name, start=(series.completed.end + 1).start_time.date(), **TEMPLATES[name])
