"""Dependents, tests and siblings."""

import pytest
from support.repos import SHOP, names

from graft.change import uses
from graft.change.review import QUICK, Bounds, Review
from graft.index.full_pass import run as full_pass

RATE = {"shop/tax.py": ("0.2", "0.21")}
STORES = {
    "store.py": """
        from abc import abstractmethod

        class Store:
            @abstractmethod
            def save(self, item): ...

        def keep(store: Store):
            store.save(1)
    """,
    "disk.py": "from store import Store\nclass Disk(Store):\n    def save(self, item): return 1\n",
    "cloud.py": "from store import Store\nclass Cloud(Store):\n    def save(self, item): ...\n",
    "decoy.py": "class Game:\n    def save(self, item): ...\ndef play(any):\n    any.save(2)\n",
}


def depths(rows):
    return [(row["name"], row["depth"]) for row in rows]


def test_dependents_come_nearest_first_with_their_chain(blast):
    report = blast(SHOP, RATE)
    assert depths(report["impacted"]) == [("cart_total", 1), ("checkout", 2)]
    far = report["impacted"][1]
    assert [hop["name"] for hop in far["chain"]] == ["cart_total", "tax_rate"]
    assert (far["line"], far["area"]) == (5, "shop/")


def test_tests_are_found_beyond_the_depth(blast):
    report = blast(SHOP, RATE, Bounds(depth=1))
    assert depths(report["impacted"]) == [("cart_total", 1)]
    assert depths(report["tests"]) == [("test_total", 2)]


def test_the_users_of_a_removed_symbol_are_reached(blast):
    report = blast(SHOP, {"shop/tax.py": "def round_price(amount):\n    return round(amount, 2)\n"})
    assert [hop["name"] for hop in report["tests"][0]["chain"]] == ["cart_total", "tax_rate"]


def test_what_no_test_reaches(blast):
    report = blast(SHOP, {**RATE, "shop/checkout.py": ("FR", "DE"), "shop/cart.py": ("1 +", "2 +")})
    assert names(report["untested"]) == {"shop/checkout.py:checkout"}


def test_a_changed_test_is_a_test_to_run(blast):
    assert depths(blast(SHOP, {"tests/test_mail.py": ('"a"', '"b"')})["tests"]) == [
        ("test_receipt", 0)
    ]


def test_a_cycle_ends(blast):
    files = {"a.py": "def f(): return g()\ndef g(): return f() + 1\n"}
    report = blast(files, {"a.py": ("1", "2")}, Bounds(depth=None))
    assert (depths(report["impacted"]), depths(report["tests"])) == ([("f", 1)], [])


def test_a_constant_reaches_its_readers(blast):
    files = {"a.py": "LIMIT = 1\n", "b.py": "from a import LIMIT\ndef f(): return LIMIT\n"}
    assert depths(blast(files, {"a.py": ("1", "2")})["impacted"]) == [("f", 1)]


def test_a_new_import_reaches_nothing(blast):
    report = blast(SHOP, {"shop/tax.py": "import os\n" + SHOP["shop/tax.py"]})
    assert (len(report["changed"]), report["impacted"], report["tests"]) == (1, [], [])


def test_an_import_from_elsewhere_reaches_the_names_users(blast):
    files = {**SHOP, "shop/vat.py": SHOP["shop/tax.py"]}
    report = blast(files, {"shop/cart.py": (".tax", ".vat")})
    assert depths(report["impacted"]) == [("cart_total", 1), ("checkout", 2)]


def test_module_level_code_reaches_importers_and_what_it_writes_to(blast):
    files = {
        "a.py": "TABLE = {}\nTABLE['x'] = 1\ndef get(): return TABLE\n",
        "b.py": "import a\n",
        "c.py": "import b\n",
    }
    report = blast(files, {"a.py": ("= 1", "= 2")}, Bounds(depth=None))
    assert names(report["impacted"]) == {"a.py:TABLE", "a.py:get", "b.py:b.py"}


def test_a_call_through_a_base_reaches_an_override_and_a_guess_is_only_counted(blast):
    report = blast(STORES, {"disk.py": ("1", "2")})
    assert (names(report["impacted"]), report["unresolved"]) == ({"store.py:keep"}, 1)


def test_other_implementations_are_siblings(blast):
    (row,) = blast(STORES, {"disk.py": ("1", "2")})["siblings"]
    assert (row["name"], row["line"]) == ("Cloud.save", 3)
    assert "Store.save" in row["reason"]
    assert blast(STORES, {"disk.py": ("1", "2"), "cloud.py": ("...", "pass")})["siblings"] == []


def test_overrides_are_siblings_of_their_base(blast):
    report = blast(STORES, {"store.py": ("item)", "item, force=False)")})
    assert names(report["siblings"]) == {"disk.py:Disk.save", "cloud.py:Cloud.save"}


def test_a_new_abstract_method_leaves_types_incomplete(blast):
    edits = {
        "store.py": ("...", "...\n    @abstractmethod\n    def load(self): ..."),
        "disk.py": ("return 1", "return 1\n    def load(self): ..."),
    }
    assert names(blast(STORES, edits)["siblings"]) == {"cloud.py:Cloud"}


