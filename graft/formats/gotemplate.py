"""Go's text/template and html/template. Their records count only beside Go code."""

import re
from collections.abc import Sequence

from graft.formats.catalogue import MESSAGE
from graft.languages.literals import kinds
from graft.languages.plain import gotemplate as language
from graft.languages.plain.gotemplate import DATA, TEMPLATES
from graft.languages.recorder import Details, Recorder
from graft.model import facts as f
from graft.model.patterns import lazy_pattern
from graft.model.tuples import NamedTuple

FRAMEWORK = TEMPLATES
_TELLING = lazy_pattern(
    rb'\{\{-?\s{0,9}(?:(?:define|template|block) "|end\b|(?:\w+ )?\$?\.[A-Za-z])'
)
_STRING = rb'"(?:[^"\\\n]|\\.)*+"|`[^`]*+`'
_ACTION = lazy_pattern(
    rb"(?s)\{\{(?:-?\s?/\*.*?(?:\*/|\Z)|((?:%s|[^}]|\}(?!\}))*+))[\s-]*+(?:\}\}|\Z)?" % _STRING
)
_TOKEN = lazy_pattern(_STRING + rb"|'(?:[^'\\]|\\.)'|\$?[\w.]++|:=|[$()|=]")
_BUILT_IN = kinds(
    """and break call continue eq false ge gt html index js le len lt ne nil not or print printf
    println slice true urlquery"""
)
_TRANSLATING = frozenset({"t", "T", "tr", "Tr", "i18n", "translate", "plural"})
_TRANSLATING_METHOD = lazy_pattern(r"\.(?:T|Tr(?:[A-Z]\w*)?|Translate)$")
_LINKING = lazy_pattern(r"(?i)\w*(?:url|path|route|link)\w*")
_DEEPEST, _MOST_STEPS = 48, 12


class _Token(NamedTuple):
    text: str
    start: int
    end: int


class _Operand(NamedTuple):
    value: int = 0
    string: str | None = None


def read(file: Recorder) -> None:
    is_named_so = file.dialect == "gotemplate"
    if _TELLING.search(file.text) and (is_named_so or b"{%" not in file.text):
        _Template(file).read()


