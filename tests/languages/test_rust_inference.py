"""Types that Rust code does not spell. `Owl.sing` is the decoy of every `Hen.sing`."""

import pytest
from support.graphs import check, problems

BIRDS = """
    #- src/lib.rs
    use std::{collections::*, sync::{mpsc, Arc}};
    struct Hen;
    struct Owl;
    enum Bird<T> { Ok(T), Home { hen: Hen } }
    impl Hen { fn sing(&self) {} }
    impl Owl { fn sing(&self) {} }
    struct Coop<T>(T);
    impl<T> Coop<T> { fn each<F>(&self, visit: F) where F: Fn(usize, &T) {} }
    impl std::ops::Add for Owl { type Output = Hen; fn add(self, other: Owl) -> Hen { Hen } }
    fn gather(into: &mut Vec<Hen>, visit: Box<dyn Fn(&Hen)>) {}
    fn lend(visit: &mut dyn FnMut(&Hen)) {}
    fn hatch() -> Result<Hen, Owl> { todo!() }
    macro_rules! tri { ($e:expr) => { match $e { Ok(v) => v, Err(e) => return Err(e) } }; }
    macro_rules! head { ($all:ident, $n:expr) => {{ let one = $all.get($n); one.unwrap() }}; }
    lazy_static! { static ref FIRST: Hen = Hen; }
    fn run<I, B>(hens: Vec<Hen>, coop: Coop<Hen>, bird: Bird<Hen>, any: I, mut own: Hen)
    where I: IntoIterator<Item = B>, B: AsRef<Hen> {
        %s
            it.sing()                              #> Hen.sing
        %s
    }
"""
FLOWS = """
    let mut all = Vec::new(); for hen in hens { all.push(hen); } let it = &all[0]; @
    let mut all = vec![]; all.extend(hens); for it in all { @ }
    let mut all = Vec::new(); gather(&mut all, todo!()); let it = all.pop()?; @
    let mut all = HashMap::new(); if true { all.insert(Owl, Hen); } for (_, it) in all { @ }
    let mut all = BTreeMap::new(); all.entry(1).or_insert(Hen); let it = &all[&1]; @
    let mut best = None; for hen in hens { best = Some(hen); } let it = best?; @
    let it; if true { it = Hen; } @
    let (send, receive) = mpsc::channel(); send.send(Hen); let it = receive.recv()?; @
    let all: Result<Vec<_>, _> = (0..2).map(|_| hatch()).collect(); for it in all? { @ }
    let all = hens.iter().map(|hen| (Owl, hen)).collect::<HashMap<_, _>>(); let it = all.get(1)?; @
    let it = Vec::<Hen>::new().remove(0); @
    let it = match hatch() { Ok(hen) => hen, Err(_) => panic!() }; @
    let it = loop { break Hen; }; @
    let it = std::mem::take(&mut own); @
    let it = Owl + Owl; @
    for it in hens.get(1..)? { @ }
    let call: Box<dyn Fn() -> Hen> = todo!(); let it = call(); @
    let nested: Vec<Option<Hen>> = todo!(); for it in nested.iter().flatten() { @ }
    let it = Some(1).map(|_| hatch()).transpose()?.unwrap(); @
    let (_, all): (Vec<_>, Vec<_>) = hens.iter().map(|hen| (Owl, hen)).unzip(); for it in all { @ }
    let it = HashMap::from([(Owl, Hen)]).remove(&Owl)?; @
    for it in outside().lines().map(|_| Hen) { @ }
    let State(it): State<Arc<Hen>> = todo!(); @
    let it: web::Data<Hen> = todo!(); @
    let it = Arc::unwrap_or_clone(Arc::new(Hen)); @
    let it = (Hen..=Hen).start(); @
    let it = (1 < 2).then(|| Hen)?; @
    let it = hatch().map(Arc::new)?; @
    let it = std::thread::spawn(|| Hen).join()?; @
    let it = async { Hen }.await; @
    let it = &FIRST; @
    let it = tri!(hatch()); @
    let it = head!(hens, 0); @
    if let Bird::Ok(it) = bird { @ }
    if let [_, rest @ ..] = &hens[..] { let it = &rest[0]; @ }
    matches!(bird, Bird::Home { hen: it } if @ );
    select! { _ = stop() => { let it = hatch()?; @ } }
    coop.each(|_, it| @ );
    lend(&mut |it| @ );
    gather(todo!(), Box::new(move |it| @ ));
    for each in any { let it = each.as_ref(); @ }
"""


@pytest.mark.parametrize("flow", FLOWS.strip().split("\n"))
def test_a_type_reaches_its_use(flow):
    before, _, after = flow.strip().rpartition("@")
    check(BIRDS % (before, after))


