"""Jinja's expressions, as far as they name something: variables, members, calls and filters."""

from graft.languages.plain import jinja as language
from graft.languages.plain.django import VALUE
from graft.languages.plain.jinja import CONTEXT, NAMES
from graft.languages.recorder import Detail, Details, Recorder
from graft.model import facts as f
from graft.model.records import Text
from graft.model.tuples import NamedTuple

_BRACKETS = {"(": ")", "[": "]", "{": "}"}
_ENDS = frozenset({"", ",", ")", "]", "}", ":", "=", "as", "import", "ignore", "with", "without"})
_SAME_ITEMS = frozenset(
    {"sort", "reverse", "list", "unique", "select", "reject", "selectattr", "rejectattr"}
    | {"default", "d"}
)
_ONE_ITEM = frozenset({"first", "last", "random", "min", "max"})
_BY_ATTRIBUTE = frozenset({"selectattr", "rejectattr", "groupby"})
_DEEPEST, _MOST_STEPS = 24, 16


class Token(NamedTuple):
    text: str
    start: int


def _string(word: str) -> str | None:
    return word[1:-1] if len(word) > 1 and word[0] in "\"'" else None


class Expressions:
    """It reads one tag at a time, and passes over what it does not understand."""

    def __init__(self, file: Recorder) -> None:
        self.file, self.code = file, file.code
        self.scopes: list[dict[str, int]] = [{}]
        self.modules: dict[str, Text] = {}
        self.macros: dict[str, tuple[Text, str]] = {}
        """What imports bind: a template, and one of a template's names."""
        self.tokens: list[Token] = []
        self._at = self._depth = self._offset = 0
        self._known: dict[tuple[int, str, str], int] = {}

    # --- Tokens ---

    def begin(self, tokens: list[Token]) -> None:
        self.tokens, self._at = tokens, 0

    def ahead(self, count: int) -> str:
        at = self._at + count
        return self.tokens[at].text if at < len(self.tokens) else ""

    @property
    def next(self) -> str:
        return self.ahead(0)

    @property
    def line(self) -> int:
        """Of the last token that was taken."""
        return self.file.line_at(self._offset)

    def take(self) -> str:
        if word := self.next:
            self._offset = self.tokens[self._at].start
            self._at += 1
        return word

    def accept(self, word: str) -> bool:
        return self.next == word and bool(self.take())

    # --- Records ---

    def use(
        self, framework: str, kind: str, key: Detail, details: Details | None = None, line: int = 0
    ) -> None:
        self.file.framework = framework
        self.file.use_key(kind, key, line=line or self.line, details=details)

    def computed(self, kind: str, key: str, of: int) -> int:
        if (of, kind, key) not in self._known:
            self.file.framework = CONTEXT
            made = self.file.computed(kind, key, line=self.line, details={"of": of})
            self._known[of, kind, key] = made
        return self._known[of, kind, key]

    # --- Expressions ---

    def rest(self) -> None:
        while self.next:
            self.listed("")

    def listed(self, closer: str) -> dict[str, int]:
        """The values up to a closing bracket, by position or keyword."""
        found: dict[str, int] = {}
        self._depth += 1
        while self.next and not self.accept(closer):
            if self.next in _ENDS or self._depth > _DEEPEST:
                self.take()
            elif self.ahead(1) == "=":
                keyword, _ = self.take(), self.take()
                found[keyword] = self.expression()
            else:
                found[str(len(found))] = self.expression()
        self._depth -= 1
        return found

    def expression(self, until: str = "") -> int:
        """Its value is that of its first operand, or of one after `or` or `else`."""
        values, before = [], "or"
        while self.next not in _ENDS and self.next != until:
            word = self.next
            if word == "is":
                self._test()
            elif word in language.KEYWORDS or not (word[0].isalnum() or word[0] in "_\"'([{|"):
                self.take()
            elif before in ("or", "else"):
                values.append(self._operand())
            else:
                self._operand()
            before = word
        return self.code.union(values) if values else 0

    def strings(self) -> list[tuple[Text, int]]:
        """Read an expression, and give each string that it may be, with its line."""
        start = self._at
        self.expression()
        found: list[tuple[list[str | int], int]] = []
        is_new, is_test, depth = True, False, 0
        for token in self.tokens[start : self._at]:
            word, was_inside = token.text, depth
            if depth or (not is_new and word in _BRACKETS):
                depth += (word in _BRACKETS) - (word in _BRACKETS.values())
            if not was_inside and word in ("if", "else", "or", ","):
                is_new, is_test = True, word == "if"
            elif not (is_test or was_inside or word in ("~", "+", "[", "]", "(", ")")):
                if is_new:
                    found.append(([], self.file.line_at(token.start)))
                parts, is_new = found[-1][0], False
                text = _string(word)
                if word in ("%", "|"):
                    parts[:] = [0]
                elif text is not None or parts[-1:] != [0]:
                    parts.append(0 if text is None else text)
        return [(tuple(parts), line) for parts, line in found]

    def _test(self) -> None:
        self.take()
        self.accept("not")
        if (name := self.take()).isidentifier() and name.lower() not in language.TESTS:
            self.use(NAMES, language.TEST, name)

    def _operand(self) -> int:
        word, value = "" if self.next == "|" else self.take(), 0
        if word in _BRACKETS:
            items = self.listed(_BRACKETS[word])
            value = items.get("0", 0) if word == "(" and len(items) == 1 else 0
        elif word.isidentifier():
            value = self._name(word)
        for step in range(len(self.tokens)):
            value = value if step < _MOST_STEPS else 0
            if self.accept("."):
                value = self._member(value, self.take())
            elif self.accept("["):
                is_slice = ":" in (self.next, self.ahead(1), self.ahead(2))
                self.listed("]")
                value = value if is_slice else self.computed(language.ITEM, "", value)
            elif self.accept("("):
                self.listed(")")
                value = self.computed(language.RESULT, "", value)
            elif self.accept("|"):
                value = self.filtered(value)
            else:
                break
        return value

    def _name(self, name: str) -> int:
        local = next((scope[name] for scope in reversed(self.scopes) if name in scope), None)
        if local is not None:
            return local
        if name == "request" and self.ahead(1) == "url_for":
            self.take()
            name = self.take()
        if name == "url_for" and self.accept("("):
            self._endpoint()
            return 0
        if name == "config":
            self._setting()
        elif self.next == "(" and name not in language.GLOBALS:
            template, name = self.macros.get(name, ((), name))
            return self._call(language.MACRO if template else language.GLOBAL, name, template)
        elif self.next == "." and self.ahead(2) == "(" and name in self.modules:
            self.take()
            return self._call(language.MACRO, self.take(), self.modules[name])
        elif self.next == "." and self.ahead(2) == "(":
            return self._method(name)
        return self.computed(language.VARIABLE, name, 0)

    def _method(self, variable: str) -> int:
        """Or a macro, if a template above this one has imported the variable."""
        _, name = self.take(), self.take()
        method = self._member(self.computed(language.VARIABLE, variable, 0), name)
        self._call(language.MACRO, name, (), variable)
        return self.computed(language.RESULT, "", method)

    def _call(self, kind: str, name: str, template: Text, module: str = "") -> int:
        line, _ = self.line, self.take()
        passed = {VALUE + slot: value for slot, value in self.listed(")").items()}
        self.use(NAMES, kind, name, {"from": template, "module": module, **passed}, line)
        if kind == language.MACRO:
            return 0
        return self.computed(language.RESULT, "", self.computed(language.VARIABLE, name, 0))

    def _endpoint(self) -> None:
        if self.ahead(1) == "=" and self.next in ("endpoint", "name"):
            self._at += 2
        for key, line in self.strings():
            for framework in (language.FLASK_ROUTES, language.STARLETTE):
                self.use(framework, language.ENDPOINT, key, None, line)
        self.listed(")")

    def _setting(self) -> None:
        is_optional = self.next == "." and self.ahead(1) == "get"
        word = self.ahead(3 if is_optional else 1)
        key = word if self.next == "." and not is_optional else _string(word)
        if key and key.isupper() and self.next in (".", "["):
            details = {"is_optional": "yes" * is_optional}
            self.use(language.FLASK_CONFIG, language.SETTING, key, details)

    def _member(self, owner: int, name: str) -> int:
        if not name.isidentifier():
            return self.computed(language.ITEM, "", owner)
        # Nothing is known of the owner, but a file that is no template must have no uses.
        owner = owner or self.computed(language.EACH, "", 0)
        if self.next == "(":
            self.code.use(f.CALLS, self.code.member(owner, name), self.line)
        else:
            self.code.read_member(owner, name, self.line)
        return self.computed(language.ATTRIBUTE, name, owner)

    def filtered(self, value: int) -> int:
        """After a bar."""
        if not (name := self.take()).isidentifier():
            return 0
        if name not in language.FILTERS:
            self.use(NAMES, language.FILTER, name)
        mapped = 0
        if self.accept("("):
            is_keyword = self.next == "attribute" and self.ahead(1) == "="
            attribute = _string(self.ahead(2) if is_keyword else self.next)
            if attribute and (is_keyword or name in _BY_ATTRIBUTE):
                mapped = self.computed(language.EACH, "", value)
                for step in attribute.split(".")[:_MOST_STEPS]:
                    mapped = self._member(mapped, step)
            elif attribute and name == "map" and attribute not in language.FILTERS:
                self.use(NAMES, language.FILTER, attribute)
            self.listed(")")
        if name in _ONE_ITEM:
            return self.computed(language.EACH, "", value)
        if name == "map":
            return self.code.foreign("list", mapped)
        if name in language.FILTERS:
            return value if name in _SAME_ITEMS else 0
        return self.computed(language.FILTER, name, 0)
