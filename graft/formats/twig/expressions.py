"""Twig's expressions. Precedence is ignored, since only what they name and hold matters."""

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice

from graft.formats.twig import vocabulary as v
from graft.formats.twig.tokens import Token, tokens_in
from graft.languages.arguments import joined
from graft.languages.recorder import Detail, Details, Recorder
from graft.model import facts as f
from graft.model.patterns import lazy_pattern
from graft.model.records import Text, written
from graft.model.tuples import NamedTuple

_OPERATORS = lazy_pattern(
    r"[-+*/%<>]|\*\*|//|\.\.|<=>|[=!]==?|[<>]=|and|x?or|not|in|matches|starts|ends|has|b-\w+"
)
_PREFIXES = frozenset({"not", "-", "+", "...", "in", "with", "some", "every"})
_CONSTANTS = frozenset({"true", "false", "null", "none", "loop", "_context"})
_SAME_ITEMS = frozenset({"filter", "sort", "reverse", "slice", "merge", "shuffle", "default"})
_INTERPOLATION = lazy_pattern(rb"#\{")
_DEEPEST, _MOST_TEXTS, _MOST_PASSED, _LONGEST_TEXT = 40, 8, 48, 500


class Term(NamedTuple):
    expr: int = 0
    texts: tuple[tuple[Text, int], ...] = ()
    """Each string that it may be or that it lists, with its line."""
    entries: Mapping[str, "Term"] = {}
    is_list: bool = False

    @property
    def text(self) -> Text:
        return self.texts[0][0] if self.texts else (0,)


_PLAIN = Term(f.OPAQUE)


