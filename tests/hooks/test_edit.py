"""After an edit, the agent hears what that edit broke, and little else."""

import time

import pytest
from support.repos import TAX, caller

from graft.change import review
from graft.extract import parse
from graft.git import repo as git_repo

SIGNATURE = ("tax_rate(country):", "tax_rate(country, year):")
WIDER = TAX.replace(*SIGNATURE)


def broken(text):
    section = text.partition("Broken by this edit:\n")[2]
    rows = section.partition(":\n")[0].splitlines()
    return [row.split()[0].rstrip(":") for row in rows if row[:2] == "  " and row[2].isalpha()]


def test_breakage_comes_first_then_dependents_and_tests(agent):
    agent.repo.commit(
        {"tests/test_tax.py": "from shop import tax\ndef test_r(): tax.round_price(1)"}
    )
    text = agent.edits("shop/tax.py", TAX, WIDER.replace("amount, 2", "amount, 3"))
    assert broken(text) == ["shop/cart.py:5"]
    assert "tax_rate(country)" in text and "year" in text
    assert text.index("shop/cart.py:5") < text.index("Tests:") < text.index("tests/test_tax.py")


def test_a_comment_says_nothing(agent):
    assert agent.edits("shop/tax.py", "    return 0.2", "    # France\n    return 0.2") == ""


def test_dependents_are_named_once_but_new_breakage_always(agent):
    assert "shop/cart.py:5" in agent.edits("shop/tax.py", "0.2", "0.3")
    assert agent.edits("shop/tax.py", "0.3", "0.4") == ""
    for _ in range(2):
        assert broken(agent.edits("shop/tax.py", *SIGNATURE)) == ["shop/cart.py:5"]
        assert broken(agent.edits("shop/tax.py", *reversed(SIGNATURE))) == []


def test_a_hook_that_is_wired_twice_speaks_once(agent):
    assert agent.edits("shop/tax.py", *SIGNATURE)
    assert agent.wrote("shop/tax.py", tool_response={"originalFile": TAX}) == ""


def test_the_payload_outranks_the_stored_view_and_head(agent):
    agent.repo.commit({"shop/tax.py": WIDER}).ask("build")
    hunk = ("@@", "-def " + SIGNATURE[0], "+def " + SIGNATURE[1])
    text = agent.patched("*** Update File: tax.py", *hunk, cwd=str(agent.repo.root / "shop"))
    assert broken(text) == ["shop/cart.py:5"]


def test_without_an_original_it_is_what_was_last_seen_and_else_head(agent):
    agent.repo.write({"shop/tax.py": WIDER})
    assert broken(agent.wrote("shop/tax.py")) == ["shop/cart.py:5"]
    agent.runs("cat shop/tax.py", session="reader")
    agent.repo.write({"shop/tax.py": WIDER + "# later\n"})
    assert agent.wrote("shop/tax.py") == agent.wrote("shop/tax.py", session="reader") == ""
    assert broken(agent.wrote("shop/tax.py", session="newcomer")) == ["shop/cart.py:5"]


def test_one_patch_that_deletes_moves_and_mends(agent):
    repo = agent.repo
    cart = repo.files()["shop/cart.py"].decode()
    (repo.root / "shop/mail.py").unlink()
    (repo.root / "shop/tax.py").unlink()
    repo.write({"shop/vat.py": TAX, "shop/cart.py": cart.replace(".tax", ".vat")})
    first = cart.partition("\n")[0]
    text = agent.patched(
        *("*** Delete File: shop/mail.py", "*** Update File: shop/tax.py"),
        *("*** Move to: shop/vat.py", "*** Update File: shop/cart.py", "@@"),
        *("-" + first, "+" + first.replace(".tax", ".vat")),
    )
    assert {row.partition(":")[0] for row in broken(text)} == {"tests/test_mail.py"}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_as_windows_saves_it(agent, encoding):
    agent.repo.commit({"shop/tax.py": WIDER.replace("\n", "\r\n").encode(encoding)})
    hunk = ("@@", "-def " + SIGNATURE[0], "+def " + SIGNATURE[1])
    assert broken(agent.patched("*** Update File: shop/tax.py", *hunk)) == ["shop/cart.py:5"]


