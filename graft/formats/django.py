"""Django's template language. Its records count only in a Django project's templates."""

import re
from collections.abc import Iterator

from graft.languages.plain import django as language
from graft.languages.plain.django import CONTEXT, TAGS, TEMPLATES
from graft.languages.recorder import Detail, Details, Recorder
from graft.model import facts as f
from graft.model.patterns import lazy_pattern

FRAMEWORK = TEMPLATES
_CLOSERS = {b"{%": b"%}", b"{{": b"}}", b"{#": b"#}"}
_STRING = r""""(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+'"""
_BITS = lazy_pattern(rf"""(?:[^\s"']|{_STRING})++""")
_PIECES = lazy_pattern(rf"([|:]?)\s*+(?:_\()?({_STRING}|[\w.]++)")
_JINJA = lazy_pattern(rb"\{% (?:endmacro|(?:from|import) [\"'])|\{\{ ?url_for\(")
_LONGEST_TAG, _DEEPEST, _MOST_STEPS, _MOST_PASSED = 4000, 64, 12, 48
_SCOPES = ("for", "with", "blocktrans", "blocktranslate")
_SAME_ITEMS = ("dictsort", "dictsortreversed", "slice", "default", "default_if_none")


def read(file: Recorder) -> None:
    if (b"{%" in file.text or b"{{" in file.text) and not _JINJA.search(file.text):
        _Template(file).read()


def _tokens(text: bytes) -> Iterator[tuple[bytes, int, int]]:
    """Each tag's opener and its range. A tag ends on its own line."""
    nearest, done = dict.fromkeys(_CLOSERS, 0), 0
    for match in re.finditer(rb"\{(?=[%{#])", text):
        start = match.start()
        opener = text[start : start + 2]
        if start < done:
            continue
        if 0 <= nearest[opener] < start + 2:
            nearest[opener] = text.find(_CLOSERS[opener], start + 2)
        end = nearest[opener] + 2
        if start < end - 2 < start + _LONGEST_TAG and text.find(b"\n", start, end) < 0:
            done = end
            yield opener, start, end


def _literal(bit: str) -> str | None:
    return bit[1:-1] if re.fullmatch(_STRING, bit) else None


