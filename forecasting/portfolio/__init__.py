"""Many series side by side, each with its forecast, record and flags."""
