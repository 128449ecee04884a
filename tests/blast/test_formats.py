"""Whatever a repository holds stays text, and every format has a bound."""

import json
import re
from html.parser import HTMLParser

import pytest
from markdown_it import MarkdownIt
from support.repos import TAX, caller
from support.systems import IS_WINDOWS

from graft.queries import blast

ODD = 'shop/<img src=x>`[a](b)` @team "];click *x* $(touch y)|.py'
if IS_WINDOWS:  # It allows these in no file's name.
    ODD = re.sub(r'[<>"*|]', "", ODD)
OTHER = "a\u2028# b.txt" if IS_WINDOWS else "a\n# b.txt"
ODD_CALL = "tax_rate('</details><script>``` @team \x1b[2J')"


def show(repo, **options):
    return repo.text("blast", **options)


class Page(HTMLParser):
    def __init__(self, markdown):
        super().__init__()
        self.tags, self.code, self.prose, self._open = [], [], "", False
        self.feed(MarkdownIt().render(markdown))

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self._open = tag == "code"

    def handle_endtag(self, tag):
        self._open = False

    def handle_data(self, data):
        if self._open:
            self.code.append(data)
        else:
            self.prose += data


@pytest.fixture
def odd(shop):
    shop.commit({ODD: caller("__odd__").replace("tax_rate('FR')", ODD_CALL)})
    shop.write({"shop/tax.py": TAX.replace("(country)", "(country, year)"), OTHER: ""})
    return shop


def test_text_leads_with_what_is_broken(shop):
    shop.write({"shop/tax.py": TAX.replace("(country)", "(country, year)")})
    text = show(shop)
    assert text.partition("\n")[2].startswith(
        "\nBroken:\n  shop/cart.py:5 cart_total: tax_rate needs an argument for 'year'\n"
    )
    assert "shop/checkout.py:5 checkout → cart_total → tax_rate" in text
    assert "pytest tests/test_cart.py::test_total\n" in text
    assert "statically" in text


def test_no_change_is_one_line(shop):
    assert re.fullmatch(r"Compared HEAD \(\w+\) with the work tree: no code changed.", show(shop))
    assert "No code changed" in show(shop, format="mermaid")


def test_json_is_the_result(odd):
    assert json.loads(show(odd, format="json")) == odd.ask("blast")


def test_text_obeys_nothing_in_a_name(odd):
    text = show(odd)
    assert "\x1b" not in text and ascii(OTHER)[1:-1] in text


def test_markdown_keeps_names_and_code_as_text(odd):
    comment = show(odd, format="markdown")
    page = Page(comment)
    assert set(page.tags) == {"h3", "ul", "li", "p", "br", "code", "pre", "details", "summary"}
    assert f"{ODD}:5" in page.code and "__odd__" in page.code
    assert "@" not in page.prose
    assert comment.index("needs an argument") < comment.index("<details>")
    assert comment.count("<details>") == comment.count("</details>")


def test_mermaid_labels_hold_no_syntax(odd):
    lines = show(odd, format="mermaid").splitlines()
    labels = [re.fullmatch(r'  n\d+\["(.*)"\]:::\w+', line) for line in lines if "[" in line]
    assert len(labels) == 5
    for label in labels:
        assert re.fullmatch(r"([\w ./…()-]|#\d+;|<br>)+", label[1])
    assert sum("-->" in line for line in lines) == 4


def test_a_huge_change_fits_in_a_comment(shop):
    name = "ü" * 150
    shop.commit({f"shop/{name[:100]}{n}.py": caller(name) for n in range(150)})
    shop.write({"shop/tax.py": "def round_price(amount): ...\n"})
    comment = show(shop, format="markdown", limit=1000)
    assert 20_000 < len(comment.encode()) <= 65_536
    assert "302 broken uses" in comment and "more; `graft blast --limit 302`" in comment
    assert "… 287 more rows; --limit N shows more" in show(shop)
    assert "more not drawn" in show(shop, format="mermaid")


def test_a_search_that_ended_early_says_so_and_runs_everything(shop, monkeypatch):
    near = "from shop.tax import tax_rate\ndef test_a(): tax_rate(1)\ndef test_b(): tax_rate(2)\n"
    shop.commit({"tests/test_tax.py": near})
    shop.write({"shop/tax.py": TAX.replace("0.2", "0.3").replace("2)", "3)")})
    monkeypatch.setattr(blast, "MOST_TESTS", 1)
    text = show(shop, depth="1", limit=1)
    assert "at least 2 tests" in text and "\n  pytest\n" in text
    assert "Reached by no test" not in text
    assert "3 tests" in show(shop, depth="1", limit=3)
