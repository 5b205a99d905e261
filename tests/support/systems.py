"""Marks for tests that not every system can run."""

import os

import pytest

posix_only = pytest.mark.skipif(os.name != "posix", reason="Windows has no such links, modes, devices or signals")
not_under_wine = pytest.mark.skipif("WINEPREFIX" in os.environ and os.name == "nt", reason="Dask hangs on Wine's clock")