@pytest.mark.parametrize(
    ("tests", "expected"),
    [
        (
            {
                "tests/conftest.py": "import pytest, lib\n@pytest.fixture\ndef box(): lib.make()",
                "tests/test_a.py": "def test_a(box): ...\ndef test_b(): ...\n",
            },
            {"test_a"},
        ),
        (
            {
                "tests/test_a.py": """
                    import lib, unittest
                    class A(unittest.TestCase):
                        def setUp(self): lib.make()
                        def test_a(self): ...
                    class B(unittest.TestCase):
                        def test_b(self): ...
                """
            },
            {"A.test_a"},
        ),
        ({"tests/test_a.py": "import lib\ndef test_a(): assert lib.Box() == 1\n"}, {"test_a"}),
        ({"tests/test_a.py": "import lib\nlib.make()\ndef test_a(): ...\n"}, {"test_a"}),
        ({"app.py": "import lib\ndef test_connection(): lib.make()\n"}, set()),
    ],
    ids=["fixture", "set-up", "operator", "module level", "no test"],
)
def test_tests_that_name_nothing_that_changed(blast, tests, expected):
    lib = "def make(): return 1\nclass Box:\n    def __eq__(self, other): return make()\n"
    report = blast({"lib.py": lib, **tests}, {"lib.py": ("1", "2")})
    assert {row["name"] for row in report["tests"]} == expected


def test_lists_are_bounded_and_counted(blast):
    report = blast(SHOP, RATE, Bounds(rows=1))
    assert (len(report["impacted"]), report["totals"]["impacted"]) == (1, 2)


def test_a_deadline_is_admitted_and_claims_nothing_untested(views):
    review = Review(*views(SHOP, RATE), QUICK._replace(seconds=0))
    report = review.report()
    assert (len(report["changed"]), review.complete, report["untested"]) == (1, False, [])


@pytest.mark.parametrize("source", ["before", "after", "made"])
def test_a_snapshot_gives_the_same_answer(views, monkeypatch, source):
    files = {**SHOP, **STORES}
    edits = {
        **RATE,
        "disk.py": ("return 1", "return 2"),
        "shop/checkout.py": "def first(): ...\n" + SHOP["shop/checkout.py"],
        "cloud.py": (
            "from store import Store\nfrom shop.cart import cart_total\n"
            "class Cloud(Store):\n    def save(self, item): total()\n"
            "def total(): cart_total(1, 2)\n"
        ),
        "tests/test_new.py": "from store import keep\ndef test_keep(): keep(1)\n",
    }
    lazy = Review(*views(files, edits), Bounds(depth=None)).report()
    before, after = views(files, edits)
    if source == "made":
        monkeypatch.setattr(uses, "LAZY_FILES", 0)
    else:
        full_pass.make(before if source == "before" else after)
    quick = Review(before, after, Bounds(depth=None)).report()
    assert (after if source == "after" else before).snapshot.exact
    assert len(lazy["tests"]) == 2
    for key in ("impacted", "tests"):
        assert sorted(depths(quick[key])) == sorted(depths(lazy[key]))


@pytest.mark.parametrize("has_snapshot", [False, True])
def test_a_distinctive_name_on_an_unknown_value_is_a_guess_for_tests_alone(views, has_snapshot):
    files = {
        "app.py": """
            class App:
                def add_route(self): return 1
                def save(self): return 1
            def serve(app): app.add_route()
        """,
        "tests/test_app.py": """
            from app import App
            def prepare(app): app.add_route()
            def test_guessed(app): prepare(app)
            def test_common(app): app.save()
            def test_sure(): App().add_route()
        """,
    }
    before, after = views(files, {"app.py": ("1", "2")})
    if has_snapshot:
        full_pass.make(before)
    report = Review(before, after, Bounds()).report()
    tests = [(row["name"], row["guess"]) for row in report["tests"]]
    assert tests == [("test_sure", False), ("test_guessed", True)]
    assert [hop["name"] for hop in report["tests"][1]["chain"]] == ["prepare", "App.add_route"]
    assert (report["impacted"], names(report["untested"])) == ([], {"app.py:App.save"})


def test_a_type_that_lost_its_implementation(blast):
    (row,) = blast(STORES, {"disk.py": ("def save(self, item): return 1", "pass")})["siblings"]
    assert (row["name"], row["reason"]) == ("Disk", "no longer implements Store.save")


def test_the_many_overrides_of_a_hook_are_not_each_others_siblings(blast):
    more = {f"more{n}.py": STORES["cloud.py"] for n in range(7)}
    assert blast({**STORES, **more}, {"disk.py": ("1", "2")})["siblings"] == []


def test_a_new_method_reaches_its_classs_users_only_if_it_overrides_a_librarys(blast):
    model = "from django.db import models\nclass Check(models.Model):\n    pass\n"
    files = {"m.py": model, "v.py": "from m import Check\ndef make():\n    return Check()\n"}
    new = "    def brand_new(self):\n        return 2\n"
    assert blast(files, {"m.py": model + new})["impacted"] == []
    save = "    def save(self):\n        super().save()\n"
    assert "make" in {row["name"] for row in blast(files, {"m.py": model + save})["impacted"]}


def test_a_class_whose_cases_are_blocks_is_a_test(blast):
    files = {
        "lib/hen.rb": "class Hen\n  def lay\n    1\n  end\nend\n",
        "test/hen_test.rb": """
            class HenTest < ActiveSupport::TestCase
              test "it lays" do
                assert Hen.new.lay
              end
            end
            """,
    }
    report = blast(files, {"lib/hen.rb": ("1", "2")})
    assert [row["path"] for row in report["tests"]] == ["test/hen_test.rb"]
    assert report["untested"] == []
