"""What may take the place of a definition, from outside the repository."""

import pytest

EMBEDDING = 'package a\nimport "net/http"\ntype W struct { http.ResponseWriter }\n'


@pytest.mark.parametrize(
    ("path", "method", "types"),
    [
        (
            "A.java",
            'public String toString() { return ""; }',
            "class A { %s }\nclass B extends A { @Override %s }",
        ),
        ("A.cs", 'public override string ToString() => "";', "class A { %s }\nclass B : A { %s }"),
        ("a.kt", 'override fun toString() = ""', "open class A {\n%s\n}\nclass B : A() {\n%s\n}\n"),
        (
            "a.py",
            "def __repr__(self): ...",
            "class A:\n x = 1\n %s\nclass B(A):\n @override\n %s\n",
        ),
    ],
)
def test_every_object_still_has_what_an_override_is_marked_for(blast, path, method, types):
    report = blast({path: types % (method, method)}, {path: types % ("", method)})
    assert "removed" in {row["change"] for row in report["changed"]} and report["broken"] == []


@pytest.mark.parametrize(("name", "is_broken"), [("ok", True), ("Size", True), ("Header", False)])
def test_an_embedded_go_type(blast, name, is_broken):
    method = f"func (w *W) {name}() bool {{ return true }}\n"
    files = {"a.go": f"{EMBEDDING}{method}func f(w *W) {{ w.{name}() }}\n"}
    assert bool(blast(files, {"a.go": (method, "")})["broken"]) == is_broken


def test_a_java_field_does_not_stand_in_for_its_getter(blast):
    members = "int n; int n() {return n;}\nint g(A a) { return a.n(); }"
    files = {"A.java": f"class A implements Cloneable {{ {members} }}"}
    assert blast(files, {"A.java": ("int n() {return n;}", "")})["broken"]


@pytest.mark.parametrize(("module", "lines"), [("helpers", [1, 2]), ("argparse", []), ("six", [])])
def test_a_removed_top_level_module_is_gone_unless_it_can_be_installed(blast, module, lines):
    files = {f"{module}.py": "def f(): ...\n", "app.py": f"from {module} import f\nf()\n"}
    edits = {f"{module}.py": None, "pyproject.toml": '[project]\ndependencies = ["six>=1"]\n'}
    assert [row["line"] for row in blast(files, edits)["broken"]] == lines


def test_a_module_that_became_a_package_may_have_anything(blast):
    files = {"helpers.py": "def f(): ...\n", "app.py": "from helpers import f\nf()\n"}
    edits = {"helpers.py": None, "helpers/__init__.py": "from library import *\n"}
    assert blast(files, edits)["broken"] == []


METHOD = "    def m(self): return 1\n"
CLASS = f"class A:\n    def use(self): return self.m()\n{METHOD}"
FUNCTION = "def f(): return 1\n"


@pytest.mark.parametrize(
    ("files", "edits"),
    [
        ({"a.py": CLASS}, {"a.py": (METHOD, "    def fill(self, n): setattr(self, n, print)\n")}),
        ({"a.py": CLASS}, {"a.py": (METHOD, "A.m = print\n")}),
        ({"a.py": FUNCTION + "f()\n"}, {"a.py": (FUNCTION, "globals().update(g=1)\n")}),
        (
            {"p/__init__.py": "", "p/a.py": FUNCTION, "b.py": "from p.a import f\n"},
            {"p/a.py": None, "p/a.pyx": FUNCTION},
        ),
        ({"a.py": FUNCTION, "b.py": "from a import f\n"}, {"a.py": None, "code/a.py": FUNCTION}),
        ({"a.js": "exports.n = 1\n", "b.js": "require('./a').n\n"}, {"a.js": None, "a.json": "{}"}),
        ({"a.lua": "function each(f) end\n", "b.lua": "each(1)\n"}, {"a.lua": ""}),
        (
            {"a.sh": "ROOT=/srv\nmain() {\n  ls $ROOT\n}\n"},
            {"a.sh": ("ROOT=/srv", "")},
        ),
        (
            {
                "t.h": "#define CHECK(a) (a)\n",
                "a.c": '#include "t.h"\nvoid f() {\n  CHECK(1);\n}\n',
            },
            {"t.h": None, "a.c": ('"t.h"', "<check.h>")},
        ),
    ],
)
def test_what_may_be_defined_out_of_sight_is_only_a_doubt(blast, files, edits):
    report = blast(files, edits)
    assert report["broken"] == [] and "cannot see" in report["siblings"][0]["reason"]


def test_a_kotlin_property_takes_the_place_of_a_java_getter(blast):
    files = {
        "A.java": "class A { int getX() {} }",
        "B.java": "class B { void u(A a) { a.getX(); } }",
    }
    report = blast(files, {"A.java": None, "A.kt": "class A(val x: Int)\n"})
    assert report["broken"] == report["siblings"] == []


def test_a_new_file_is_not_blamed_on_a_namesake_that_it_never_saw(blast):
    files = {"a.py": "from lib import tool\ndef helper(): ...\n"}
    assert blast(files, {"a.py": "", "b.py": "helper()\ntool()\n"})["broken"] == []


@pytest.mark.parametrize(("other", "is_broken"), [("print(a.size)", True), ("a.size = 2", False)])
def test_a_field_that_other_code_may_set(blast, other, is_broken):
    text = "class A:\n def __init__(self):\n  self.size = 1\n def get(self):\n  return self.size\n"
    files = {"a.py": text, "b.py": f"def fill(a):\n {other}\n"}
    assert bool(blast(files, {"a.py": ("self.size = 1", "pass")})["broken"]) == is_broken


def test_a_member_of_something_unknown_proves_nothing(blast):
    git = "class Git:\n    def pull(self): return 1\n"
    use = "def run():\n    repo = {}\n    repo.pull()\n"
    env = "class Env: ...\n" + use.format("Env().repo")
    report = blast({"a.py": git + use.format("Git()")}, {"a.py": git + env})
    assert report["broken"] == [] and "cannot see" in report["siblings"][0]["reason"]


def test_an_unchanged_line_whose_receiver_is_now_a_librarys(blast):
    files = {
        "time.js": "export function hours() {}\nexport const z = 1\n",
        "a.js": "import * as time from './time.js'\nfunction f() {\n  time.hours()\n}\n",
    }
    edits = {"time.js": ("hours", "days"), "a.js": ("'./time.js'", "'library'")}
    assert blast(files, edits)["broken"] == []