class Expressions:
    def __init__(self, file: Recorder) -> None:
        self.file, self.code = file, file.code
        self.scopes: list[dict[str, Term]] = [{}]
        self.imported: dict[str, Text] = {"_self": ("_self",)}
        """The template behind each alias."""
        self.macros: dict[str, tuple[Text, str]] = {}
        self.domain: Text = ("messages",)
        self._computed: dict[tuple[str, str, int], int] = {}
        self._tokens: Sequence[Token] = ()
        self._at = self._depth = self.line = 0

    # --- Tokens ---

    def start(self, tokens: Sequence[Token]) -> None:
        self._tokens, self._at = tokens, 0

    def peek(self, ahead: int = 0) -> str:
        at = self._at + ahead
        return self._tokens[at].text if at < len(self._tokens) else ""

    def take(self) -> str:
        if text := self.peek():
            self.line = self.file.line_at(self._tokens[self._at].start)
            self._at += 1
        return text

    def accept(self, *texts: str) -> bool:
        return self.peek() in texts and bool(self.take())

    # --- Records ---

    def use(
        self, framework: str, kind: str, key: Term | str, details: Details | None = None
    ) -> None:
        self.file.framework = framework
        for text, line in [((key,), self.line)] if isinstance(key, str) else key.texts:
            self.file.use_key(kind, text, line=line, details=details)

    def computed(self, kind: str, key: str = "", of: int = 0) -> int:
        if (kind, key, of) not in self._computed:
            self.file.framework = v.CONTEXT
            expr = self.file.computed(kind, key, line=self.line, details={"of": of})
            self._computed[kind, key, of] = expr
        return self._computed[kind, key, of]

    def include(self, how: str, name: Term, given: Term, is_alone: bool, is_optional: bool) -> None:
        visible = [each for scope in self.scopes for each in islice(scope.items(), _MOST_PASSED)]
        passed = {**dict(() if is_alone else visible[-_MOST_PASSED:]), **given.entries}
        details = self.passing(passed)
        details["inherits"] = "yes" * (not is_alone and self.code.owner == f.FILE)
        details["optional"] = "yes" * (is_optional or name.is_list)
        self.use(v.TEMPLATES, v.TEMPLATE, name, {**details, "tag": how})

    def passing(self, terms: Mapping[str, Term]) -> dict[str, Detail]:
        unknown = self.code.expr(f.ALIAS, 0)
        return {v.VALUE + name: term.expr or unknown for name, term in terms.items()}

    def either(self, terms: Iterable[Term]) -> Term:
        terms = list(terms)
        texts = tuple(text for each in terms for text in each.texts)[:_MOST_TEXTS]
        entries = {n: t for each in terms for n, t in islice(each.entries.items(), _MOST_PASSED)}
        return Term(self.code.union([each.expr for each in terms][:_MOST_TEXTS]), texts, entries)

    # --- Expressions ---

    def rest(self) -> None:
        """Whatever is left of a tag."""
        while self.peek():
            self.expression()

    def expression(self) -> Term:
        """It takes at least one token."""
        if self._depth > _DEEPEST:
            self.take()
            return Term()
        self._depth += 1
        term = self._operand()
        while True:
            if self.accept("~"):
                term = _concatenated(term, self._operand(), self.line)
            elif self.accept("??", "?:"):
                term = self.either((term, self._operand()))
            elif self.accept("?"):
                then = self.expression()
                term = self.either((then, self.expression())) if self.accept(":") else then
            elif self.accept("is"):
                self.accept("not")
                self.use(v.EXTENSIONS, v.TEST, self.take())
                self.accept("as", "by")
                term = self._suffixes(_PLAIN)
            elif _OPERATORS.fullmatch(self.peek()):
                self.take()
                self._operand()
                term = _PLAIN
            else:
                self._depth -= 1
                return term

    def _operand(self) -> Term:
        while self.peek() in _PREFIXES and self.peek(1) not in ("", ".", "|", ",", ")", "]", "}"):
            self.take()
        start = self._tokens[self._at].start if self.peek() else 0
        token = self.take()
        if len(token) > 1 and token[0] in "'\"":
            term = self._string(token, start)
        elif token == "(":
            term = self.either(self.arguments().values() or [Term()])
        elif token == "[":
            items = self.either(self.arguments("]").values() or [Term(f.NOTHING)])
            term = Term(self.code.foreign("array", items.expr), items.texts, is_list=True)
        elif token == "{":
            term = Term(f.OPAQUE, entries=self.arguments("}"))
        elif not token.isidentifier() or token.lower() in _CONSTANTS:
            term = Term(f.NOTHING) if token.lower() in ("null", "none") else _PLAIN
        elif self.accept("("):
            term = self._function(token)
        else:
            term = self._variable(token)
        return self._suffixes(term)

    def _string(self, token: str, start: int) -> Term:
        text, line = self.file.text, self.line
        at, end = start + 1, start + len(token.encode()) - 1
        parts: list[str | int] = []
        while token[0] == '"' and (opening := _INTERPOLATION.search(text, at, end)):
            parts += [text[at : opening.start()].decode(errors="replace"), 0]
            outer, (inner, at) = (self._tokens, self._at), tokens_in(text, opening.end(), end)
            self.start(inner)
            self.rest()
            self._tokens, self._at = outer
        last = text[at:end].decode(errors="replace") if parts else token[1:-1]
        parts.append(re.sub(r"""\\([\\'"])""", r"\1", last))
        return Term(f.OPAQUE, ((joined(tuple(parts)), line),))

    def arguments(self, closer: str = ")", item: int = 0) -> dict[str, Term]:
        """By name, or else by position. `item` is what an arrow function is called with."""
        found: dict[str, Term] = {}
        while self.peek() and not self.accept(closer):
            name, first = str(len(found)), self.peek()
            if self.accept(",", ":"):
                continue
            if self.peek(1) in (":", "=") and closer != "]":
                name = self.take().strip("'\"")
                self.take()
            elif closer == "}" and self.peek(1) in (",", "}"):
                name = first
            found[name] = self._arrow(item) or self.expression()
        return found

    def _arrow(self, item: int) -> Term | None:
        is_bracketed = self.peek() == "(" and self.peek(2) in (",", ")")
        length = next((n for n in (3, 5, 7) if self.peek(n - 1) == ")"), 0) if is_bracketed else 1
        if not length or self.peek(length) != "=>":
            return None
        names = [name for _ in range(length + 1) if (name := self.take()).isidentifier()]
        self.scopes.append({name: Term(item * (name == names[0])) for name in names})
        body = self.expression()
        self.scopes.pop()
        return body

    def _variable(self, name: str) -> Term:
        if name in self.imported and self.peek() == "." and self.peek(2) == "(":
            _, macro, _ = self.take(), self.take(), self.take()
            return self._macro(self.imported[name], macro)
        for scope in reversed(self.scopes):
            if name in scope:
                return scope[name]
        if name == "app":
            is_user = (self.peek(), self.peek(1)) == (".", "user") and self.take() and self.take()
            return Term(self.computed(v.USER)) if is_user else _PLAIN
        return Term(self.computed(v.VARIABLE, name) if self.code.owner == f.FILE else 0)

    def _macro(self, template: Text, name: str) -> Term:
        key = Term(texts=(((name,), self.line),))
        self.use(
            v.TEMPLATES, v.MACRO, key, {"template": template, **self.passing(self.arguments())}
        )
        return _PLAIN

    def _function(self, name: str) -> Term:
        if name in self.macros:
            return self._macro(*self.macros[name])
        self.use(v.EXTENSIONS, v.FUNCTION, name)
        given = self.arguments()
        first = next(iter(given.values()), Term())
        if name == "include":
            variables = given.get("1") or given.get("variables") or Term()
            is_alone = "2" in given or "with_context" in given
            self.include(
                name, first, variables, is_alone, "3" in given or "ignore_missing" in given
            )
        elif name == "source":
            self.include(name, first, Term(), True, len(given) > 1)
        elif name == "block":
            if other := given.get("1"):
                self.include(name, other, Term(), False, False)
            details: Details = {"called": "yes", "template": other and other.text}
            self.use(v.TEMPLATES, v.BLOCK, first, details)
        elif name in ("path", "url"):
            self.use(v.ROUTES, v.ROUTE_NAME, first)
        elif name in ("controller", "constant", "enum", "enum_cases"):
            self.use(v.SERVICES, v.CLASS, first)
        elif name == "component":
            self.use(v.EXTENSIONS, v.COMPONENT, first)
        elif name == "t":
            self._translate(first, given.get("2"))
        return Term(0 if name in v.OWN_NAMES[v.FUNCTION] else self.computed(v.FUNCTION, name))

    def _suffixes(self, term: Term) -> Term:
        while True:
            if self.peek() in (".", "?.") and self.peek(1).isidentifier():
                self.take()
                term = self._attribute(term, self.take())
            elif self.accept("["):
                self.arguments("]")
                term = Term(self._each(term))
            elif self.accept("."):
                term = Term(self._each(term)) if self.take().isdigit() else Term()
            elif self.accept("("):
                self.arguments()
            elif self.accept("|"):
                term = self.filtered(term)
            else:
                return term

    def _each(self, term: Term) -> int:
        return self.computed(v.EACH, "", term.expr) if term.expr > f.NOTHING else 0

    def _attribute(self, whole: Term, name: str) -> Term:
        if whole.expr == f.OPAQUE:
            return whole.entries.get(name) or (Term() if whole.entries else _PLAIN)
        after = {self.peek(), self.peek(1), self.peek(2)}
        is_guarded = self.peek() in ("is", "|", "??") and after & {"defined", "default", "??"}
        details: Details = {"of": whole.expr, "called": "yes" * (self.peek() == "(")}
        self.use(v.CONTEXT, v.ATTRIBUTE, name, {**details, "optional": "yes" * bool(is_guarded)})
        return Term(self.computed(v.ATTRIBUTE, name, whole.expr) if whole.expr else 0)

    def filtered(self, term: Term) -> Term:
        name = self.take()
        self.use(v.EXTENSIONS, v.FILTER, name)
        takes_items = name in ("filter", "map", "sort", "find", "first", "last")
        item = self._each(term) if takes_items else 0
        given = self.arguments(item=item) if self.accept("(") else {}
        if name == "trans":
            self._translate(term, given.get("1") or given.get("domain"))
        if name in ("default", "merge"):
            return self.either((term, *given.values()))
        if name in _SAME_ITEMS or name in ("first", "last", "find"):
            return Term(term.expr if name in _SAME_ITEMS else item)
        return Term(0 if name in v.OWN_NAMES[v.FILTER] else self.computed(v.FILTER, name))

    def _translate(self, key: Term, domain: Term | None) -> None:
        self.use(v.MESSAGES, v.MESSAGE, key, {"domain": domain.text if domain else self.domain})


def _concatenated(left: Term, right: Term, line: int) -> Term:
    """A variable may have held another string, so only what is written here is kept."""
    ends = [
        each.text if len(each.texts) == 1 and each.expr == f.OPAQUE else (0,)
        for each in (left, right)
    ]
    text = joined(*ends)
    return Term(f.OPAQUE, ((text if len(written(text)) <= _LONGEST_TEXT else (0,), line),))
