"""Files that still have the very code that a change replaced. Only a shortlist is read."""

from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING

from graft.change.related.candidates import Reason, Signal, rooted
from graft.change.related.edits import Edit
from graft.model.patterns import lazy_pattern

if TYPE_CHECKING:
    from graft.index.view import View

_SHORTEST_LINE, _SHORTEST_PHRASE = 13, 9
_MOST_PIECES = 40
_IMPORT = lazy_pattern(rb'(import|from|use|require)\b|"[\w./-]+"$')
_PHRASE = lazy_pattern(rb"\b(?=(\w+[^\w\n]{1,4}\w+))")
"""Two words and the marks between them."""


def copy_signals(view: "View", edits: Sequence[Edit], paths: Sequence[str]) -> dict[str, Signal]:
    lines, phrases = Counter[bytes](), Counter[bytes]()
    where: dict[bytes, str] = {}
    added = {line for edit in edits for line in edit.added.values()}
    for edit in edits:
        removed = [line for line in edit.removed.values() if not _IMPORT.match(line)]
        whole = {line for line in removed if len(line) >= _SHORTEST_LINE} - added
        kept = b"\n".join(edit.new)
        parts = {each for each in _phrases(removed) if each not in kept}
        lines.update(sorted(whole))
        phrases.update(sorted(parts))
        where = dict.fromkeys(whole | parts, edit.path) | where
    texts = {path: view.source(path) for path in paths} if where else {}

    def signal(counts: Counter[bytes], what: str, least: int = 1) -> Signal:
        pieces = [piece for piece, files in counts.most_common(_MOST_PIECES) if files >= least]
        holders = {piece: [path for path in texts if piece in texts[path]] for piece in pieces}
        shares: dict[str, float] = {}
        for holding in holders.values():
            for path in holding:
                shares[path] = shares.get(path, 0) + 1 / len(holding) / len(pieces)

        def explain(path: str) -> Reason:
            piece = min((p for p in pieces if path in holders[p]), key=lambda p: len(holders[p]))
            line = texts[path].partition(piece)[0].count(b"\n") + 1
            return Reason(f"still has {what} that the change replaced in {where[piece]}", line)

        return Signal(rooted(shares), explain)

    return {
        "old_lines": signal(lines, "a line"),
        "old_phrases": signal(phrases, "code"),
        "repeated_edit": signal(phrases, "code", least=2),
    }


def _phrases(lines: list[bytes]) -> list[bytes]:
    found = {each for each in _PHRASE.findall(b"\n".join(lines)) if len(each) >= _SHORTEST_PHRASE}
    return sorted(found, key=lambda each: (-len(each), each))[: 5 * _MOST_PIECES]
