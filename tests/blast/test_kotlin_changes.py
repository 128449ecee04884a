"""What a change to Kotlin's extensions, companions and properties breaks."""

import pytest

LIB = """package lib
class Cart(val size: Int) {
  fun add(n: Int) {}
  companion object {
    fun of(n: Int) = Cart(n)
  }
}
fun Cart.total() = 1
fun cart(block: Cart.() -> Unit) {}
"""
USES = {
    "app/Use.kt": """package app
import lib.*
fun use(all: List<Cart>) {
  all.first().total()
  cart { add(1) }
  Cart.of(1)
  all.sortedWith(compareBy { it.size })
}
""",
    "app/Old.java": """package app;
class Old { int f(lib.Cart cart) { return cart.getSize(); } }
""",
}


@pytest.mark.parametrize(
    ("edit", "broken"),
    [
        (("fun Cart.total() = 1\n", ""), [("app/Use.kt", 4)]),
        (("Cart.total()", "Cart.total(tax: Int)"), [("app/Use.kt", 4)]),
        (("add(n: Int)", "add(n: Int, m: Int)"), [("app/Use.kt", 5)]),
        (("fun of(", "fun from("), [("app/Use.kt", 6)]),
        (("val size", "val count"), [("app/Old.java", 2), ("app/Use.kt", 7)]),
        (("Cart.total()", "Cart.total(tax: Int = 0)"), []),
        (("Cart.total()", "Any.total()"), []),
        (("(val size: Int) {", "(n: Int) {\n  val size get() = 1"), []),
    ],
)
def test_exactly_the_uses_that_no_longer_compile_are_broken(blast, edit, broken):
    report = blast({"lib/Cart.kt": LIB, **USES}, {"lib/Cart.kt": edit})
    assert sorted((row["path"], row["line"]) for row in report["broken"]) == broken


def test_a_method_may_become_an_extension(blast):
    moved = LIB.replace("  fun add(n: Int) {}\n", "") + "fun Cart.add(n: Int) {}\n"
    assert blast({"lib/Cart.kt": LIB, **USES}, {"lib/Cart.kt": moved})["broken"] == []


def test_a_bare_name_that_a_star_import_may_still_give_is_only_a_doubt(blast):
    report = blast({"lib/Cart.kt": LIB, **USES}, {"lib/Cart.kt": ("fun add(", "fun put(")})
    assert report["broken"] == []
    assert ("app/Use.kt", 5) in [(row["path"], row["line"]) for row in report["siblings"]]


def test_a_private_extension_still_serves_its_file(blast):
    files = {"lib/Cart.kt": LIB + "fun sum(cart: Cart) = cart.total()\n", **USES}
    report = blast(files, {"lib/Cart.kt": ("fun Cart.total", "private fun Cart.total")})
    assert [(row["path"], row["line"]) for row in report["broken"]] == [("app/Use.kt", 4)]
