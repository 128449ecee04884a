"""Reading a route's path, in the parameter syntax of any framework.

A route's own regular expressions are never run. A parameter only says whether it takes digits, one
segment, or the rest of the path.
"""

import re

from graft.model.patterns import lazy_pattern
from graft.model.records import HOLE
from graft.model.tuples import NamedTuple

ONE, DIGITS, SOME, REST = "\0", "\1", "\2", "\3"
"""Parameters. `SOME` takes one segment or more, and `REST` may also take none."""

_MOST_FORMS, _DEEPEST = 32, 8
_CLOSERS = {"(": ")", "{": "}", "[": "]", "<": ">"}
_QUANTIFIER = lazy_pattern(r"(?:[*+?]|\{\d{1,9}(?:,\d{0,9})?\})?")
_NAMED = lazy_pattern(r":[^\W\d]\w*")
_STARS = lazy_pattern(r"\*+\w*")
_GROUP_START = lazy_pattern(r"\?(?::|P?<\w+>)")
_NUMBER = lazy_pattern(r"(?:\\\\?d|\[[\d-]+\]|\[\\d\]|[\d^$*+?]|\{[\d,]+\})+|int|integer|long")
_WORDS = lazy_pattern(r"[\w-]+(?:\|[\w-]+)+")


class Form(NamedTuple):
    """A path with each of its optional parts either taken or left out."""

    segments: tuple[str, ...]
    ends_in_slash: bool


def forms_of(path: str) -> list[Form]:
    texts = _expand(re.split(r"\?<\w+(?:\.\.)?>(?:&|$)", path, maxsplit=1)[0], 0)
    return list(dict.fromkeys(Form(segments_of(text), text.endswith("/")) for text in texts))


def segments_of(path: str) -> tuple[str, ...]:
    return tuple(segment for segment in path.lower().split("/") if segment)


def _expand(text: str, depth: int) -> list[str]:
    if depth > _DEEPEST:
        return [ONE]
    found: list[str] = []
    forms, at = [""], 0
    while at < len(text):
        if text[at] == "|":
            found, forms, at = [*found, *forms][:_MOST_FORMS], [""], at + 1
            continue
        choices, at = _piece(text, at, depth)
        if text.startswith("?", at):
            choices, at = [*choices, ""], at + 1
        forms = [form + choice for form in forms for choice in choices][:_MOST_FORMS]
    return [*found, *forms][:_MOST_FORMS]


def _piece(text: str, at: int, depth: int) -> tuple[list[str], int]:
    """What the text at a position may stand for, and where it ends."""
    char, after = text[at], text[at + 1 : at + 2]
    if char in _CLOSERS and (end := _closed(text, at)):
        return _bracketed(text, at, end, depth)
    if char == "\\" and after in ("d", "w", "S"):
        return _repeated(DIGITS if after == "d" else ONE, text, at + 2)
    if char == "\\":
        return ["" if after in ("A", "Z", "z") else after], at + 2
    if char == "." and after in ("*", "+") and (not at or text[at - 1] in "/^"):
        return [REST if after == "*" else SOME], at + 2
    if stars := _STARS.match(text, at):
        return [REST if stars[0].endswith("*") else SOME], stars.end()
    # After a word or a brace, a colon starts a custom method, as in `/hens/{id}:feed`.
    if not (at and (text[at - 1].isalnum() or text[at - 1] == "}")) and (
        name := _NAMED.match(text, at)
    ):
        return _named(text, name.end())
    if char == HOLE and at <= 1 and re.match(r"/\w", text[at + 1 : at + 3]):
        # A prefix from the environment.
        return [ONE, f"{ONE}/{ONE}", ""], at + 1
    return [ONE if char == HOLE else "" if char in "^$" else char], at + 1


def _closed(text: str, start: int) -> int:
    """The position after the bracket that closes the one at `start`, or 0."""
    opener, depth = text[start], 0
    for at in range(start, min(len(text), start + 400)):
        if text[at - 1 : at] != "\\":
            depth += (text[at] == opener) - (text[at] == _CLOSERS[opener])
            if not depth:
                return at + 1
    return 0


def _repeated(mark: str, text: str, at: int) -> tuple[list[str], int]:
    quantifier = _QUANTIFIER.match(text, at)
    assert quantifier
    return [mark, ""] if quantifier[0] in ("*", "?") else [mark], quantifier.end()


def _named(text: str, at: int) -> tuple[list[str], int]:
    """After `:name`. Rails' and Express's optional parts are not its constraint."""
    choices = [ONE]
    is_bracket = text.startswith(("(", "{"), at)
    if is_bracket and not re.match(r"/|\.:|[.-]\w", text[at + 1 : at + 3]):
        end = _closed(text, at) or len(text)
        choices, at = _constrained(text[at + 1 : end - 1]), end
    if text.startswith(("*", "+"), at):
        return [REST if text[at] == "*" else SOME], at + 1
    return choices, at


def _constrained(constraint: str) -> list[str]:
    constraint = constraint.removeprefix("^").removesuffix("$")
    if constraint in (".*", ".+", ".*?", ".+?", "path", "*"):
        return [SOME if "+" in constraint else REST]
    if _WORDS.fullmatch(words := constraint.removeprefix("(?:").strip("()")):
        return words.split("|")
    return [DIGITS if _NUMBER.fullmatch(constraint.partition(":")[0]) else ONE]


def _bracketed(text: str, start: int, end: int, depth: int) -> tuple[list[str], int]:
    opener, inner = text[start], text[start + 1 : end - 1]
    if opener == "<":
        converter = re.split(r"[:(]", inner)[0] if ":" in inner else ""
        is_rest = inner.endswith("..")
        return [REST] if is_rest else [SOME] if converter == "path" else _constrained(
            converter
        ), end
    if opener == "{":
        return ([REST], end + 1) if text.startswith("*", end) else (_braced(inner, depth), end)
    if opener == "[":
        if inner.startswith("["):
            return [REST] if "..." in inner else [ONE, ""], end
        if inner.startswith("/"):
            return [*_expand(inner, depth + 1), ""], end
        mark = (
            SOME if inner.startswith("...") else DIGITS if _NUMBER.fullmatch(f"[{inner}]") else ONE
        )
        return _repeated(mark, text, end)
    if group := _GROUP_START.match(inner):
        return _expand(inner[group.end() :], depth + 1), end
    if inner.startswith("?"):
        return [""], end
    is_optional = inner.startswith(("/", ".:", ":"))
    return _expand(inner, depth + 1) + [""] * is_optional, end


def _braced(inner: str, depth: int) -> list[str]:
    if inner.startswith(("/", ".:")):
        return [*_expand(inner, depth + 1), ""]
    if inner.startswith("*") or inner.endswith("..."):
        return [REST]
    if inner == "$":
        return [""]
    name, _, constraint = inner.partition(":")
    _, has_default, default = name.partition("=")
    if "*" in default:
        return [default.replace("**", REST).replace("*", ONE)]
    is_optional = bool(has_default) or (inner.endswith("?") and not inner.endswith(("*?", "+?")))
    return (
        _constrained(constraint.removesuffix("?") if is_optional else constraint)
        + [""] * is_optional
    )
