"""A field that is removed or renamed breaks its uses, unless something else may supply it."""

import pytest
from support.fields import SAMPLES
from support.graphs import split

ORDER = """
    class Order:
        def __init__(self):
            self.paid = False
            self.total = 0
"""
SHOW = "from order import Order\n\ndef show(order: Order):\n    return order.total\n"
REMOVAL = {"order.py": ("        self.total = 0\n", "")}


def places(rows):
    return {(row["path"], row["line"]) for row in rows}


@pytest.mark.parametrize("language", sorted(SAMPLES.keys() - {"lua"}))
def test_a_rename_breaks_every_use_and_no_other(blast, language):
    files, marks = split(SAMPLES[language])
    home = next(iter(files))
    report = blast(files, {home: ("total", "amount")})
    uses = {at for at, names in marks.items() if at[0] != home and "rder.total" in " ".join(names)}
    assert places(report["broken"]) == uses
    (row,) = [row for row in report["changed"] if row["kind"] == "field"]
    assert (row["change"], row["was"]["name"].lower()) == ("renamed", "order.total")


def test_a_removal_is_listed_with_its_owners_change(blast):
    report = blast({"order.py": ORDER, "show.py": SHOW}, REMOVAL)
    assert {(row["name"], row["change"]) for row in report["changed"]} == {
        ("Order.__init__", "body"),
        ("Order.total", "removed"),
    }
    assert [(r["path"], r["reason"]) for r in report["broken"]] == [
        ("show.py", "Order.total was removed")
    ]


def test_a_new_value_reaches_the_readers_and_adds_no_row(blast):
    report = blast({"order.py": ORDER, "show.py": SHOW}, {"order.py": ("= 0", "= 1")})
    assert [row["name"] for row in report["changed"]] == ["Order.__init__"]
    assert "show" in [row["name"] for row in report["impacted"]]


@pytest.mark.parametrize(
    "files",
    [
        {"order.py": ORDER + "        def load(self, k, v):\n            setattr(self, k, v)\n"},
        {"order.py": ORDER + "        def __getattr__(self, name): ...\n"},
        {"order.py": "\n    from lib import Base" + ORDER.replace("Order:", "Order(Base):")},
        {"rush.py": "from order import Order\nclass Rush(Order):\n    total = 5\n"},
        {"fill.py": "def fill(order):\n    order.total = 5\n"},
    ],
    ids=["setattr", "getattr", "outside base", "subclass", "set elsewhere"],
)
def test_what_may_still_have_the_field_is_only_a_sibling(blast, files):
    report = blast({"order.py": ORDER, "show.py": SHOW, **files}, REMOVAL)
    assert not report["broken"]
    assert ("show.py", 4) in places(report["siblings"])


@pytest.mark.parametrize(
    "now",
    [
        "class Order:\n    @property\n    def total(self): ...\n",
        "class Base:\n    total = 0\nclass Order(Base): ...\n",
        "class Order:\n    total: int\n",
    ],
)
def test_a_field_may_become_a_property_or_move_to_a_base(blast, now):
    assert not blast({"order.py": ORDER, "show.py": SHOW}, {"order.py": now})["broken"]


def test_a_keyword_still_fits_the_parameter_of_a_renamed_field(blast):
    files = {
        "order.py": "class Order:\n    def __init__(self, total):\n        self.total = total\n",
        "make.py": "from order import Order\nOrder(total=1)\n",
    }
    assert not blast(files, {"order.py": ("self.total", "self.amount")})["broken"]


@pytest.mark.parametrize(
    "base",
    [
        "from pydantic import BaseModel",
        "from typing import NamedTuple",
        "from typing import TypedDict",
    ],
)
def test_well_known_bases_supply_no_field(blast, base):
    files = {
        "order.py": f"{base}\nclass Order({base.split()[-1]}):\n    total: int\n",
        "make.py": "from order import Order\nOrder(total=1)\n",
    }
    assert places(blast(files, {"order.py": ("total", "amount")})["broken"]) == {("make.py", 2)}


def test_a_subclass_that_keeps_the_old_name_is_a_sibling(blast):
    files = {
        "view.py": "class View:\n    template = None\n",
        "home.py": "from view import View\nclass Home(View):\n    template = 'home'\n",
    }
    (row,) = blast(files, {"view.py": ("template", "page")})["siblings"]
    assert (row["name"], row["reason"]) == (
        "Home.template",
        "overrides View.template, which was renamed",
    )


@pytest.mark.parametrize(
    ("rest", "broken"), [("", {("page.tsx", 2)}), ("[key: string]: string", set())]
)
def test_a_renamed_prop_breaks_an_attribute_and_no_spread(blast, rest, broken):
    files = {
        "card.tsx": f"type P = {{ title: string; {rest} }};\nexport const Card = (p: P) => <b />;",
        "page.tsx": "import { Card } from './card';\n<Card title='a' />;\n<Card {...all} />;\n",
    }
    assert places(blast(files, {"card.tsx": ("title", "heading")})["broken"]) == broken


def test_a_constructor_does_not_declare_a_typescript_field(blast):
    files = {"a.ts": "class A {\n  total: number;\n  constructor() { this.total = 0; }\n}\n"}
    assert places(blast(files, {"a.ts": ("total:", "amount:")})["broken"]) == {("a.ts", 3)}


@pytest.mark.parametrize(
    ("edit", "rows"),
    [
        (("total", "amount"), [("Order.amount", "renamed")]),
        (("    total: int = 0\n", ""), [("Order.total", "removed")]),
        (("total: int = 0", "total: int = 1"), [("Order", "body")]),
        (("= 0\n", "= 0\n    tax: int = 0\n"), [("Order", "body")]),
        (
            ("False\n    total", "True\n    amount"),
            [("Order", "body"), ("Order.amount", "renamed")],
        ),
    ],
)
def test_one_edit_of_a_declared_field_is_one_row(blast, edit, rows):
    files = {"order.py": "class Order:\n    paid: bool = False\n    total: int = 0\n"}
    changed = blast(files, {"order.py": edit})["changed"]
    assert [(row["name"], row["change"]) for row in changed] == rows


def test_a_method_of_the_same_name_does_not_hide_a_renamed_field(blast):
    order = "class Order {\n  int total;\n  int total() { return total; }\n}\n"
    use = "class Use {\n  int a(Order o) { return o.total; }\n  Object b = Order::total;\n}\n"
    report = blast(
        {"Order.java": order, "Use.java": use + "class More { int c(Order o) { o.total(); } }"},
        {"Order.java": ("int total;", "int amount;")},
    )
    assert places(report["broken"]) == {("Order.java", 3), ("Use.java", 2)}


def test_the_users_of_a_renamed_field_come_before_those_of_its_type(blast):
    files = {
        "order.py": "class Order:\n    total: int = 0\n",
        "a.py": "from order import Order\ndef make():\n    return Order()\n",
        "z.py": "from order import Order\ndef bill(order: Order):\n    return order.total\n",
    }
    impacted = blast(files, {"order.py": ("total", "amount")})["impacted"]
    assert [(row["name"], row["line"]) for row in impacted] == [("bill", 3), ("make", 3)]
