"""Splitting a Twig template into its tags, and a tag into its tokens."""

from collections.abc import Iterator

from graft.model.patterns import lazy_pattern
from graft.model.tuples import NamedTuple

_OPENER = lazy_pattern(rb"\{[{%#]|<twig:[\w:]+")
_TOKEN = lazy_pattern(
    rb"""(?sx) \s*+ (?: \#[^\n{}%]*+\s*+ )*+
    ( [-~]?%\} | [-~](?=\}\}) | \{% | '(?:[^'\\]|\\.){0,4000}+' | "(?:[^"\\]|\\.){0,4000}+"
    | b-(?:and|x?or)\b | [\w\x80-\xff]++ | \.{2,3} | <=>
    | [=!]==? | [<>]= | => | \?[?:.] | \*\* | // | . )"""
)
_END_OF_VERBATIM = lazy_pattern(rb"\{%[-~]?\s*+end(?:verbatim|raw)\b")


class Token(NamedTuple):
    text: str
    start: int


class Tag(NamedTuple):
    opener: bytes
    start: int
    end: int
    tokens: list[Token]


def tags(text: bytes) -> Iterator[Tag]:
    """Also comments, and the openings of components, which have no tokens."""
    at = 0
    while opening := _OPENER.search(text, at):
        opener, (start, at), tokens = opening[0], opening.span(), list[Token]()
        if opener == b"{#":
            at = text.find(b"#}", at) + 2
            at = len(text) if at == 1 else at
        elif opener in (b"{{", b"{%"):
            tokens, at = tokens_in(text, at + (text[at : at + 1] in b"-~"), len(text))
        yield Tag(opener, start, at, tokens)
        if opener == b"{%" and tokens and tokens[0].text in ("verbatim", "raw"):
            closing = _END_OF_VERBATIM.search(text, at)
            at = closing.end() if closing else len(text)


def tokens_in(text: bytes, at: int, limit: int) -> tuple[list[Token], int]:
    """Up to the end of a tag or of an interpolation, and the offset after that."""
    tokens, depth = list[Token](), 0
    while match := _TOKEN.match(text, at, limit):
        token, at = match[1], match.end()
        depth += (token == b"{") - (token == b"}")
        if token == b"{%":
            return tokens, match.start(1)
        if depth < 0 or token.endswith(b"%}"):
            return tokens, at
        tokens.append(Token(token.decode(errors="replace"), match.start(1)))
    return tokens, limit
