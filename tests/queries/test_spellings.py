"""A symbol is found as its own language writes it."""

import pytest

from graft.model.errors import NotFound

FILES = {
    "ky.ts": "export class Ky {\n  #send() {}\n  send() { this.#send() }\n}\n",
    "command.go": "package c\n\ntype Command struct{}\n\nfunc (c *Command) Find() {}\n",
    "less.cpp": "struct Less { bool operator()(int a) { return a; } };\n",
    "job.lua": "local Job = {}\nfunction Job:run() end\nreturn Job\n",
    "Cart.php": "<?php namespace Shop; class Cart {}\n",
}


def test_private_members_and_receivers(folder):
    repo = folder.create(FILES)
    for text, name in {
        "Ky.#send": "Ky.#send",
        "ky.ts:Ky.#send": "Ky.#send",
        "#send": "Ky.#send",
        "Ky#send": "Ky.send",
        "(*Command).Find": "Command.Find",
        "Find()": "Command.Find",
        "Less::operator()": "Less.operator()",
        "Job:run": "Job.run",
        "\\Shop\\Cart": "Cart",
    }.items():
        assert [row["name"] for row in repo.ask("callers", symbol=text)["symbols"]] == [name]


def test_a_name_like_no_other_gets_a_next_step(shop):
    with pytest.raises(NotFound, match="graft grep"):
        shop.ask("callers", symbol="zzzz")


def test_no_callers_in_a_scope_names_the_scope(shop):
    assert "no callers listed in tests" in shop.ok("graft", "callers", "tax_rate", "--in", "tests")
