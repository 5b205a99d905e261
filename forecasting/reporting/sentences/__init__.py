"""Findings in words, each computed from the figures that it describes."""
