"""Jinja's tags. Its records count only in templates that a Python application renders with it.

Jinja's own parser stops at the first tag of an extension, and at any other language that has the
same braces, so each tag is read alone.
"""

import re
from collections.abc import Iterator

from graft.formats.jinja_expressions import Expressions, Token
from graft.languages.plain import jinja as language
from graft.languages.plain.django import VALUE
from graft.languages.plain.jinja import NAMES, TEMPLATES
from graft.languages.recorder import Detail, Recorder
from graft.model import facts as f
from graft.model.patterns import lazy_pattern

FRAMEWORK = TEMPLATES
_OPENER = lazy_pattern(rb"\{[%{#]")
_CLOSERS = {b"{%": b"%}", b"{{": b"}}", b"{#": b"#}"}
_TOKEN = lazy_pattern(
    rb""""(?:[^"\\]|\\.){0,4000}+"|'(?:[^'\\]|\\.){0,4000}+'|\w++|[=!<>]=|%}|\S""", re.DOTALL
)
_RAW_END = lazy_pattern(rb"\{%[-+]?\s*+endraw\b")
_OTHER_LANGUAGE = lazy_pattern(
    rb"\{% ?(?:load|url|csrf_token|static|blocktrans\w*|comment|empty)\b"
    rb"|\{\{-? ?(?:[.$]|end ?-?\}\}|(?:define|template) \")"
)
"""Django's and Go's."""
_LONGEST_TAG, _DEEPEST, _MOST_PASSED = 2000, 64, 48
_SCOPES = ("for", "with", "macro", "call")


def read(file: Recorder) -> None:
    has_tags = b"{%" in file.text or b"{{" in file.text
    if has_tags and (file.dialect == "jinja" or not _OTHER_LANGUAGE.search(file.text)):
        _Template(file).read()


def _tags(text: bytes) -> Iterator[tuple[bool, list[Token], int, int]]:
    """For each tag: whether it is a statement, its tokens and its range."""
    at, unclosed = 0, set[bytes]()
    while opener := _OPENER.search(text, at):
        at, kind = opener.end(), opener[0]
        end = -1 if kind in unclosed else text.find(_CLOSERS[kind], at)
        if end < 0:
            unclosed.add(kind)
        elif kind == b"{#":
            at = end + 2
        else:
            tokens, at = _tokens(text, at, kind == b"{%")
            if kind == b"{%" and [each.text for each in tokens] == ["raw"]:
                at = raw.end() if (raw := _RAW_END.search(text, at)) else len(text)
            elif tokens:
                yield kind == b"{%", tokens, opener.start(), at


def _tokens(text: bytes, at: int, is_statement: bool) -> tuple[list[Token], int]:
    tokens, depth = list[Token](), 0
    for match in _TOKEN.finditer(text, at):
        word, at = match[0], match.end()
        is_last = word == b"%}" if is_statement else not depth and text.startswith(b"}}", at - 1)
        if is_last or len(tokens) > _LONGEST_TAG:
            at += not is_statement
            break
        depth = max(0, depth + (word == b"{") - (word == b"}"))
        tokens.append(Token(word.decode(errors="replace"), match.start()))
    for edge in (0, -1):
        if tokens and tokens[edge].text in "-+":
            del tokens[edge]
    return tokens, min(at, len(text))


