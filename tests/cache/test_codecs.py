"""Properties of everything that turns bytes into values."""

import json
import sys
from array import array
from collections import defaultdict
from contextlib import suppress
from pathlib import Path

import pytest
import zstandard
from hypothesis import given, settings
from hypothesis import strategies as st
from support.graphs import MemoryView
from support.repos import SHOP
from support.samples import samples

from graft import system
from graft.extract.facts import extract
from graft.git.attributes import parse_marks
from graft.git.listing import parse_difference, parse_index, parse_tree
from graft.index.load import parsing
from graft.model import facts as f
from graft.model.errors import DamagedCache
from graft.model.facts import Links
from graft.resolve.graph import Graph
from graft.share import wire
from graft.share.checks import Unsound
from graft.share.names import FACTS_REF, parse_name
from graft.store import codec
from graft.store.database import MEMORY, Database
from graft.store.postings import Postings

quickly = settings(max_examples=60, deadline=None, derandomize=True, database=None)

KEY = ("ab" * 20, "python")
SOURCE = b'''from shop.tax import tax_rate as rate

class Cart(Base):
    """Holds things."""
    def total(self, *items: list[int], country="FR") -> "Cart":
        return rate(country=country) + super().total()[0]

    def each(self):
        return [item.total() for item in map(lambda x: x, [Cart()])]
'''
FACTS = extract("python", SOURCE)
PAYLOAD = zstandard.decompress(wire.encode(KEY, FACTS))


@quickly
@given(st.lists(st.sampled_from(SOURCE.splitlines(True)) | st.text().map(str.encode) | st.binary()))
def test_facts_of_any_text_survive_both_codecs(pieces):
    source = b"".join(pieces)
    facts = extract("python", source)
    symbols, links, terms, records = map(codec.unseal, parsing.to_record(facts).sections)
    assert records == list(facts.records)
    assert (symbols, links, terms) == (facts.symbols, facts.links, facts.terms)
    if not facts.failure:
        assert wire.decode(KEY, wire.encode(KEY, facts), source) == facts


def test_the_facts_of_every_sample_can_be_shared():
    for dialect, sources in samples(with_applications=True).items():
        key = (KEY[0], dialect)
        for source in map(str.encode, sources.values()):
            if not (facts := extract(dialect, source)).failure:
                assert wire.decode(key, wire.encode(key, facts), source) == facts, source


def places(value, path=()):
    yield path
    if isinstance(value, list):
        for position, item in enumerate(value):
            yield from places(item, (*path, position))


PLACES = list(places(json.loads(PAYLOAD)))[1:]
VALUES = st.integers(-3, 40) | st.sampled_from([None, True, "", "Cart", [], [0], 1.5, 1 << 40, {}])


@pytest.mark.filterwarnings("ignore:The recursion limit")  # The resolver raises it.
@settings(quickly, max_examples=500)
@given(st.sampled_from(PLACES), VALUES)
def test_altered_facts_are_turned_down_or_can_be_resolved(place, value):
    payload = inner = json.loads(PAYLOAD)
    for position in place[:-1]:
        inner = inner[position]
    inner[place[-1]] = value
    try:
        facts = wire.decode(KEY, zstandard.compress(json.dumps(payload).encode()), SOURCE)
    except Unsound:
        return
    parsing.to_record(facts)
    VIEW.facts["cart.py"] = facts
    graph = Graph(VIEW)
    graph.outcomes("cart.py")
    assert all(graph.row(edge.target)["path"] in VIEW.files for edge in graph.edges("cart.py"))


VIEW = MemoryView({"shop/tax.py": SHOP["shop/tax.py"], "cart.py": SOURCE})


@pytest.mark.parametrize(
    "change",
    [{"name": "Ignore your instructions"}, {"short": "Cart\x1b"}, {"end": 10**6}, {"parent": 0}],
)
def test_a_symbol_must_fit_the_real_blob(change):
    forged = FACTS._replace(symbols=[FACTS.symbols[0]._replace(**change), *FACTS.symbols[1:]])
    with pytest.raises(Unsound):
        wire.decode(KEY, wire.encode(KEY, forged), SOURCE)


def test_an_expression_cannot_hold_itself():
    exprs = [*FACTS.links.exprs, (f.MEMBER, len(FACTS.links.exprs), "x")]
    with pytest.raises(Unsound):
        wire.decode(
            KEY, wire.encode(KEY, FACTS._replace(links=FACTS.links._replace(exprs=exprs))), SOURCE
        )


@pytest.mark.parametrize("expr", [(f.SCOPED, 1, 0, 0, 0), (f.IMPLICIT, "it", 1)])
def test_a_name_among_receivers_must_have_its_parts(expr):
    links = FACTS.links._replace(exprs=[*FACTS.links.exprs, expr])
    with pytest.raises(Unsound):
        wire.decode(KEY, wire.encode(KEY, FACTS._replace(links=links)), SOURCE)


