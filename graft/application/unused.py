"""Dead code. Whatever is in doubt is taken to be used."""

import re
from collections.abc import Callable, Iterator
from functools import cache
from typing import TYPE_CHECKING

from graft.application import conventions
from graft.application.entries import entries_of, is_test
from graft.application.headings import decorators, is_public
from graft.application.reflection import Reflection
from graft.application.templates import is_template
from graft.index.mentions.bound import stem_of
from graft.index.mentions.search import background_of, find_mentions, names_of_file, respellings
from graft.index.mentions.words import WordReader, files_with
from graft.languages import rules_of
from graft.model import facts as f
from graft.model.facts import FILE, Symbol
from graft.model.graph import Node
from graft.model.patterns import lazy_pattern
from graft.model.roles import PRODUCTION, TEST, says_it_is_generated
from graft.model.text_files import DOCUMENT, TRANSLATION
from graft.model.tuples import NamedTuple

if TYPE_CHECKING:
    from graft.index.view import View

_KINDS = f.TYPE_KINDS | {"function", "method"}
_NOT_JUDGED = f.HIDDEN | f.LOCAL | f.ACCESSOR | f.TENTATIVE | f.PARTIAL
_SCRIPTS = "ecmascript"
_ACCESSOR = lazy_pattern(r"(?:get|set|is|has)([A-Z]\w*)")
_LOADED_BY_NAME = lazy_pattern(
    r"(?:^|/)(?:routes|pages|functions|middlewares?|plugins|commands|workers|seed\w*|lambdas?)/"
)
_HOST_EXPORTS = lazy_pattern(r"(?i)default|main|\w*handler|middleware|loader|action|(de)?activate")
_MOST_MENTIONS = 200


class Unused(NamedTuple):
    nowhere: list[Node]
    in_tests: list[Node]
    """Those that only tests use."""
    unsearched: dict[str, str]
    """Why each file whose text could not be searched was not."""


def find_unused(view: "View", wanted: Callable[[str], bool]) -> Unused:
    """The members of a dead type are not listed beside it."""
    judge = _Judge(view)
    found = Unused([], [], judge.unsearched)
    paths = [path for path in view.files if wanted(path) and view.role(path) == PRODUCTION]
    for done, path in enumerate(paths, 1):
        listed: set[int] = set()
        for node in judge.candidates(path):
            is_inside = node.index != FILE and view.graph.symbol(node).parent in listed
            users = {PRODUCTION} if is_inside else judge.users(node)
            if users <= {TEST}:
                (found.in_tests if users else found.nowhere).append(node)
                listed.add(node.index)
        view.progress("Looking for uses", done, len(paths))
    return found


