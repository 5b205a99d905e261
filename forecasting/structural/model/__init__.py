"""A series as levels, seasons, the calendar, drivers and shocks. See docs/internals/structure.md."""
