import marshal

import pytest
from support.repos import CART, caller, names

from graft.index.context import Context
from graft.index.derived.edges import READS
from graft.index.full_pass import worker
from graft.model.errors import GraftError, NotFound

SHAPES = {
    "shapes.py": (
        "class Shape:\n    def area(self): ...\n\n\n"
        "class Disc(Shape):\n    def area(self):\n        return super().area()\n\n\n"
        "class Square(Shape): ...\n"
    ),
    "use.py": (
        "from shapes import Disc, Shape, Square\n\n\n"
        "def any_shape(s: Shape):\n    return s.area()\n\n\n"
        "def disc(s: Disc):\n    return s.area()\n\n\n"
        "def square(s: Square):\n    return s.area()\n\n\n"
        "def untyped(s):\n    return s.area()\n\n\n"
        "def text():\n    return 'x'.area()\n"
    ),
}


@pytest.mark.parametrize("built", [False, True], ids=["lazily", "from the snapshot"])
def test_calls_through_a_base_are_marked_and_untyped_ones_are_set_apart(folder, built):
    repo = folder.create(SHAPES)
    if built:
        repo.ask("build")
    found = repo.ask("callers", symbol="Disc.area")
    assert [(row["name"], row.get("via")) for row in found["callers"]] == [
        ("disc", None),
        ("any_shape", "Shape.area"),
    ]
    assert names(found["unresolved"]) == {"use.py:untyped"}


def test_the_text_shows_each_call_and_counts_what_is_unresolved(folder):
    assert folder.create(SHAPES).ok("graft", "callers", "Disc.area") == (
        "Disc.area (shapes.py:6) is used by:\n"
        "  use.py:9 disc  return s.area()\n"
        "  use.py:5 any_shape [via Shape.area]  return s.area()\n"
        "unresolved (1 same-name use that graft cannot bind):\n"
        "  use.py:17 untyped  return s.area()\n"
        "mentions (1 other line with the name):\n"
        "  use.py:21 text  return 'x'.area()\n"
    )


@pytest.mark.parametrize(
    "symbol",
    [
        "tax_rate",
        "tax_rate()",
        "shop/tax.py:tax_rate",
        "tax.py:3",
        "shop.tax.tax_rate",
        "tax::tax_rate",
    ],
)
def test_the_ways_to_name_a_symbol(shop, symbol):
    assert names(shop.ask("callers", symbol=symbol)["callers"]) == {CART}


def test_an_inherited_method_can_be_named_by_the_subclass(folder):
    found = folder.create(SHAPES).ask("callers", symbol="Square.area")
    assert names(found["symbols"]) == {"shapes.py:Shape.area"}


@pytest.mark.parametrize("built", [False, True])
def test_a_file_has_one_row_for_each_file_that_uses_it(shop, built):
    shop.write(
        {
            "main.py": "import shop.tax\n",
            "p/a.go": "package p\nfunc A() {}\n",
            "p/b.go": "package p\nfunc B() {\nA()\nA()\n}\n",
        }
    )
    if built:
        shop.ask("build")
    rows = shop.ask("callers", symbol="shop/tax.py", depth="2")["callers"]
    assert [(row["path"], row["line"], row["depth"]) for row in rows] == [
        ("main.py", 1, 1),
        ("shop/cart.py", 1, 1),
        ("shop/checkout.py", 1, 2),
        ("tests/test_cart.py", 1, 2),
    ]
    assert shop.text("callers", symbol="p/a.go").startswith(
        "p/a.go is used by:\n  p/b.go:3 B  A()\n"
    )
    assert names(shop.ask("symbol", symbol="p/a.go")["symbols"][0]["callers"]) == {"p/b.go:B"}


@pytest.mark.parametrize(
    ("symbol", "suggestion"),
    [
        ("TaxRate", "shop/tax.py:tax_rate"),
        ("Tax.tax_rate", "shop/tax.py:tax_rate"),
        ("shop/tax.py:round_prize", "shop/tax.py:round_price"),
        ("shop/taxx.py:tax_rate", "shop/tax.py"),
        ("shop/taxx.py", "shop/tax.py"),
        ("tax.ts:3", "shop/tax.py"),
    ],
)
def test_a_mistyped_symbol_gets_suggestions(shop, symbol, suggestion):
    with pytest.raises(NotFound) as caught:
        shop.ask("callers", symbol=symbol)
    assert caught.value.suggestions[0] == suggestion


@pytest.mark.parametrize(
    "options",
    [{"symbol": " "}, *({"symbol": "tax_rate", "depth": depth} for depth in ("0", "9" * 5000))],
)
def test_bad_arguments_are_refused(shop, options):
    with pytest.raises(GraftError, match=r"SYMBOL|--depth") as caught:
        shop.ask("callers", **options)
    assert caught.value.status == 2


