from support.graphs import check, graph_of, problems

from graft.model import facts as f


def test_modules_use_trees_and_workspace_crates():
    check("""
        #- Cargo.toml
        [workspace.dependencies]
        pond-core = { path = "core" }
        #- core/Cargo.toml
        [package]
        name = "pond-core"
        #- core/src/lib.rs
        pub mod fish;
        mod swim;
        #[path = "odd/place.rs"]
        mod weed;
        pub use swim::swim;
        pub use self::{weed::*, fish::{self as f, feed as nourish}};
        pub fn depth() {}
        #- core/src/swim.rs
        pub fn swim() { super::depth(); }              #> depth
        #- core/src/odd/place.rs
        pub fn grow() { crate::f::fin::flap(); }       #> flap
        #- core/src/fish/mod.rs
        pub mod fin;
        pub fn feed() {}
        pub fn parse() {}
        #[cfg(test)]
        mod tests {
            use super::*;
            #[test]
            fn feeds() { feed(); }                     #> feed
            fn parse() { use super::parse; parse(); }  #> parse@3
        }
        #- core/src/fish/fin.rs
        pub fn flap() { super::super::depth() }        #> depth
        #- app/Cargo.toml
        [dependencies]
        pond-core.workspace = true
        url = "2"
        #- app/src/main.rs
        use pond_core::{grow, nourish};                #> imports feed
        use url::parse;
        fn main() {
            nourish();                                 #> feed
            grow();                                    #> grow
            pond_core::swim();                         #> swim
            parse();                                   #> nothing
            let grow = || 1;
            grow();                                    #> nothing
        }
    """)


def test_receivers():
    check("""
        #- src/lib.rs
        use std::{ops::Deref, sync::{Arc, Mutex}};
        trait Sing { fn sing(&self); fn twice(&self) { self.sing() } }  #> Sing.sing
        struct Owl { nest: Option<Box<Nest>> }
        struct Nest;
        struct Perch(Owl);
        enum Bird { Night(Owl), Day { home: Nest } }
        impl Nest { fn sing(&self) {} }
        impl Owl { fn open() -> Result<Self, ()> { todo!() } }
        impl Sing for Owl {                            #> implements Sing
            fn sing(&self) {}                          #> overrides Sing.sing
        }
        impl From<Nest> for Owl { fn from(nest: Nest) -> Self { todo!() } }
        impl From<bool> for Owl { fn from(flag: bool) -> Self { todo!() } }
        impl Deref for Perch { type Target = Owl; fn deref(&self) -> &Self::Target { &self.0 } }
        fn all<T>(any: T, boxed: &dyn Sing, owls: Vec<Owl>, shared: Arc<Mutex<Owl>>, perch: Perch)
        where T: Sing {
            any.sing();                                #> Sing.sing
            boxed.twice();                             #> Sing.twice
            let owl = Owl::open()?;                    #> Owl.open
            owl.twice();                               #> Sing.twice
            if let Some(nest) = &owl.nest { nest.sing() }  #> Nest.sing
            owls.iter().for_each(|each| each.sing());  #> Owl.sing
            shared.lock().unwrap().sing();             #> Owl.sing
            owl.hum();                                 #> SingExt.hum
            perch.sing();                              #> Owl.sing
            Owl::from(true);                           #> Owl.from@13
            match outside() {
                Bird::Night(owl) => owl.sing(),        #> Owl.sing
                Bird::Day { home } => home.sing(),     #> Nest.sing
                other => other.sing(),                 #> ?sing
            }
        }
        trait SingExt: Sing { fn hum(&self) { self.sing() } }  #> Sing.sing
        impl<T: Sing + ?Sized> SingExt for T {}
        impl Sing for u8 { fn sing(&self) {} }
        fn note(pitch: u8) { pitch.sing() }            #> u8.sing
    """)


def test_macros():
    check("""
        #- src/lib.rs
        #[macro_use]
        mod macros;
        struct Jar;
        impl Jar { fn size(&self) -> u8 { 1 } }
        fn format() {}
        cfg_unix! {
            pub fn count() -> u8 { 1 }
        }
        fn run(jar: Jar) {
            assert_eq!(jar.size(), count());           #> Jar.size, count
            format!("{}", 1);                          #> nothing
            for each in vec![Jar] { each.size(); }     #> Jar.size
            log::info!(?jar, "{}", jar.size());        #> Jar.size
            case!(|own: Jar| own.size());              #> Jar.size
            shout!(crate::count());                    #> shout, count
        }
        #- src/macros.rs
        macro_rules! shout { ($x:expr) => { $crate::count() + $x }; }  #> count
    """)


def test_attributes_and_docs():
    graph = graph_of("#- a.rs\n/// Checks.\n#[tokio::test]\nasync fn it(a: u8) -> u8 { a }\n")
    (node,) = graph.nodes("a.rs")
    assert graph.symbol(node).flags & f.TEST
    assert (graph.doc(node), graph.signature(node)) == ("Checks.", "async fn it(a: u8) -> u8")


def test_only_sure_problems_are_reported():
    assert set(problems("""
        #- src/lib.rs
        #[derive(Clone)]
        struct Jar;
        impl Jar { fn fill(&self, n: u8) {} }
        fn run(jar: Jar) {
            jar.fill(1); Jar::fill(&jar, 1); Jar.fill(1); jar.clone();
            jar.fill();
            jar.gone();
        }
    """)) == {("src/lib.rs", 6), ("src/lib.rs", 7)}  # fmt: skip


def test_an_impl_for_an_outside_type_is_reached_by_its_path():
    check("""
        #- src/lib.rs
        use std::io;
        trait Fail { fn message() -> Self; }
        impl Fail for io::Error { fn message() -> Self { todo!() } }
        fn run() { io::Error::message(); }     #> Error.message
        struct Own;
        impl From<Own> for io::Error { fn from(own: Own) -> Self { todo!() } }
        fn other() { io::Error::from(1); }     #> nothing
    """)


def test_a_glob_inside_a_use_list():
    check("""
        #- src/lib.rs
        mod tax { pub fn rate() {} pub fn base() {} }
        use tax::{base, *};
        fn run() { rate(); }                   #> rate
    """)


def test_the_branches_of_cfg_if_define_items():
    check("""
        #- src/lib.rs
        cfg_if::cfg_if! {
            if #[cfg(unix)] { fn open() {} }
            else { fn open() {} }
        }
        fn run() { open(); }                   #> open@2, open@3
    """)
