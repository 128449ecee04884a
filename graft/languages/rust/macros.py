"""Rust's macros. Their arguments are parsed as code if they are code, or else read as tokens."""

import re
from collections.abc import Callable

from tree_sitter import Language, Node, Parser, Range

from graft.languages.rust.inference import Inference
from graft.languages.walker import child_of, line_of
from graft.model import facts as f
from graft.model import impls as i
from graft.model.calls import ON_OTHER, BlockRole

_BINDERS = frozenset({"let", "for", "mut", "fn", "struct", "enum", "|", "'", "$", "#"})
_QUOTING = frozenset({"quote", "quote_spanned", "parse_quote", "stringify", "cfg"})
_DIVERGING = frozenset({"panic", "unreachable", "todo", "unimplemented", "bail"})
_SELECTING = {"try": "<try>", "r#try": "<try>", "ready": "<ready>"}
_DEFINING = re.compile(r"\b(?:fn|struct|enum|impl|trait|mod|type|const|static|use|macro_rules) ")
_PLAIN_RULE = re.compile(r"[({\[]\s*(?:\$\w+\s*:\s*\w+\s*,?\s*)*+(?:\$\(,\)[?*]\s*)?[)}\]]")
_STATIC_REF = re.compile(rb"\bstatic (ref) ")
_LONGEST, _DEEPEST = 200_000, 8
"""Bounds on the arguments that are parsed again, in bytes and in macros around them."""


