"""Parsing with a deadline."""

import os
import time
from functools import cache, lru_cache
from importlib import machinery, util

from tree_sitter import Language, Node, Parser, Tree

from graft.languages import DIALECTS, dialect_of_text, walker_of
from graft.model.patterns import lazy_pattern
from graft.process.extensions import compiled_core

PARSE_SECONDS = 20
"""Of this thread's CPU time, so that a busy machine gives the same facts as an idle one."""
_CHUNK = 1 << 16
_LARGEST_KEPT = 200_000
_CALLS_PER_CLOCK_READING = 256
_LAST_CLOSER = lazy_pattern(rb"(?m)(?:^|;)[ \t]*(end)\s*+(?:#.*+\s*+)*+\Z")
_LONGEST_TAIL = 400
_OWN_PACKAGES = {
    "csharp": ("tree_sitter_c_sharp", "language"),
    "php": ("tree_sitter_php", "language_php"),
    "php_only": ("tree_sitter_php", "language_php_only"),
    "scala": ("tree_sitter_scala", "language"),
    "swift": ("tree_sitter_swift", "language"),
    "yaml": ("tree_sitter_yaml", "language"),
}
"""The grammars that the pack lacks, or has in a version without the language's newer syntax."""


class TooSlow(Exception):
    """The parser reached its deadline."""


@cache
def grammar(name: str) -> Language:
    """Load a bundled grammar without the pack's own module, which takes long to import."""
    if name in _OWN_PACKAGES:
        package, function = _OWN_PACKAGES[name]
        return Language(getattr(compiled_core(package, "_binding"), function)())
    pack = util.find_spec("tree_sitter_language_pack")
    folders = pack.submodule_search_locations if pack else None
    spec = machinery.PathFinder.find_spec(
        name, [os.path.join(f, "bindings") for f in folders or ()]
    )
    # Loading registers a module, and under its bare name `json` would replace the standard one.
    spec = spec and util.spec_from_file_location(f"{__name__}.grammars.{name}", spec.origin)
    if spec is None:
        raise ImportError(f"tree-sitter-language-pack has no grammar for {name}")
    return Language(util.module_from_spec(spec).language())


def parse(dialect: str, text: bytes) -> Tree:
    """The tree from which a dialect's facts are taken. The text must be normalised."""
    dialect = dialect_of_text(dialect, text)
    return parse_with(*walker_of(dialect).prepare(text, DIALECTS[dialect].grammar))


def parse_with(text: bytes, name: str) -> Tree:
    """The tree may be shared, because an edited file is parsed for its facts and then compared."""
    return _parse_recent(text, name) if len(text) < _LARGEST_KEPT else parse_after(text, name)


@lru_cache(maxsize=2)
def _parse_recent(text: bytes, name: str) -> Tree:
    return parse_after(text, name)


def parse_after(text: bytes, name: str, edited: Tree | None = None) -> Tree:
    """With the `edited` tree of a similar text, only what differs is parsed."""
    deadline, calls = time.thread_time() + PARSE_SECONDS, 0

    def overdue(offset: int, has_error: bool) -> bool:
        nonlocal calls
        calls += 1
        return calls % _CALLS_PER_CLOCK_READING == 0 and time.thread_time() > deadline

    def read(offset: int, point: object) -> bytes:
        return text[offset : offset + _CHUNK]

    parser = Parser(grammar(name))
    try:
        if edited is None:
            return parser.parse(read, progress_callback=overdue)
        return parser.parse(read, edited, progress_callback=overdue)
    except ValueError:
        raise TooSlow from None


def accepts(text: bytes, name: str) -> bool:
    """Whether a text has no error. Recovering from one is slow, so the parser stops there."""
    try:
        tree = Parser(grammar(name)).parse(
            lambda offset, point: text[offset : offset + _CHUNK],
            progress_callback=lambda offset, has_error: has_error,
        )
    except ValueError:
        return False
    root, has_end = tree.root_node, grammar(name).id_for_node_kind("end", False)
    return not root.has_error and not (has_end and _ends_with_stray_closer(text, root))


def _ends_with_stray_closer(text: bytes, root: Node) -> bool:
    """Where a keyword cannot stand, a grammar reads it as a name, so one `end` too many parses."""
    match = _LAST_CLOSER.search(text, max(len(text) - _LONGEST_TAIL, 0))
    word = match and root.descendant_for_byte_range(*match.span(1))
    return bool(word and word.type == "identifier")
