"""A syntax error is breakage only when something besides the grammar says so."""

import pytest

FILES = {
    "a.py": "def f(x):\n    return x\n",
    "a.go": 'package a\n\nfunc F() string {\n\treturn ":-)"\n}\n',
    "a.ts": "export function f() {\n  return 1\n}\n",
    "a.c": "int f(int a) {\n  return a;\n}\n",
    "bad.py": "def f(:\n    return 1\n",
}
CONFLICT = "<<<<<<< ours\n  return 1\n=======\n  return 2\n>>>>>>> theirs\n"


@pytest.mark.parametrize(
    ("path", "edit", "why"),
    [
        ("a.py", ("return x", "return x +* = 1"), "invalid syntax"),
        ("a.py", ("(x):", "(x)"), "expected ':'"),
        ("a.go", ("\n}", ""), "a '{' is never closed"),
        ("a.ts", ("1", "1)"), "a ')' closes nothing"),
        ("a.ts", ("  return 1\n", CONFLICT), "a merge conflict is left in it"),
        ("new.py", "def g(:\n", "has a syntax error"),
    ],
)
def test_sure(blast, path, edit, why):
    (row,) = blast(FILES, {path: edit})["broken"]
    assert (row["path"], row["kind"]) == (path, "syntax") and why in row["reason"]


@pytest.mark.parametrize(
    ("path", "edit"),
    [
        ("a.py", ("def f(x)", "def f[T = int](x)")),
        ("a.ts", ("1", "1 |> g(%, ':-)')")),
        ("a.c", ("return a;", "#define END }\n  EACH a OF b;")),
        ("bad.py", ("1", "2")),
        ("tests/sample.py", "def g(:\n"),
        ("template.py", "{% if web %}\nimport web\n{% endif %}\n"),
    ],
)
def test_newer_syntax_old_errors_and_samples_are_not(blast, path, edit):
    assert blast(FILES, {path: edit})["broken"] == []