def test_depth_puts_the_nearest_first_and_production_before_tests(shop):
    rows = shop.ask("callers", symbol="tax_rate", depth="all")["callers"]
    assert [(row["name"], row["depth"]) for row in rows] == [
        ("cart_total", 1),
        ("checkout", 2),
        ("test_total", 2),
    ]


def test_a_limit_says_what_it_left_out(shop):
    shop.write({f"shop/m{n}.py": caller(f"f{n}") for n in range(4)})
    found = shop.ask("callers", symbol="tax_rate", limit=2, depth="2")
    assert (len(found["callers"]), found["omitted"], found["stopped_at_depth"]) == (2, 3, 1)


def test_many_namesakes_are_listed_as_choices(shop):
    shop.write({f"shop/m{n}.py": caller("same") for n in range(9)})
    assert len(shop.ask("callers", symbol="same")["choices"]) == 9
    assert "choices" not in shop.ask("callers", symbol="same", scope="shop/m1.py")


def test_callees_point_at_definitions(shop):
    rows = shop.ask("callers", symbol="checkout", direction="out", depth="2")["callees"]
    assert {(row["name"], row["line"], row["depth"]) for row in rows} == {
        ("cart_total", 4, 1),
        ("round_price", 6, 2),
        ("tax_rate", 1, 2),
    }


def test_path_follows_calls_then_overrides_and_references(folder):
    extra = "from use import any_shape\n\n\ndef main(shapes):\n    return map(any_shape, shapes)\n"
    repo = folder.create({**SHAPES, "main.py": extra})
    steps = repo.ask("path", source="main", target="Disc.area")["steps"]
    assert [(step["name"], step["line"], step["kind"]) for step in steps] == [
        ("main", 5, "references"),
        ("any_shape", 5, "calls"),
        ("Disc.area", 6, "method"),
    ]
    assert repo.ask("path", source="square", target="Disc.area") == {"found": False, "steps": []}


def test_an_export_lists_both_ends_of_every_edge(shop):
    data = shop.ask("export", scope="tests/test_cart.py")
    ids = {symbol["id"] for symbol in data["symbols"]}
    assert ids == {"tests/test_cart.py", "tests/test_cart.py:test_total", CART}
    assert {(edge["kind"], edge["target"]) for edge in data["edges"]} == {
        ("imports", CART),
        ("calls", CART),
    }


def test_a_file_that_a_tsconfig_extends_is_checked_for_freshness_whatever_its_name(folder):
    def aliased(folder):
        return f'{{"compilerOptions": {{"paths": {{"lib": ["../{folder}/lib.ts"]}}}}}}'

    sources = {f"{name}/lib.ts": "export function run() {}\n" for name in "ab"}
    sources["main.ts"] = 'import { run } from "lib";\nrun();\n'
    sources["tsconfig.json"] = '{"extends": "./shared/base"}'
    repo = folder.create({**sources, "shared/base.json": aliased("a")})
    repo.ask("build")
    assert repo.ask("callers", symbol="a/lib.ts:run")["callers"]
    repo.write({"shared/base.json": aliased("b")})
    assert not repo.ask("callers", symbol="a/lib.ts:run")["callers"]
    assert repo.ask("callers", symbol="b/lib.ts:run")["callers"]


def test_worker_processes_make_the_same_snapshot_as_one_process(shop, monkeypatch):
    shop.write({**SHAPES, **{f"shop/m{n}.py": caller(f"f{n}") for n in range(20)}})
    monkeypatch.setattr(worker, "_FILES_PER_JOB", 4)

    def shares(view):
        """What a process has read before, it does not read again."""
        return [
            s._replace(
                tables=s.tables[:READS],
                scores={path: marshal.loads(data) for path, data in s.scores.items()},
            )
            for s in worker.resolve_shares(view)
        ]

    with Context(str(shop.root)) as context:
        alone = shares(context.view)
        monkeypatch.setattr(worker, "_FILES_PER_WORKER", 1)
        monkeypatch.setattr(worker.pool, "worker_count", lambda: 2)
        monkeypatch.setattr(worker.ShareResolver, "resolve", None)
        assert shares(context.view) == alone


@pytest.mark.parametrize("digits", [3, 5000])
def test_a_line_beyond_the_file_is_not_found(shop, digits):
    with pytest.raises(NotFound, match=r"shop/tax\.py"):
        shop.ask("callers", symbol="shop/tax.py:" + "9" * digits)
