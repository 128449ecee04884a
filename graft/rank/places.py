"""The files that a text names: in stack frames, compiler messages, links or prose."""

import re
from collections.abc import Collection
from functools import cached_property
from itertools import islice

from graft.languages import EXTENSIONS
from graft.model.tuples import NamedTuple

# The look-behind keeps the search linear on a long unbroken word.
_PLACE = (
    r"(?<![\w./\\+-])([\w./\\+-]+\.\w{1,6})\b"
    r'(?:(?:", line |:line |[:(]|#L| line |(?<=\.[Rr])#)(\d{1,7}))?'
)
_JVM_FRAME = r"\bat (?:[\w.@-]*/){0,2}([\w.$]+)\.[\w$<>-]+\((\w+\.\w+):"
_MOST_PLACES, _MOST_IN_A_LINE = 200, 30
_MOST_NAMESAKES = 8


class Place(NamedTuple):
    path: str
    """As it was written."""
    line: int
    """0 for a bare mention."""
    words: frozenset[str]
    """What stands beside it. In a frame, one of these is the function."""
    row: int
    """The line of the question that holds it, from 0."""


def places_in(lines: list[str]) -> list[Place]:
    """Those with a line number come innermost first, however the language prints its stack."""
    found = []
    for row, text in enumerate(lines):
        if "." not in text or not any(extension in text for extension in EXTENSIONS):
            continue
        for match in islice(re.finditer(_PLACE, text), _MOST_IN_A_LINE):
            path = match[1].replace("\\", "/")
            if path[path.rfind(".") :] not in EXTENSIONS:
                continue
            beside = text[: match.start()] + " " + text[match.end() :]
            if "/" not in path and " " in beside and (frame := re.search(_JVM_FRAME, text)):
                path = "/".join([*frame[1].split(".")[:-1], path])
            # Go and Rust print the function on the line above.
            if row and not re.sub(r"\+0x\w+.*|\bat\b|[\W\d]", "", beside):
                beside = lines[row - 1]
            # R prints what a line calls, so its own function is named by the next frame.
            if text.startswith("#", match.end(1)) and path[-2:] in (".R", ".r"):
                beside = "".join(lines[row + 1 : row + 2]).partition("(")[0]
            words = frozenset(re.findall(r"\w+", beside))
            found.append(Place(path, int(match[2] or 0), words, row))
    if any(place.line and _is_outermost_first(place, lines[place.row]) for place in found):
        found.reverse()
    return found[:_MOST_PLACES]


def _is_outermost_first(place: Place, text: str) -> bool:
    """As Python prints a stack, and R's rlang, which draws it as a tree."""
    return place.path.endswith(".py") or (place.path[-2:] in (".R", ".r") and "─" in text)


class Paths:
    """A view's paths as one string, which `str.find` searches faster than any loop could."""

    def __init__(self, paths: Collection[str]) -> None:
        self._paths, self._text = paths, "\n" + "\n".join(paths) + "\n"

    @cached_property
    def _folded(self) -> str:
        # One path that is not ASCII would put the whole text on `lower`'s slow path.
        folded = "\n" + "\n".join(map(str.lower, self._paths)) + "\n"
        return folded if len(folded) == len(self._text) else self._text

    def count(self, fragment: str) -> int:
        return self._folded.count(fragment)

    def holding(self, fragment: str) -> list[str]:
        """The paths that hold a lower-case fragment."""
        return self._around(self._folded, fragment)

    def with_stem(self, stem: str) -> list[str]:
        """The files that have a name, whatever their extension."""
        names = ((path, path.rpartition("/")[2]) for path in self.holding(stem.lower()))
        return [path for path, name in names if name.partition(".")[0].lower() == stem.lower()]

    def _around(self, text: str, fragment: str) -> list[str]:
        found, at = [], text.find(fragment)
        while at >= 0:
            start, end = text.rfind("\n", 0, at + 1) + 1, text.find("\n", at + 1)
            found.append(self._text[start:end])
            at = text.find(fragment, end)
        return found

    def meant_by(self, written: str) -> list[str]:
        """The files that a path may be, given that it may come from an installed copy."""
        parts = [part for part in written.split("/") if part not in ("", ".", "..")]
        by_agreement: dict[int, list[str]] = {}
        for mark in "/\n":
            for path in self._around(self._text, f"{mark}{parts[-1]}\n"):
                own = path.split("/")
                shorter = min(len(own), len(parts))
                agreed = next((n for n in range(shorter) if own[~n] != parts[~n]), shorter)
                if agreed == shorter or agreed > 1:
                    by_agreement.setdefault(agreed, []).append(path)
        best = by_agreement[max(by_agreement)] if by_agreement else []
        return best if len(best) <= _MOST_NAMESAKES else []