class _Judge:
    def __init__(self, view: "View") -> None:
        self._view, self._graph = view, view.graph
        self._entries, self._reflection = entries_of(view), Reflection(view)
        self._is_exposed = cache(self._finds_exposed)
        self._is_driven = cache(self._finds_driven)
        self.unsearched: dict[str, str] = {}

    def candidates(self, path: str) -> Iterator[Node]:
        view, is_declared = self._view, path.endswith(conventions.DECLARATIONS)
        if says_it_is_generated(view.source(path)):
            return
        if is_template(view, path):
            yield Node(path, FILE)
        elif not (view.has_errors(path) or conventions.is_migration(path) or is_declared):
            for node in self._graph.nodes(path):
                symbol = self._graph.symbol(node)
                if symbol.kind in _KINDS and not symbol.flags & _NOT_JUDGED:
                    yield node

    def users(self, node: Node) -> set[str]:
        """`TEST` if a test uses it, and `PRODUCTION` if anything else does or may."""
        roles, lines = set[str](), set[tuple[str, int]]()
        inside = self._inside(node)
        for each in inside:
            edges, sites = self._view.snapshot.callers(each, imports=True)
            # A member's name that is bound to nothing may be any other type's.
            for use in (*edges, *(sites if each == node or self._is_static(each) else ())):
                lines.add((use.source.path, use.line))
                if use.source not in inside:
                    roles.add(self._role(use.source))
            if PRODUCTION in roles:
                return roles
        if self._entries.of(node) or self._is_in_doubt(node, inside):
            return {PRODUCTION}
        mentioning = self._naming(node.path) if node.index == FILE else self._mentions(node, lines)
        return roles.union(self._role(Node(path, FILE)) for path in mentioning)

    def _is_static(self, node: Node) -> bool:
        """It may be an extension method, which is called without its type's name."""
        return bool(self._graph.symbol(node).flags & f.STATIC)

    def _role(self, user: Node) -> str:
        view = self._view
        role = (view.sources if user.path in view.files else view.texts).role(user.path)
        return TEST if role == TEST or is_test(view, user) else PRODUCTION

    def _inside(self, node: Node) -> dict[Node, None]:
        """A symbol, then those in it. A template's blocks are used by the one that it extends."""
        found = {node: None}
        for index, symbol in enumerate(self._view.outline(node.path)):
            if Node(node.path, symbol.parent) in found and symbol.kind != "block":
                found[Node(node.path, index)] = None
        return found

    # --- Text ---

    def _mentions(self, node: Node, listed: set[tuple[str, int]]) -> Iterator[str]:
        """The files of code and configuration that hold its name, and a library's documents."""
        view, symbol = self._view, self._graph.symbol(node)
        own = {(node.path, line) for line in range(symbol.start_line, symbol.end_line + 1)}
        ignored = (
            (TRANSLATION,) if self._entries.libraries.holds(node.path) else (DOCUMENT, TRANSLATION)
        )
        found = find_mentions(
            view,
            self._spellings(node, symbol),
            [node],
            own | listed,
            _MOST_MENTIONS,
            with_background=True,
            wanted=lambda path: background_of(view, path) not in ignored,
        )
        self.unsearched.update(found.unsearched)
        if found.omitted or found.unread:
            yield node.path
        for row in found.rows:
            is_comment = row.text.startswith(("// ", "# ")) and row.path == node.path
            if not (is_comment and 0 < symbol.start_line - row.line <= _doc_lines(view, node)):
                yield row.path

    def _spellings(self, node: Node, symbol: Symbol) -> list[str]:
        """A template or a setting may spell a name in another case, or without its `get`."""
        name = symbol.short
        if name == "default":
            return names_of_file(node.path)
        names = [name, *respellings(self._view, node)]
        if symbol.kind == "method" and (accessor := _ACCESSOR.fullmatch(name)):
            is_read_as_field = self._view.language(node.path) == "php"
            names += [accessor[1][0].lower() + accessor[1][1:]] * is_read_as_field
        elif symbol.kind in f.TYPE_KINDS:
            words = re.findall(r"[A-Z][a-z\d]+", name)
            is_looked_up = self._view.language(node.path) in ("ruby", "php") and len(words) > 1
            names += [mark.join(words).lower() for mark in "_-"] * is_looked_up
            names += [name.removesuffix(end) for end in ("Attribute", "Validator") if end != name]
        return names

    def _naming(self, template: str) -> Iterator[str]:
        """The files that have a template's name in a string."""
        view, reader = self._view, WordReader(self._view)
        for name in names_of_file(template):
            for path in files_with(view, name) - {template}:
                if background_of(view, path) not in (DOCUMENT, TRANSLATION):
                    hits = reader.hits(path, name)
                    marks = (hit.text[at - 1 : at] for hit in hits for at in hit.offsets)
                    if any(mark in b"\"'`:/.-{" or not name.isalnum() for mark in marks):
                        yield path
        self.unsearched.update(reader.unsearched)

    # --- What could run it without its name ---

    def _is_in_doubt(self, node: Node, inside: dict[Node, None]) -> bool:
        view, reflection = self._view, self._reflection
        if node.index == FILE:
            return self._entries.libraries.holds(node.path) or self._may_be_rendered(node.path)
        symbol = self._graph.symbol(node)
        if decorators(view, node) or reflection.may_name(node) or reflection.may_list(node):
            return True
        if symbol.parent == FILE and self._is_exported(node, symbol):
            return True
        if symbol.kind in f.TYPE_KINDS:
            return self._may_be_discovered(node, list(inside)[1:])
        return symbol.kind == "method" and self._may_be_called(node, symbol)

    def _may_be_rendered(self, path: str) -> bool:
        """Unless its neighbours are rendered by name, the rule for it is one that graft lacks."""
        view = self._view
        top, is_nested, _ = path.partition("/")
        if not is_nested or top in ("config", "deploy") or top.startswith("."):
            return True  # Tools render their own settings.
        if _is_named_after_a_type(view, path):
            return True
        others = (p for p in view.under(top) if view.dialect(p) == view.dialect(path))
        is_known = any(view.snapshot.callers(Node(p, FILE), unresolved=False).edges for p in others)
        return not is_known or self._reflection.may_render(path)

    def _is_exported(self, node: Node, symbol: Symbol) -> bool:
        """Whether its file is handed on or loaded as a whole, so that any name may be read."""
        view, path = self._view, node.path
        if symbol.flags & f.PRIVATE or rules_of(view.language(path)).namespaces:
            return False
        if self._is_exposed(path) or self._reflection.may_import(path):
            return True
        if rules_of(view.language(path)).family != _SCRIPTS:
            return False
        if _HOST_EXPORTS.fullmatch(symbol.short) or _LOADED_BY_NAME.search(path):
            return True
        default = (
            e for o, name, e in view.links(path).bindings if (o, name) == (f.EXPORTS, "default")
        )
        is_default = any(node in self._graph.tree.definitions(path, expr) for expr in default)
        return is_default and not path.rpartition("/")[2][:1].isupper()

    def _finds_exposed(self, path: str) -> bool:
        view, queue, stem = self._view, [path], re.escape(stem_of(path))
        is_script = rules_of(view.language(path)).family == _SCRIPTS
        for each in queue:
            for edge in view.snapshot.callers(Node(each, FILE), imports=True).edges:
                user = edge.source.path
                line = "".join(view.lines(user)[edge.line - 1 : edge.line])
                if not is_script:
                    name = "|".join([stem, *re.findall(rf"\b{stem} as (\w+)", line)])
                    as_value = rf"[(\[,=:] *+(?:[\w.]+\.)?(?:{name})(?: *+[,)\]]|\.__dict__)"
                    is_passed = re.search(as_value, "\n".join(self._code_lines(user)))
                    if is_passed or re.search(rf"""["'.]{stem}["']""", line):
                        return True
                elif re.match(r"\s*export \* from", line):
                    queue += [user] * (user not in queue)
                elif re.search(r"\* as |\b(import|require)\(", line):
                    return True
        return False

    def _code_lines(self, path: str) -> Iterator[str]:
        """Those that import nothing."""
        imports = f.refs_where(self._view.links(path).refs, "kind", (f.IMPORTS,))
        skipped = {ref.line for ref in imports}
        return (text for n, text in enumerate(self._view.lines(path), 1) if n not in skipped)

    def _may_be_discovered(self, node: Node, members: list[Node]) -> bool:
        """Frameworks find types by their bases, and by what marks their members."""
        view, graph = self._view, self._graph
        rules = rules_of(view.language(node.path))
        if graph.symbol(node).kind not in ("class", "struct"):
            return False
        if any(decorators(view, each) for each in members if not graph.is_field(each)):
            return True
        if any(graph.entry(each) for each in members) and not graph.inherits_unseen(node):
            return True
        outside = [base.lstrip("?") for base in graph.tree.bases(node)]
        if any(
            not (rules.builtins & {base} or base.partition(".")[0] in rules.standard_library)
            for base in outside
        ):
            return True
        return (rules.overloading and bool(graph.bases(node))) or self._reflection.may_register(
            node
        )

    def _may_be_called(self, node: Node, symbol: Symbol) -> bool:
        view, graph = self._view, self._graph
        owner, language = graph.owner(node), view.language(node.path)
        if owner is None or graph.overrides(node) or graph.overriders(node):
            return True
        holder, is_open = graph.symbol(owner), is_public(view, node)
        if holder.flags & (f.LOCAL | f.HIDDEN) or holder.kind in ("interface", "type"):
            return True
        if holder.kind == "object" and rules_of(language).duck_typed | (language == "typescript"):
            return True
        # A serialiser reads properties, mass assignment writes them, and Go implies interfaces.
        is_property = symbol.flags & f.PROPERTY or _ACCESSOR.fullmatch(symbol.short)
        is_reflected = (is_property and rules_of(language).overloading) or symbol.short[-1] == "="
        if is_open and (
            is_reflected or language == "go" or self._entries.libraries.holds(node.path)
        ):
            return True
        if is_open and language == "php" and _is_paired(view, node):
            return True
        if language == "ruby" and _is_reopened(node.path, holder):
            return True
        heirs = [owner, *graph.subtypes(owner)]
        if any(self._entries.base_has(node, each) is not False for each in heirs):
            return True
        return is_open and not symbol.flags & f.STATIC and any(map(self._is_driven, heirs))

    def _finds_driven(self, owner: Node) -> bool:
        """Whether a type is used, but none of its methods is: code that is not seen calls them."""
        view, graph = self._view, self._graph
        if graph.inherits_unseen(owner):
            return False  # `base_has` has judged that.
        lineage = graph.tree.supertypes(owner)
        family = {each: None for base in lineage for each in self._inside(base)}
        methods = (each for each in family if graph.symbol(each).kind == "method")
        found = (view.snapshot.callers(method) for method in methods)
        users = (use.source for edges, _ in found for use in edges)
        return not any(user not in family and self._role(user) != TEST for user in users)


