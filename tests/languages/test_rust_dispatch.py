"""Which `impl` a call means. Each sample has a method of the same name that it must not choose."""

from support.graphs import check, problems


def test_a_path_through_a_trait_goes_by_its_first_argument():
    check("""
        #- src/lib.rs
        use std::fmt::{self, Debug, Display};
        trait Open { fn end(&self); }
        trait Shut { fn end(&self); }
        struct Jar;
        impl Open for Jar { fn end(&self) {} }
        impl Shut for Jar { fn end(&self) {} }
        impl Debug for Jar { fn fmt(&self, f: &mut fmt::Formatter) {} }
        impl Display for Jar { fn fmt(&self, f: &mut fmt::Formatter) {} }
        fn run<T: Shut>(jar: Jar, any: T, f: &mut fmt::Formatter) {
            Shut::end(&jar);                       #> Jar.end@6
            <Jar as Open>::end(&jar);              #> Jar.end@5
            Shut::end(&any);                       #> Shut.end
            Display::fmt(&jar, f);                 #> Jar.fmt@8
            Display::fmt(&1, f);                   #> nothing
            jar.end();                             #> ?end
        }
        struct Box2(Jar);
        impl Shut for Box2 { fn end(&self) { self.0.end() } }  #> Jar.end@6
    """)


def test_the_expected_type_chooses_the_impl():
    check("""
        #- src/lib.rs
        struct Jar { lid: Lid }
        struct Lid;
        impl Default for Jar { fn default() -> Self { todo!() } }
        impl Default for Lid { fn default() -> Self { todo!() } }
        fn fit(lid: Lid) {}
        fn make(early: bool) -> Option<Lid> {
            let jar: Jar = Default::default();     #> Jar.default
            fit(Default::default());               #> fit, Lid.default
            Jar {                                  #> Jar
                lid: Default::default(),           #> Lid.default
                ..Default::default()               #> Jar.default
            };
            outside(Default::default());           #> ?default
            if early { return Some(Default::default()) }  #> Lid.default
            match early { _ => Some(Default::default()) } #> Lid.default
        }
    """)


def test_conversions_are_chosen_by_their_argument():
    numbers = [f"{sign}{bits}" for sign in "iu" for bits in (8, 16, 32, 64, 128, "size")]
    others = " ".join(f"impl From<{n}> for Tag {{ fn from(n: {n}) -> Self {{}} }}" for n in numbers)
    check(f"""
        #- src/lib.rs
        struct Tag;
        impl From<String> for Tag {{ fn from(text: String) -> Self {{}} }}
        impl From<&String> for Tag {{ fn from(text: &String) -> Self {{}} }}
        impl From<&str> for Tag {{ fn from(text: &str) -> Self {{}} }}
        impl From<Tag> for std::io::Error {{ fn from(tag: Tag) -> Self {{}} }}
        {others}
        impl Tag {{ fn show(&self) {{}} }}
        const TEXT: &String = todo!();
        fn run(text: String) {{
            Tag::from(1.to_string());              #> Tag.from@2
            Tag::from(&text);                      #> Tag.from@3
            Tag::from(text.trim());                #> Tag.from@4
            Tag::from(1u16);                       #> Tag.from@6
            Tag::from(TEXT);                       #> ?from
            Tag::from(outside()).show();           #> ?from, Tag.show
            std::io::Error::from(Tag);             #> Error.from
            std::fmt::Error::from(Tag);            #> nothing
        }}
    """)


def test_type_arguments_and_their_defaults_choose_the_impl():
    check("""
        #- src/lib.rs
        struct Raw;
        struct Baked;
        impl Raw { fn weigh(&self) {} }
        impl Baked { fn weigh(&self) {} }
        struct Loaf<T = Baked> { dough: T }
        type Dough = Loaf<Raw>;
        impl Loaf { fn cut(&self) { self.dough.weigh() } }     #> Baked.weigh
        impl Loaf<Raw> { fn cut(&self) {} }
        impl Dough { fn knead(&self) { self.dough.weigh() } }  #> Raw.weigh
        impl<T> Loaf<Vec<T>> { fn first(&self) -> &T { todo!() } }
        fn run(loaf: Loaf, dough: Dough, many: Loaf<Vec<Raw>>) {
            loaf.cut();                            #> Loaf.cut@7
            dough.cut();                           #> Loaf.cut@8
            dough.knead();                         #> Dough.knead
            many.first().weigh();                  #> Loaf.first, Raw.weigh
            Loaf { dough: Raw }.dough.weigh();     #> Loaf, ?weigh
        }
    """)


