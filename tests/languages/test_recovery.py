"""Syntax that a grammar lacks costs its own construct, and no other definition."""

import random
import re
from pathlib import Path

import pytest
from support.graphs import check, problems
from support.samples import samples

from graft.extract import recover
from graft.extract.facts import extract
from graft.model.facts import CALLABLE_KINDS, CALLS, HIDDEN, TYPE_KINDS, refs_where, spelled

NEWEST = re.findall(
    r"(?ms)^#- (\w+) (\S+)\n(.*?)(?=^#- |\Z)", Path(__file__).with_name("newest.txt").read_text()
)
LATER = {
    "python": "def later(): pass",
    "go": "func later() {}",
    "kotlin": "fun later() {}",
    "swift": "func later() {}",
    "scala": "def later() = 1",
    "rust": "fn later() {}",
    "ruby": "def later; end",
    **dict.fromkeys(("typescript", "tsx", "javascript", "php"), "function later() {}"),
    **dict.fromkeys(("java", "csharp", "c", "cpp", "dart"), "void later() {}"),
}
OPENING = {"php": "<?php\n", "go": "package m\n"}
UNKNOWN = (
    " ¤ ",
    " <|> ",
    " [T any] ",
    " with ¤(a: B) ",
    " ?? => ",
    " unless { ~> } ",
    " @@ (, in) ",
)
TRIALS = 40


def names(facts):
    return [symbol.name for symbol in facts.symbols if not symbol.flags & HIDDEN]


@pytest.mark.parametrize(
    ("dialect", "name", "code"), NEWEST, ids=[f"{d}-{n}" for d, n, _ in NEWEST]
)
def test_newest_syntax_keeps_its_definition_its_calls_and_what_follows(dialect, name, code):
    facts = extract(dialect, f"{OPENING.get(dialect, '')}{code}\n{LATER[dialect]}\n".encode())
    assert "later" in names(facts)
    assert "host" in {each.rpartition(".")[2].lower() for each in names(facts)}
    calls = refs_where(facts.links.refs, "kind", {CALLS})
    assert "used" in {n for c in calls for n in spelled(facts.links.exprs, facts.symbols, c.expr)}


@pytest.mark.parametrize("dialect", samples())
def test_an_unknown_construct_in_one_definition_hides_no_other(dialect):
    chooser, places = random.Random(dialect), []
    for source in samples()[dialect].values():
        facts = extract(dialect, source.encode())
        shown = [s for s in facts.symbols if s.kind in CALLABLE_KINDS | TYPE_KINDS]
        shown = [s for s in shown if not s.flags & HIDDEN and not facts.has_errors]
        places += [(source.encode(), shown, symbol) for symbol in shown]
    lost = []
    for text, shown, host in chooser.choices(places, k=TRIALS) if places else ():
        # Not after a capital, which may end a heredoc.
        gaps = re.compile(rb"(?<=[^\sA-Z])[ \n(]").finditer(text, host.start, host.end)
        at = chooser.choice([gap.start() for gap in gaps] or [host.end])
        damaged = text[:at] + chooser.choice(UNKNOWN).encode() + text[at:]
        facts, line = extract(dialect, damaged), text.count(b"\n", 0, at) + 1
        # A definition's nested ones may go with it, when the construct is in its heading.
        holders = [s for s in shown if s.start_line <= line <= s.end_line]
        inner = max(holders, key=lambda s: (s.start_line, s.end_line))
        others = {
            (s.name, s.line)
            for s in shown
            if s not in holders and not inner.start_line <= s.line <= inner.end_line
        }
        missing = others - {(s.name, s.line) for s in facts.symbols}
        if missing and facts.has_errors:
            lost.append((damaged.decode().split("\n")[line - 1], sorted(missing)[:3]))
    assert lost == []


def test_reworded_syntax_keeps_its_meaning():
    graph = check("""
        #- box.go
        package m
        type Box struct{}
        func (b Box) Map[K comparable, T any](f func(K) T) T { return f(nil) }
        func (b Box) Seal() {}
        func fresh() Box { return Box{} }
        func use(b Box) {
            b.Map(nil)           #> Box.Map
            new(fresh()).Seal()  #> fresh, Box.Seal
        }
        #- Lid.java
        class Lid { Lid(int a) {} }
        class Cap extends Lid {
            Cap(int a) {
                int b = a;
                super(b);  #> Lid.Lid, Lid
            }
        }
    """)
    assert not any(map(graph.view.has_errors, graph.view.files))
    assert not [each for each in graph.outcomes("box.go") if each.missing]


def test_members_keep_their_class_when_its_heading_or_a_sibling_is_unknown():
    graph = check("""
        #- Shelf.kt
        class Shelf permits <| Rack |> {
            fun load(n: Int) {
                repeat n times ~> { count() } otherwise
            }

            fun count() = 1

            fun clear() {
                count()  #> Shelf.count
            }
        }
    """)
    assert graph.view.has_errors("Shelf.kt")


@pytest.mark.parametrize("unknown", UNKNOWN)
@pytest.mark.parametrize(
    "heading", ["Point = Struct.new(:x){}do", "Point = Struct.new{}(:x) do", "def{}point"]
)
def test_no_cut_leaves_an_end_that_closes_the_module_early(heading, unknown):
    code = f"module Shop\n  {heading.format(unknown)}\n    x\n  end\n\n  class Cart\n  end\nend\n"
    assert "Shop.Cart" in names(extract("ruby", code.encode()))


def test_a_heading_of_several_lines_is_one_frame():
    check("""
        #- Pick.tsx
        export function Pick({
          name,
        }: {
          name: string;
        }) {
          const open = (value: string) => <|> {
            close();
          };

          const close = () => {};

          return <a onClick={() => close()}>{name}</a>;  #> Pick.close
        }
    """)


def test_a_cut_argument_or_parameter_makes_no_misfit_and_nothing_is_missing():
    assert not problems("""
        #- a.py
        def pack(box, ¤ ¤ ¤):
            return box
        def seal(box, tape): ...
        def ship():
            seal(1,
                 ¤ ¤)
            gone()
        seal(1,
             ¤ ¤)
        #- b.py
        from a import pack, hidden
        pack(1, 2)
    """)


def test_the_work_grows_with_the_file_however_many_errors_it_has(monkeypatch):
    parsed, accepts = [], recover.accepts
    monkeypatch.setattr(
        recover, "accepts", lambda code, name: parsed.append(len(code)) or accepts(code, name)
    )
    unit = (
        "func (b Box) Map{0}<T any>(f func() T) T {{\n\treturn f()\n}}\n\nfunc seal{0}() {{}}\n\n"
    )
    text = "package m\n\n" + "".join(map(unit.format, range(500)))
    assert {f"seal{n}" for n in range(500)} <= set(names(extract("go", text.encode())))
    assert sum(parsed) < 50 * len(text) + 600_000
