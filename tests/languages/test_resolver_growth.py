"""Four times the code costs the resolver about four times the work, counted in lines run."""

import pytest
from support.graphs import MemoryView
from support.growth import lines_run, repeated

from graft.model.graph import Node
from graft.resolve.graph import Graph


def go(heading, template):
    return lambda n: {
        "go.mod": "module g\n",
        "g.go": f"package g\n{heading}{repeated(template, n)}",
    }


def one_file(path, heading, template):
    return lambda n: {path: heading + repeated(template, n)}


SHAPES = {
    "extensions of one name": one_file(
        "a.kt", "", "class T#\nfun T#.toDto() = 1\nfun use#(t: T#) = t.toDto()\n"
    ),
    "types of one interface": go(
        "type Message interface { Reset(); String() string }\nfunc Use(m Message) { m.Reset() }\n",
        'type T# struct{}\nfunc (t *T#) Reset() {}\nfunc (t *T#) String() string { return "" }\n',
    ),
    "interfaces that share a method": go(
        "",
        "type I# interface { Close(); Get#() }\ntype T# struct{}\n"
        "func (t T#) Close() {}\nfunc (t T#) Get#() {}\n",
    ),
    "interfaces that differ only in types": go(
        "",
        "type M# struct{}\ntype I# interface { Send(*M#) error }\ntype T# struct{}\n"
        "func (t T#) Send(m *M#) error { return nil }\n",
    ),
    "types that embed one": go(
        "type I interface { Run() }\ntype Base struct{}\nfunc (b Base) Run() {}\n",
        "type T# struct{ Base }\nfunc use#(t T#, i I) { t.Run(); i.Run() }\n",
    ),
    "extensions of one type": go(
        "type T struct{}\n", "func (t T) m#() { t.m@(); t.gone#() }\nfunc f#() {}\n"
    ),
    "extensions of many types": one_file(
        "a.rs",
        "trait Run { fn run(&self); }\n",
        "struct T#;\nimpl Run for T# { fn run(&self) {} }\nfn f#(t: T#) { t.run() }\n",
    ),
    "partial types": one_file(
        "a.cs", "", "partial class T# { void A() { B(); } }\npartial class T# { void B() {} }\n"
    ),
    "functional interfaces": one_file(
        "A.java",
        "",
        "interface F# { void on(F# f); }\n"
        "class C# { void take(F# f) {} void m() { take(x -> x.on(x)); } }\n",
    ),
    "overrides": one_file(
        "a.py",
        "class Base:\n    def run(self): ...\n",
        "class C#(Base):\n    def run(self): ...\ndef f#(c: C#):\n    c.run()\n",
    ),
    "a chain of calls": one_file("a.py", "", "def f#():\n    f@()\n"),
    "aliases": one_file("a.py", "", "def f#(): ...\ng# = f#\ng#()\n"),
}


def ask_everything(files):
    view = MemoryView(files)

    def work():
        graph = Graph(view)
        for path in view.files:
            graph.examine(path)
            for node in graph.nodes(path):
                graph.direct_callers(node)
                graph.callees(node)
                graph.overriders(node)
                graph.overridden(node)

    return lines_run(work)


@pytest.mark.parametrize("shape", SHAPES)
def test_work_grows_with_the_code(shape):
    small, large = (ask_everything(SHAPES[shape](count)) for count in (30, 120))
    assert large < 4.6 * small


def test_a_long_chain_of_bases_costs_no_more_for_each_class():
    chain = one_file("a.py", "", "class C@(C#):\n    def run(self): ...\n")
    small, medium, large = (ask_everything(chain(count)) for count in (70, 140, 210))
    assert large - medium < 1.1 * (medium - small)


def test_a_member_beyond_the_longest_lineage_is_unresolved_and_not_missing():
    heading = "class C0:\n    def run(self): ...\n"
    view = MemoryView({"a.py": heading + repeated("class C@(C#): ...\n", 80) + "C80().run()\n"})
    graph = Graph(view)
    assert not any(outcome.missing for outcome in graph.outcomes("a.py"))
    assert [site.name for site in graph.callers([Node("a.py", 1)]).unresolved] == ["run"]