def test_an_impl_for_a_reference_is_another_impl():
    check("""
        #- src/lib.rs
        struct Shelf;
        impl IntoIterator for Shelf { fn into_iter(self) {} }
        impl IntoIterator for &Shelf { fn into_iter(self) {} }
        impl IntoIterator for &mut Shelf { fn into_iter(self) {} }
        fn run(owned: Shelf, lent: &Shelf, held: &mut Option<Shelf>) {
            owned.into_iter();                     #> Shelf.into_iter@2
            lent.into_iter();                      #> Shelf.into_iter@3
            if let Some(each) = held { each.into_iter(); }  #> Shelf.into_iter@4
        }
    """)


def test_a_trait_serves_an_outside_type_only_where_it_is_in_scope():
    check("""
        #- src/lib.rs
        mod ext;
        mod user;
        fn run(path: &std::path::Path) { path.tidy(); }        #> nothing
        #- src/ext.rs
        use std::path::Path;
        pub trait Tidy { fn tidy(&self); fn twice(&self) {} fn push_str(&self) {} }
        impl Tidy for Path { fn tidy(&self) {} }
        impl Tidy for String { fn tidy(&self) {} fn push_str(&self) {} }
        impl Tidy for f64 { fn tidy(&self) { self.tidy() } }   #> nothing
        impl<T: Tidy> Tidy for Box<T> { fn tidy(&self) { (**self).tidy() } }  #> Tidy.tidy
        #- src/user.rs
        use crate::ext::Tidy as _;
        fn run(path: std::path::PathBuf, mut text: String) {
            path.join("a").tidy();                 #> Path.tidy
            path.twice();                          #> Tidy.twice
            text.tidy();                           #> String.tidy
            text.push_str("a");                    #> nothing
        }
    """)


def test_a_blanket_impl_needs_its_bounds():
    check("""
        #- src/lib.rs
        use std::fmt::Write;
        trait Lines: Write { fn key(&mut self) {} }
        impl<W> Lines for W where W: Write {}
        trait Tap { fn tap(self) -> Self; }
        impl<T> Tap for T { fn tap(self) -> Self { self } }
        struct Page;
        impl Write for Page {}
        impl Page { fn turn(&self) {} }
        fn run(text: String, page: Page, any: impl Write, lock: other::Lock) {
            text.key();                            #> Lines.key
            page.key();                            #> Lines.key
            any.key();                             #> Lines.key
            lock.key();                            #> ?key
            page.tap().turn();                     #> T.tap, Page.turn
        }
    """)


def test_associated_types():
    check("""
        #- src/lib.rs
        trait Peck { fn peck(&self); }
        struct Hen;
        struct Owl;
        impl Peck for Hen { fn peck(&self) {} }
        impl Peck for Owl { fn peck(&self) {} }
        trait Coop { type Bird: Peck; fn first(&self) -> Self::Bird { todo!() } }
        struct Barn;
        impl DoubleEndedIterator for Barn {}
        impl Coop for Barn { type Bird = Hen; }
        impl Iterator for Barn { fn next(&mut self) -> Option<Self::Item> {} type Item = Owl; }
        impl ExactSizeIterator for Barn {}
        struct Yard<C: Coop> { oldest: C::Bird }
        impl<C: Coop> Yard<C> { fn pick(&self) -> C::Bird { todo!() } }
        use std::iter::Peekable;
        fn run<C: Coop>(barn: Barn, bird: C::Bird, yard: Yard<Barn>, ahead: Peekable<Barn>) {
            yard.oldest.peck();                    #> Hen.peck
            yard.pick().peck();                    #> Yard.pick, Hen.peck
            ahead.next()?.peck();                  #> Owl.peck
            barn.first().peck();                   #> Coop.first, Hen.peck
            bird.peck();                           #> Peck.peck
            barn.next()?.peck();                   #> Barn.next, Owl.peck
            barn.filter(|each| each.peck());       #> Owl.peck
            for each in barn { each.peck() }       #> Owl.peck
        }
    """)


