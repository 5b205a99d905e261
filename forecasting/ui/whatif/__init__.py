"""The What-if page's views and its scenario editor."""
