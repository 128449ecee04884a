"""Which of several namesakes a Kotlin call means."""

from support.graphs import check, graph_of, problems


def test_a_receiver_that_does_not_take_the_arguments_gives_way_to_the_next():
    check("""
        #- a.kt
        class Writer {
          fun emit(text: String) {}
          fun flush() {}
        }
        fun written(block: Writer.() -> Unit) = ""
        class Spec {
          fun emit(out: Writer) {}
          fun flush() {}
          fun append(text: String) {}
          fun show() = written {           #> written
            emit(this)                     #> Spec.emit
            emit("a")                      #> Writer.emit
            flush()                        #> Writer.flush
            this@Spec.flush()              #> Spec.flush
            buildString { append("a") }    #> nothing
          }
        }
    """)


def test_an_extension_in_a_class_is_seen_only_where_that_class_is_a_receiver():
    check("""
        #- a.kt
        class Column
        infix fun Column.eq(n: Int) = 1
        open class Builder {
          infix fun Column.eq(n: Int) = 2
          operator fun String.unaryPlus() {}
        }
        fun where(block: Builder.() -> Unit) {}
        class Query : Builder() {
          fun f(c: Column) = c eq 1        #> Column.eq@4
        }
        fun use(c: Column) {
          c eq 1                           #> Column.eq@2
          where { c eq 1 }                 #> where, Column.eq@4
          where {
            val n = c
            +"a"                           #> String.unaryPlus
          }
        }
    """)


def test_imports_come_before_the_package_and_stars_after_it():
    check("""
        #- a/a.kt
        package a
        fun String.cut() = 1
        fun String.pad() = 1
        object Text {
          fun String.fold() = 1
        }
        #- b/own.kt
        package b
        fun String.cut() = 2
        fun String.pad() = 2
        fun String.wrap() = 2
        private fun String.hide() = 2
        #- b/b.kt
        package b
        import a.*
        import a.cut
        import a.pad as fill
        import a.Text.fold
        import outside.wrap
        fun use(s: String) {
          s.cut()     #> a/a.kt:String.cut
          s.pad()     #> b/own.kt:String.pad
          s.fill()    #> a/a.kt:String.pad
          s.fold()    #> String.fold
          s.wrap()    #> nothing
          s.hide()    #> nothing
          b.use(s)    #> use
        }
    """)


def test_the_receivers_type_and_its_arguments_choose_an_extension():
    check("""
        #- a.kt
        open class Shape
        class Box : Shape()
        class Pen
        fun Shape.name() = 1
        fun Box.name() = 2
        fun List<Shape>.total() = 1
        fun List<Pen>.total() = 2
        infix fun Int.and(other: Long) = 1
        fun <T : Any> T.id() = hashCode()
        fun <T> Map<String, List<T>>.any(): T = TODO()
        fun use(box: Box, shape: Shape, pens: Map<String, List<Pen>>, n: Int) {
          box.name()                          #> Box.name
          shape.name()                        #> Shape.name
          if (shape is Box) shape.name()      #> Box.name
          listOf(box).total()                 #> List.total@6
          pens.getValue("a").total()          #> List.total@7
          listOf(pens.any()).total()          #> Map.any, List.total@7
          n and 1                             #> nothing
          n and 1L                            #> Int.and
          box.id()                            #> T.id
        }
    """)


def test_an_outside_value_takes_an_extension_only_if_no_other_could_be_meant():
    graph = check("""
        #- a.kt
        import java.sql.*
        class Row
        fun Row.read() = 1
        fun ResultSet.rows() = 1
        fun ResultSet.size(n: Int) = 1
        fun ResultSet.dump() = 1
        fun Blob.dump() = 1
        fun use(c: Connection) {
          c.metaData.catalogs.rows()     #> ResultSet.rows
          c.metaData.catalogs.dump()     #> ?dump
          c.metaData.catalogs.read()     #> ?read
          c.metaData.catalogs.size(1)    #> ?size
          "a".rows()                     #> ?rows
          c.wrap(Row()).rows()           #> Row, ?rows
        }
    """)
    assert {edge.confidence for edge in graph.edges("a.kt") if edge.line == 9} == {"inferred"}


def test_a_choice_that_rests_on_an_unknown_argument_is_also_unresolved():
    graph = graph_of("""
        #- a.kt
        fun save(all: Set<Int>) {}
        class Store {
          fun save(one: String) {}
          fun f() {
            save(outside(this))
            save("a")
          }
        }
    """)
    rival = graph.nodes("a.kt")[0]
    assert [site.line for site in graph.callers([rival]).unresolved] == [5]


