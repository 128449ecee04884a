"""The exported page, driven in headless Chromium."""

import json

import pytest
from playwright.sync_api import expect
from support.models import TOWN, Model, deepen
from support.pages import FARM, MARKUP, card, go, listed, press, search, titles
from support.repos import TAX, caller, counting


@pytest.fixture
def export(shop, tmp_path):
    return lambda **options: shop.ask("viz", export=str(tmp_path / "out"), **options)["page"]


def test_it_starts_from_the_summary_and_opens_down_to_a_symbol(visit, export):
    page = visit(export())
    assert titles(page) == {"__init__.py", "tax.py", "cart.py", "checkout.py", "mail.py"}
    card(page, "shop/cart.py").click()
    expect(page.locator("#panel h2")).to_have_text("cart.py")
    assert titles(page, ".card.dim") == {"__init__.py", "mail.py"}
    expect(card(page, "shop/checkout.py").locator(".mark.users")).to_be_visible()
    expect(card(page, "shop/tax.py").locator(".mark.used")).to_be_visible()
    card(page, "shop/tax.py").dblclick()
    expect(page.locator("#canvas .card")).to_have_count(2)
    card(page, "shop/tax.py:tax_rate").dblclick()
    expect(page.locator(".card.centre b")).to_have_text("tax_rate")
    expect(page.locator(".source")).to_contain_text('return 0.2 if country == "FR" else 0.1')
    page.go_back()
    expect(card(page, "shop/tax.py:round_price")).to_be_visible()


def test_search_then_filter_then_share_the_link(visit, export):
    path = export()
    page = visit(path)
    page.keyboard.press("/")
    page.keyboard.type("CART_tot")
    page.keyboard.press("Enter")
    assert titles(page, ".users") == {"checkout", "checkout.py"}
    assert titles(page, ".used") == {"tax_rate", "round_price"}
    page.get_by_role("button", name="imports", exact=True).click()
    page.get_by_role("button", name="tests", exact=True).click()
    assert titles(page, ".users") == {"checkout", "test_total"}
    card(page, "shop/tax.py:round_price").click()
    expect(page.locator("#panel h2")).to_have_text("round_price")

    linked = visit(path, "#" + page.url.partition("#")[2])
    assert titles(linked, ".users") == {"checkout", "test_total"}
    expect(linked.locator("#panel h2")).to_have_text("round_price")
    linked.get_by_role("button", name="calls", exact=True).click()
    assert titles(linked, ".card[data-id]") == {"cart_total"}
    linked.fill("#search", "no such thing")
    expect(linked.locator("#popup")).to_have_text("No match")


def test_the_keyboard_reaches_everything(visit, export):
    page = visit(export(), "#selected=shop/checkout.py")
    heading = page.locator("#panel h2")
    for keys, expected in [
        (["ArrowRight"], "cart.py"),
        (["Enter", "ArrowDown"], "cart_total"),
        (["Enter", "Backspace", "Backspace"], "cart.py"),
        (["3", "ArrowDown"], "checkout.py"),
        (["ArrowRight", "ArrowDown"], "checkout"),
        (["ArrowLeft"], "checkout.py"),
    ]:
        press(page, *keys)
        expect(heading).to_have_text(expected)
    expect(page.get_by_role("treeitem", selected=True)).to_contain_text("checkout.py")
    light = page.evaluate("getComputedStyle(document.body).backgroundColor")
    page.keyboard.press("d")
    page.reload()
    expect(page.locator("body")).not_to_have_css("background-color", light)


def test_a_crowd_is_shown_a_helping_at_a_time(shop, visit, export):
    shop.commit({f"shop/user{n}.py": caller(f"user{n}") for n in range(30)})
    page = visit(export())
    assert {"tax.py", f"{36 - len(titles(page))} more…"} <= titles(page)
    expect(page.locator(".card.more")).to_be_in_viewport(ratio=1)
    page.locator(".card.more").click()
    expect(page.locator("#canvas .card")).to_have_count(35)
    boxes = [each.bounding_box() for each in page.locator("#canvas .card").all()]
    assert not any(
        a["x"] <= b["x"] < a["x"] + a["width"] and abs(a["y"] - b["y"]) < a["height"]
        for a in boxes
        for b in boxes
        if a is not b
    )


def test_examples_with_manifests_do_not_crowd_out_the_product(shop, visit, export):
    for name in ("one", "two", "three"):
        manifest = f'[project]\nname = "{name}"\n'
        shop.commit({f"examples/{name}/pyproject.toml": manifest, f"examples/{name}/a.py": ""})
    assert {"examples", "tax.py", "cart.py"} <= titles(visit(export()))


def test_names_source_and_titles_stay_text(shop, visit, export):
    name = "<img src=x onerror=alert(1)>&#%.py"
    shop.commit(
        {f"shop/{name}": f"def constructor():\n    return '{MARKUP}'\n", "__proto__/a.py": ""}
    )
    path = export(title=MARKUP)
    with open(path) as file:
        assert "<img" not in file.read()
    page = visit(path)
    assert page.title() == MARKUP and name in titles(page)
    search(page, "constructor").click()
    page.reload()
    expect(page.locator(".source")).to_contain_text(MARKUP)
    assert page.locator("img").count() == 0


def test_an_empty_repository_and_a_stale_link(folder, visit, tmp_path):
    folder.git("init", "-q")
    page = visit(folder.ask("viz", export=str(tmp_path))["page"], "#at=gone.py&view=x&more=-3")
    expect(page.locator(".empty")).to_have_text("graft found no source files.")
    for view in ("Neighbourhood", "Outline"):
        page.get_by_role("button", name=view).click()


