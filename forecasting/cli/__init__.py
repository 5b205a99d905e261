"""The `floorcast` command: `opening` loads what was asked for, and `running` takes one of the `jobs` over it."""
