"""Saved work, as a browser's tab has it."""

from forecasting.analysis import Analysis
from forecasting.analysis.records import Upload
from forecasting.saving.shelf import Shelf
from forecasting.saving.workspace import Workspace
from forecasting.series.dataset import Dataset
from tests.support.made_up import series


def own(name="Win", upload=b"a file"):
    dataset = Dataset((series([1, 2, 3], name=name),), title=name)
    return Analysis(dataset=dataset, uploads=[Upload(files=[("upload.csv", upload)])])


def tab(key="a browser"):
    workspace = Workspace(Shelf(key))
    workspace.open_latest()
    return workspace
