"""The command line's work: `opening` loads what was asked for, and `running` takes one of the `jobs` over it."""