def test_a_macro_is_seen_only_where_it_is_in_scope():
    check("""
        #- src/lib.rs
        #[macro_use]
        mod shared;
        mod own;
        mod user;
        #- src/shared.rs
        macro_rules! shout { () => {} }
        mod tests { macro_rules! matches { () => {} } }
        #- src/own.rs
        macro_rules! write { () => {} }
        macro_rules! hum { () => {} }
        pub(crate) use hum;
        fn run() { write!(); }                     #> write
        #- src/user.rs
        use crate::own::hum;
        fn run() {
            shout!();                              #> shout
            hum!();                                #> hum
            write!(out, "a");                      #> nothing
            matches!(1, 2);                        #> nothing
        }
    """)


def test_tokens_that_are_not_code():
    check("""
        #- src/lib.rs
        mod recipe;
        fn read<T>() {}
        fn alias() {}
        bitflags! { struct Mode: u8 { const ON = 1; } }
        impl Mode { fn flip(&self) {} }
        #[test]
        fn number() { parses!([number(0, 4)]); }   #> nothing
        fn run(mode: Mode) {
            number();                              #> number
            case!(read::<Vec<u8>>() => 1);         #> read
            tree!(recipe (alias (a b)) => 1);      #> nothing
            case!(check: { recipe.name() });       #> ?name
            mode.flip();                           #> Mode.flip
        }
        #- src/recipe.rs
        pub fn name() {}
    """)


def test_an_inline_module_does_not_see_the_names_around_it():
    check("""
        #- Cargo.toml
        [dependencies]
        eggs = { path = "eggs" }
        #- eggs/Cargo.toml
        [package]
        name = "eggs"
        #- eggs/src/lib.rs
        pub fn count() {}
        #- src/lib.rs
        mod eggs {
            fn count() {}
            fn run() { eggs::count() }             #> eggs/src/lib.rs:count
        }
    """)


def test_a_glob_brings_only_what_its_module_shares():
    check("""
        #- src/lib.rs
        mod barn;
        mod shed;
        mod sys;
        use barn::*;
        use shed::*;
        fn run() {
            sweep();                               #> src/barn.rs:sweep
            stack();                               #> src/barn.rs:stack
            sys::open();                           #> src/sys/unix.rs:open, src/sys/windows.rs:open
        }
        #- src/barn.rs
        pub fn sweep() {}
        pub fn stack() {}
        #- src/shed.rs
        use other::stack;
        fn sweep() {}
        mod tests {
            use super::*;
            fn run() { sweep() }                   #> src/shed.rs:sweep
        }
        #- src/sys/mod.rs
        mod unix;
        mod windows;
        #[cfg(unix)]
        pub use unix::*;
        #[cfg(windows)]
        pub use windows::*;
        #- src/sys/unix.rs
        pub fn open() {}
        #- src/sys/windows.rs
        pub fn open() {}
    """)


def test_a_private_glob_of_an_outside_crate_hides_no_missing_name():
    assert set(problems("""
        #- src/lib.rs
        mod closed;
        mod open;
        fn run() {
            closed::gone();
            open::maybe();
        }
        #- src/closed.rs
        use diesel::prelude::*;
        mod inner;
        #- src/closed/inner.rs
        fn run() { super::maybe() }
        #- src/open.rs
        pub use diesel::prelude::*;
    """)) == {("src/lib.rs", 4)}  # fmt: skip


def test_names_that_only_seem_missing():
    assert set(problems("""
        #- src/lib.rs
        mod macros;
        mod user;
        #- src/macros.rs
        #[macro_export]
        macro_rules! getter { ($name:ident) => { fn $name(&self) -> Callers { own() } } }
        #- src/user.rs
        use crate::getter;
        use crate::gone;
        const SIZE: usize = 1;
        struct Jar<const N: usize>;
        impl<const N: usize> Jar<N> { getter!(weight); fn lid(&self) {} }
        trait Holds: std::ops::Deref<Target = Jar<SIZE>> {}
        fn run(any: &dyn Holds) { any.lid(); words!(one two => three); }
    """)) == {("src/user.rs", 2)}  # fmt: skip


def test_ranges_imported_variants_and_a_module_with_a_functions_name():
    check("""
        #- src/lib.rs
        use std::ops::{Range, RangeFrom, RangeFull};
        enum Lines { All }
        impl Lines { fn count(&self) {} }
        impl From<Range<u8>> for Lines { fn from(range: Range<u8>) -> Self {} }
        impl From<RangeFrom<u8>> for Lines { fn from(range: RangeFrom<u8>) -> Self {} }
        impl From<RangeFull> for Lines { fn from(range: RangeFull) -> Self {} }
        impl From<()> for Lines { fn from(unit: ()) -> Self {} }
        fn count() {}
        mod tests {
            use super::{Lines::*, *};
            mod count {}
            fn run() {
                Lines::from(1..2);                 #> Lines.from@4
                Lines::from(1..);                  #> Lines.from@5
                Lines::from(..);                   #> Lines.from@6
                Lines::from(());                   #> Lines.from@7
                All.count();                       #> Lines.count
                count();                           #> count@8
                let unsaid = Default::default();   #> ?default
            }
        }
    """)