def test_companions_constructors_and_invoke():
    check("""
        #- a.kt
        open class Factory<T> {
          fun find(): T = TODO()
        }
        class Tag private constructor(val n: Int) {
          fun show() {}
          fun of(n: Int) {}
          companion object : Factory<Tag>() {
            operator fun invoke(n: Int) = Tag(n)   #> Tag
            fun of(n: Int) = Tag(n)
          }
        }
        class Page(n: Int)
        fun Page(text: String) = Page(1)           #> Page@12
        fun Tag.Companion.parse() = of(1)          #> Tag.of@9
        fun Tag.parse() = of(1)                    #> Tag.of@6
        typealias Failure = java.io.IOException
        fun use(tag: Tag) {
          Tag(1).show()                            #> references Tag, Tag.invoke, Tag.show
          Tag.find().show()                        #> Factory.find, Tag.show
          Tag.parse()                              #> Tag.parse@14
          tag.parse()                              #> Tag.parse@15
          Page("a")                                #> Page@13
          Failure("a")                             #> references Failure
        }
    """)


def test_a_nested_class_sees_its_outer_companion_and_an_inner_one_the_instance():
    check("""
        #- a.kt
        fun reset() {}
        class Outer {
          fun reset() {}
          class Nested {
            class Deep
            fun f() {
              reset()            #> reset
              shared()           #> Outer.shared
              Deep()             #> Outer.Nested.Deep
            }
          }
          inner class Inner {
            fun f() = reset()    #> Outer.reset
          }
          companion object {
            fun shared() = reset()   #> reset
          }
        }
        class Deep
        fun use(outer: Outer) {
          outer.Inner().f()      #> Outer.Inner, Outer.Inner.f
          Outer.Nested().f()     #> Outer.Nested, Outer.Nested.f
          outer.apply { Deep() } #> Deep
        }
        #- b.kt
        import Outer.Nested.Deep
        fun other() = Deep()     #> Outer.Nested.Deep
    """)


def test_a_constructors_plain_parameter_serves_initialisers_alone():
    check("""
        #- a.kt
        class Raw { fun run() {} }
        class Safe { fun run() {} }
        open class Base { val db get() = Safe() }
        class Dao(db: Raw) : Base() {
          val first = db.run()      #> Raw.run
          init {
            val own = db
            own.run()               #> Raw.run
          }
          fun f() = db.run()        #> Base.db, Safe.run
        }
    """)


def test_local_functions_and_variables_with_function_types():
    sample = """
        #- a.kt
        class Cup { fun fill() {} }
        fun cup(n: Int) = Cup()
        fun Cup.rinse() {}
        class Shelf(val pick: (String) -> Cup) {
          val cup = cup(1)                     #> cup
          fun f(wash: Cup.() -> Cup) {
            cup.wash().fill()                  #> Cup.fill
            pick("a").fill()                   #> Cup.fill
            pick.invoke("a").fill()            #> Cup.fill
            pick(1)                            #> pick
            cup.rinse()                        #> Cup.rinse@3
            fun Cup.rinse() {}
            fun dry(n: Int) {}
            fun dry(s: String) {}
            cup.rinse()                        #> Cup.rinse@12
            dry(1)                             #> Shelf.f.dry@13
          }
        }
        fun pick(n: Int) {}
    """
    check(sample)
    assert problems(sample) == {}


def test_a_property_as_java_sees_it_and_a_getter_as_kotlin_does():
    check("""
        #- Cart.kt
        class Item { fun price() = 1 }
        class Cart(val first: Item, var isOpen: Boolean, private val secret: Int) {
          val last get() = Item()
        }
        fun use(shop: Shop) {
          shop.best.price()     #> references Shop.getBest, Item.price
          shop.best = Item()    #> references Shop.setBest, Item
          shop.apply { best.price() }  #> references Shop.getBest, Item.price
        }
        #- Shop.java
        public class Shop {
          private Other best;
          public Item getBest() { return null; }
          public void setBest(Item item) {}
          void use(Cart cart) {
            cart.getFirst().price();  #> references Cart.first, Item.price
            cart.getLast().price();   #> Cart.last, Item.price
            cart.setOpen(cart.isOpen());  #> references Cart.isOpen
            cart.getSecret();         #> ?getSecret
          }
        }
        class Other { int price() { return 0; } }
    """)


def test_a_call_that_fits_nothing_is_reported_unless_an_outside_receiver_may_take_it():
    assert problems("""
        #- a.kt
        class Reader {
          fun read(n: Int) {}
          fun String.cut(n: Int) {}
          fun java.io.InputStream.all() = read(1, 2, 3)
          fun f() = read(1, 2, 3)
          fun g(r: Reader) = r.trim(1)
        }
        fun Reader.trim() {}
    """) == {
        ("a.kt", 5): "takes at most 1 argument, but is given 3",
        ("a.kt", 6): "takes at most 0 arguments, but is given 1",
    }
