"""The structural model: a series as levels, seasons, the calendar, drivers and shocks. See docs/structure.md."""
