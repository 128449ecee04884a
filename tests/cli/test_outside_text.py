"""What a repository holds cannot forge a line, steer a terminal or give away a credential."""

import base64
import json
import re
import zlib

import pytest
from support.models import Model, deepen
from support.repos import SHOP, TAX, caller
from support.systems import odd_names

from graft.extract.facts import extract
from graft.model.errors import NotFound

VALUE = "q7Xk2" + "Lm9Zp4Rt8" + "Vw3Nb6Hc1"
SETTINGS = f'''from .tax import tax_rate

STRIPE_KEY = "sk_live_{VALUE}"


def connect(password="{VALUE}"):
    """Use the token ghp_{VALUE} é."""
    return tax_rate("postgres://app:{VALUE}@db")
'''
QUERIES = [
    ("ask", {"text": "connect STRIPE_KEY tax_rate", "source": True}),
    ("pack", {"text": "connect STRIPE_KEY tax_rate"}),
    ("symbol", {"symbol": "tax_rate"}),
    ("symbol", {"symbol": "connect"}),
    ("callers", {"symbol": "tax_rate"}),
    ("skeleton", {"file": "shop"}),
    ("grep", {"pattern": "tax_rate|KEY|token"}),
    ("map", {}),
    ("blast", {}),
    ("blast", {"format": "markdown"}),
    ("check", {}),
]


def hooks(repo):
    edit = {"file_path": "shop/tax.py", "old_string": "(country)", "new_string": "(a, b)"}
    return [
        repo.hook("SessionStart"),
        repo.hook("UserPromptSubmit", prompt="what does `connect` do with STRIPE_KEY?"),
        repo.hook("PreToolUse", tool_name="Grep", tool_input={"pattern": "tax_rate|connect"}),
        repo.hook("PostToolUse", tool_name="Edit", tool_input=edit),
    ]


def source_in(page):
    text = page.read_text()
    packed = re.findall(r'\["[^"]+","(eJ[\w+/=]+)"\]', text)
    return text + "".join(zlib.decompress(base64.b64decode(each)).decode() for each in packed)


def test_no_answer_shows_a_credential(shop):
    shop.commit({"shop/settings.py": SETTINGS, ".env": "PLAIN_KEY=hush\n"})
    shop.write({"shop/tax.py": TAX.replace("(country)", "(a, b)")})
    said = [json.dumps(shop.ask(name, **given)) for name, given in QUERIES] + hooks(shop)
    shop.ask("viz", export="../page")
    shop.ask("export", format="markdown", folder="../cards")
    said.append(source_in(shop.root / "../page/index.html"))
    said += [card.read_text() for card in (shop.root / "../cards").rglob("*.md")]
    assert not [text for text in said if VALUE[:8] in text or "=hush" in text]
    assert sum("*" * 20 in text for text in said) > 10 and "PLAIN_KEY=****" in said[6]
    assert shop.ask("grep", pattern=VALUE)["total"] == 4


def test_search_terms_hold_no_credential():
    terms = extract("python", SETTINGS.replace(VALUE, "4f9a" * 3 + "zanzibar7Qx2").encode()).terms
    assert "stripekey" in terms[0] and "zanzibar" not in repr(terms)


def test_a_model_gets_tracked_and_permitted_files_without_credentials(shop, monkeypatch):
    shop.commit({"shop/settings.py": SETTINGS, ".aiexclude": "mail.py\n"})
    shop.write({"shop/new.py": caller("brand_new"), "shop/staged.py": caller("staged")})
    shop.git("add", "shop/staged.py")
    with Model() as model:
        for name, value in model.environment().items():
            monkeypatch.setenv(name, value)
        deepen(shop)
        sent = "".join(model.take())
        assert "def connect" in sent and "def staged" in sent
        assert not re.search(rf"{VALUE[:8]}|brand_new|new\.py|def send_receipt", sent)
        assert "*" * 20 in shop.ask("ask", text="connect")["hits"][0]["written"]["crux"]["text"]
        assert deepen(shop)["requests"] == 0
        deepen(shop, untracked=True)
        assert "def brand_new" in "".join(model.take())


@pytest.mark.parametrize("command", ["viz", "report", "blast"])
def test_a_page_holds_untracked_files_only_on_request(shop, command):
    shop.write({"shop/new.py": caller("brand_new"), "shop/tax.py": TAX.replace("0.2", "0.3")})
    where = {"export_viz" if command == "blast" else "export": "../page"}
    for untracked in (False, True):
        shop.ask(command, **where, untracked=untracked)
        page = source_in(shop.root / "../page/index.html")
        assert "0.3 if" in page and ("brand_new" in page) == untracked


@odd_names
def test_names_and_source_cannot_forge_a_line(folder):
    odd = caller("connect").replace("'FR')", "'FR')  # \x1b[2J\u2028forged\rforged")
    folder.create({**SHOP, "shop/a\nforged\nb.py": odd, "shop/c\nforged/d.py": "def f(): ..."})
    folder.write({"shop/tax.py": TAX.replace("(country)", "(a, b)"), "shop/e\nforged.py": "x = 1"})
    said = [folder.text(name, **given) for name, given in QUERIES] + hooks(folder)
    with pytest.raises(NotFound) as raised:
        folder.ask("skeleton", file="shop/a\nforged\nc.py")
    lines = "\n".join([*said, str(raised.value)]).splitlines()
    assert not [line for line in lines if line.lstrip().startswith("forged") or "\x1b" in line]
    assert sum("\\nforged" in text for text in said) > 10
    paths = {row["path"] for row in json.loads(folder.text("blast", format="json"))["broken"]}
    assert "shop/a\nforged\nb.py" in paths
    assert "\nforged" not in folder.refuses("blast", "x\nforged")
