import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

SKIPS = {
    "in a test": "def test_it(): pytest.skip()",
    "by a mark": "@pytest.mark.skipif(True, reason='')\ndef test_it(): ...",
    "of a module, in a worker": "pytest.importorskip('no_such_module')",
}


@pytest.mark.parametrize(("kind", "forbidden"), [*((kind, "1") for kind in SKIPS), ("in a test", "")])
def test_a_skip_fails_the_run_only_where_skips_are_forbidden(tmp_path, kind, forbidden):
    shutil.copy(Path(__file__).with_name("conftest.py"), tmp_path)
    (tmp_path / "test_passes.py").write_text("def test_it(): ...")
    (tmp_path / "test_skips.py").write_text(f"import pytest\n{SKIPS[kind]}")
    run = subprocess.run(
        [sys.executable, "-m", "pytest", f"--numprocesses={int('worker' in kind)}"],
        cwd=tmp_path,
        env=os.environ | {"FLOORCAST_NO_SKIPS": forbidden},
        capture_output=True,
        text=True,
    )
    assert "1 passed, 1 skipped" in run.stdout
    assert run.returncode == bool(forbidden)
