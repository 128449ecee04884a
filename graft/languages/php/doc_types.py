"""The types in PHP's doc comments, as PHPDoc, PHPStan and Psalm write them."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from tree_sitter import Node

from graft.languages.builder import Draft
from graft.languages.php.names import SCALARS, Names
from graft.model import facts as f

_TAG = re.compile(r"(?<![^\s*])@(phpstan-|psalm-)?(?:template-(?=ext|imp|use))?([\w-]++)[ \t]++")
_MARGIN = r"(?:[ \t\r]*+\n\s*+\*(?!/))*+\s*+"
_TOKEN = re.compile(_MARGIN + r"""('[^'\n]*+'|"[^"\n]*+"|\.\.\.|\[\]|::|\$?[\w\\-]++|\S)""")
_TYPED = frozenset({"var", "param", "property", "property-read", "property-write"})
_BASES = frozenset({"extends", "implements", "use"})
_TEMPLATES = frozenset({"template", "template-covariant", "template-contravariant"})
_LISTS = frozenset({"array", "list", "iterable", "non-empty-array", "non-empty-list"})
_CLASS_NAMES = frozenset({"class-string", "interface-string"})
_NULLS = frozenset({"null", "void", "never"})
_VAGUE = frozenset({"mixed", "object", "resource", "scalar", "numeric", "number", "double", "type"})
_KEYED = ("Generator", "Iterator", "IteratorAggregate", "Traversable", "ArrayIterator")
"""These take a key's type and a value's, or the value's alone."""
_DEEPEST, _MOST_TOKENS, _MOST_ENTRIES, _WIDEST_GAP = 12, 2000, 16, 200


class _Tokens:
    """The words after a tag, read only as far as its type goes."""

    def __init__(self, text: str, start: int, end: int) -> None:
        self._text, self._end, self._left = text, end, _MOST_TOKENS
        self._position, self.next = start, ""
        self.take()

    def take(self) -> str:
        taken, self._left = self.next, self._left - 1
        match = _TOKEN.match(self._text, self._position, self._end) if self._left > 0 else None
        self.next = match[1] if match else ""
        self.is_joined = bool(match) and self._text.startswith(self.next, self._position)
        """No space comes before the next token, so it is no part of a description."""
        self._position = match.end() if match else self._end
        return taken

    def accept(self, token: str, joined: bool = False) -> bool:
        return self.next == token and (self.is_joined or not joined) and bool(self.take())

    def variable(self) -> str:
        self.accept("&")
        self.accept("...")
        return self.take() if self.next.startswith("$") else ""


