"""After an edit a snapshot is patched, or not used. Either way the edges are as if made afresh."""

import random
import re

import pytest
from support.graphs import split
from support.patches import differences, patched
from support.repos import caller
from support.samples import applications, projects
from support.views import opened

from graft.index.full_pass import run as full_pass
from graft.index.patching.affected import BeyondPatching

FARM = split("""
    #- farm/__init__.py
    from .barn import *
    #- farm/animals.py
    class Animal:
        def feed(self): ...
    class Hen(Animal):
        def feed(self): ...
        def lay(self): ...
    class Duck(Animal):
        def lay(self): ...
    #- farm/barn.py
    from .animals import Duck, Hen
    def layer():
        return Hen()
    def sweep():
        layer()
    #- farm/yard.py
    import farm
    def favourite():
        return farm.layer()
    #- farm/day.py
    from .yard import favourite
    def morning(other):
        favourite().lay()
        other.graze()
    #- farm/night.py
    from .animals import Animal, Duck
    def close(animal: Animal, duck: Duck):
        animal.feed()
        duck.feed()
    #- farm/visit.py
    import farm
    def tour():
        farm.gate()
    #- farm/weather.py
    def rain(): ...
""")[0]


def affected(folder, files, path, old, new):
    """The files that a patch resolves again, without the edited one."""
    with opened(folder.create(files)) as context:
        full_pass.make(context.view)
        text = files.get(path, "")
        assert old in text
        view = context.view.replacing({path: text.replace(old, new, 1).encode()})
        patch, edges = patched(view)
        assert not differences(view, edges)
        return {
            each.rpartition("/")[2].partition(".")[0] for each in patch.affected if each != path
        }


@pytest.mark.parametrize(
    ("path", "old", "new", "expected"),
    [
        ("barn", "    layer()", "    Duck().feed()", ""),
        ("barn", "def layer", "def muck(): ...\ndef layer", ""),
        ("barn", "from .", "from .weather import rain\nfrom .", ""),
        ("barn", "return Hen()", "return Duck()", "yard day"),
        ("barn", "def sweep", "def gate", "visit"),
        ("animals", "class Animal:", "class Animal:\n    def graze(self): ...", "day"),
        ("animals", "Duck(Animal):", "Duck(Animal):\n    def feed(self): ...", "night"),
        ("animals", "Duck(Animal)", "Duck(Hen)", None),
        ("animals", "Hen(Animal)", "Hen", "barn yard day"),
        ("shed", "", "from .barn import layer\ndef tidy():\n    layer().lay()\n", ""),
    ],
)
def test_only_the_files_that_an_edit_can_reach_are_resolved_again(folder, path, old, new, expected):
    arguments = (folder, FARM, f"farm/{path}.py", old, new)
    if expected is None:
        with pytest.raises(BeyondPatching):
            affected(*arguments)
    else:
        assert affected(*arguments) == set(expected.split())


SONGS = split("""
    #- Sings.php
    <?php trait Sings { function hum() { $this->breathe(); } }
    #- Bird.php
    <?php class Bird { use Sings { hum as sing; } function getUrl() {} }
    #- alias.php
    <?php function wake(Bird $bird) { $bird->sing(); }
    #- spelled.php
    <?php function find(Bird $bird) { $bird->getURL(); }
    #- unknown.php
    <?php function guess($any) { $any->GETURL(); }
""")[0]


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("getUrl", "getLink", "spelled"),
        ("as sing", "as chirp", "alias"),
        ("function getUrl", "function breathe() {} function getUrl", "Sings"),
    ],
)
def test_php_reaches_a_method_under_other_names(folder, old, new, expected):
    assert expected in affected(folder, SONGS, "Bird.php", old, new)


def test_a_snapshot_lists_unresolved_uses_in_another_case(folder):
    with opened(folder.create(SONGS)) as context:
        full_pass.make(context.view)
        *_, method = context.view.graph.nodes("Bird.php")
        sites = context.view.snapshot.unresolved(method)
    assert [site.source.path for site in sites] == ["unknown.php"]


