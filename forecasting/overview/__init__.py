"""The data at a glance: its history, its seasons and its sources."""
