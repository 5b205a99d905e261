"""A class can be found by its name alone."""

import ast
from collections import defaultdict
from pathlib import Path

import forecasting


def test_no_two_classes_share_a_name():
    package, homes = Path(forecasting.__file__).parent, defaultdict(list)
    for path in package.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.ClassDef):
                homes[node.name].append(path.relative_to(package).as_posix())
    assert homes["Series"] == ["series/series.py"]
    assert {name: paths for name, paths in homes.items() if len(paths) > 1} == {}
