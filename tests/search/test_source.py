"""`pack`, `symbol` and `ask --source`: what they show, and that it fits."""

import re

import pytest
from support.repos import CART, SHOP, TAX, names

from graft.model.errors import NotFound

STEPS = "".join(f"    step_{n} = advance({n}, 'some more words')\n" for n in range(150))
LONG = (
    'def settle(order):\n    """Settle an order.\n\n'
    + "    More about it.\n" * 30
    + f'    """\n{STEPS}    if order.late:\n        charge_penalty(order)\n{STEPS}    pass\n'
)
PAYMENTS = '''class Payment:
    """A refund policy."""

    def refund(self, amount):
        def refund_fee():
            return amount
        return refund_fee()


class Card(Payment):
    def refund(self, amount):
        return "chargeback \x1b[31m"


class Cash(Payment):
    def refund(self, amount):
        return 0
'''


def shown(result, key="hits"):
    return [
        (row["path"], number, text)
        for row in result[key]
        for run in row.get("source", [])
        for number, text in enumerate(run["text"].split("\n"), run["line"])
    ]


def test_pack_has_source_neighbours_and_the_tests_that_reach_it(shop, say):
    best = shop.ask("pack", text="sales tax for a country")["hits"][0]
    assert best["source"] == [{"line": 1, "text": TAX.partition("\n\n")[0]}]
    assert names(best["callers"]) == {CART}
    assert best["callers"][0]["signature"].startswith("def cart_total(items, country)")
    assert names(best["tests"]) == {"tests/test_cart.py:test_total"}
    text = say("pack", text="cart total")
    assert "uses:\n  shop/tax.py:" in text and "4| def cart_total(items, country):" in text


def test_pack_lists_the_other_implementations_of_a_method(folder):
    best = folder.create({"pay.py": PAYMENTS}).ask("pack", text="chargeback")["hits"][0]
    assert [row["name"] for row in best["overrides"]] == ["Payment.refund", "Cash.refund"]


def test_a_long_body_is_cut_to_what_matches_and_the_cuts_are_marked(folder, say):
    folder.create({"orders.py": LONG})
    text = say("pack", text="penalty", budget=400)
    assert "1| def settle(order):" in text and "Settle an order." in text
    assert "185|     if order.late:\n186|         charge_penalty(order)" in text
    assert "More about it" not in text
    covered = [int(n) for n in re.findall(r"(?m)^(\d+)\|", text)]
    for first, last in re.findall(r"(?m)^… lines? (\d+)(?:-(\d+))?$", text):
        covered += range(int(first), int(last or first) + 1)
    assert sorted(covered) == list(range(1, LONG.count("\n") + 1))


def test_pack_trims_a_long_doc_comment_but_symbol_does_not(folder, say):
    folder.create({"orders.py": LONG})
    assert "… lines 5-33" in say("pack", text="penalty", budget=50_000)
    exact = folder.ask("symbol", symbol="settle", budget=50_000)
    assert [text for _, _, text in shown(exact, "symbols")] == LONG.splitlines()


@pytest.mark.parametrize("text", ["refund", "Payment", "refund policy", "refund fee"])
def test_no_line_comes_twice(folder, text):
    lines = shown(folder.create({"pay.py": PAYMENTS}).ask("pack", text=text))
    assert len(lines) == len(set(lines)) > 3
    assert all(PAYMENTS.split("\n")[number - 1] == line for _, number, line in lines)


def test_every_budget_holds(folder, say):
    wide = "def refund_all():\n    return '" + "\x1b" * 3000 + "'\n"
    folder.create({**SHOP, "pay.py": PAYMENTS, "orders.py": LONG, "wide.py": wide})
    question = "refund the order and its tax"
    for budget in (10, 30, 60, 100, 170, 300, 700, 1500):
        for command, options in (
            ("pack", {"text": question}),
            ("ask", {"text": question}),
            ("ask", {"text": question, "source": True}),
            ("symbol", {"symbol": "settle"}),
            ("symbol", {"symbol": "refund"}),
            ("skeleton", {"file": "."}),
            ("map", {}),
        ):
            text = say(command, budget=budget, **options)
            assert len(text) <= 4 * budget and "\x1b" not in text
            assert budget < 100 or "… cut;" not in text, (command, budget)


def test_ask_counts_the_hits_that_a_budget_drops(shop, say):
    result = shop.ask("ask", text="cart total tax", budget=50)
    every = shop.ask("ask", text="cart total tax")["hits"]
    assert result["hits"] and len(result["hits"]) + result["omitted"] == len(every)
    assert "more hits; raise --budget" in say("ask", text="cart total tax", budget=50)


def test_symbol_gives_one_definition_with_its_neighbours(shop, say):
    (row,) = shop.ask("symbol", symbol="shop/cart.py:5")["symbols"]
    assert row["complete"] and names(row["callers"]) == {"shop/checkout.py:checkout"}
    assert names(row["callees"]) == {"shop/tax.py:tax_rate", "shop/tax.py:round_price"}
    assert "shop/checkout.py:5 checkout(items)" in say("symbol", symbol="cart_total")
    with pytest.raises(NotFound, match="tax_rate"):
        shop.ask("symbol", symbol="tax_rat")
    with pytest.raises(NotFound, match=r"shop/tax\.py:tax_rate"):
        shop.ask("symbol", symbol="tax_rate", scope="tests")


def test_a_large_type_is_cut_to_its_members(folder, say):
    body = "".join(f"    def m{n}(self):\n" + "        work(1, 2, 3)\n" * 40 for n in range(9))
    folder.create({"big.py": "class Big:\n" + body})
    text = say("symbol", symbol="Big", budget=300)
    assert text.count("def m") == 9 and "work(" not in text and "raise --budget" in text


def test_many_namesakes_are_listed_and_a_few_are_shown(folder):
    folder.create({"pay.py": PAYMENTS, **{f"m{n}.py": TAX for n in range(6)}})
    assert len(folder.ask("symbol", symbol="refund")["symbols"]) == 3
    assert len(folder.ask("symbol", symbol="tax_rate")["choices"]) == 6
    assert len(folder.ask("symbol", symbol="tax_rate", scope="m1.py")["symbols"]) == 1


def test_a_cut_definition_keeps_code_before_comments_and_methods_before_constants(folder):
    doc = "/**\n" + " * Much is said here about what it does.\n" * 30 + " */\n"
    constants = "".join(f"static final int CONSTANT_{n} = {n};\n" for n in range(40))
    folder.create({"A.java": f"class A {{\n{constants}{doc}int go() {{\nreturn 42;\n}}\n}}\n"})
    assert "return 42" in folder.text("symbol", symbol="A.go(String, int)", budget=120)
    assert "int go()" in folder.text("symbol", symbol="A", budget=120)
