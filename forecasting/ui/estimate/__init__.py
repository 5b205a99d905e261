"""The Estimate page's views."""
