"""Calls that reach their definition by a path, a convention or a forwarding clause."""

from support.graphs import check, problems


def test_kotlin_calls_through_a_package_of_several_parts():
    check("""
    #- light/Lamp.kt
    package org.town.light
    fun glow(level: Int) = level
    val shade = Shade()
    class Shade { fun tilt() {} }
    object Fuse { fun blow() {} }
    #- dark/Lamp.kt
    package org.town.dark
    fun glow(level: Int) = -level
    #- app/Dusk.kt
    package org.town.app
    fun dusk() {
        org.town.light.glow(1)        #> light/Lamp.kt:glow
        org.town.light.Fuse.blow()    #> Fuse.blow
        org.town.light.Shade().tilt() #> Shade, Shade.tilt
        org.town.light.shade.tilt()   #> Shade.tilt
        org.other.light.glow(1)       #> nothing
    }
    """)


def test_kotlin_operators_that_syntax_stands_for():
    check("""
    #- Steps.kt
    class Book {
        operator fun invoke(row: Int) = Book()
        operator fun get(row: Int) = row
        operator fun set(row: Int, to: Int) {}
        operator fun contains(row: Int) = true
    }
    class Free { operator fun invoke(row: Int) = row }
    object Reset { operator fun invoke() {} }
    class Steps(val book: Book)
    #- Desk.kt
    class Desk(private val book: Book, val steps: Steps) {
        fun sell(free: Free) {
            book(4)        #> Book.invoke, references Desk.book
            free(4)        #> Free.invoke
            steps.book(1)  #> Book.invoke
            Reset()        #> references Reset, Reset.invoke
            Free()         #> Free
            book[1]        #> Book.get
            book[1] = 2    #> Book.set
            3 in book      #> Book.contains
        }
    }
    """)


def test_scala_and_swift_call_values_too():
    check("""
    #- a.scala
    class Book:
      def apply(row: Int) = row
    class Desk(book: Book):
      def sell(other: Book) =
        book(4)   #> Book.apply
        other(4)  #> Book.apply
        Book()    #> Book
    #- a.swift
    struct Adder { func callAsFunction(_ n: Int) {} }
    func run(add: Adder) {
        add(1)    #> Adder.callAsFunction
    }
    """)


def test_csharp_extension_blocks():
    sample = """
    #- Barrel.cs
    namespace Cellar;
    public class Barrel { public int Litres() => 200; }
    public class Crate { public int Litres() => 9; public int Bottles(int size) => 12; }
    #- Extras.cs
    namespace Cellar;
    public static class Extras {
        extension(Barrel barrel) {
            public int Bottles(int size) => barrel.Litres();  #> Barrel.Litres
            public bool IsEmpty => false;
            public static Barrel Make() => new Barrel();
        }
        extension<T>(List<T> items) { public T Head() => items[0]; }
    }
    #- Stock.cs
    namespace Cellar;
    class Stock {
        void Count(Barrel first, List<Crate> crates) {
            first.Bottles(1);          #> Extras.Bottles
            Extras.Bottles(first, 1);  #> Extras.Bottles
            var empty = first.IsEmpty; #> Extras.IsEmpty
            Barrel.Make().Litres();    #> Extras.Make, Barrel.Litres
            crates.Head().Litres();    #> Extras.Head, Crate.Litres
        }
    }
    """
    check(sample)
    assert not problems(sample)


def test_a_swift_wrapper_supplies_the_type_that_it_is_given():
    check("""
    #- Shelf.swift
    class Pantry { func restock() {} }
    class Fridge { func restock() {} }
    struct Shelf {
        @Environment(Pantry.self) private var pantry
        @Injected(Pantry.self) var fridge: Fridge
        func fill() {
            pantry.restock()  #> Pantry.restock
            fridge.restock()  #> Fridge.restock
        }
    }
    """)


def test_a_label_sets_a_field_through_a_type_alias():
    sample = """
    #- a.swift
    struct Order { var total: Int }
    typealias Sale = Order
    typealias Outcome = Result<Int, Error>
    let sale = Sale(total: 1)  #> Order, references Order.total
    let outcome = Outcome(value: 1)
    """
    check(sample)
    assert not problems(sample)


def test_scala_exports():
    sample = """
    #- Oven.scala
    package bakery
    object Oven:
      def bake(minutes: Int) = minutes
      def cool() = 0
    class Kiln:
      def bake(minutes: Int) = 9
      def fire() = 1
    object Counter:
      export Oven.{bake, cool as rest}
    object Window:
      export Oven.*
    class Studio(kiln: Kiln):
      export kiln.bake
    class Yard(kiln: Kiln):
      export kiln.*
    export Oven.cool
    #- Shop.scala
    package bakery
    def morning(studio: Studio, yard: Yard) =
      Counter.bake(20)  #> Oven.bake
      Counter.rest()    #> Oven.cool
      Window.bake(1)    #> Oven.bake
      studio.bake(1)    #> Kiln.bake
      yard.fire()       #> ?fire
      cool()            #> Oven.cool
    """
    check(sample)
    assert not problems(sample)


def test_a_rust_variant_has_its_own_fields():
    sample = """
    #- src/lib.rs
    enum Shape { Disc { size: u8 }, Bar { size: u8 } }
    struct Tile { size: u8 }
    use Shape::Bar;
    impl Tile { fn new() -> Self { Self { size: 1 } } }  #> Tile, references Tile.size
    fn grow(shape: Shape) -> Shape {
        match shape {
            Shape::Disc { size } => (),   #> references Shape.Disc.size
            Bar { size: n, .. } => (),    #> references Shape.Bar.size
        }
        Shape::Disc { size: 2 }           #> Shape.Disc, references Shape.Disc.size
    }
    """
    check(sample)
    renamed = sample.replace("Disc { size: u8 }", "Disc { width: u8 }")
    assert problems(renamed) == {("src/lib.rs", 7): "missing", ("src/lib.rs", 10): "missing"}


def test_rust_paths_with_type_arguments():
    check("""
    #- src/metal.rs
    pub struct Bar<T> { pub size: T }
    impl<T> Bar<T> { pub fn bend(&self) {} }
    pub enum Wire<T> { Coil { turns: T } }
    impl<T> Wire<T> { pub fn bend(&self) {} }
    #- src/lib.rs
    pub mod metal;
    pub fn work() {
        let bar = metal::Bar::<std::num::Wrapping<u8>> { size: 1 };  #> Bar, references Bar.size
        bar.bend();                                                  #> Bar.bend
        metal::Bar::<u8>::default().bend();                          #> Bar.bend
        let wire = metal::Wire::<u8>::Coil { turns: 1 };
        wire.bend();                                                 #> Wire.bend
    }
    """)
