"""Blade templates: the PHP in their echoes and directives, and the tags of their components.

A directive or a bound attribute becomes the call of a variable, which names no function. The text
has its name there, so frameworks hear of `include` after an `@`, and of `:user` before `="`.
"""

import re
from collections.abc import Iterator

from graft.languages.recorder import Recorder
from graft.languages.walker import spaces_for
from graft.model.patterns import lazy_pattern
from graft.model.tuples import NamedTuple

FRAMEWORK = "laravel.views"
TEMPLATE, COMPONENT, LIVEWIRE, DIRECTIVE = "template", "component", "livewire", "directive"

_START = lazy_pattern(
    rb"""(?x) (?P<escaped>@(?:@\w+|\{\{|\{!!)) | (?P<pair>\{\{--|\{\{\{?|\{!!|<\?(?:php\b|=))
    | \B@(?P<directive>\w+)(?:::\w+)?[ \t]*(?P<bracket>\()?
    | <(?P<family>x[-:]|livewire:)(?P<tag>[\w.:-]+)"""
)
_CLOSERS = {b"{{--": b"--}}", b"{{{": b"}}}", b"{{": b"}}", b"{!!": b"!!}", b"<?": b"?>"}
_CLOSERS |= {b"@{{": b"}}", b"@{!!": b"!!}"}
_STRING = rb"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
_BRACKETS = lazy_pattern(rb"(?s)[()]|/\*.{0,400}?\*/|//[^\n()]*|" + _STRING)
_ATTRIBUTE = lazy_pattern(
    rb"""(?x) \s+ (?: \{\{[^{}]*\}\} | @\w+\((?:[^()]|\([^()]*\))*+\)
    | (?P<name>[\w:.@$%-]+) (?: =(?P<value>"(?:\{\{[^{}]*\}\}|[^"])*+"|'[^']*'|[^\s>]+) )? )"""
)
_LOOPS = {b"foreach": b"foreach", b"forelse": b"foreach", b"for": b"for"}
_OF_CSS = b"media supports container import layer document scope page apply screen variant".split()
_OWN = lazy_pattern(
    """(?xi) end\\w* | else\\w* | (?:include|extends|component|push|prepend|vite|has|can)\\w*
    | if|unless|isset|empty|switch|case|default|break|continue|for|foreach|forelse|while|php|use
    | section|sectionMissing|yield|show|stop|append|overwrite|parent|stack|slot|props|aware|each
    | auth|guest|env|production|once|csrf|method|error|session|context|fragment|lang|choice|inject
    | class|style|checked|selected|disabled|readonly|required|bool|js|json|dd|dump|unset|verbatim
    | livewire\\w*|entangle|this|script|assets|persist|teleport|inertia\\w*|filament\\w*|svg"""
)
_WIRED = lazy_pattern(
    rb"""\swire:(?:click|submit|change|input|blur|key(?:down|up)|poll|init|model)[\w.-]*+"""
    rb"""="([a-z]\w*)[(."]"""
)
_LONGEST_ARGUMENTS, _MOST_UNCLOSED = 50_000, 8


class _Piece(NamedTuple):
    start: int
    code: bytes = b""
    """What stands in for the text from `start` on."""
    kind: str = ""
    name: bytes = b""
    end: int = 0


def code(text: bytes) -> bytes:
    blank = bytearray(spaces_for(text))
    for piece in _Scanner(text).pieces():
        blank[piece.start : piece.start + len(piece.code)] = piece.code
    return bytes(blank) + b";"


def read(file: Recorder) -> None:
    file.computed(TEMPLATE, line=1)  # Any record makes the framework answer for its variables.
    for piece in _Scanner(file.text).pieces():
        name, line = piece.name.decode(), file.line_at(piece.start)
        if piece.kind == DIRECTIVE and not _OWN.fullmatch(name):
            file.use_key(DIRECTIVE, name, line=line, details={"called": "yes" * bool(piece.code)})
        elif piece.kind in (COMPONENT, LIVEWIRE) and not re.match(r"slot\b|dynamic-comp", name):
            last = str(file.line_at(piece.end))
            file.use_key(piece.kind, name, line=line, details={"last line": last})
    for match in _WIRED.finditer(file.text):  # A member of the Livewire component.
        component = file.code.outer("$this")
        file.code.read_member(component, match[1].decode(), file.line_at(match.start(1)))