def test_bounds_on_a_traits_parameter_and_in_a_methods_where_clause():
    check("""
        #- src/lib.rs
        trait Peck { fn peck(&self); }
        struct Owl;
        impl Owl { fn peck(&self) {} }
        struct Perch<T>(T);
        impl<T> Perch<T> {
            fn feed(&self) where T: Peck { self.0.peck() }     #> Peck.peck
            fn wait(&self) { self.0.peck() }                   #> ?peck
        }
        trait Keep<T: Peck> {
            fn bird(&self) -> &T;
            fn feed(&self) { self.bird().peck() }              #> Keep.bird, Peck.peck
        }
    """)


def test_derived_items():
    check("""
        #- src/lib.rs
        struct Inner;
        impl Clone for Inner { fn clone(&self) -> Self { Inner } }
        impl Inner { fn parse() {} fn check(&self) {} }
        #[derive(Clone, clap::Parser)]
        struct Options(Inner);
        impl Options { fn check(&self) {} }
        impl std::ops::Deref for Options { type Target = Inner; fn deref(&self) -> &Inner {} }
        fn run(shared: std::sync::Arc<Inner>) {
            Options::parse().check();              #> Options.check
            Options::try_parse()?.clone();         #> nothing
            shared.clone();                        #> nothing
        }
    """)


def test_a_macro_may_write_the_method_that_seems_missing():
    assert set(problems("""
        #- src/lib.rs
        #[derive(Debug, Getters)]
        struct Derived;
        struct Given;
        forward!(Given, u8);
        #[derive(Debug, Clone)]
        struct Plain;
        #[derive(Builder)]
        struct Order;
        fn run(derived: Derived, given: Given, plain: Plain, order: OrderBuilder) {
            derived.size();
            given.size();
            plain.size();
        }
    """)) == {("src/lib.rs", 12)}  # fmt: skip


def test_a_method_overrides_only_the_trait_of_its_own_block():
    graph = check("""
        #- src/lib.rs
        trait Peck { fn peck(&self); }
        struct Hen;
        impl Hen { fn peck(&self) {} }
        impl Peck for Hen { fn peck(&self) {} }    #> overrides Peck.peck
        impl Peck for u8 { fn peck(&self) {} }     #> overrides Peck.peck
        fn feed(any: &dyn Peck) { any.peck() }     #> Peck.peck
    """)
    methods = [node for node in graph.nodes("src/lib.rs") if graph.symbol(node).short == "peck"]
    called = [graph.symbol(node).line for node in methods if graph.callers([node]).edges]
    assert called == [1, 4, 5]


def test_neither_a_field_nor_an_outside_trait_hides_a_problem():
    assert set(problems("""
        #- src/lib.rs
        #[derive(Parser)]
        #[command(name = "farm")]
        struct Options { depth: u8 }
        struct Rows { count: u8 }
        impl Iterator for Rows {}
        impl Rows { fn lock(&self, wait: bool) {} }
        fn run(options: Options, rows: Rows) {
            Options::parse(); rows.count(); rows.lock(true);
            options.depth();
            rows.lock();
        }
    """)) == {("src/lib.rs", 9), ("src/lib.rs", 10)}  # fmt: skip


def test_a_private_method_hides_a_traits_only_in_its_module():
    check("""
        #- src/lib.rs
        mod jar;
        use jar::{Jar, Open};
        fn run(jar: Jar) { jar.open() }            #> Jar.open@4
        #- src/jar.rs
        pub struct Jar;
        pub trait Open { fn open(&self); }
        impl Jar { fn open(&self) {} }
        impl Open for Jar { fn open(&self) {} }
        fn run(jar: Jar) { jar.open() }            #> Jar.open@3
    """)


def test_a_vec_is_not_converted_as_a_slice():
    check("""
        #- src/lib.rs
        struct Tag;
        impl From<&[u8]> for Tag { fn from(bytes: &[u8]) -> Self {} }
        impl<T> From<Vec<T>> for Tag { fn from(all: Vec<T>) -> Self {} }
        fn run(owned: Vec<u8>, lent: &[u8]) {
            Tag::from(owned);                      #> Tag.from@3
            Tag::from(lent);                       #> Tag.from@2
        }
    """)
