"""The types of Kotlin's expressions, and the syntax that its grammar misreads."""

import pytest
from support.graphs import MemoryView, check, graph_of, outline, problems, split

from graft.resolve.graph import Graph

SHAPES = """
#- shapes.kt
interface Shape { fun area(): Int }
class Box(val inner: Shape) : Shape, Comparable<Box> {
  override fun area() = 1
  override fun compareTo(other: Box) = 0
  fun open() = true
}
class Door { fun open() = true }
data class Pack(val door: Door, val box: Box)
#- use.kt
"""


@pytest.mark.parametrize(
    "code",
    [
        "if (shape is Box && shape.open()) {}",
        "if (shape !is Box || shape.open()) {}",
        "if (shape !is Box) {} else shape.open()",
        "if (!(shape is Box)) error(1); shape.open()",
        "require(shape is Box); shape.open()",
        "assertIs<Box>(shape); shape.open()",
        "box.run { listOf(1).map(::open) }",
        "shape as Box; shape.open()",
        "shape as? Box ?: return; shape.open()",
        "if ((shape as? Box)?.inner != null) shape.open()",
        "if (box.inner is Box) box.inner.open()",
        "while (shape is Box) shape.open()",
        "when { shape !is Box -> 1; else -> shape.open() }",
        "when (val held = box.inner) { is Box -> held.open() }",
        "shape.run { when (this) { is Box -> open() } }",
        "boxes.map { it }.sortedWith(compareBy { it.open() })",
        "boxes.joinToString { it.open() }",
        "boxes.associateBy { it.inner }.mapValues { it.value.open() }",
        "boxes.groupBy({ Door() }, { it }).values.flatten().first().open()",
        "boxes.map { Door() to it }.toMap().forEach { (_, each) -> each.open() }",
        "boxes.forEach { once { it.open() } }",
        "listOf(shape).filterIsInstance<Box>().last().open()",
        "buildList<Box> { first().open() }",
        "HashMap<Door, Box>()[Door()]?.open()",
        "for ((_, each) in boxes.withIndex()) each.open()",
        "val (_, each) = pack; each.open()",
        "val each by lazy { box }; each.open()",
        "listOf(pack).map(Pack::box).first().open()",
        "box.apply(::println).open()",
        "boxes.mapNotNull { if (true) return@mapNotNull it; null }[0].open()",
    ],
)
def test_a_box_is_known_for_one(code):
    graph = graph_of(
        f"{SHAPES}fun once(block: () -> Unit) {{}}\n"
        f"fun use(shape: Shape, box: Box, boxes: List<Box>, pack: Pack) {{\n  {code}\n}}"
    )
    names = [graph.name(edge.target) for edge in graph.edges("use.kt")]
    assert [name for name in names if name.endswith(".open")] == ["Box.open"]


def test_a_smart_cast_ends_with_its_branch_or_an_assignment():
    check(
        SHAPES
        + """fun use(shape: Shape, other: Shape) {
          if (shape is Box) other.area()              #> Shape.area
          if (shape is Box) {} else shape.area()      #> Shape.area
          if (shape is Box || true) shape.area()      #> Shape.area
          var held = shape
          if (held is Box) {
            held.area()                               #> Box.area
            held = other
            held.area()                               #> Shape.area
          }
          (Box(shape) ?: other).area()                #> Box, Shape.area
        }"""
    )


def test_bounds_survive_in_fields_and_constraints():
    check(
        SHAPES
        + """class Holder<T : Box>(val held: T) {
          fun f() = held.open()                       #> Box.open
        }
        fun <T> g(held: T) where T : Shape, T : Door = held.open()  #> Door.open"""
    )


def test_operators():
    check("""
        #- a.kt
        class Sum : Comparable<Sum> {
          operator fun unaryMinus() = this
          operator fun plusAssign(n: Int) {}
          operator fun rangeTo(other: Sum) = 1
          operator fun get(key: String) = Sum()
          operator fun get(n: Int) = Other()
          operator fun iterator() = listOf(Other()).iterator()
          operator fun getValue(owner: Any?, property: Any?) = Other()
          override fun compareTo(other: Sum) = 0
        }
        class Other { operator fun unaryMinus() = this }
        operator fun Int.times(sum: Sum) = sum
        fun use(a: Sum, b: Sum) {
          val c = -a               #> Sum.unaryMinus
          a += 1                   #> Sum.plusAssign
          a..b                     #> Sum.rangeTo
          if (a <= b) {}           #> Sum.compareTo
          -a["k"]                  #> Sum.get@5, Sum.unaryMinus
          -a[1]                    #> Sum.get@6, Other.unaryMinus
          2 * a                    #> Int.times
          2 * 2                    #> nothing
          for (each in a) -each    #> Sum.iterator, Other.unaryMinus
          val d by a               #> Sum.getValue
          -d                       #> Other.unaryMinus
        }
    """)


def test_an_operator_on_a_value_of_no_known_type_is_unresolved():
    check("""
        #- a.kt
        class Sum { operator fun plus(n: Int) = this }
        fun use(a: Sum) = outside(a) + 1     #> ?plus
    """)


def test_what_the_grammar_misreads_without_an_error():
    sample = """
        #- a.kt
        class Cup {
          fun fill() = true
          fun <T> pour(to: T) = this
        }
        fun isFull(cup: Cup) = true
        fun use(cup: Cup, any: Any) {
          val full = true
          if (!isFull(cup)) return               #> isFull
          val held = cup
          (any as Cup).fill()                    #> Cup.fill
          held.fill()                            #> Cup.fill
          val sum = 1 + cup.pour<Int>(1).fill()  #> Cup.pour, Cup.fill
          when (any) {
            is Cup if any.fill() -> 1            #> Cup.fill
            1 if isFull(cup) -> 1                #> isFull
          }
        }
    """
    check(sample)
    assert problems(sample) == {}
    (text,) = split(sample)[0].values()
    edges = Graph(MemoryView({"a.kt": text})).edges("a.kt")
    for retyped in (text.replace("  ", "\t"), text.replace("\n", " \r\n")):
        assert Graph(MemoryView({"a.kt": retyped})).edges("a.kt") == edges


def test_annotated_declarations_are_no_infix_calls():
    assert outline("""
        #- a.kt
        @Configuration
        @Enable(proxy = true)
        open class Config2 {
          val size = 1
        }

        @Target(
          A.B,
        )
        annotation class Marker

        @Service
        @Transactional
        class Users {
          fun all() = 1
        }

        @Preview
        @Composable
        private fun Screen() {
          Theme { Users() }
        }

        @JvmName("final") fun last() {}

        val end = 1
    """) == [
        "class Config2", "class Marker", "class Users", "method Users.all", "function Screen",
        "function last", "variable end",
    ]  # fmt: skip


@pytest.mark.parametrize(
    "code",
    [
        "val n = 0b101",
        "annotation.emit()\n  inline = true\n  override()",
        "val a = b\n    as T",
        "val a: Int\n    by lazy { 1 }",
        "all.map(KClass<*>::name)",
        'val key = $$"${a.b:#{null}}"',
        "val a = object : Source by Buffer() {\n    fun f() {}\n  }\n  a.f()",
        "when {\n    a -> b()\n    (c as? D<*>)?.e() == true -> 1\n  }",
        "where = a\n  val b = (c and\n    (d) and\n    (e))",
        "if (a)\n    (b as C).d()",
    ],
)
def test_valid_code_parses(code):
    assert not graph_of(f"#- a.kt\nfun f() {{\n  {code}\n}}").view.has_errors("a.kt")
