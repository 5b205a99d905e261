"""The study's findings in words."""
