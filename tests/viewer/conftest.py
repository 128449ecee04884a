import shutil
from pathlib import Path

import pytest


@pytest.fixture(scope="module")
def browser():
    """Playwright keeps an event loop running, so it must end before other tests start theirs."""
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if not program:
        pytest.skip("Chromium is not installed; .ci/setup/chromium.sh installs it")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def visit(browser):
    """Opens a page. The test fails if it logs an error or asks for anything else."""
    faults, window = [], browser.new_context(viewport={"width": 1400, "height": 900})

    def open_page(place, fragment=""):
        url = place if place.startswith("http") else Path(place).as_uri()
        page = window.new_page()
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.on(
            "console", lambda said: said.type in ("error", "warning") and faults.append(said.text)
        )
        page.on("request", lambda asked: asked.url.startswith(url) or faults.append(asked.url))
        page.goto(url + fragment)
        return page

    yield open_page
    window.close()
    assert faults == []
