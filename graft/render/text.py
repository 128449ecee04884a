"""Small pieces that every rendering shares."""

import re
from collections.abc import Sequence

from graft.model.command import Row

LINE_WIDTH = 160
"""Source lines are cut here, so that a minified file cannot flood an answer."""

# C0 and C1 controls but tab and newline, bidirectional overrides, and undecodable bytes.
_UNPRINTABLE = "[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]"


def printable(text: str) -> str:
    """Spell out the characters that a terminal would obey instead of showing."""
    if text.replace("\n", "").replace("\t", "").isprintable():
        return text
    return re.sub(_UNPRINTABLE, lambda match: ascii(match[0])[1:-1], text)


def clip(text: str, width: int = LINE_WIDTH) -> str:
    return text if len(text) <= width else text[: width - 1] + "…"


def quoted(lines: Sequence[str], line: int) -> str:
    """One line of a file, as a row's `text`."""
    return clip("".join(lines[line - 1 : line]).strip())


def place(row: Row) -> str:
    name = "" if row["name"] == row["path"] else f" {clip(row['name'])}"
    return f"{row['path']}:{row['line']}{name}"


def marked_place(row: Row) -> str:
    """A use's place, and how it differs from a plain call that is certain."""
    marks = [row["kind"]] if row["kind"] != "calls" else []
    if "via" in row:
        marks.append(f"via {row['via']}")
    elif row["confidence"] != "exact":
        marks.append(row["confidence"])
    return f"{place(row)} [{', '.join(marks)}]" if marks else place(row)


def count(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def omitted(number: int, noun: str, advice: str) -> str:
    """The line that ends a list which was cut."""
    return f"… {count(number, 'more ' + noun)}; {advice}"


def at_most(lines: Sequence[str], most: int, noun: str, advice: str, indent: str = "") -> list[str]:
    """The first lines of a list, and then how many more there are."""
    rest = [omitted(len(lines) - most, noun, advice)] if len(lines) > most else []
    return [indent + line for line in (*lines[:most], *rest)]
