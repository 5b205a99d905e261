"""Analyses on disk: the saved file, and the automatic copy that survives a reload."""
