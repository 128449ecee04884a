"""From a blob's bytes to its facts."""

import sys

from graft.extract.parse import PARSE_SECONDS, TooSlow, grammar, parse_with
from graft.extract.terms import search_terms
from graft.languages import DIALECTS, dialect_of_text, walker_of
from graft.languages.walker import MALFORMED
from graft.model.facts import Facts, Links
from graft.model.text import is_binary, normalise

NESTING_FRAMES = 12_000
"""A walker takes up to six frames for a level of syntax, so about 2,000 levels always fit."""


def extract(dialect: str, data: bytes) -> Facts:
    """Bad source gives facts with a `failure`. Only a broken installation raises."""
    text = normalise(data)
    dialect = dialect_of_text(dialect, text)
    if not dialect:
        return _empty("")
    language = DIALECTS[dialect].language
    if is_binary(text):
        return _empty(language, "holds binary data")
    walker_type = walker_of(dialect)
    frames = sys.getrecursionlimit()
    sys.setrecursionlimit(max(frames, NESTING_FRAMES))
    try:
        prepared, name = walker_type.prepare(text, DIALECTS[dialect].grammar)
        root = parse_with(prepared, name).root_node
        walker = walker_type(text, dialect, name, grammar(name))
        walker.walk(root)
        symbols, links = walker.finish()
    except TooSlow:
        return _empty(language, f"took more than {PARSE_SECONDS} s to parse")
    except RecursionError:
        return _empty(language, "is nested more than 2,000 levels deep")
    except MALFORMED as error:
        return _empty(language, f"has syntax that graft failed on ({error!r}); please report it")
    finally:
        sys.setrecursionlimit(frames)
    terms = search_terms(walker.searchable(), symbols)
    return Facts(language, symbols, links, terms, "", root.has_error)


def _empty(language: str, failure: str = "") -> Facts:
    return Facts(language, [], Links([], [], []), search_terms(b"", []), failure)
