"""The Budget page's views."""