class _Template(Expressions):
    def read(self) -> None:
        self._blocks = 0
        self._start = self._end = 0
        for is_statement, tokens, start, end in _tags(self.file.text):
            self._start, self._end = start, end
            self.begin(tokens)
            if is_statement:
                self._statement(self.take())
            elif value := self.expression():
                printed = self.code.member(value, "__str__")
                self.code.use(f.CALLS, printed, self.line, f.IF_FUNCTION)
            self.rest()

    def _statement(self, name: str) -> None:
        if name.startswith("end"):
            self._close(name[3:])
        elif name == "block":
            self._block()
        elif name in ("extends", "include", "import", "from"):
            self._load(name)
        elif name == "for":
            names = self._targets("in")
            item = self.computed(language.EACH, "", self.expression("if"))
            self._push(self._unpacked(names, item))
        elif name == "set":
            names = self._targets("=")
            self.scopes[-1] |= self._unpacked(names, self.expression())
        elif name == "with":
            self._push({key: value for key, value in self.listed("").items() if not key.isdigit()})
        elif name == "macro":
            self._macro()
        elif name == "call":
            self._push(dict.fromkeys(self._parameters(), 0))
        elif name == "filter":
            self.filtered(0)

    def _close(self, name: str) -> None:
        self._blocks -= name == "block" and self._blocks > 0
        if name in _SCOPES and len(self.scopes) > 1:
            self.scopes.pop()
        if name == "macro" and self.code.owner != f.FILE:
            macro = self.file.symbols[self.code.owner]
            macro.end, macro.end_line = self._end, self.file.line_at(self._end - 1)
            self.code.owner = f.FILE

    def _push(self, names: dict[str, int]) -> None:
        if len(self.scopes) < _DEEPEST:
            self.scopes.append(names)

    def _targets(self, until: str) -> list[str]:
        names = []
        while self.next not in (until, "|", ""):
            names.append(self.take())
        self.accept(until)
        # `ns.total = 1` binds no name.
        return [] if "." in names else [each for each in names if each.isidentifier()]

    def _unpacked(self, names: list[str], value: int) -> dict[str, int]:
        if len(names) == 1:
            return {names[0]: value}
        return {name: self.code.part(value, position) for position, name in enumerate(names)}

    def _block(self) -> None:
        """Its symbol is the tag alone, so that what it holds stays the file's."""
        if (name := self.take()).isidentifier():
            self.use(TEMPLATES, language.BLOCK, name, {"is_inner": "yes" * bool(self._blocks)})
            self.file.declare(language.BLOCK, name, span=self.file.span(self._start, self._end))
            self._blocks += 1
        self.begin([])

    def _macro(self) -> None:
        name, parameters = self.take(), self._parameters()
        if name.isidentifier() and self.code.owner == f.FILE:
            self.file.framework = NAMES
            span = self.file.span(self._start, self._end)
            self.code.owner = self.file.declare(language.MACRO, name, span=span).index
        self.file.framework = language.CONTEXT
        self._push(
            {
                each: self.file.computed(
                    language.PARAMETER, each, line=self.line, details={"position": str(position)}
                )
                for position, each in enumerate(parameters)
            }
        )

    def _parameters(self) -> list[str]:
        names = []
        if self.accept("("):
            while self.next and not self.accept(")"):
                if (name := self.take()).isidentifier():
                    names.append(name)
                if self.accept("="):
                    self.expression()
        return names

    def _load(self, tag: str) -> None:
        said = [each.text for each in self.tokens]
        if said[1:3] == ["theme", "("]:
            self.take()  # Flask-Themes falls back to the application's template of that name.
        keys = self.strings()
        details: dict[str, Detail] = {"tag": tag}
        is_choice = "missing" in said or "[" in said
        details["is_choice"] = "yes" * is_choice
        if tag in ("extends", "include"):
            pairs = [pair for scope in self.scopes for pair in list(scope.items())[-_MOST_PASSED:]]
            details |= {VALUE + k: v or self.code.marked(0) for k, v in pairs[-_MOST_PASSED:]}
        for key, line in keys:
            self.use(TEMPLATES, language.TEMPLATE, key, details, line)
        template = keys[0][0] if len(keys) == 1 else (0,)
        if tag == "import" and self.accept("as"):
            self.file.framework = NAMES
            self.file.note(language.IMPORT, self.next, line=self.line, details={"from": template})
            self.modules[self.take()] = template
        elif tag == "from" and self.accept("import"):
            while self.next.isidentifier() and self.next not in ("with", "without"):
                name = self.take()
                self.use(NAMES, language.MACRO, name, {"from": template})
                alias = self.take() if self.accept("as") else name
                imported: dict[str, Detail] = {"from": template, "name": name}
                self.file.note(language.IMPORT, alias, line=self.line, details=imported)
                self.macros[alias] = (template, name)
                self.accept(",")
