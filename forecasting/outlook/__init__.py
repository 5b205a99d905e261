"""The forecast in view, by period, month and fiscal year, and why it is what it is."""
