"""The GitHub Actions workflow that docs/ci.md gives."""

import re
import shutil
from pathlib import Path
from textwrap import dedent

import pytest
from support.repos import TAX
from support.systems import not_installed

from graft.queries.blast.markdown import MARKER

PAGE = (Path(__file__).parents[2] / "docs/ci.md").read_text()
WORKFLOW = re.search(r"(?s)```yaml\n(.*?)```", PAGE)[1]


def test_actionlint_accepts_it(folder):
    if not shutil.which("actionlint"):
        pytest.skip(not_installed("actionlint"))
    done = folder.run("actionlint", "-", stdin=WORKFLOW)
    assert (done.returncode, done.stdout) == (0, "")


def test_its_review_step_tells_a_finding_from_a_failure(shop, tmp_path):
    script = dedent(re.search(r"(?s)run: \|\n(.*?)\n\n", WORKFLOW)[1])
    summary, output = tmp_path / "summary", tmp_path / "output"
    shop.commit({"shop/tax.py": TAX.replace("tax_rate", "vat")})
    shop.env.update(
        RUNNER_TEMP=str(tmp_path), GITHUB_STEP_SUMMARY=str(summary), GITHUB_OUTPUT=str(output)
    )
    shop.ok("env", "BASE=HEAD~", "bash", "-ec", script)
    assert output.read_text() == "broken=1\n"
    assert summary.read_text().startswith(MARKER) and MARKER in WORKFLOW
    assert shop.run("env", "BASE=nowhere", "bash", "-ec", script).returncode == 2
