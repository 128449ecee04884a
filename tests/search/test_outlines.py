"""`skeleton` and `map`."""

import json

import pytest
from support.repos import SHOP, TAX, caller

from graft.index.context import Context
from graft.model.errors import GraftError, NotFound
from graft.queries import map as map_query

CLASSES = "".join(
    f'class C{n}:\n    """About it. More."""\n\n    def method(self, first, second): ...\n'
    for n in range(20)
)


def test_a_files_skeleton(shop, say):
    assert say("skeleton", file="shop/tax.py") == (
        "shop/tax.py (7 lines)\n"
        "  1-3 def tax_rate(country)  # Return the sales tax rate that applies in a country.\n"
        "  6-7 def round_price(amount)\n"
    )
    rows = shop.at("shop").ask("skeleton", file="tax.py")["symbols"]
    assert [(r["path"], r["kind"], r["end_line"]) for r in rows][1] == (
        "shop/tax.py",
        "function",
        7,
    )


def test_a_folders_skeleton_has_production_code_first(shop):
    shop.write({"a/tests/test_a.py": TAX})
    paths = [row["path"] for row in shop.ask("skeleton", file=".")["files"]]
    assert sorted(paths[:5]) == sorted(p for p in SHOP if p.startswith("shop/")) and len(paths) == 8


def test_detail_goes_before_symbols_do(folder, say):
    folder.create({"a.py": CLASSES})
    details = [folder.ask("skeleton", file="a.py", budget=n) for n in (500, 340, 200, 60, 30)]
    assert [d["detail"] for d in details] == ["docs", "signatures", "names", *["top-level"] * 2]
    assert [len(d["symbols"]) for d in details[:4]] == [40, 40, 40, 20]
    assert all(len(d["symbols"]) + d["omitted"] == 40 for d in details)
    assert "left out: 20 symbols; raise --budget" in say("skeleton", file="a.py", budget=60)


def test_skeleton_explains_what_it_cannot_outline(shop, say):
    shop.write({"notes.txt": "text", "broken.py": "def fine(): ...\ndef (:\n", "empty.py": ""})
    with pytest.raises(NotFound, match=r"shop/tax\.py"):
        shop.ask("skeleton", file="shop/tux.py")
    with pytest.raises(GraftError, match="no source that graft reads"):
        shop.ask("skeleton", file="notes.txt")
    assert "syntax errors" in say("skeleton", file="broken.py")
    assert shop.ask("skeleton", file="empty.py")["symbols"] == []


def test_a_small_map_names_files_hubs_commands_and_tests(shop, say):
    manifest = '[project]\nname = "shop"\n[project.scripts]\nbuy = "shop.checkout:checkout"\n'
    shop.write({"pyproject.toml": manifest, "shop/quote.py": caller("quote")})
    result = shop.ask("map")
    assert [(hub["name"], hub["users"]) for hub in result["hubs"]][:2] == [
        ("tax_rate", 2),
        ("cart_total", 1),
    ]
    text = say("map")
    assert "shop/checkout.py:4 checkout (command buy)" in text
    assert "shop/tax.py tax_rate, round_price" in text
    assert text.endswith("Tests: 2 files in tests/\n")


def test_a_monorepos_map_has_its_packages_and_what_they_use(folder, say):
    folder.create(
        {
            "packages/core/package.json": json.dumps({"name": "@acme/core"}),
            "packages/core/src/index.ts": "export function parse() {}\n",
            "packages/cli/package.json": json.dumps({"name": "@acme/cli", "bin": "./run.js"}),
            "packages/cli/run.js": "import {parse} from '../core/src/index'\nparse()\n",
            "tools/gen/main.go": "package main\nfunc main() {}\n",
        }
    )
    result = folder.ask("map")
    parts = {row["path"]: row for row in result["parts"]}
    assert parts["packages/cli"]["package"] == "@acme/cli"
    assert [(u["path"], u["edges"]) for u in parts["packages/cli"]["uses"]] == [
        ("packages/core", 1)
    ]
    assert parts["packages/core"]["uses"] == []
    assert [row["reason"] for row in result["entry_points"]] == [
        "command @acme/cli",
        "library @acme/core",
        "program",
    ]
    assert "cli" not in say("map", scope="packages/core")


def test_a_large_map_fits_and_says_where_its_counts_come_from(folder, say):
    user = "from lib.tax import tax_rate\ndef go():\n    tax_rate(1)\n"
    folder.create({"lib/tax.py": TAX, **{f"p{n % 40}/m{n}.py": user for n in range(320)}})
    with Context(str(folder.root), face="hook") as context:
        assert map_query.run(context, 200)["counts"] == "sample"
    text = say("map", budget=200)
    assert 600 < len(text) <= 800 and "tax_rate (320)" in text and "more folders" in text
    folder.write({"p1/new.py": user})
    assert "counted at the last graft build" in say("map")


def test_a_map_of_nothing_and_of_tests_alone(folder, say):
    folder.create({"README.md": ""})
    assert "no source files" in say("map")
    folder.write({"tests/test_a.py": TAX})
    assert "tests/test_a.py" in say("map")


def test_only_a_main_that_needs_no_instance_starts_a_program(folder):
    sources = {
        "a/core.py": "class Command:\n    def main(self): pass\n",
        "a/J.java": "class J { public static void main(String[] a) {} }\n",
        "a/C.cs": "class C { static void Main() {} }\n",
        "a/S.scala": "object S { def main(a: Array[String]): Unit = {} }\n",
        "a/K.kt": "class K { companion object { fun main() {} } }\n",
    }
    found = {row["path"] for row in folder.create(sources).ask("map")["entry_points"]}
    assert found == sources.keys() - {"a/core.py"}


def test_a_map_names_a_type_only_in_the_file_that_defines_it(folder, say):
    method = "package p\nfunc (c *Command) Run() {}\nfunc helper() {}\n"
    folder.create({"command.go": "package p\ntype Command struct{}\n", "run.go": method})
    assert "run.go helper\n" in say("map")


def test_a_crates_command_comes_before_its_build_script_and_benchmarks(folder):
    manifest = '[package]\nname = "a"\n[[bin]]\nname = "rg"\npath = "crates/core/main.rs"\n'
    mains = ["crates/core/main.rs", "crates/other/src/main.rs", "build.rs", "perf/benchmark.rs"]
    folder.create({"Cargo.toml": manifest, **dict.fromkeys(mains, "fn main() {}\n")})
    rows = folder.ask("map")["entry_points"]
    assert [row["path"] for row in rows] == mains and rows[0]["reason"] == "command rg"


def test_a_long_path_that_two_folders_share_is_said_once(folder, say):
    base = "lib/src/main/java/org/shop"
    folder.create(
        {
            "lib/pom.xml": "<project><artifactId>lib</artifactId></project>",
            f"{base}/tax/Tax.java": "package org.shop.tax; public class Tax {}",
            f"{base}/cart/Cart.java": "package org.shop.cart; class C extends org.shop.tax.Tax {}",
        }
    )
    assert f"{base}/cart/ (1) -> …/tax/\n" in say("map")
