"""The workflow that runs these tests on each system."""

import shutil
import subprocess
import tomllib
from pathlib import Path

import pytest
from support.systems import not_installed

PROJECT = Path(__file__).parents[2]
WORKFLOW = PROJECT / ".github/workflows/tests.yml"


@pytest.mark.skipif(not shutil.which("actionlint"), reason=not_installed("actionlint"))
def test_actionlint_accepts_it():
    done = subprocess.run(["actionlint", WORKFLOW], capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, "")


def test_it_has_the_oldest_python_that_is_supported():
    project = tomllib.loads((PROJECT / "pyproject.toml").read_text())["project"]
    assert f'python: ["{project["requires-python"].removeprefix(">=")}",' in WORKFLOW.read_text()
