"""What makes starting quick must behave as the standard library's own does."""

import copy
import inspect
import os
import pickle
import py_compile
import re
import sys
import typing
from importlib import import_module, util

import pytest

from graft.model import tuples
from graft.model.patterns import lazy_pattern
from graft.process.bytecode import Finder


def row_type(base):
    class Row(base):
        """A row."""

        path: str
        line: int = 1
        count: int = 0

        def place(self):
            return f"{self.path}:{self.line}"

    return Row


class Pair(tuples.NamedTuple):
    left: int
    right: str = ""


@pytest.mark.parametrize(
    "use",
    [
        lambda row: row("a"),
        lambda row: row("a", 2),
        lambda row: row("a", 2, 3).count,
        lambda row: row(count=4, path="a"),
        lambda row: row("a", count=4).place(),
        lambda row: row("a")._replace(line=5),
        lambda row: row._make(["a", 2, 3])._asdict(),
        lambda row: (row._fields, row._field_defaults, row.__doc__),
        lambda row: [row("a", count=n) for n in range(200)],
        lambda row: copy.deepcopy(row("a", 2)),
        lambda row: row("a") == ("a", 1, 0) and hash(row("a")),
    ],
)
def test_a_named_tuple_gives_what_the_standard_one_does(use):
    assert repr(use(row_type(tuples.NamedTuple))) == repr(use(row_type(typing.NamedTuple)))


@pytest.mark.parametrize(
    "use",
    [
        lambda row: row(),
        lambda row: row(line=2),
        lambda row: row("a", 2, 3, 4),
        lambda row: row("a", path="b"),
        lambda row: row("a", column=2),
        lambda row: row._make(["a"]),
        lambda row: row("a")._replace(column=2),
        lambda row: setattr(row("a"), "line", 2),
        lambda row: setattr(row("a"), "column", 2),
    ],
)
def test_and_refuses_what_that_refuses(use):
    with pytest.raises((TypeError, AttributeError)):
        use(row_type(tuples.NamedTuple))


def test_it_can_be_sent_to_a_worker():
    sent = pickle.loads(pickle.dumps(Pair(1)))
    assert type(sent) is Pair and sent == (1, "")


def test_a_lazy_pattern_is_compiled_on_first_use():
    assert lazy_pattern("a+", re.I).findall("bAa") == ["Aa"]
    broken = lazy_pattern("(")
    with pytest.raises(re.error):
        broken.match("")


@pytest.fixture
def load(tmp_path, monkeypatch):
    """Imports `kit.part` anew, and says whether our finder served it."""
    (tmp_path / "kit/part").mkdir(parents=True)
    (tmp_path / "kit/__init__.py").write_text("")
    (tmp_path / "kit/part/__init__.py").write_text("from kit.part.leaf import value\n")
    (tmp_path / "kit/part/leaf.py").write_text("def value():\n    return 1\n")
    for file in tmp_path.glob("kit/**/*.py"):
        py_compile.compile(file, invalidation_mode=py_compile.PycInvalidationMode.TIMESTAMP)
    monkeypatch.setattr(sys, "meta_path", [Finder("kit", util.MAGIC_NUMBER), *sys.meta_path])

    def run(folder=tmp_path):
        monkeypatch.syspath_prepend(folder)
        try:
            value = import_module("kit.part").value
            assert inspect.getsourcefile(value) == str(folder / "kit/part/leaf.py")
            return value(), hasattr(sys.modules["kit.part.leaf"].__loader__, "bytecode")
        finally:
            for name in ("kit", "kit.part", "kit.part.leaf"):
                sys.modules.pop(name, None)

    return run


def test_current_bytecode_is_loaded_directly(load):
    assert load() == (1, True)


@pytest.mark.parametrize(("text", "seconds"), [("return 2", 5), ("return 1 + 1", 0)])
def test_that_of_an_edited_source_is_not(load, tmp_path, text, seconds):
    leaf = tmp_path / "kit/part/leaf.py"
    when = leaf.stat().st_mtime + seconds
    leaf.write_text(f"def value():\n    {text}\n")
    os.utime(leaf, (when, when))
    assert load() == (2, False)


def test_a_moved_installation_names_its_new_place(load, tmp_path):
    (tmp_path / "moved").mkdir()
    (tmp_path / "kit").rename(tmp_path / "moved/kit")
    assert load(tmp_path / "moved")[0] == 1
