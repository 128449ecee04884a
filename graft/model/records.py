"""What frameworks and formats find in a blob: the fourth section of its facts.

Like all facts, records know nothing of paths. A framework says what they mean in a tree.
"""

import re

from graft.model.facts import FIELD, HIDDEN, TENTATIVE, Symbol
from graft.model.tuples import NamedTuple

Text = tuple[str | int, ...]
"""A string as one file knows it: pieces that are written out, and expressions between them."""
HOLE = "\ufffc"
"""Stands in a filled-in text for a piece whose value is not known."""

DECLARATION, KEY_USE, MOUNT, NOTE, RESULT, CONSTANT, PASSED = range(7)
"""The roles of records. The last two are of no framework: they let strings and routers be
followed through constants and through the project's own functions."""
RETURNED = "<return>"
"""The name of a constant that is what a function returns."""
APPLY, NEXT_ARGUMENT, APPLIED = "<apply>", "<next>", "<applied>"
"""Names of FOREIGN pieces of a text. They bracket the arguments of a function that builds a URL,
which is the operand of the first."""
OPTION = "<option>"
"""Starts the name of a FOREIGN piece, and of a `PASSED` slot, for an entry of a call's options."""


class Record(NamedTuple):
    role: int
    framework: str
    kind: str
    """What the key is, in the framework's own word. For a constant, its name."""
    key: Text
    line: int
    owner: int
    """The symbol around it. For a declaration, the symbol that it declares."""
    evidence: int
    """The expression for what was called, by which the framework is confirmed."""
    details: tuple[tuple[str, Text], ...]
    """An expression is a text of one piece. `PASSED` has arguments, by position or keyword."""

    def words(self) -> set[str]:
        """What a use of a key is found by. Every use has the empty word."""
        key = written(self.key)
        return {"", *words_of(key), *[OPEN_KEY] * (HOLE in key)}


class Label(NamedTuple):
    """What a tentative symbol is in one tree."""

    name: str
    kind: str
    aliases: tuple[str, ...] = ()
    """Other names by which a user may ask for it, such as a route's name."""


Labels = dict[int, Label]
"""For one file, by the symbols' positions. A tentative symbol without a label is hidden."""


def has_tentative(symbols: list[Symbol]) -> bool:
    return any(symbol.flags & TENTATIVE for symbol in symbols)


def labelled(symbols: list[Symbol], labels: Labels) -> list[Symbol]:
    """An outline as answers show it."""
    shown = symbols[:]
    for index, symbol in enumerate(symbols):
        if label := labels.get(index):
            is_member = label.kind in ("column", FIELD)
            own = label.name.rpartition(".")[2] if is_member else label.name
            short = symbol.short if label.name == symbol.name else own
            shown[index] = symbol._replace(name=label.name, short=short, kind=label.kind)
        elif symbol.flags & TENTATIVE:
            shown[index] = symbol._replace(flags=symbol.flags | HIDDEN, kind="variable")
    return shown


# --- Index keys ---

LABELLING = "l:"
"""Of the blobs whose records can decide a label."""
OPEN_KEY = "?"
"""In place of a word, for a use whose key is not written out whole."""


def records_key(framework: str, role: int | None = None, kind: str = "") -> str:
    return f"r:{framework}" if role is None else f"r:{framework}:{role}:{kind}"


def wrappers_key(kind: str = "") -> str:
    return f"r::{kind}"


def uses_key(kind: str, word: str = "") -> str:
    return f"k:{kind}:{word}"


def words_of(key: str) -> set[str]:
    """What a key is found by. Case and underscores do not count, as in `_perch` and `perch`."""
    return set(re.findall(r"[^\W_]+", key.lower().replace("_", "")))


def written(text: Text) -> str:
    """A text with a `HOLE` for each expression."""
    if len(text) == 1:
        return text[0] if isinstance(text[0], str) else HOLE
    return "".join([part if isinstance(part, str) else HOLE for part in text])


def expressions_in(record: Record) -> list[int]:
    parts = record.key
    for _, detail in record.details:
        parts += detail
    return [record.evidence, *[part for part in parts if isinstance(part, int)]]
