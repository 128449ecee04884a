import pytest

from graft.extract.facts import extract
from graft.extract.terms import length, postings, search_terms, valid
from graft.extract.words import spelling, stem, terms_in

SOURCE = b'''import outside


class Cart:
    """Basket."""

    def total(self):
        return rebate + rebate

    tail = 1
'''


def owned(facts):
    vocabulary, _, stream, ends = facts.terms
    names = ["<file>", *(symbol.name for symbol in facts.symbols)]
    return {
        name: [vocabulary.split()[ord(code)] for code in stream[start:end]]
        for name, start, end in zip(names, [0, *ends], ends, strict=False)
    }


@pytest.mark.parametrize(
    "family",
    [
        "validate validates validated validating validation validator",
        "query queries queried",
        "serialize serializer serialization",
        "map mapped mapping mapper",
        "verify verified verification",
        "class classes",
        "alias aliases",
        "status statuses",
        "connect connection connector",
        "normalize normalise normalised normalisation",
    ],
)
def test_forms_of_a_word_meet(family):
    (term,) = {stem(word) for word in family.split()}
    assert all(word.startswith(spelling(term)) for word in family.split())


def test_identifiers_give_their_parts_and_the_whole():
    assert terms_in("HTTPClient") == terms_in("http_client") == ["http", "client", "httpclient"]
    assert terms_in("QuerySet")[-1] == terms_in("queryset")[0]
    assert terms_in("getURLs 404 20240101 the") == ["get", "url", "geturl", "404"]


def test_other_scripts_are_split_too():
    assert terms_in("größeWert")[:2] == ["größ", "wert"]
    assert set(terms_in("税率")) <= set(terms_in("消費税率を計算する"))
    assert terms_in("“quoted”") == terms_in("quoted")


def test_text_belongs_to_the_innermost_symbol():
    stretches = owned(extract("python", SOURCE))
    assert stretches["<file>"] == terms_in("import outside")
    assert stretches["Cart.total"] == terms_in("total rebate rebate")
    assert "basket" in stretches["Cart"] and "total" not in stretches["Cart"]


def test_a_doc_comment_above_a_symbol_belongs_to_it():
    stretches = owned(extract("typescript", b"/** Refund. */\nexport function pay() {}\n"))
    assert "refund" in stretches["pay"]


def test_weights_hold_the_count_and_whether_a_name_has_the_term():
    weights = dict(zip(*postings(extract("python", SOURCE).terms), strict=True))
    assert (weights[stem("rebate")], weights["total"]) == (4, 3)
    assert postings(search_terms(b"word " * 1000, [])) == (["word"], bytes([254]))


def test_a_data_file_keeps_a_bounded_vocabulary():
    terms = search_terms(b" ".join(b"key%d" % n for n in range(30_000)), [])
    assert len(postings(terms)[0]) == 20_000 and length(terms) > 30_000 and valid(terms, 0)


@pytest.mark.parametrize(
    "terms",
    [
        None,
        ("aa", b"\2", "\0"),
        ("aa", b"\2", "\1", [1]),
        ("aa", b"\2", "\0", [2]),
        ("aa", b"\2", "\0", [0, 1]),
        ("aa", b"\2", "\0", [1.0]),
        ("aa bb", b"\2", "\0", [1]),
        ("aa aa", b"\2\2", "\0", [1]),
        ("d:aa", b"\2", "\0", [1]),
        ("aa", b"\0", "\0", [1]),
    ],
)
def test_malformed_terms_are_not_valid(terms):
    assert valid(("aa", b"\2", "\0", [1]), 0)
    assert not valid(terms, 0)
