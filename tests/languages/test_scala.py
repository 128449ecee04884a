from support.graphs import check, outline, problems


def test_imports_and_companions():
    check("""
        #- lib/Hook.scala
        package shop.lib
        trait Hook
        object Hook {
          sealed class Event(val name: String)
          case object Push extends Event("push")
          def all(): Int = 1
        }
        case class Cup(size: Int) { def fill(): Int = 1 }
        object Cup { def apply(name: String): Cup = new Cup(1) }
        #- lib/package.scala
        package shop
        package object lib { def help(): Int = 1 }
        #- app/Use.scala
        package shop.app
        import shop.lib.{Cup => Mug, _}
        object Use {
          def run(): Int = {
            Hook.all()                   #> Hook.all
            Hook.Push                    #> references Hook.Push
            Mug("a").fill()              #> Cup, Cup.apply, Cup.fill
            help()                       #> help
          }
        }
    """)


def test_receivers():
    check("""
        #- a.scala
        class Cup { def fill(): Int = 1 }
        case class Jar(cup: Cup) {
          def lid = cup
          def +(other: Jar): Jar = this
          def each(n: Int)(f: Cup => Int): Int = 1
        }
        trait Store { def save(): Int = 1 }
        trait Shop { self: Store => def close(): Int = save() }  #> Store.save
        object Use {
          implicit class Loud(text: String) { def shout(): Int = 1 }
          def run(jars: List[Jar], jar: Jar, thing: Any): Unit = {
            jars.map(_.lid).foreach { c => c.fill() }  #> Jar.lid, Cup.fill
            (jar + jar).each(1) { c => c.fill() }  #> Jar.+, Jar.each, Cup.fill
            for (j <- jars) j.cup.fill() #> Cup.fill
            thing match { case Jar(c) => c.fill() }  #> Cup.fill
            "a".shout()                  #> Use.Loud.shout
          }
        }
    """)


def test_the_last_mixin_wins_and_companions_are_not_inherited():
    check("""
        #- a.scala
        object Top { def help(): Int = 1 }
        trait A { def run(): Int = 1 }
        trait B { def run(): Int = 2 }
        object B { def help(): Int = 2 }
        import Top._
        class C extends A with B { def go(): Int = run() + help() }  #> B.run, Top.help
    """)


def test_objects_may_import_each_other():
    check("""
        #- a.scala
        object A { import B._; def a(): Int = b() + gone() }  #> B.b, ?gone
        object B { import A._; def b(): Int = a() }  #> A.a
    """)


def test_scala_3():
    sample = """
        #- a.scala
        enum Size:
          case Big, Small
        extension (size: Size)
          def grow(by: Int): Size = size
        def run(): Size =
          Size.Big.grow(1)               #> Size.grow
    """
    check(sample)
    assert outline(sample)[:3] == ["enum Size", "constant Size.Big", "constant Size.Small"]


def test_only_sure_problems_are_reported():
    assert problems("""
        #- a.scala
        object A {
          def f(a: Int, b: Int = 1)(implicit c: Int): Int = 1
          def any(x: Any): Int = 1
          def use(): Int = {
            f(1); f(b = 1, a = 2); f(1)(2); any(1, 2)
            f(1, 2, 3)
          }
        }
    """) == {("a.scala", 6): "takes at most 2 arguments, but is given 3"}
