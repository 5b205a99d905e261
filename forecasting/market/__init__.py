"""Who is in each total, and forecasting many series at once."""