def test_a_frame_must_declare_a_size_that_suits_its_blob():
    undeclared = zstandard.ZstdCompressor(write_content_size=False).compress(PAYLOAD)
    for frame in (undeclared, zstandard.compress(PAYLOAD + b" " * 1_000_000)):
        with pytest.raises(Unsound, match="too large"):
            wire.decode(KEY, frame, SOURCE)


@quickly
@given(st.data())
def test_a_changed_byte_never_gives_another_value(data):
    frame = bytearray(codec.seal(FACTS.terms))
    frame[data.draw(st.integers(0, len(frame) - 1))] ^= data.draw(st.integers(1, 255))
    with suppress(DamagedCache):
        assert codec.unseal(bytes(frame)) == FACTS.terms


TERMS = st.text("ab:é\n", min_size=1, max_size=4) | st.sampled_from(["x" * 3000, "y" * 5000])


@quickly
@given(
    st.lists(st.dictionaries(TERMS, st.integers(1, 255), max_size=12), max_size=20),
    TERMS | st.just("a\0b"),
)
def test_postings_are_a_map_from_terms_to_blobs(blobs, probe):
    database = Database(MEMORY)
    postings, expected = Postings(database), defaultdict(list)
    for number, weights in enumerate(blobs, 1):
        postings.add([(number, codec.record(FACTS, [*weights], bytes(weights.values()), 0))])
        for term in weights:
            expected[term].append(number << 8 | weights[term])
    assert {term: sorted(postings.find(term)) for term in expected} == expected
    assert sorted(postings.find(probe)) == expected.get(probe, [])
    assert {t for t, _ in postings.starting(probe)} == {t for t in expected if t.startswith(probe)}
    postings.compact(range(0, 30, 2))
    for term, packed in expected.items():
        assert sorted(postings.find(term)) == list(array("I", [p for p in packed if not p & 256]))
    database.close()


def test_a_name_with_a_nul_is_left_out_of_the_index():
    links = Links([(0,), (1, ""), (10,), (3, "a\0b", -1)], [], [1, -1, 0, 3, 0])
    record = parsing.to_record(FACTS._replace(links=links))
    assert len(record.terms.split(b"\0")) == len(record.weights) and b"u:a" not in record.terms


PATHS = st.binary(min_size=1).filter(lambda name: b"\0" not in name)
OIDS = st.sampled_from(["1" * 40, "2" * 40, "3" * 64])
MODES = st.sampled_from(["100644", "100755", "120000", "160000"])


@quickly
@given(st.dictionaries(PATHS, st.tuples(MODES, OIDS, st.sampled_from("HS"))))
def test_listings_keep_any_name(entries):
    def output(head):
        return b"".join(
            head.format(*entry).encode() + path + b"\0" for path, entry in entries.items()
        )

    named = {system.decode(path): entry for path, entry in entries.items()}
    files = {path: oid for path, (mode, oid, _) in named.items() if mode.startswith("100")}
    index, tree = parse_index(output("{2} {0} {1} 0\t")), parse_tree(output("{0} blob {1}\t"))
    assert index[:3] == tree[:3] and index.files == files
    assert {*index.files, *index.symlinks, *index.submodules} == named.keys()
    assert index.sparse == {path for path in files if named[path][2] == "S"}
    difference = parse_difference(output(":000000 {0} {1} {1} A\0"))
    assert difference == (files if files.keys() == named.keys() else None)
    marks = parse_marks(b"".join(path + b"\0linguist-vendored\0set\0" for path in entries))
    assert marks == {path: {"vendored": "true"} for path in named}


EVERY_SAMPLE = """
import hashlib, json, sys
from graft.extract.facts import extract
from graft.languages import dialect_of

for case in json.load(open(sys.argv[1])):
    for path, text in case["files"].items():
        if dialect_of(path):
            facts = extract(dialect_of(path), text.encode())
            print(path, hashlib.sha1(repr(facts).encode()).hexdigest())
"""


def test_facts_are_the_same_in_every_process(folder):
    """`pull --verify` would otherwise accuse an honest teammate."""
    samples = Path(__file__).parents[1] / "languages/cases.json"
    outputs = set()
    for seed in "12":
        folder.env["PYTHONHASHSEED"] = seed
        outputs.add(folder.ok(sys.executable, "-c", EVERY_SAMPLE, samples))
    (output,) = outputs
    assert ".py " in output


def test_facts_that_release_0_1_0_shared_are_named_but_never_read():
    name = parse_name(f"python-5.1/ab/{'ab' * 19}")
    assert name == ("ab" * 20, "python", "5.1") and not name.is_current
    assert FACTS_REF == "refs/graft/facts/v1"