def test_a_change_tells_its_four_kinds_of_row_apart(shop, visit, tmp_path):
    shop.write({"shop/tax.py": TAX.replace("(country)", "(country, year)"), "shop/mail.py": ""})
    answer = shop.ask("blast", export_viz=str(tmp_path))
    page = visit(answer["page"])
    assert titles(page, ".changed") == {"tax_rate", "send_receipt"}
    assert "cart_total" in titles(page, ".broken")
    assert titles(page, ".impacted") == {"checkout"}
    assert "test_total" in titles(page, ".tests")
    borders = "cards => new Set(cards.map(card => getComputedStyle(card).borderColor)).size"
    assert page.eval_on_selector_all("#canvas .card:not(.related)", borders) == 4
    related = answer["related"][0]
    page.locator(".card.related").first.click()
    expect(page.locator(".verdict.related")).to_have_text(related["reason"])
    expect(page.locator("#panel .place")).to_contain_text(related["path"])
    card(page, "shop/cart.py:cart_total").click()
    expect(page.locator(".verdict.broken")).to_contain_text("year")
    expect(page.locator(".line.broken")).to_contain_text("tax_rate(country)")
    page.keyboard.press("Escape")
    page.get_by_role("button", name="Architecture").click()
    expect(card(page, "shop/tax.py").locator(".mark.changed")).to_have_text("1")


def test_the_report_shows_the_ledger_the_benchmark_and_the_graph(shop, visit):
    expect(visit(shop.ask("report")["page"]).locator("#report")).to_contain_text("No answers")
    shop.write({"tasks": json.dumps({"question": f"tax rate {MARKUP}", "expected": "tax_rate"})})
    shop.ask("bench", tasks="tasks")
    shop.ok("graft", "run", "--", *counting(20_000))
    shop.run("graft", "symbol", "no_such_symbol")
    saved = shop.ask("savings")["saved"]
    page = visit(shop.ask("report")["page"])
    expect(page.locator(".tile", has_text="Tokens saved, estimated")).to_contain_text(
        f"{saved / 1000:.1f}K"
    )
    expect(page.locator(".bars b.loss")).to_contain_text("−")
    page.get_by_text("Every task").click()
    expect(page.locator("tbody tr")).to_contain_text(MARKUP)
    page.locator('#report .card[data-id="shop/tax.py"]').click()
    expect(page.locator("#panel h2")).to_have_text("tax.py")


@pytest.fixture
def described(folder, monkeypatch):
    folder.create(TOWN)
    with Model() as model:
        for name, value in model.environment().items():
            monkeypatch.setenv(name, value)
        deepen(folder)
    return folder


def test_concepts_lead_once_a_model_has_written_them(described, visit, tmp_path):
    described.commit({"examples/use.py": "from bank.bank0 import bank0\n\nbank0(1)\n"})
    concepts = described.ask("concepts")["concepts"]
    page = visit(described.ask("viz", export=str(tmp_path))["page"])
    assert titles(page) == {concept["title"] for concept in concepts}
    page.locator(".card", has_text=concepts[0]["title"]).first.dblclick()
    expect(page.locator("#panel .summary")).to_have_text(f"{concepts[0]['summary']} Model-written.")
    assert len(titles(page)) == concepts[0]["files"]
    members = page.locator("#canvas .card").first.get_attribute("data-id")
    go(page, f"#view=neighbourhood&at={members}")
    expect(page.locator("#panel .summary")).to_contain_text("Model-written.")
    middle = next(each["title"] for each in concepts if "mill" in each["title"])
    go(page, f"#view=neighbourhood&at=/concepts/{middle}")
    neighbours = {*listed(page, "Used by"), *listed(page, "Uses")}
    assert len(neighbours) == 2 and neighbours < {concept["title"] for concept in concepts}
    press(page, "Backspace")
    expect(page.locator("#note")).to_contain_text("Concepts are model-written.")
    page.get_by_role("button", name="folders").click()
    assert titles(page) == {"bank", "mill", "port", "examples"}


TOUR = """places => {
  for (const view of ["change", "application", "data", "architecture", "neighbourhood", "outline"])
    for (const [n, at] of places.entries()) {
      const selected = n % 2 ? places.at(n - 1) : "";
      history.replaceState(null, "", "#" + new URLSearchParams({ view, at, selected }));
      document.querySelector("#panel").replaceChildren();
      dispatchEvent(new Event("popstate"));
      if (!document.querySelector("#panel h2")) return location.hash;
    }
}"""


def test_every_kind_of_place_can_be_shown_in_every_view(described, visit, tmp_path):
    use = "from bank.bank0 import bank0\n\n\ndef test_it():\n    bank0(1)\n"
    described.commit({"examples/use.py": use, "tests/test_bank.py": use, **FARM})
    described.write({"bank/bank0.py": "class Bank:\n    def open(self): ...\n"})
    title = described.ask("concepts")["concepts"][0]["title"]
    page = visit(described.ask("blast", export_viz=str(tmp_path))["page"])
    places = ["/concepts", "/", f"/concepts/{title}", "bank/", "tests/", "examples/use.py"]
    places += ["bank/bank0.py:Bank", "bank/bank0.py:Bank.open", "tests/test_bank.py:test_it"]
    places += ["/routes", "/routes/*", "/areas/hens", "/routes/ANY /hens/", "/jobs", "/jobs/feed"]
    places += ["/data", "farm/models.py:Hen", "farm/models.py:Hen.coop", "db/schema.sql:egg"]
    places += ["farm/templates/hen.html", "export.yml", "bank/bank0.py:bank0", "gone.py:gone"]
    assert page.evaluate(TOUR, places) is None
