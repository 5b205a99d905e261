"""The Forecast page's views."""
