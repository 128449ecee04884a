import re
from urllib.parse import unquote

import pytest
from markdown_it import MarkdownIt
from support.repos import SHOP
from support.systems import IS_WINDOWS

from graft.model.errors import GraftError


def export(repo, **options):
    return repo.ask("export", format="markdown", folder="../cards", **options)


def html(card):
    return MarkdownIt().render(card.read_text())


def test_each_file_has_a_card_and_every_link_leads_somewhere(shop):
    shop.write({"a b/c (1)#.py": "from shop.tax import tax_rate\ndef odd():\n    tax_rate(1)\n"})
    assert export(shop)["cards"] == len(SHOP) + 1
    root = shop.root.parent / "cards"
    for card in root.rglob("*.md"):
        for link in re.findall(r'href="([^"]*)"', html(card)):
            file, _, anchor = link.partition("#")
            target = card.parent / unquote(file) if file else card
            assert target.is_file() and (not anchor or f'id="{anchor}"' in html(target))
    tax = (root / "shop/tax.py.md").read_text()
    assert "[`cart_total`](cart.py.md#cart_total)" in tax and "Return the sales tax rate" in tax
    assert "[`tax_rate`](tax.py.md#tax_rate)" in (root / "shop/cart.py.md").read_text()


def test_source_text_stays_text(folder):
    source = 'def f(a="`<b>`"):\n    """# <script>x</script> ![i](j) *k* @all"""\n'
    name = "[i](j)].py" if IS_WINDOWS else "<i>].py"
    export(folder.create({name: source}))
    for card in (folder.root.parent / "cards").iterdir():
        assert not re.search(r"<(script|img|em|b|i)\b|<h1>.*script", html(card))
    assert "&lt;script&gt;" in html(folder.root.parent / f"cards/{name}.md")


def test_only_cards_are_replaced_or_removed(shop):
    root = shop.root.parent / "cards"
    export(shop)
    (root / "notes.md").write_text("mine")
    (shop.root / "shop/mail.py").unlink()
    assert export(shop)["removed"] == 1
    assert (root / "notes.md").read_text() == "mine" and not (root / "shop/mail.py.md").exists()
    (root / "README.md").write_text("mine")
    with pytest.raises(GraftError, match="is not a card"):
        export(shop)
    assert (root / "README.md").read_text() == "mine"


def test_cards_are_not_written_through_a_link_out_of_the_folder(shop):
    root = shop.root.parent / "cards"
    root.mkdir()
    (root / "shop").symlink_to(shop.root / "shop")
    with pytest.raises(GraftError, match="leads outside"):
        export(shop)
    assert not list(shop.root.rglob("*.md"))