class Macros(Inference):
    def __init__(self, text: bytes, dialect: str, grammar: str, language: Language) -> None:
        super().__init__(text, dialect, grammar, language)
        self._parser, self._depth = Parser(language), 0
        # Brackets and a semicolon make a statement: a tuple, an array or a block.
        self._source, rows = bytearray(text + b"\n=>0};"), text.count(b"\n") + 1
        self._semicolon = Range((rows, 4), (rows, 5), len(text) + 5, len(text) + 6)
        self._last_arm = Range((rows, 0), (rows, 5), len(text) + 1, len(text) + 6)
        self._parsed_roots: list[Node] = []
        """Kept, because values are remembered by a node's id, and a freed id is used again."""
        self.is_loose = False
        """A bare name here may be one that a macro defines, or that only its caller sees."""
        self.macros: dict[str, int] = {}
        """Those that outlive the block or the module which defines them."""

    def outer(self, name: str) -> int:
        named = super().outer(name)
        return self.first([named, 0]) if self.is_loose else named

    def loosely(self, visit: Callable[[Node], int], node: Node) -> int:
        outer, self.is_loose = self.is_loose, True
        value, self.is_loose = visit(node), outer
        return value

    def macro(self, name: str, origin: str, line: int) -> int:
        """Macros have names of their own, so the rules find the file that defines one."""
        named = self.local("macro " + name) or self.macros.get(name)
        if named is None:
            origin = origin or self.origins.get(name, "")
            named = self.member(self.expr(f.MODULE, f"!{origin}!{name}"), name)
        self.call(named, 0, line)
        return named

    def role_of(self, node: Node) -> BlockRole | None:
        """Of a macro that a framework knows, which therefore defines nothing unseen."""
        if not self.sites.blocks:
            return None
        macro = child_of(node, "macro_invocation") or node
        return self.sites.blocks.get(self.spell_field(macro, "macro").rpartition(":")[2] + "!")

    def on_macro_invocation(self, node: Node) -> int:
        *owners, name = self.spell_field(node, "macro").split("::")
        named = self.macro(name, owners[0] if owners else "", line_of(node))
        tokens = child_of(node, "token_tree")
        role = self.role_of(node)
        if tokens is None or name in _QUOTING or (role and role.runs_on == ON_OTHER):
            return 0
        branches = [each for each in self.parts(tokens) if self.text[each.start_byte] == ord("{")]
        value = 0
        for piece in branches if name == "cfg_if" else [tokens]:
            code = self._parsed_as(name, piece)
            self._depth += 1
            value = self.expansion(code) if code else self.unparsed(piece)
            self._depth -= 1
        if name == "vec":
            return value if self.shape_of(value)[0] == "Vec" else self.foreign("Vec", self.hole())
        if name == "format":
            return self.foreign("String")
        if name in _DIVERGING:
            return f.NOTHING
        if name in ("dbg", "pin", *_SELECTING):
            return self.part(value, _SELECTING[name]) if name in _SELECTING else value
        is_list = child_of(tokens, ",") is not None and self.shape_of(value)[0] == "tuple"
        return self.expr(f.CALL, named, self.args(self.exprs[value][2:] if is_list else [value]))

    def expansion(self, code: Node) -> int:
        return self.visit(code)

    def unparsed(self, tokens: Node) -> int:
        return self.visit(tokens)

    def rule(self, node: Node) -> None:
        """Read one rule of the macro that is being defined, and keep its value if it has one."""
        left, right = node.child_by_field_name("left"), node.child_by_field_name("right")
        names = re.findall(r"\$\w+", self.spell(left))
        with self.scope():
            for position, name in enumerate(names):
                self.let(name, self.expr(f.TYPEVAR, f"${position}", 0))
            value = self._nested(right, is_rule=True) if right else 0
        if value > f.NOTHING and _PLAIN_RULE.fullmatch(self.spell(left)):
            self.bind(i.rule(len(names)), value)

    def on_metavariable(self, node: Node) -> int:
        return self.local(self.spell(node)) or 0

    # --- Parsing arguments ---

    def _parsed_as(self, name: str, tokens: Node) -> Node | None:
        """Two common macros take what is nearly code."""
        start, end = tokens.start_byte, tokens.end_byte
        if name == "lazy_static":
            found = _STATIC_REF.finditer(self.text, start, end)
            return self._parsed(tokens, {each.start(1): b"   " for each in found})
        stops = [each for each in tokens.children if each.type == ","] if "matches" in name else []
        if not stops or not self.text.endswith(b"matches!", 0, start):
            return self._parsed(tokens)
        (row, column), last = tokens.start_point, (*stops, tokens.children[-1])[1]
        span = Range((row, column - 8), last.start_point, start - 8, last.start_byte)
        edits = {start - 8: b"match    ", stops[0].start_byte: b"{"}
        return self._parsed(tokens, edits, [span, self._last_arm])

    def _parsed(
        self, tokens: Node, edits: dict[int, bytes] | None = None, ranges: list[Range] | None = None
    ) -> Node | None:
        start, end = tokens.start_byte, tokens.end_byte
        if self._depth >= _DEEPEST or end - start > _LONGEST or not tokens.named_child_count:
            return None
        for at, text in (edits or {}).items():
            self._source[at : at + len(text)] = text
        self._parser.included_ranges = ranges or [tokens.range, self._semicolon]
        root = self._parser.parse(self._source).root_node
        for at, text in (edits or {}).items():
            self._source[at : at + len(text)] = self.text[at : at + len(text)]
        self._parsed_roots.append(root)
        statement = None if root.has_error else root.named_child(0)
        return statement.named_child(0) if statement else None

    # --- Reading tokens ---

    def _nested(self, tokens: Node, is_rule: bool = False) -> int:
        """A rule's body, or a block among tokens, is code if it parses and defines no item."""
        is_plain = self._depth < _DEEPEST and not _DEFINING.search(self.spell(tokens))
        code = self._parsed(tokens) if is_plain else None
        self._depth += 1
        if is_rule and not code:
            value = self.loosely(self.on_token_tree, tokens)
        else:
            value = self.visit(code) if code else self.on_token_tree(tokens)
        self._depth -= 1
        return value

    def on_token_tree(self, node: Node) -> int:
        """Follow paths, calls and chains of members through a macro's arguments."""
        tokens = node.children
        kinds = ["", *(token.type for token in tokens), "", ""]
        value, origin, generic = 0, "", _type_arguments(kinds)
        called: dict[int, int] = {}
        with self.scope():
            for position, token in enumerate(tokens):
                before, kind, after = kinds[position : position + 3]
                if kind in ("identifier", "self", "super", "crate", "metavariable"):
                    origin = origin if before == "::" else self.spell(token)
                    if position not in generic:
                        value = self._word(token, before, after, value, origin)
                    elif before in (".", "::"):
                        called[generic[position]] = self.member(value, self.spell(token))
                    else:
                        called[generic[position]] = self.outer(self.spell(token))
                elif kind in ("token_tree", "token_repetition"):
                    if self.text.endswith((b"#", b"#!"), 0, token.start_byte):
                        continue  # An attribute.
                    opening = self.characters[token.start_byte]
                    if opening == "{":
                        self._nested(token)
                    else:
                        self.on_token_tree(token)
                    is_next = tokens[position - 1].end_byte == token.start_byte
                    if (
                        opening == "("
                        and is_next
                        and (before == "identifier" or position in called)
                    ):
                        value = self.call(called.get(position, value), 0, line_of(token))
                    else:
                        value = 0
                elif kind == "?":
                    value = self.part(value, "<try>")
                elif kind not in (".", "::"):
                    value = 0
        return 0

    def _word(self, token: Node, before: str, after: str, value: int, origin: str) -> int:
        name, line = self.spell(token), line_of(token)
        if self.text.startswith((b"!(", b"![", b"! {", b"!{"), token.end_byte):
            self.macro(name, origin if before == "::" else "", line)
            return 0
        if before == ".":
            is_method = after in ("token_tree", "::") and self.text[token.end_byte] in b"(:"
            return self.member(value, name) if is_method else self.read_member(value, name, line)
        if name == "Self" and after != "::":
            return 0
        if before in _BINDERS and after != "::":
            self.let(name, 0)
            return 0
        if token.type == "metavariable" and name != "$crate":
            return 0
        is_called = after == "token_tree" and self.text[token.end_byte] == ord("(")
        if before == "::" or after == "::":
            named = (
                self.path(token, value if before == "::" else 0) if value or before != "::" else 0
            )
            if not is_called and (after != "::" or name[:1].isupper()):
                self.use(f.REFERENCES, named, line)
            return named
        if after in (":", "=") and self.local(name) is None:
            self.let(name, 0)
        if name in ("_", "self", "None"):
            return self.local(name) or 0
        if is_called:
            return self.name(name)
        value = self.loosely(lambda _: self.read(name, line), token)
        # The macro may bind a name that is no local here, and a module has no methods.
        return 0 if name.islower() and self.local(name) is None else value


def _type_arguments(kinds: list[str]) -> dict[int, int]:
    """For each name that starts `name::<T>(`, the position of the parenthesis."""
    found: dict[int, int] = {}
    opened: list[int | None] = []
    for position, kind in enumerate(kinds[1:-1] if "<" in kinds else ()):
        if kind == "<":
            opened.append(position - 2 if position > 1 and kinds[position] == "::" else None)
        for _ in kind if kind in (">", ">>") else ():
            name = opened.pop() if opened else None
            if name is not None and kinds[position + 2] == "token_tree":
                found[name] = position + 1
    return found
