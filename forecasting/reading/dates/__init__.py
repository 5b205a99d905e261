"""Finds the periods: how they are spelt, which row or column holds them, and their year."""