class DocTypes(Names):
    def walk(self, root: Node) -> None:
        super().walk(root)
        self._root = root
        self._doc_names: dict[str, int] = {}
        """The type parameters and type aliases in scope."""

    def doc_of(self, node: Node) -> str:
        """As PHP finds it: however much space follows it, and before or after the attributes."""
        attributes = node.child_by_field_name("attributes")
        if attributes and (late := attributes.next_sibling) and late.type == "comment":
            return self.spell(late)
        start, end = self.comments_before(node)
        if not end:
            before = self.text[max(node.start_byte - _WIDEST_GAP, 0) : node.start_byte]
            end = node.start_byte - len(before) + len(before.rstrip())
            is_comment = self.text.endswith(b"*/", 0, end)
            comment = is_comment and self._root.descendant_for_byte_range(end - 1, end)
            start = comment.start_byte if comment else end
        return self.text[start:end].decode(errors="replace")

    @contextmanager
    def generic(self, symbol: Draft, comment: str) -> Iterator[None]:
        """Declare the type parameters and aliases that a doc comment gives a class or function."""
        outer = self._doc_names
        if "template" in comment or "-type" in comment:
            self._doc_names = dict(outer)
            for tag, tokens in _tags(comment):
                self._declare(symbol, tag, tokens)
        try:
            yield
        finally:
            self._doc_names = outer

    def _declare(self, symbol: Draft, tag: str, tokens: _Tokens) -> None:
        if not (name := tokens.take()).isidentifier():
            return
        if tag in _TEMPLATES:
            bound = self._type(tokens) if tokens.accept("of") or tokens.accept("as") else 0
            self._doc_names[name] = self.expr(f.TYPEVAR, name, bound)
            symbol.type_params = list(dict.fromkeys((*symbol.type_params, name)))
        elif tag == "type":
            tokens.accept("=")
            self._doc_names[name] = self._type(tokens)
            if self._doc_names[name] > f.NOTHING:
                self.bind(f"<type {name}>", self._doc_names[name], symbol.index)
        elif tag == "import-type" and tokens.accept("from"):
            value = self.member(self.named(tokens.take()), f"<type {name}>")
            self._doc_names[tokens.take() if tokens.accept("as") else name] = value

    def documented(self, comment: str) -> dict[str, int]:
        """The types in a doc comment: by variable, under `return`, or under `var` for no name."""
        found: dict[str, int] = {}
        for tag, tokens in _tags(comment):
            if tag == "return":
                found[tag] = self._type(tokens) or found.get(tag, 0)
            elif tag in _TYPED:
                is_name_first = tokens.next.startswith("$") and tokens.next != "$this"
                name = tokens.take() if is_name_first else ""
                value = self._type(tokens) if tag == "var" or not name else 0
                name = name or tokens.variable() or tag
                found[name] = value or found.get(name, 0)
        return found

    def documented_bases(self, comment: str) -> dict[int, int]:
        """Supertypes with their type arguments, by the expression that names each."""
        values = [self._type(tokens) for tag, tokens in _tags(comment) if tag in _BASES]
        return {f.type_named(self.exprs, each): each for each in values}

    def documented_members(self, comment: str) -> Iterator[tuple[str, int]]:
        """The bindings for what a class answers through `__call`."""
        for tag, tokens in _tags(comment):
            if tag == "mixin":
                yield f.MIXIN, self._type(tokens)
            elif tag == "method":
                is_static = tokens.accept("static")
                first = tokens.next
                result = self._type(tokens)
                if tokens.next == "(" and is_static:
                    yield f.documented(first), self.expr(f.FUNCTION, self._class("static", []))
                elif tokens.next.isidentifier() and result > f.NOTHING:
                    yield f.documented(tokens.next), self.expr(f.FUNCTION, result)

    def declared(self, node: Node | None, documented: int) -> int:
        """A declared type, or the doc comment's where that says more."""
        declared = self.visit(node)
        is_same = self._choices(documented) == self._choices(declared)
        if not documented or is_same or (documented == self.any_array and declared):
            return declared
        plain, stated = self.exprs[declared], self.exprs[documented]
        has_arguments = len(stated) > 2 and plain[:2] == stated[:2] and plain[0] != f.UNION
        if self.is_vague(declared) or stated[0] == f.TYPEVAR or has_arguments:
            return documented
        return self.narrower(declared, documented)

    def is_vague(self, value: int) -> bool:
        """Whether a type names no class, not even for an array's elements."""
        return self._choices(value) <= {0, f.OPAQUE, self.any_array}

    def has_bare_array(self, value: int) -> bool:
        return self.any_array in self._choices(value) and self.is_vague(value)

    def _choices(self, value: int) -> set[int]:
        op, *parts = self.exprs[value]
        return set(parts if op == f.UNION else (value,)) - {f.NOTHING}

    def shaped(self, entries: list[tuple[str, int]]) -> int:
        """An array with a value for each key. An entry may lack its key."""
        values = list(dict.fromkeys(value for _, value in entries))
        is_telling = len(values) > 1 and max(values) > f.NOTHING and len(entries) <= _MOST_ENTRIES
        known = (
            [self.foreign(f.entry_name(key), value) for key, value in entries if key]
            if is_telling
            else []
        )
        return self.foreign(f.SHAPED, self.union(values or [0]), *known)

    # --- The grammar of a type ---

    def _type(self, tokens: _Tokens, depth: int = 0) -> int:
        choices = [self._intersection(tokens, depth)]
        while tokens.accept("|"):
            choices.append(self._intersection(tokens, depth))
        return self.union(choices)

    def _intersection(self, tokens: _Tokens, depth: int) -> int:
        parts = [self._suffixed(tokens, depth)]
        while tokens.accept("&") and not tokens.next.startswith(("$", "...")):
            parts.append(self._suffixed(tokens, depth))
        return parts[0] if len(parts) == 1 else self.expr(f.TYPEVAR, "", self.union(parts))

    def _suffixed(self, tokens: _Tokens, depth: int) -> int:
        tokens.accept("?")
        value = self._atom(tokens, depth + 1) if depth < _DEEPEST else 0
        while tokens.accept("[]", joined=True):
            depth += 1
            value = self.foreign("array", value) if depth < _DEEPEST else 0
        return value

    def _atom(self, tokens: _Tokens, depth: int) -> int:
        name = tokens.take()
        if name == "(":
            value = self._type(tokens, depth)
            if tokens.accept("is"):
                tokens.accept("not")
                self._type(tokens, depth)
                one = self._type(tokens, depth) if tokens.accept("?") else 0
                value = self.union((one, self._type(tokens, depth) if tokens.accept(":") else 0))
            return value if tokens.accept(")") else 0
        if tokens.accept("::", joined=True):
            tokens.take()
            tokens.accept("*", joined=True)
            return 0
        if tokens.accept("{", joined=True):
            entries = self._entries(tokens, depth)
            return self.shaped(entries) if name in _LISTS else 0
        if name.lstrip("\\") in ("callable", "Closure") and tokens.accept("(", joined=True):
            params = self._listed(tokens, ")", depth)
            result = self._suffixed(tokens, depth) if tokens.accept(":") else 0
            return self.expr(f.FUNCTION, result, *params)
        arguments = self._listed(tokens, ">", depth) if tokens.accept("<", joined=True) else []
        return self._plain(name, arguments)

    def _listed(self, tokens: _Tokens, end: str, depth: int) -> list[int]:
        values = []
        while tokens.next and not tokens.accept(end):
            _ = tokens.accept("covariant") or tokens.accept("contravariant")
            values.append(self._type(tokens, depth))
            tokens.variable()
            tokens.accept("=")
            if not tokens.accept(",") and tokens.next != end:
                break
        return values

    def _entries(self, tokens: _Tokens, depth: int) -> list[tuple[str, int]]:
        entries: list[tuple[str, int]] = []
        while tokens.next and not tokens.accept("}"):
            key = tokens.next.strip("'\"")
            value = self._type(tokens, depth)
            tokens.accept("?")
            if tokens.accept(":"):
                entries.append((key, self._type(tokens, depth)))
            else:
                entries.append(("" if key == "..." else str(len(entries)), value))
            if not tokens.accept(",") and tokens.next != "}":
                return [*entries, ("", 0)]
        return entries

    def _plain(self, name: str, arguments: list[int]) -> int:
        if name in self._doc_names:
            return self._doc_names[name]
        lower = name.lower()
        if lower in _LISTS:
            return self.foreign("array", arguments[-1] if arguments else 0)
        if lower in _CLASS_NAMES and arguments:
            return self.foreign("type", arguments[0])
        if lower in _NULLS:
            return f.NOTHING
        if name in SCALARS or name.endswith(("-string", "-int")) or name.startswith(("'", '"')):
            return f.OPAQUE
        is_class = name == "$this" or name.replace("\\", "").isidentifier()
        return self._class(name, arguments) if is_class and name not in _VAGUE else 0

    def _class(self, name: str, arguments: list[int]) -> int:
        if name in ("$this", "static") and not arguments:
            return self.this(self.named("static"))
        if len(arguments) == 1 and name.rpartition("\\")[2] in _KEYED:
            arguments = [0, *arguments]
        return self.instance(self.named(name), *arguments)


def _tags(comment: str) -> Iterator[tuple[str, _Tokens]]:
    """Those of an analyser come last, since they overrule the plain ones."""
    matches = list(_TAG.finditer(comment)) if "@" in comment else []
    ends = [*(each.start() for each in matches[1:]), len(comment)]
    for match, end in sorted(zip(matches, ends, strict=False), key=lambda each: bool(each[0][1])):
        yield match[2], _Tokens(comment, match.end(), end)
