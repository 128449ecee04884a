import pytest

from graft.model.errors import GraftError
from graft.queries import grep


def hits(repo, pattern, **options):
    found = repo.ask("grep", pattern=pattern, **options)["hits"]
    return [(hit["path"], hit["name"], hit["line"]) for hit in found]


def test_every_text_file_is_searched_and_hits_know_their_symbol(shop):
    shop.commit({".gitignore": "ignored.txt\n", "notes.md": "sum(items)\n".encode("utf-16")})
    shop.write({"ignored.txt": "sum(items)", "new.txt": "\nsum(items)", "a.bin": b"\0sum(items)"})
    shop.write({"../outside.txt": "sum(items)"})
    (shop.root / "link.txt").symlink_to("../outside.txt")
    committed = [("shop/cart.py", "cart_total", 5), ("notes.md", "notes.md", 1)]
    assert hits(shop, "sum(items)", fixed=True) == [
        committed[0],
        ("new.txt", "new.txt", 2),
        committed[1],
    ]
    assert hits(shop, r"SUM\(", ignore_case=True, rev="HEAD") == committed


def test_a_match_never_spans_lines(shop):
    shop.write({"a.txt": "one\ntwo one two\r\nend\n"})
    assert hits(shop, r"one\s+two$", scope="a.txt") == [("a.txt", "a.txt", 2)]


def test_a_long_line_is_cut_around_the_match(shop):
    shop.write({"a.txt": "x" * 5000 + "needle" + "y" * 5000})
    (hit,) = shop.ask("grep", pattern="needle")["hits"]
    assert "needle" in hit["text"] and len(hit["text"]) < 200


def test_the_limit_is_stated(shop):
    assert "… 5 more lines" in shop.ok("graft", "grep", "^def ", "--limit", "2")


def test_a_bad_pattern_names_the_way_out(shop):
    assert "--fixed" in shop.refuses("grep", "sum(")


def test_endless_backtracking_is_stopped(shop, monkeypatch):
    monkeypatch.setattr(grep, "_SECONDS_PER_FILE", 0.2)
    shop.write({"a.txt": "a" * 80 + "!"})
    with pytest.raises(GraftError, match="nested repetition"):
        shop.ask("grep", pattern="(a+)+$")
