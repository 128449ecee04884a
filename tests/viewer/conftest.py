import os
import shutil
from pathlib import Path

import pytest
from support.pages import AFTER, BEFORE, CROWD, FARM, MARKUP, PATIENCE
from support.repos import SHOP, Repo, counting, isolated_environment
from support.systems import not_installed

CHROMIUMS = ("chromium-headless-shell", "chromium", "chromium-browser")
"""The first has no windows or toolbars, which the others spend most of their time on."""


@pytest.fixture(scope="module")
def browser():
    """Playwright keeps an event loop running, so it must end before other tests start theirs."""
    program = next(filter(None, map(shutil.which, CHROMIUMS)), None)
    if not program:
        pytest.skip(not_installed("Chromium", "source .ci/setup/chromium.sh"))
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def visit(browser):
    """Opens a page. The test fails if it logs an error or asks for anything else."""
    faults, window = [], browser.new_context()
    window.set_default_timeout(PATIENCE)

    def note(said):
        is_poll = said.location["url"].endswith("/version")
        if said.type in ("error", "warning") and not is_poll:
            faults.append(said.text)

    def open_page(place, fragment="", width=1280, height=800):
        url = place if place.startswith("http") else Path(place).as_uri()
        page = window.new_page()
        page.set_viewport_size({"width": width, "height": height})
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.on("console", note)
        page.on("request", lambda asked: asked.url.startswith(url) or faults.append(asked.url))
        page.goto(url + fragment)
        return page

    yield open_page
    window.close()
    assert faults == []


@pytest.fixture(scope="session")
def exported(tmp_path_factory):
    """Runs `make` on a new repository with a private home, for a page that tests share."""

    def export(files, make):
        place = tmp_path_factory.mktemp("page").resolve()
        env = isolated_environment(place / "home")
        with pytest.MonkeyPatch.context() as patch:
            for name in [
                name for name in os.environ if name.startswith(("GIT_", "GRAFT_", "XDG_"))
            ]:
                patch.delenv(name)
            for name, value in env.items():
                patch.setenv(name, value)
            return make(Repo(place / "work", env).create(files))["page"]

    return export


@pytest.fixture(scope="session")
def farm(exported):
    return exported(FARM, lambda repo: repo.ask("viz", export="../site"))


@pytest.fixture(scope="session")
def crowd(exported):
    return exported(CROWD, lambda repo: repo.ask("viz", export="../site"))


@pytest.fixture(scope="session")
def change(exported):
    """A rename, a removal, and two overloads' bodies, with a limit that is below every total."""

    def make(repo):
        repo.write(AFTER)
        return repo.ask("blast", export_viz="../site", limit=1)

    return exported(BEFORE, make)


@pytest.fixture(scope="session")
def report(exported):
    def make(repo):
        question = f"tax rate {MARKUP} {'long' * 20}"
        repo.write({"tasks": f'{{"question": "{question}", "expected": "tax_rate"}}'})
        repo.ask("bench", tasks="tasks")
        repo.ok("graft", "run", "--", *counting(20_000))
        return repo.ask("report", price=0.075)

    return exported(SHOP, make)
