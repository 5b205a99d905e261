"""The part that each step plays in the filter."""

COUNTED, START_UP, SKIPPED = 0, 1, 2  # a start-up step only pins down an unknown initial value
UNKNOWN_VARIANCE = 1e8  # of such a value. Numba's cache does not see changes here: delete __pycache__ after one.
