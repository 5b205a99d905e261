"""Starts the dashboard for AppTest from a folder with no pages/ beside it, so that app.py's navigation applies."""

from forecasting.ui import shell

shell.run()
