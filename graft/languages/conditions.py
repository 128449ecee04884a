"""Showing the parser every branch of `#if`, where the branches can stand side by side."""

import re
from itertools import pairwise

_DIRECTIVE = rb"(?m)^[ \t]*#[ \t]*(if|elif|elseif|else|endif)\b.*"


def without_conditions(text: bytes, endings: bytes = b"") -> bytes:
    """The text with its conditions blanked, and later branches too if they are only fragments.

    `endings` are the characters that a whole statement ends with, if the language has such.
    """
    if b"#if" not in text:
        return text
    result = bytearray(text)
    open_groups: list[list[re.Match[bytes]]] = []
    for match in re.finditer(_DIRECTIVE, text):
        _blank(result, *match.span())
        if match[1] == b"if":
            open_groups.append([match])
        elif open_groups:
            open_groups[-1].append(match)
        if match[1] == b"endif" and open_groups:
            marks = open_groups.pop()
            spans = [(one.end(), other.start()) for one, other in pairwise(marks)]
            if not all(_is_whole(bytes(result[start:end]), endings) for start, end in spans):
                _blank(result, spans[0][1], spans[-1][1])
    return bytes(result)


def _is_whole(branch: bytes, endings: bytes) -> bool:
    code = re.sub(rb"//.*", b"", branch).strip()
    is_balanced = code.count(b"{") == code.count(b"}") and code.count(b"(") == code.count(b")")
    is_ended = code[-1:] in endings if endings else code[-1:] not in (b",", b"=")
    return is_balanced and is_ended and not code.startswith((b"=>", b"{"))


def _blank(text: bytearray, start: int, end: int) -> None:
    text[start:end] = re.sub(rb"[^\n]", b" ", text[start:end])
