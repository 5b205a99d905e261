"""One engine for every figure: `project` gives each source's volume, hold, win and tax under a scenario."""

from forecasting.projection.projection import Projection, project

__all__ = ["Projection", "project"]
