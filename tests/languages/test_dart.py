from support.graphs import check, outline, problems


def test_libraries():
    check("""
        #- pubspec.yaml
        name: shop
        #- lib/shop.dart
        library;
        export 'src/cart.dart' show total;
        #- lib/src/cart.dart
        import 'tax.dart';
        part 'sums.dart';
        int total() => _sum();           #> _sum
        int rate2() => 1;
        #- lib/src/sums.dart
        part of 'cart.dart';
        int _sum() => rate() + total();  #> lib/src/tax.dart:rate, total
        #- lib/src/tax.dart
        int rate() => 1;
        #- lib/src/old.dart
        int rate() => 2;
        #- bin/main.dart
        import 'package:shop/shop.dart';  #> imports lib/shop.dart
        import 'package:shop/src/tax.dart';
        import 'package:shop/src/old.dart' hide rate;
        import 'package:shop/src/old.dart' as old;
        void main() {
          total();                       #> total
          rate();                        #> lib/src/tax.dart:rate
          old.rate();                    #> lib/src/old.dart:rate
          rate2();                       #> ?rate2
        }
    """)


def test_receivers():
    check("""
        #- a.dart
        class Cup { Cup.empty(); void fill() {} }
        mixin Shiny { void rub() {} }
        class Box<A, B> { B take() => throw 1; }
        class Jar extends Cup with Shiny {  #> extends Cup, implements Shiny
          final Cup lid;
          Jar(this.lid) : super.empty(); #> Cup.empty
          Cup get top => lid;
          void fill() { rub(); }         #> Shiny.rub
        }
        extension Loud on String { void shout() {} }
        Future<Jar> fetch() async => Jar(Cup.empty());  #> Jar, Jar.Jar, Cup.empty
        void use(List<Jar> jars, Object thing, dynamic any) async {
          (await fetch()).top.fill();    #> fetch, Jar.top, Cup.fill
          jars.map((j) => j.lid).first.fill();  #> Cup.fill
          for (final jar in jars) jar..fill()..rub();  #> Jar.fill, Shiny.rub
          if (thing is Cup) thing.fill();  #> Cup.fill
          print(Box<Jar, Cup>().take().fill());  #> Box, Box.take, Cup.fill
          'a'.shout();                   #> Loud.shout
          any.fill();                    #> ?fill
        }
    """)


def test_generic_declarations_keep_their_names():
    assert outline("""
        #- a.dart
        abstract class A {
          static const limit = 1;
          Future<void> each<T>(Stream<T> all);
        }
    """) == ["class A", "constant A.limit", "method A.each"]


def test_only_sure_problems_are_reported():
    assert problems("""
        #- a.dart
        class A { A(int a, {required int b, int c = 1}); }
        class B extends A { B(super.a) : super(b: 1); }
        void f(int a, [int b = 1]) {}
        void use() {
          A(1, b: 2); A(b: 2, 1); f(1); f(1, 2);
          A(1);
        }
    """) == {("a.dart", 6): "needs an argument for 'b'"}
