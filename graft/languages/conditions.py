"""Showing the parser every branch of `#if`, where the branches can stand side by side."""

import re

_DIRECTIVE = rb"(?m)^[ \t]*#[ \t]*(if|elif|elseif|else|endif)\b.*"


def without_conditions(text: bytes) -> bytes:
    """The text with its conditions blanked, and later branches too if they are only fragments."""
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
            spans = [
                (one.end(), other.start()) for one, other in zip(marks, marks[1:], strict=False)
            ]
            if not all(_is_whole(bytes(result[start:end])) for start, end in spans):
                _blank(result, spans[0][1], spans[-1][1])
    return bytes(result)


def _is_whole(branch: bytes) -> bool:
    code = re.sub(rb"//.*", b"", branch).strip()
    is_balanced = code.count(b"{") == code.count(b"}") and code.count(b"(") == code.count(b")")
    return is_balanced and code[-1:] in (b"", b";", b"}") and not code.startswith((b"=>", b"{"))


def _blank(text: bytearray, start: int, end: int) -> None:
    text[start:end] = re.sub(rb"[^\n]", b" ", text[start:end])