def test_a_call_through_an_interface_that_had_none_reaches_its_implementations(folder):
    files = split("""
        #- go.mod
        module farm
        #- layer.go
        package farm
        type Layer interface { Lay() }
        #- hen.go
        package farm
        type Hen struct{}
        func (Hen) Lay() {}
        #- day.go
        package farm
        func Morning(l Layer) { }
    """)[0]
    assert affected(folder, files, "day.go", "{ }", "{ l.Lay() }") == {"hen"}


def test_a_name_that_is_only_a_step_of_an_import_is_followed(folder):
    files = {
        "barn.kt": "class Barn {\n  class Loft {\n    class Nest\n  }\n}\n",
        "day.kt": "import Barn.Loft.Nest\nfun morning() = Nest()\n",
    }
    assert affected(folder, files, "barn.kt", "Loft", "Attic") == {"day"}


def test_a_method_for_every_type_is_reached_through_its_trait(folder):
    files = split("""
        #- src/lib.rs
        mod day;
        mod night;
        pub trait Layer { fn lay(&self); }
        impl<T> Layer for Vec<T> { fn lay(&self) {} }
        #- src/day.rs
        pub fn morning(hen: &dyn crate::Layer) { hen.lay() }
        #- src/night.rs
        pub fn close() {}
    """)[0]
    assert affected(folder, files, "src/night.rs", "pub fn", "pub fn lock() {}\npub fn") == set()


def test_an_edit_to_what_a_framework_read_is_not_patched(folder):
    files = split("""
        #- app.py
        from flask import Flask, render_template
        from animals import Duck, Hen
        app = Flask(__name__)
        def show():
            return render_template("layer.html", layer=Hen())
        #- animals.py
        class Hen:
            def lay(self): ...
        class Duck:
            def lay(self): ...
        #- templates/layer.html
        {{ layer.lay() }}
    """)[0]
    with pytest.raises(BeyondPatching):
        affected(folder, files, "app.py", "=Hen()", "=Duck()")


def mutated(text, words, chance):
    lines = text.split("\n")
    at, how = chance.randrange(len(lines)), chance.random()
    if how < 0.3:
        del lines[at]
    elif how < 0.4:
        lines.insert(chance.randrange(len(lines)), lines[at])
    elif found := list(re.finditer(r"[A-Za-z_]\w*", lines[at])):
        start, end = chance.choice(found).span()
        lines[at] = lines[at][:start] + chance.choice(words) + lines[at][end:]
    return "\n".join(lines)


@pytest.mark.parametrize("seed", range(3))
def test_random_edits_to_programs_in_any_language(folder, seed):
    chance, partial = random.Random(seed), 0
    samples = [each for each in (*projects(), *applications()) if len(each) > 2 and "" not in each]
    for number, files in enumerate(chance.sample(samples, 15)):
        words = re.findall(r"[A-Za-z_]\w*", " ".join(files.values()))
        with opened(folder.at(str(number)).create(files)) as context:
            full_pass.make(context.view)
            for path in chance.choices(list(context.view.files), k=8):
                text = mutated(files[path], words, chance)
                view = context.view.replacing({path: text.encode()})
                try:
                    patch, edges = patched(view)
                except BeyondPatching:
                    continue
                assert not differences(view, edges), (files, path, text)
                partial += len(patch.affected) < len(view.files)
    assert partial > 20


def test_callers_keeps_its_patch_and_then_needs_no_resolver(shop, monkeypatch):
    shop.ask("build")
    shop.write({"shop/mail.py": caller("send_receipt")})
    first = shop.ask("callers", symbol="tax_rate")
    assert {row["path"] for row in first["callers"]} == {"shop/cart.py", "shop/mail.py"}
    monkeypatch.setattr("graft.index.view.View.new_graph", None)
    assert shop.ask("callers", symbol="tax_rate") == first


def test_an_edit_that_is_beyond_patching_is_tried_once(shop, monkeypatch):
    shop.ask("build")
    (shop.root / "shop/cart.py").unlink()
    assert not shop.ask("callers", symbol="tax_rate")["callers"]
    monkeypatch.setattr("graft.index.patching.update.make", None)
    assert not shop.ask("callers", symbol="tax_rate")["callers"]