class _Scanner:
    def __init__(self, text: bytes) -> None:
        self._text = text
        self._absent: set[bytes] = set()
        self._unclosed = 0

    def pieces(self) -> Iterator[_Piece]:
        text, at, skipped = self._text, 0, dict[int, int]()
        while match := _START.search(text, at):
            start, at = match.span()
            while skipped and (first := next(iter(skipped))) <= start:
                at = max(at, after := skipped.pop(first))
                start = -1 if start < after else start
            if start < 0:
                continue
            if match["tag"]:
                pieces = list(self._tag(match))
                skipped = {each.start: each.start + len(each.code) for each in pieces[1:]}
                yield from pieces
            elif match["directive"]:
                piece, at = self._directive(match)
                yield piece
            elif closer := _CLOSERS.get(match[0]) or _CLOSERS.get(match[0][:2]):
                is_code = bool(match["pair"]) and match[0] != b"{{--"
                end = self._find(closer, at)
                end = len(text) if end < 0 and closer == b"?>" else end
                if end >= 0:
                    if is_code:
                        yield _Piece(start, b";".ljust(at - start) + text[at:end])
                    at = end + len(closer)

    def _find(self, closer: bytes, start: int) -> int:
        end = -1 if closer in self._absent else self._text.find(closer, start)
        if end < 0:
            self._absent.add(closer)
        return end

    def _directive(self, match: re.Match[bytes]) -> tuple[_Piece, int]:
        text, name, (start, at) = self._text, match["directive"], match.span()
        if name == b"verbatim" or (name == b"php" and not match["bracket"]):
            end = self._find(b"@end" + name, at)
            inside = text[at:end] if name == b"php" and end >= 0 else b""
            return _Piece(start, b";".ljust(at - start) + inside), max(at, end)
        if name in _OF_CSS or len(name) < 2:
            return _Piece(start), at
        end = self._closed(at) if match["bracket"] else 0
        if not end:
            return _Piece(start, b"", DIRECTIVE, name), at
        if name == b"use":
            return _Piece(start, b";use".ljust(at - start) + _imported(text[at : end - 1])), end
        head = _LOOPS.get(name) or b"$".ljust(len(name), b"_")
        written = (b";" + head).ljust(at - start - 1) + text[at - 1 : end]
        return _Piece(start, written, DIRECTIVE, name), end

    def _closed(self, start: int) -> int:
        """The offset after the parenthesis that closes the one before `start`, or 0."""
        depth = 1
        reach = _LONGEST_ARGUMENTS if self._unclosed < _MOST_UNCLOSED else 200
        for token in _BRACKETS.finditer(self._text, start, start + reach):
            depth += (token[0] == b"(") - (token[0] == b")")
            if not depth:
                return token.end()
        self._unclosed += 1
        return 0

    def _tag(self, match: re.Match[bytes]) -> Iterator[_Piece]:
        """The tag itself, then its attributes that are code."""
        text, at, bound = self._text, match.end(), []
        while each := _ATTRIBUTE.match(text, at, match.end() + _LONGEST_ARGUMENTS):
            name, value, at = each["name"] or b"", each["value"] or b"", each.end()
            start = each.start("name")
            if name.startswith(b":$"):
                bound.append(_Piece(start, b";" + name[1:]))
            elif re.match(rb":\w", name) and value.startswith((b'"', b"'")):
                call = b"$".ljust(len(name), b"_") + b"( " + value[1:-1] + b")"
                is_apart = text[start - 1] != ord("\n")
                written = b";" + call if is_apart else b";".ljust(len(name) + 2) + value[1:-1]
                bound.append(_Piece(start - is_apart, written))
        kind = LIVEWIRE if match["family"] == b"livewire:" else COMPONENT
        yield _Piece(match.start(), b"", kind, match["tag"], at)
        yield from bound


def _imported(arguments: bytes) -> bytes:
    """`'App\\Hen', 'Bird'` as the rest of a `use` statement."""
    spelled = re.sub(rb"""['"], ?['"]""", lambda m: b" as " if len(m[0]) == 4 else m[0], arguments)
    name, comma, rest = spelled.partition(b",") if b"{" not in spelled else (spelled, b"", b"")
    return re.sub(rb"""['"]""", b" ", name) + spaces_for(comma + rest)
