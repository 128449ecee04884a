"""From a blob's bytes to its facts."""

import sys

from tree_sitter import Node

from graft.extract.listeners import listeners_of
from graft.extract.parse import PARSE_SECONDS, TooSlow, grammar, parse_with
from graft.extract.records import records_of, without_credentials
from graft.extract.recover import blanked, cuts, without_signatures
from graft.extract.terms import postings, search_terms
from graft.extract.word_keys import HAS_CREDENTIALS
from graft.languages import DIALECTS, dialect_of_text, walker_of
from graft.languages.repairs import repairs_of, reworded
from graft.languages.walker import MALFORMED
from graft.model.facts import Facts, Links, Symbol
from graft.model.records import Record
from graft.model.text import is_binary, normalise
from graft.model.tuples import NamedTuple

NESTING_FRAMES = 12_000
"""A walker takes up to six frames for a level of syntax, so about 2,000 levels always fit."""


class _Walked(NamedTuple):
    symbols: list[Symbol]
    links: Links
    records: list[Record]
    searchable: bytes


def extract(dialect: str, data: bytes) -> Facts:
    """Bad source gives facts with a `failure`. Only a broken installation raises."""
    text = normalise(data)
    dialect = dialect_of_text(dialect, text)
    if not dialect:
        return _empty("")
    language = DIALECTS[dialect].language
    if is_binary(text):
        return _empty(language, "holds binary data")
    frames = sys.getrecursionlimit()
    sys.setrecursionlimit(max(frames, NESTING_FRAMES))
    try:
        prepared, name = walker_of(dialect).prepare(text, DIALECTS[dialect].grammar)
        root = parse_with(prepared, name).root_node
        if root.has_error and (repaired := reworded(prepared, repairs_of(dialect))) != prepared:
            prepared, root = repaired, parse_with(repaired, name).root_node
        walked = _walk(text, dialect, name, root)
        if root.has_error and (spans := cuts(prepared, name, root)):
            cut = parse_with(blanked(prepared, spans), name).root_node
            mended = _walk(text, dialect, name, cut)
            # The parser's own recovery stands where cutting gains nothing.
            was, now = _definitions(walked.symbols), _definitions(mended.symbols)
            if now - was or (now == was and len(mended.links.refs) > len(walked.links.refs)):
                symbols, links = without_signatures(mended.symbols, mended.links, text, spans)
                walked = mended._replace(symbols=symbols, links=links)
    except TooSlow:
        return _empty(language, f"took more than {PARSE_SECONDS} s to parse")
    except RecursionError:
        return _empty(language, "is nested more than 2,000 levels deep")
    except MALFORMED as error:
        return _empty(language, f"has syntax that graft failed on ({error!r}); please report it")
    finally:
        sys.setrecursionlimit(frames)
    terms = search_terms(text, walked.symbols, walked.searchable, DIALECTS[dialect].masked_as)
    records = walked.records
    if records and HAS_CREDENTIALS in postings(terms)[0]:
        records = without_credentials(records, text)
    return Facts(language, walked.symbols, walked.links, terms, "", root.has_error, records)


def _walk(text: bytes, dialect: str, name: str, root: Node) -> _Walked:
    walker = walker_of(dialect)(text, dialect, name, grammar(name))
    audience = listeners_of(DIALECTS[dialect].language).of(text)
    walker.sites.watch(audience.triggers)
    walker.walk(root)
    records = records_of(walker, root, audience)
    return _Walked(*walker.finish(), records, walker.searchable())


def _definitions(symbols: list[Symbol]) -> set[tuple[str, int, int]]:
    return {(symbol.name, symbol.line, symbol.end_line) for symbol in symbols}


def _empty(language: str, failure: str = "") -> Facts:
    return Facts(language, [], Links([], [], []), search_terms(b"", []), failure)
