"""Each further stretch of a file costs extraction the same work, counted in lines run."""

import pytest
from support.graphs import check
from support.growth import lines_run, repeated

from graft.extract.facts import extract

SHAPES = {
    "locals and conditions": (
        "python",
        "def f(a):\n",
        "    x# = a()\n    if x#:\n        y = 1\n",
        "",
    ),
    "locals and handlers": (
        "python",
        "def f(a):\n",
        "    try:\n        x# = a()\n    except E:\n        pass\n",
        "",
    ),
    "strings in functions": ("python", "", 'def f#():\n    return "a.b.c#"\n', ""),
    "included patterns": (
        "python",
        "import django\nurlpatterns = [\n",
        '    path("a#/", include([path("b", v)])),\n',
        "]\n",
    ),
    "filters": ("python", "import jinja2\n", 'env.filters["a#"] = f#\n', ""),
    "controllers": (
        "typescript",
        'import {Get} from "@nestjs/common";\n',
        '%Controller("a#") class A# { %Get("b") f() {} }\n',
        "",
    ),
    "replaced locals": ("ruby", "def f\n", "  x# = A.new\n  x# = B.new\n", "end\n"),
    "lists of routes": (
        "rust",
        "use rocket::get;\n",
        "fn m#() -> Vec<Route> { routes![f#] }\n",
        "",
    ),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_work_grows_with_the_file(shape):
    dialect, before, template, after = SHAPES[shape]

    def work(count):
        text = (before + repeated(template, count).replace("%", "@") + after).encode()
        assert not extract(dialect, text).has_errors
        return lines_run(lambda: extract(dialect, text))

    small, medium, large = map(work, (100, 200, 300))
    assert large - medium < 1.03 * (medium - small)


def test_branches_are_followed_among_very_many_locals():
    locals_ = "; ".join(f"x{n} = 0" for n in range(300))
    check(f"""
        #- birds.py
        class Hen:
            def call(self): ...
        class Owl:
            def call(self): ...
        def wake(late):
            {locals_}
            bird = kept = Hen()     #> Hen
            if late:
                bird = Owl()        #> Owl
            else:
                bird.call()         #> Hen.call
            bird.call()             #> Hen.call, Owl.call
            kept.call()             #> Hen.call
    """)


def test_a_watched_string_inside_another_belongs_to_the_symbol_around_it():
    text = b"""
class Hen:
    def lay(self): ...
    NEST = "farm.nests.Box" + os.environ["NEST"]
SIZE = f"SELECT {os.environ['SIZE']} FROM eggs"
"""
    facts = extract("python", text)
    uses = [each for each in facts.records if each.framework == "env"]
    owners = {each.key: facts.symbols[each.owner].name for each in uses}
    assert owners == {("NEST",): "Hen.NEST", ("SIZE",): "SIZE"}
