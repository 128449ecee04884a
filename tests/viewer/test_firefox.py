"""A tour of the page in Firefox. Playwright can drive only its own build, so Selenium does it."""

import os
import shutil
from pathlib import Path

import pytest
from selenium import webdriver
from selenium.common import NoSuchElementException, StaleElementReferenceException
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait
from support.pages import PATIENCE
from support.systems import not_installed


@pytest.fixture
def firefox(tmp_path):
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    driver = os.environ.get("GECKODRIVER") or shutil.which("geckodriver")
    if not (program and driver):
        pytest.skip(not_installed("Firefox or geckodriver", "source .ci/setup/viewer-checkers.sh"))
    options = webdriver.FirefoxOptions()
    options.binary_location = program
    options.add_argument("--headless")
    # With a driver's path, Selenium downloads nothing.
    service = webdriver.FirefoxService(driver, env={**os.environ, "HOME": str(tmp_path)})
    with webdriver.Firefox(options, service) as browser:
        browser.set_window_size(1280, 900)
        yield browser


def test_the_views_work_in_firefox(firefox, farm, change):
    def find(selector):
        return firefox.find_element(By.CSS_SELECTOR, selector)

    def sees(selector, text):
        passing = (NoSuchElementException, StaleElementReferenceException)
        WebDriverWait(firefox, PATIENCE / 1000, 0.05, passing).until(
            lambda _: text in find(selector).get_attribute("textContent"), f"{text} in {selector}"
        )

    def press(*keys):
        ActionChains(firefox).send_keys(*keys).perform()

    firefox.get(Path(farm).as_uri())
    ActionChains(firefox).double_click(find('.card[data-id="/areas/hens"]')).perform()
    sees(".card.wide", "hens.html")
    press(Keys.DOWN, Keys.ENTER)
    sees(".card.centre", "/hens/")
    sees(".source", 'render(request, "hens.html"')
    press("2")
    sees('.card[data-id="farm/models.py:Hen"]', "many Feed")
    press("/", "Hen.egg_count", Keys.ENTER)
    sees("#panel .mention", 'row["egg_count"]')
    press("5")
    sees("#outline [aria-selected=true]", "egg_count")
    firefox.back()
    sees(".card.centre", "Hen.egg_count")

    firefox.get(Path(change).as_uri())
    find('.card.broken[data-id="shop/cart.py:cart_total"]').click()
    sees(".line.broken[aria-current]", "tax_rate(country)")
