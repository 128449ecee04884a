"""An editable install hides what the wheel lacks, so this builds one and uses it."""

import site
import sys
import venv
import zipfile
from pathlib import Path

from support.repos import CART, QUESTION, Repo

PROJECT = Path(__file__).parents[2]


def test_the_wheel_works_where_the_checkout_is_not(shop, tmp_path):
    Repo(PROJECT, shop.env).ok(
        sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path
    )
    (wheel,) = tmp_path.glob("git_graft-*.whl")
    with zipfile.ZipFile(wheel) as archive:
        shipped = set(archive.namelist())
    tracked = Repo(PROJECT, shop.env).run("git", "ls-files", "graft").stdout.split()
    assert {path for path in tracked if (PROJECT / path).exists()} <= shipped

    place = tmp_path / "venv"
    venv.create(place, symlinks=True)
    python = place / "bin/python"
    # The dependencies are borrowed, which needs no network. Their folder's own .pth files, among
    # them the editable install's, are not read.
    (packages,) = place.glob("lib/*/site-packages")
    (packages / "borrowed.pth").write_text("\n".join(site.getsitepackages()))
    install = [
        "install",
        "--quiet",
        "--no-index",
        "--no-deps",
        "--ignore-installed",
        "--no-compile",
    ]
    shop.ok(python, "-m", "pip", *install, wheel)
    shop.env["PATH"] = f"{place / 'bin'}:{shop.env['PATH']}"

    assert shop.ok(python, "-c", "import graft; print(graft.__file__)").startswith(str(place))
    shop.commit({"web/app.ts": "export function render() {}\nrender();\n"})
    assert "shop/tax.py:1" in shop.git("graft", "ask", QUESTION)
    assert shop.callers() == {CART} and shop.callers("render") == {"web/app.ts:web/app.ts"}
    shop.ok("graft", "init", "--agents", "claude")
    assert "graft" in (shop.root / ".git/hooks/post-checkout").read_text()
    assert "shop/tax.py" in shop.hook("UserPromptSubmit", prompt=QUESTION)
