"""Which symbols a change touches, and how."""

import pytest

from graft.change.reparse import reparse
from graft.change.review import changes_between
from graft.change.source import Source
from graft.extract.parse import parse_after

CART = '''\
"""Carts."""
import os

LIMIT = 10


class Cart:
    """Holds items."""

    currency = "EUR"

    def __init__(self, items):
        self.items = list(items)

    def total(self, rate=0):
        """The price."""
        def gross(item):
            return item.price * (1 + rate)
        if self.items:
            os.sync()
            self.seen = True
        return sum(gross(item) for item in self.items)


def describe(cart, prefix):
    return prefix + ", ".join(sorted(str(item) for item in cart.items))
'''
DESCRIBE = CART[CART.index("def describe") :]


@pytest.fixture
def changed(views):
    return lambda files, edits: {
        (row["name"], row["change"]) for row in changes_between(*views(files, edits))
    }


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("1 + rate", "1 - rate", {("Cart.total.gross", "body")}),
        ("rate=0", "rate=1", {("Cart.total", "signature")}),
        ("    def total", "    @property\n    def total", {("Cart.total", "signature")}),
        ("def describe", "async def describe", {("describe", "signature")}),
        ("prefix):", "prefix) -> str:", {("describe", "signature")}),
        ("            self.seen", "        self.seen", {("Cart.total", "body")}),
        ('", "', '",  "', {("describe", "body")}),
        ("LIMIT = 10", "LIMIT = 11", {("LIMIT", "body")}),
        ("LIMIT = 10", "LIMIT = (10,)", {("LIMIT", "body")}),
        ("LIMIT = 10", "LIMIT: int = 10", {("LIMIT", "signature")}),
        ("LIMIT = 10", "MOST = 10", {("MOST", "renamed")}),
        ('"EUR"', '"USD"', {("Cart", "body")}),
        ("class Cart:", "class Cart(list):", {("Cart", "signature")}),
        ("class Cart:", "class Basket:", {("Basket", "renamed")}),
        ("def total", "def price", {("Cart.price", "renamed")}),
        ("import os", "import os, sys", {("cart.py", "body")}),
        ("LIMIT = 10", "LIMIT = 10\nos.nice(1)", {("cart.py", "body")}),
        ("    def total", "    def empty(self): ...\n    def total", {("Cart.empty", "added")}),
        (DESCRIBE, "", {("describe", "removed")}),
        (DESCRIBE, "def clear(x):\n    del x[:]\n", {("describe", "removed"), ("clear", "added")}),
        ("The price.", "What it costs.", set()),
        ("Holds items.", "A cart.", set()),
        ("Carts.", "All about carts.", set()),
        ('        """The price."""\n', "", set()),
        ("LIMIT = 10", 'LIMIT = 10  # Items.\n"""At most."""', set()),
        ("(cart, prefix)", "(\n    cart,  # Any.\n    prefix,\n)", set()),
        ("item.price * (1 + rate)", "(\n item.price\n * (1 + rate)\n)", set()),
        ("prefix + ", "prefix \\\n        + ", set()),
        ('"EUR"', "'EUR'", set()),
        ("currency =", "(currency) =", set()),
        ("    ", "\t", set()),
        ("\n", "\r\n", set()),
    ],
)
def test_python(changed, old, new, expected):
    assert changed({"cart.py": CART}, {"cart.py": (old, new)}) == expected


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("(a + b) * c", "a + b * c"),
        ("a[b]", "a[b,]"),
        ("a", "a,"),
        ("f(a)", "f((a,))"),
        ("'a\\n b'", "'a\\n  b'"),
        ("f'{a} {b}'", "f'{a}{b}'"),
        ("'#a'", "'#b'"),
        ("'a'", "b'a'"),
    ],
)
def test_small_marks_that_change_the_meaning(changed, old, new):
    files = {"a.py": f"def f(a, b, c):\n    return {old}\n"}
    assert changed(files, {"a.py": f"def f(a, b, c):\n    return {new}\n"}) == {("f", "body")}


