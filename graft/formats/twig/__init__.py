"""Twig's templates: their tags, and the scopes that those open."""

from graft.formats.twig import vocabulary as v
from graft.formats.twig.expressions import Expressions, Term
from graft.formats.twig.tokens import Tag, tags
from graft.languages.builder import Draft
from graft.languages.recorder import Details, Recorder
from graft.model import facts as f
from graft.model.patterns import lazy_pattern
from graft.model.records import Text, written

FRAMEWORK = v.TEMPLATES

_DECLARED = lazy_pattern(rb"@var\s+(?:(\w+)\s+([\w\\]+)(\[\])?|([\w\\]+)(\[\])?\s+\$?(\w+))")
_MESSAGE = lazy_pattern(rb"([^{}]{1,600}+)\{%[-~]?\s*+endtrans")
_DEEPEST = 64


def read(file: Recorder) -> None:
    template = _Template(file)
    for tag in tags(file.text):
        template.read(tag)
    file.code.owner = f.FILE


class _Template(Expressions):
    def __init__(self, file: Recorder) -> None:
        super().__init__(file)
        self._parents: list[Text | None] = []
        """For each open block None, and for each open `embed` its template."""
        self._open_macro: tuple[Draft, list[dict[str, Term]]] | None = None

    def read(self, tag: Tag) -> None:
        self.start(tag.tokens)
        self.line = self.file.line_at(tag.start)
        if tag.opener == b"{#":
            self._comment(tag)
        elif tag.opener.startswith(b"<"):
            self.use(v.EXTENSIONS, v.COMPONENT, tag.opener.decode().removeprefix("<twig:"))
        elif tag.opener == b"{%":
            self._tag(self.take(), tag)
        self.rest()

    def _tag(self, name: str, tag: Tag) -> None:
        if name in ("include", "embed", "extends", "use"):
            self._template(name)
        elif name in ("import", "from"):
            self._import(name)
        elif name == "block":
            self._block(tag)
        elif name == "macro" and not self._open_macro:
            self._define_macro(tag)
        elif name in ("for", "set", "with"):
            self._bind(name)
        elif name.startswith("end"):
            self._close(name[3:], tag)
        elif name in ("apply", "filter"):
            self.filtered(Term())
            while self.accept("|"):
                self.filtered(Term())
        elif name == "form_theme":
            while self.peek():
                self.include(name, self.expression(), Term(), True, False)
        elif name == "trans_default_domain":
            self.domain = self.expression().text
        elif name == "trans" and (body := _MESSAGE.match(self.file.text, tag.end)):
            domain = None if tag.tokens[1:] else self.domain
            key = body[1].strip().decode(errors="replace")
            self.use(v.MESSAGES, v.MESSAGE, key, {"domain": domain})
        elif name == "component":
            is_bare = self.peek().isidentifier()
            self.use(v.EXTENSIONS, v.COMPONENT, self.take() if is_bare else self.expression())
            self._parents.append((0,))
        elif name == "types":
            self.accept("{")
            for variable, term in self.arguments("}").items():
                stated = written(term.text)
                self._declare_type(variable, stated.strip("?[]"), stated.endswith("[]"))

    def _template(self, how: str) -> None:
        name, given = self.expression(), Term()
        is_optional = self.accept("ignore") and self.accept("missing")
        if how != "use" and self.accept("with"):
            given = self.expression()
        self.include(how, name, given, self.accept("only"), is_optional)
        if how == "embed":
            self._parents.append(name.text)
            self._push(dict(given.entries))
        self.start(())

    def _import(self, how: str) -> None:
        name = Term() if self.accept("_self") else self.expression()
        template = name.text if name.texts or name.expr else ("_self",)
        self.include("import", name, Term(), True, False)
        if how == "import" and self.accept("as"):
            self.imported[self.take()] = template
        while self.accept("import", ","):
            macro = self.take()
            self.macros[self.take() if self.accept("as") else macro] = (template, macro)

    def _block(self, tag: Tag) -> None:
        """Its symbol is the tag alone, so that what it holds stays the file's."""
        if not (name := self.take()).isidentifier():
            return
        embedded = next(filter(None, reversed(self._parents[-_DEEPEST:])), None)
        is_inner = bool(self._parents) and self._parents[-1] is None
        details: Details = {"inner": "yes" * is_inner, "template": embedded}
        self.use(v.TEMPLATES, v.BLOCK, name, details)
        if not embedded:
            self.file.declare(v.BLOCK, name, span=self.file.span(tag.start, tag.end), is_sure=True)
        if not self.peek():
            self._parents.append(None)

    def _define_macro(self, tag: Tag) -> None:
        if not (name := self.take()).isidentifier():
            return
        self.file.framework, span = v.TEMPLATES, self.file.span(tag.start, tag.end)
        symbol = self.file.declare(v.MACRO, name, span=span, is_sure=True)
        self._open_macro, self.scopes = (symbol, self.scopes), [{}]
        self.code.owner = symbol.index
        while self.accept("(", ",") and self.peek().isidentifier():
            parameter, self.file.framework = self.take(), v.CONTEXT
            position = {"position": str(len(self.scopes[0]))}
            held = self.file.computed(v.PARAMETER, parameter, line=self.line, details=position)
            self.scopes[0][parameter] = Term(held)
            if self.accept("="):
                self.expression()

    def _bind(self, how: str) -> None:
        if how == "with":
            self._push(dict(self.expression().entries))
            return
        names = [self.take()]
        while self.accept(","):
            names.append(self.take())
        value = self.expression() if self.accept("in", "=") else Term(f.OPAQUE)
        if how == "for":
            self._push({**dict.fromkeys(names, Term()), names[-1]: Term(self._each(value))})
            return
        for name in names:
            scope = next((each for each in self.scopes[::-1] if name in each), self.scopes[-1])
            value = value if name == names[0] else Term()
            scope[name] = self.either((value, scope[name])) if name in scope else value

    def _push(self, names: dict[str, Term]) -> None:
        if len(self.scopes) < _DEEPEST:
            self.scopes.append(names)

    def _close(self, name: str, tag: Tag) -> None:
        if name in ("for", "with", "embed") and len(self.scopes) > 1:
            self.scopes.pop()
        if name in ("block", "embed", "component") and self._parents:
            self._parents.pop()
        if name == "macro" and self._open_macro:
            (symbol, self.scopes), self._open_macro = self._open_macro, None
            symbol.end, symbol.end_line = tag.end, self.file.line_at(tag.end - 1)
            self.code.owner = f.FILE
        self.start(())

    # --- Declared types ---

    def _comment(self, tag: Tag) -> None:
        """`@var post \\App\\Post`, as editors read it, in either order."""
        for match in _DECLARED.finditer(self.file.text, tag.start, tag.end):
            name, stated, many = match.group(1, 2, 3) if match[1] else match.group(6, 4, 5)
            self._declare_type(name.decode(), stated.decode(), bool(many))

    def _declare_type(self, name: str, stated: str, is_list: bool) -> None:
        if "\\" in stated:
            one = self.computed(v.TYPED, stated)
            self.scopes[-1][name] = Term(self.code.foreign("array", one) if is_list else one)