class _Template:
    def __init__(self, file: Recorder) -> None:
        self._file, self._code, self._line = file, file.code, 1
        self._computed: dict[tuple[str, str, int], int] = {}
        self._scopes = [self._new_scope("")]
        self._is_in_link = False
        self._tokens: list[_Token] = []
        """What is left of an action, the next one last."""

    def read(self) -> None:
        text = self._file.text
        for action in _ACTION.finditer(text):
            if action[1]:
                found = _TOKEN.finditer(text, *action.span(1))
                tokens = [_Token(each[0].decode(errors="replace"), *each.span()) for each in found]
                self._tokens, self._line = tokens[::-1], self._file.line_at(action.start())
                self._is_in_link = text.endswith(b'href="', 0, action.start())
                self._action(*action.span())

    def _new_scope(self, block: str) -> dict[str, int]:
        return dict.fromkeys(".$", self._compute(language.DOT, block))

    def _peek(self) -> str:
        return self._tokens[-1].text if self._tokens else ""

    def _take(self, *words: str) -> str:
        return self._tokens.pop().text if self._peek() in words else ""

    # --- Actions ---

    def _action(self, start: int, end: int) -> None:
        if self._take("end"):
            del self._scopes[max(1, len(self._scopes) - 1) :]
            return
        if self._take("else"):
            del self._scopes[max(1, len(self._scopes) - 1) :]
            word = self._take("if", "with") or "if"
        else:
            word = self._take("if", "with", "range", "define", "block", "template")
        if word in ("define", "block", "template"):
            self._named(word, start, end)
            return
        names = self._declared()
        value = self._pipeline(0)
        if word == "range":
            value = self._compute(language.ITEM, "", value)
        if word:
            outer = self._scopes[-1]
            self._scopes.append({".": outer["."] if word == "if" else value})
        self._scopes[-1].update(dict.fromkeys(names, 0) | dict.fromkeys(names[-1:], value))

    def _declared(self) -> list[str]:
        """The variables of `$i, $hen :=`."""
        ahead = [each.text for each in self._tokens[:-4:-1]]
        for count, text in enumerate(ahead):
            if text in (":=", "="):
                del self._tokens[-count - 1 :]
                return ahead[:count] if text == ":=" else []
        return []

    def _named(self, word: str, start: int, end: int) -> None:
        """A block's symbol is its action alone, so that what it holds stays the file's."""
        name = self._operand(0).string or ""
        if word != "define" and name:
            is_dot = [each.text for each in self._tokens] in (["."], ["$"])
            details: Details = {"data": self._pipeline(0), "dot": "yes" * is_dot}
            self._use(TEMPLATES, language.TEMPLATE, name, details)
        if word != "template":
            if name:
                self._file.framework = TEMPLATES
                self._file.declare(language.BLOCK, name, span=self._file.span(start, end))
            self._scopes.append(self._new_scope(name))

    # --- Pipelines ---

    def _pipeline(self, depth: int) -> int:
        given: list[_Operand] = []
        while self._tokens and self._peek() != ")":
            given = [self._command(given, depth)]
            self._take("|")
        return given[0].value if given else 0

    def _command(self, piped: list[_Operand], depth: int) -> _Operand:
        name, operands = self._peek(), []
        while self._tokens and self._peek() not in ("|", ")"):
            operands.append(self._operand(depth))
        first, *given = operands or [_Operand()]
        if name == "index" and len(given) > 1:
            kind = language.ITEM if given[1].string is None else language.ATTRIBUTE
            return _Operand(self._compute(kind, given[1].string or "", given[0].value))
        if name == "dict":
            return _Operand(self._entries(given))
        key = next(iter(given + piped), _Operand()).string
        if name.isidentifier() and name not in _BUILT_IN:
            self._use_argument(name, key)
        elif key and _TRANSLATING_METHOD.search(name):
            self._use("messages", MESSAGE, key)
        return first

    def _use_argument(self, function: str, key: str | None) -> None:
        """A project's functions that take a message's key, a route's name or a path."""
        if key and function in _TRANSLATING:
            self._use("messages", MESSAGE, key)
        elif key and _LINKING.fullmatch(function) and key.startswith("/"):
            first, *rest = re.split(r"%[sdv]", key)
            path = (first, *(part for piece in rest for part in (0, piece) if part != ""))
            self._use("fetch", "url", path, {"link": "yes", "method": "GET" * self._is_in_link})
        elif key and _LINKING.fullmatch(function) and key.isidentifier():
            self._use("go.routes", "route name", key)

    def _entries(self, given: Sequence[_Operand]) -> int:
        pairs = zip(given[::2], given[1::2], strict=False)
        details = {language.VALUE + key.string: held.value for key, held in pairs if key.string}
        self._file.framework = DATA
        return self._file.computed(language.ENTRIES, line=self._line, details=details)

    def _operand(self, depth: int) -> _Operand:
        if not self._tokens:
            return _Operand()
        text, start, _ = self._tokens.pop()
        self._line = self._file.line_at(start)
        if text[0] in '"`':
            return _Operand(0, text[1:-1])
        if text == "(":
            value = self._pipeline(depth + 1) if depth < _DEEPEST else 0
            closed = self._tokens.pop().end if self._peek() == ")" else -1
            is_chained = (
                self._tokens and self._tokens[-1].start == closed and self._peek()[0] == "."
            )
            return _Operand(self._fields(value, self._tokens.pop().text) if is_chained else value)
        head, _, rest = text.partition(".")
        if not head or head[0] == "$":
            scopes = self._scopes[: -_DEEPEST - 1 : -1]
            value = next((each[head or "."] for each in scopes if (head or ".") in each), 0)
        elif head.isidentifier() and head not in _BUILT_IN:
            self._use(TEMPLATES, language.FUNCTION, head)
            value = self._compute(language.RESULT, head)
        else:
            return _Operand()
        return _Operand(self._fields(value, rest))

    def _fields(self, value: int, dotted: str) -> int:
        for name in filter(str.isidentifier, dotted.split(".")[:_MOST_STEPS]):
            member = self._code.read_member(value, name, self._line)
            self._code.use(f.CALLS, member, self._line, f.IF_FUNCTION)
            value = self._compute(language.ATTRIBUTE, name, value)
        return value

    # --- Records ---

    def _use(
        self,
        framework: str,
        kind: str,
        key: str | tuple[str | int, ...],
        details: Details | None = None,
    ) -> None:
        self._file.framework = framework
        self._file.use_key(kind, key, line=self._line, details=details)

    def _compute(self, kind: str, key: str, of: int = 0) -> int:
        if (kind, key, of) not in self._computed:
            self._file.framework = DATA
            made = self._file.computed(kind, key, line=self._line, details={"of": of})
            self._computed[kind, key, of] = made
        return self._computed[kind, key, of]
