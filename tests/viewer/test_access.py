"""The page by keyboard alone, in narrow windows, and as axe-core judges it."""

import os
from pathlib import Path

import pytest
from playwright.sync_api import expect
from support.pages import card, go, press, search
from support.systems import not_installed

TAX_RATE = "#view=neighbourhood&at=shop/tax.py:tax_rate"
SMALLEST_TEXT = """root => Math.min(...[...root.querySelectorAll(".card :is(b, small)")]
  .filter(text => text.offsetWidth)
  .map(text => parseFloat(getComputedStyle(text).fontSize)
    * text.closest(".card").getBoundingClientRect().width / text.closest(".card").offsetWidth))"""
IS_CUT = "element => element.scrollWidth > element.clientWidth"


@pytest.mark.parametrize("width", [1280, 400])
def test_the_keyboard_reaches_every_card_and_keeps_it_in_sight(visit, crowd, width):
    page = visit(crowd, TAX_RATE, width)
    more, focused = page.locator(".card.more").first, page.locator(".card:focus")
    page.locator(".card.users").first.focus()
    shown = page.locator(".card.users").count()
    press(page, *["ArrowDown"] * shown)
    expect(more).to_be_focused()
    press(page, "Enter")
    expect(page.locator(".card.users").nth(shown)).to_be_focused()
    for _ in range(shown):
        press(page, "Tab")
        expect(focused).to_be_in_viewport(ratio=0.9)


@pytest.mark.parametrize("width", [1280, 640, 400])
def test_text_can_be_read_and_a_name_loses_its_owner_first(visit, crowd, change, width):
    page = visit(crowd, TAX_RATE + "&more=1", width)
    assert page.locator("#canvas").evaluate(SMALLEST_TEXT) > 10.5
    long_name = page.locator(".card.users b", has_text="convert_order1").first
    owner, member = long_name.locator("span").all()
    assert owner.evaluate(IS_CUT) and not member.evaluate(IS_CUT)
    assert not page.locator("html").evaluate(IS_CUT)
    expect(page.get_by_role("button", name="Keyboard shortcuts")).to_be_in_viewport()
    assert visit(change, width=width).locator("#canvas").evaluate(SMALLEST_TEXT) > 10.5


def test_the_outline_takes_the_keys_once_its_tab_is_chosen(visit, crowd):
    page = visit(crowd, "#selected=shop/tax.py")
    page.get_by_role("button", name="Outline").click()
    press(page, "Backspace")
    expect(page.get_by_role("treeitem", selected=True)).to_have_attribute("data-id", "shop/")
    press(page, "ArrowDown", "ArrowDown", "Enter")
    expect(card(page, "shop/cart.py:cart_total")).to_be_visible()


def test_the_details_can_be_reached_and_left(visit, crowd):
    page = visit(crowd, "#selected=shop/tax.py")
    press(page, "i", "Tab")
    expect(page.get_by_role("button", name="Open", exact=True)).to_be_focused()
    press(page, "Escape")
    expect(card(page, "shop/tax.py")).to_be_focused()


def test_the_last_match_is_in_the_window(visit, crowd):
    page = visit(crowd, width=400, height=400)
    matches = search(page, "convert")
    press(page, "ArrowUp")
    expect(matches.last).to_have_attribute("aria-selected", "true")
    expect(matches.last).to_be_in_viewport(ratio=0.9)


def test_two_clicks_open_a_card_however_slow_they_are(visit, crowd):
    page = visit(crowd)
    card(page, "shop/lib.py").click()
    expect(page.locator(".source")).to_contain_text("def alpha")
    card(page, "shop/lib.py").click()
    expect(card(page, "shop/lib.py:alpha")).to_be_visible()
    press(page, "Backspace")
    # It is selected now, so the first click opens it, and the second must not go further.
    card(page, "shop/lib.py").dblclick()
    expect(page.locator("#panel h2")).to_have_text("lib.py")
    expect(card(page, "shop/lib.py:alpha")).to_be_visible()


def test_the_report_scrolls_by_keyboard_and_fits_a_narrow_window(visit, report):
    page = visit(report, width=400)
    expect(page.locator(".tile", has_text="price")).to_contain_text("at $0.075 per million")
    press(page, "End")
    expect(page.locator(".method > *").last).to_be_in_viewport()
    page.get_by_text("Every task").click()
    assert not any(page.locator(each).evaluate(IS_CUT) for each in ("#report", "details"))
    assert page.locator("#report .canvas").evaluate(SMALLEST_TEXT) > 10.5


PLACES = {
    "farm": [
        "#selected=/areas/hens&view=application",
        "#view=application&at=/routes/*",
        "#view=application&at=/routes/ANY /hens/",
        "#view=data&selected=farm/models.py:Hen",
        "#view=neighbourhood&at=farm/models.py:Hen.egg_count&selected=farm/views.py:hens&line=6",
        "#view=architecture&at=farm/views.py:gone",
        "#view=outline&selected=farm/views.py:hens",
    ],
    "change": ["#view=change", "#view=change&selected=shop/cart.py:cart_total&line=5"],
    "report": ["#view=report"],
}
VIOLATIONS = """async () => (await axe.run({resultTypes: ["violations"]})).violations.flatMap(
  ({id, nodes}) => nodes.map(({target, failureSummary}) => `${id} ${target} ${failureSummary}`))"""


@pytest.mark.skipif(
    not os.environ.get("AXE_CORE"),
    reason=not_installed("Chromium with axe-core", "source .ci/setup/viewer-checkers.sh"),
)
@pytest.mark.parametrize(("width", "keys"), [(1280, ""), (400, "d")], ids=["light", "narrow-dark"])
@pytest.mark.parametrize("name", PLACES)
def test_axe_finds_no_violation(visit, request, name, width, keys):
    page = visit(request.getfixturevalue(name), width=width)
    page.evaluate(Path(os.environ["AXE_CORE"]).read_text(encoding="utf-8") + ";0")
    press(page, *keys)
    page.evaluate("document.querySelector('details')?.toggleAttribute('open')")
    for place in PLACES[name]:
        go(page, place)
        assert page.evaluate(VIOLATIONS) == [], place
    if name == "farm":
        search(page, "hen")
        assert page.evaluate(VIOLATIONS) == []
        press(page, "Escape", "?")
        assert page.evaluate(VIOLATIONS) == []