def test_the_order_of_definitions_is_layout(changed):
    reordered = CART.replace(DESCRIBE, "").replace("class Cart", DESCRIBE + "class Cart")
    assert changed({"cart.py": CART}, {"cart.py": reordered}) == set()


def test_a_move_has_the_new_place_and_the_old(views):
    (row,) = changes_between(
        *views({"cart.py": CART}, {"cart.py": (DESCRIBE, ""), "text.py": "\n# Text.\n" + DESCRIBE})
    )
    assert (row["path"], row["name"], row["line"]) == ("text.py", "describe", 2)
    assert (row["change"], row["was"]["path"]) == ("moved", "cart.py")


def test_a_moved_file_moves_its_symbols_and_not_their_members(changed):
    edits = {"cart.py": None, "lib/cart.py": CART.replace("1 + rate", "rate")}
    moved = {(name, "moved") for name in ("lib/cart.py", "LIMIT", "Cart", "describe")}
    assert changed({"cart.py": CART}, edits) == moved | {("Cart.total.gross", "body")}


def test_a_rename_is_recognised_despite_a_small_edit(changed):
    edit = (DESCRIBE, DESCRIBE.replace("describe", "label").replace("str(", "repr("))
    assert changed({"cart.py": CART}, {"cart.py": edit}) == {("label", "renamed")}


def test_short_bodies_in_other_files_are_not_taken_for_renames(changed):
    edits = {"a.py": "", "b.py": "def stop():\n    pass\n"}
    found = changed({"a.py": "def start():\n    pass\n"}, edits)
    assert found == {("start", "removed"), ("stop", "added")}


def test_an_overload_belongs_to_its_function(changed):
    text = "@overload\ndef f(a: int): ...\n@overload\ndef f(a: str): ...\ndef f(a): return a\n"
    assert changed({"a.py": text}, {"a.py": ("a: str", "a: bytes")}) == {("f", "signature")}


def test_a_setter_is_told_from_its_getter(views):
    text = """
        class A:
            @property
            def x(self): return 1
            @x.setter
            def x(self, value): self._x = value
    """
    (row,) = changes_between(*views({"a.py": text}, {"a.py": ("= value", "= -value")}))
    assert (row["name"], row["line"], row["change"]) == ("A.x", 5, "body")


def test_a_files_own_row_points_at_the_code(views):
    (row,) = changes_between(*views({"cart.py": CART}, {"cart.py": CART + "print(LIMIT)\n"}))
    assert (row["name"], row["line"]) == ("cart.py", CART.count("\n") + 1)


def test_an_empty_file_has_its_own_row(changed):
    assert changed({}, {"pkg/__init__.py": ""}) == {("pkg/__init__.py", "added")}


def test_deep_nesting_is_still_compared(changed):
    text = "def f(a):\n    return " + "[" * 700 + "a" + "]" * 700 + "\n"
    assert changed({"a.py": text}, {"a.py": ("[a]", "[2]")}) == {("f", "body")}


def test_a_large_file_is_parsed_once_for_each_pair_of_blobs(changed, monkeypatch):
    files = {"cart.py": CART + "# Padding.\n" * 2000}
    edit, expected = {"cart.py": ("rate=0", "rate=1")}, {("Cart.total", "signature")}
    assert changed(files, edit) == expected
    assert changed(files, {"cart.py": ("= 10", "= 11")}) == {("LIMIT", "body")}
    monkeypatch.delattr(Source, "root")
    assert changed(files, edit) == expected


@pytest.mark.parametrize(
    "edit",
    [("    b()", "b()"), ("a()", "'é' + a()"), ("b()\n", "b()\nclass C: ...\n"), ("if x:", "if (")],
)
def test_a_tree_made_from_the_other_sides_is_that_of_a_fresh_parse(edit):
    old = "def f(x):\n    if x:\n        a()\n        b()\n"
    known, text = old.encode(), old.replace(*edit).encode()
    tree = reparse(text, "python", known, parse_after(known, "python"))
    assert str(tree.root_node) == str(parse_after(text, "python").root_node)