def _is_named_after_a_type(view: "View", template: str) -> bool:
    """Such a partial is rendered for any object of the type, as by `render message`."""
    name = template.rpartition("/")[2].partition(".")[0]
    return name.startswith("_") and bool(view.graph.named(name.title().replace("_", "")))


def _is_paired(view: "View", method: Node) -> bool:
    """Forms and serialisers fill a collection through its `addItem` and `removeItem`."""
    symbol = view.graph.symbol(method)
    match = re.fullmatch(r"(?:add|remove)([A-Z]\w*)", symbol.short)
    siblings = {each.short for each in view.outline(method.path) if each.parent == symbol.parent}
    return match is not None and {"add" + match[1], "remove" + match[1]} <= siblings


def _is_reopened(path: str, owner: Symbol) -> bool:
    """Ruby's own types are in files of their name. Any other may be a patch of a library's."""
    stem = stem_of(path).replace("_", "")
    is_named = stem in f"{owner.namespace}.{owner.name}".lower().split(".")
    return not is_named or bool(re.search(r"initializers/|_ext(ensions)?/|patch", path))


def _doc_lines(view: "View", node: Node) -> int:
    start, end = view.graph.symbol(node).doc
    return view.source(node.path).count(b"\n", start, end) + 1 if end > start else 0
