"""Analyses on disk: the saved file, every version of each, and links."""