def test_files_that_are_not_this_repositorys_source_say_nothing(agent):
    agent.repo.write({".gitignore": "out\n", "out/tax.py": WIDER, "../tax.py": WIDER, "a.md": "x"})
    for path in ("out/tax.py", "../tax.py", "a.md", "gone.py", "shop", "a\0.py"):
        assert agent.wrote(path, tool_response={"originalFile": TAX}) == ""


def test_a_long_list_is_cut_and_says_so(agent):
    agent.repo.commit({f"shop/m{n}.py": caller(f"f{n}") for n in range(40)})
    text = agent.edits("shop/tax.py", *SIGNATURE)
    assert len(broken(text)) == 12 and "29 more" in text and len(text) < 4000


def test_breakage_has_time_of_its_own_and_a_cut_search_says_so(agent, monkeypatch):
    monkeypatch.setattr(review, "QUICK", review.QUICK._replace(seconds=0))
    assert broken(agent.edits("shop/tax.py", *SIGNATURE)) == ["shop/cart.py:5"]
    monkeypatch.setattr(review, "QUICK", review.QUICK._replace(urgent_seconds=1e-9))
    assert "graft blast checks them all" in agent.edits("shop/tax.py", "round_price", "rounded")


def test_an_edit_costs_one_parse_and_two_git_processes(agent, monkeypatch):
    unrelated = "def other():\n    raise TypeError\n"
    agent.repo.commit({"shop/quote.py": caller("quote") + unrelated})
    for _ in range(2):
        time.sleep(0.03)
        agent.repo.ask("build")
    parsed, commands = [], []
    parse_after, run_git = parse.parse_after, git_repo.run_git
    monkeypatch.setattr(parse, "parse_after", lambda *a: parsed.append(a) or parse_after(*a))
    monkeypatch.setattr(
        git_repo, "run_git", lambda c, a, *r, **k: commands.append(a[0]) or run_git(c, a, *r, **k)
    )
    text = agent.edits("shop/tax.py", "tax_rate(country):", "tax_rate(country, never_parsed):")
    assert len(broken(text)) == 2
    from_scratch = [text for text, _, *similar_tree in parsed if not similar_tree]
    assert len(from_scratch) == 1 and b"never_parsed" in from_scratch[0]
    assert commands == ["rev-parse", "config"]


def test_a_doubtful_call_is_not_named_again_as_a_dependent(agent):
    text = agent.edits("shop/tax.py", "tax_rate(country):", "tax_rate(year=0, country=0):")
    assert text.count("shop/cart.py:5") == 1 and "where this passes 'country'" in text


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("shop/rules.tac", {".graft.toml": '[languages]\n".tac" = "python"\n'}),
        ("shop/rules.tac", {"shop/.gitattributes": "*.tac linguist-language=Python\n"}),
        ("shop/Rules", {".gitattributes": "Rules linguist-language=Python\n"}),
    ],
)
def test_a_file_that_only_configuration_makes_source(agent, name, settings):
    text = "def f(a): ...\nf(1)\n" + "\n" * 400
    agent.repo.commit({name: text, "notes.md": text, **settings})
    assert "f(a)" in agent.runs(f"cat {name}") and agent.runs("cat notes.md") == ""
    assert broken(agent.edits(name, "(a)", "(a, b)")) == [f"{name}:2"]
    assert agent.edits("notes.md", "(a)", "(a, b)") == ""


def test_an_edit_that_leaves_a_syntax_error(agent):
    assert "shop/tax.py:1: has a syntax error" in agent.edits(
        "shop/tax.py", "country):", "country:"
    )
