"""Runs the command line in this process."""

import contextlib
import io
import sys
from typing import NamedTuple
from unittest.mock import patch

import pandas as pd

from forecasting.cli.commands import main


class Run(NamedTuple):
    status: int
    output: str
    errors: str

    @property
    def table(self):
        return pd.read_csv(io.StringIO(self.output), dtype={"period": str})


def floorcast(*arguments):
    output, errors, status = io.TextIOWrapper(io.BytesIO()), io.StringIO(), 0
    with (
        patch.object(sys, "argv", ["floorcast", *map(str, arguments)]),
        contextlib.redirect_stdout(output),
        contextlib.redirect_stderr(errors),
    ):
        try:
            main()
        except SystemExit as stop:
            status = stop.code
    output.seek(0)
    return Run(status, output.read(), errors.getvalue())