class _Template:
    def __init__(self, file: Recorder) -> None:
        self._file, self._code = file, file.code
        self._line = 0
        self._scopes: list[dict[str, int]] = [{}]
        self._reads: dict[tuple[int, str], int] = {}
        self._loaded: list[str] = []
        self._open_blocks = 0

    def read(self) -> None:
        file, until = self._file, ""
        for opener, start, end in _tokens(file.text):
            content = file.text[start + 2 : end - 2].decode(errors="replace")
            bits, self._line = _BITS.findall(content), file.line_at(start)
            if until:
                until = "" if opener == b"{%" and bits[:1] == [until] else until
            elif opener == b"{{":
                self._print(content)
            elif opener == b"{%" and bits and bits[0] in ("comment", "verbatim"):
                until = "end" + bits[0]
            elif opener == b"{%" and bits[:1] == ["block"] and len(bits) > 1:
                self._block(bits[1], start, end)
            elif opener == b"{%" and bits:
                self._tag(bits[0], bits[1:])

    def _use(self, framework: str, kind: str, key: Detail, details: Details | None = None) -> None:
        self._file.framework = framework
        self._file.use_key(kind, key, line=self._line, details=details)

    # --- Tags ---

    def _block(self, name: str, start: int, end: int) -> None:
        """Its symbol is the tag alone, so that what it holds stays the file's."""
        self._use(TEMPLATES, language.BLOCK, name, {"is_inner": "yes" * bool(self._open_blocks)})
        self._file.declare(language.BLOCK, name, span=self._file.span(start, end))
        self._open_blocks += 1

    def _tag(self, name: str, bits: list[str]) -> None:
        if name.startswith("end"):
            self._open_blocks -= name == "endblock" and self._open_blocks > 0
            if name[3:] in _SCOPES and len(self._scopes) > 1:
                self._scopes.pop()
        elif name == "load":
            self._load(bits)
        elif name == "for" and "in" in bits:
            at = bits.index("in")
            names = "".join(bits[:at]).split(",")
            item = self._computed(language.EACH, "", self._expression("".join(bits[at + 1 :][:1])))
            parts = [self._code.part(item, position) for position in range(len(names))]
            self._push(dict(zip(names, parts if len(names) > 1 else [item], strict=True)))
        elif name == "regroup" and bits[1::2] == ["by", "as"] and len(bits) == 5:
            self._regroup(*bits[::2])
        elif name in _SCOPES:
            self._push(self._arguments(bits, True))
        elif name in ("include", "extends") and bits:
            passed = {} if "only" in bits else self._locals()
            passed |= self._arguments(bits, True)
            details: dict[str, Detail] = {language.VALUE + key: e for key, e in passed.items()}
            details |= {"tag": name, "only": "yes" * ("only" in bits)}
            for each in re.findall(_STRING, bits[0])[-1:]:
                is_whole = re.fullmatch(rf"(\w[\w.]*\|default:)?({_STRING})", bits[0])
                self._use(TEMPLATES, language.TEMPLATE, each[1:-1] if is_whole else (0,), details)
        else:
            if name == "url" and bits and (route := _literal(bits[0])):
                self._use(language.URLS, language.ROUTE_NAME, route)
            elif name not in language.TAG_NAMES and name.isidentifier():
                self._use(TAGS, language.TAG, name, {"loaded": " ".join(self._loaded)})
            self._arguments(bits, False)
            if bits[-2:-1] == ["as"]:
                self._scopes[-1][bits[-1]] = self._result(language.TAG, name)

    def _regroup(self, listed: str, by: str, name: str) -> None:
        items = self._expression(listed)
        scope = self._scopes[-1]
        scope[name] = self._computed(language.EACH, "", items)
        details = {"of": items, "by": self._expression(f"{name}.{by}")}
        self._file.framework = CONTEXT
        scope[name] = self._file.computed(language.GROUPS, line=self._line, details=details)

    def _load(self, bits: list[str]) -> None:
        libraries = bits[-1:] if bits[-2:-1] == ["from"] else bits
        for library in libraries:
            self._use(TAGS, language.LIBRARY, library)
        self._loaded = list(dict.fromkeys([*self._loaded, *libraries]))[:_MOST_PASSED]

    def _push(self, names: dict[str, int]) -> None:
        if len(self._scopes) < _DEEPEST:
            self._scopes.append(names)

    def _locals(self) -> dict[str, int]:
        pairs = [pair for scope in self._scopes for pair in list(scope.items())[:_MOST_PASSED]]
        return {name: value or self._code.marked(0) for name, value in pairs[-_MOST_PASSED:]}

    def _arguments(self, bits: list[str], binds: bool) -> dict[str, int]:
        """Read each. With `binds`, give what `name=value` and `value as name` stand for."""
        named, value = {}, 0
        for before, bit in zip(["", *bits], bits, strict=False):
            keyword = re.fullmatch(r"(\w+)=([^=].*)", bit)
            if before == "as":
                named[bit] = value
            elif keyword:
                named[keyword[1]] = self._expression(keyword[2], binds)
            elif bit not in language.KEYWORDS:
                value = self._expression(bit, binds)
        return named

    # --- Expressions ---

    def _print(self, text: str) -> None:
        if value := self._expression(text, "|" not in text):
            self._code.use(f.CALLS, self._code.member(value, "__str__"), self._line, f.IF_FUNCTION)

    def _expression(self, text: str, is_wanted: bool = True) -> int:
        value = 0
        for position, (mark, piece) in enumerate(_PIECES.findall(text)):
            if mark == "|":
                if self._loaded or piece not in language.FILTER_NAMES:
                    self._use(TAGS, language.FILTER, piece, {"loaded": " ".join(self._loaded)})
                if piece in ("first", "last", "random") and is_wanted:
                    value = self._computed(language.EACH, "", value)
                elif piece not in _SAME_ITEMS:
                    is_own = is_wanted and piece not in language.FILTER_NAMES
                    value = self._result(language.FILTER, piece) if is_own else 0
            elif piece[0].isalpha() and piece not in language.KEYWORDS:
                held = self._variable(piece, is_wanted and not position)
                value = value if position else held
        return value

    def _variable(self, dotted: str, is_wanted: bool) -> int:
        first, *steps = dotted.split(".")[:_MOST_STEPS]
        if not (steps or is_wanted) or first in ("forloop", "block"):
            return 0
        value = next((scope[first] for scope in reversed(self._scopes) if first in scope), None)
        value = self._computed(language.VARIABLE, first, 0) if value is None else value
        value = value or self._computed(language.EACH, "", 0)
        for position, name in enumerate(steps, 1):
            if name.isidentifier():
                member = self._code.read_member(value, name, self._line)
                self._code.use(f.CALLS, member, self._line, f.IF_FUNCTION)
            if is_wanted or position < len(steps):
                is_index = name.isdigit()
                kind, key = (language.EACH, "") if is_index else (language.ATTRIBUTE, name)
                value = self._computed(kind, key, value)
        return value

    def _result(self, kind: str, name: str) -> int:
        """What a tag or a filter returns."""
        self._file.framework, details = CONTEXT, {"loaded": " ".join(self._loaded)}
        return self._file.computed(kind, name, line=self._line, details=details)

    def _computed(self, kind: str, key: str, of: int) -> int:
        if (known := self._reads.get((of, kind + key))) is None:
            self._file.framework = CONTEXT
            known = self._file.computed(kind, key, line=self._line, details={"of": of})
            self._reads[of, kind + key] = known
        return known
