"""Guesses what each series measures, whose it is and whether it holds others. Every guess keeps its reason."""
