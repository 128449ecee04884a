"""Names that code computes at run time, which no edge or mention can show."""

import re
from functools import cache, cached_property
from typing import TYPE_CHECKING

from graft.languages import rules_of
from graft.languages.rules import folder_of, join
from graft.model import facts as f
from graft.model.facts import FILE
from graft.model.graph import Node
from graft.model.patterns import lazy_pattern
from graft.model.roles import PRODUCTION

if TYPE_CHECKING:
    from graft.index.view import View

_PIECE = rb"[\w@~./:\\-]{2,120}+"
_HOLE = rb"(?:\{|[$#]\{|\$\w|%[s(v]|\*)"
_STARTS = lazy_pattern(rb"""["'`](%b)(?:%b|["'] *+[+.~|])""" % (_PIECE, _HOLE))
_ENDS = lazy_pattern(rb"""(?:\}|%%[sv]|\*|[+.~] *+["'])(%b)["'`]""" % _PIECE)
_QUOTED = lazy_pattern(rb"""["'`](%b)""" % _PIECE)
_OF_FOLDERS = (b"require.context", b"iter_modules", b"walk_packages", b"readdirSync", b"readdir")
_IMPORTS = lazy_pattern(
    rb"\b(import|require|import_module|import_string|__import__|import\.meta\.glob\w*|%b)"
    rb"(?:<[^\n(]{0,80})?\(([^)]{0,300})" % b"|".join(map(re.escape, _OF_FOLDERS))
)
_LOOKS_UP = lazy_pattern(
    rb"getattr\(|\b(?:globals|locals|vars)\(\)|import_(?:module|string)\(|__import__|send\b|\btry\b"
    rb"|constantize|const_get|method\(|method_exists|class_exists|call_user_func|is_callable"
    rb"|(?:->|::|new ) ?[{$]|\bapp\(|[Gg]et(?:Declared)?Method|forName|GetType|MethodByName"
    rb"|\b(?:this|window|globalThis|self|_G)\[|\bapply\(|\beval\b|do\.call"
)
_OWN_MEMBER = lazy_pattern(
    rb"""getattr\( *+(?:self|cls) *+, *+(?![bfr]?["'])"""
    rb"""|(?<![\w.])(?:self\.)?(?:public_)?send[( ]\w"""
    rb"""|(?:\$this->|(?:static|self)::)(?:\{\$\w+\}|\$\w+)\(|\[\$this, *+\$|\bthis\[\w"""
    rb"""|(?:getmembers|dir)\((?:self|cls)\b|instance_methods|get_class_methods"""
)
_OWN_GLOBAL = lazy_pattern(
    rb"\b(?:globals|locals|vars)\(\)|sys\.modules\[__name__|\beval\b|\$\w+\b *\(\$"
    # A shell runs `"$@"`, `"$step"` and `set_up_$step`.
    rb"""|(?m:(?:^|[;&|]|\b(?:do|then))[ \t]*+(?:"?\w+_\$[{\w]|"\$(?:@|\w+|\{\w+\})"))"""
)
_LISTS_SUBTYPES = lazy_pattern(
    rb"__subclasses__|__init_subclass__|metaclass *=|\.(?:descendants|subclasses)\b|self\.inherited"
)


class Reflection:
    def __init__(self, view: "View") -> None:
        self._view = view
        self._holds = cache(lambda pattern, path: bool(pattern.search(view.source(path))))

    @cached_property
    def _pieces(self) -> dict[str, tuple[set[str], set[str]]]:
        """The written starts and ends of computed strings.

        Under a family of languages are those of its files that look a name up, and under the empty
        one are all.
        """
        found: dict[str, tuple[set[str], set[str]]] = {"": (set(), set())}
        for path in self._view.files:
            if self._view.role(path) == PRODUCTION and not self._view.failure(path):
                text = self._view.source(path)
                pieces = [{e.decode() for e in each.findall(text)} for each in (_STARTS, _ENDS)]
                for key in ("", self._family(path)) if _LOOKS_UP.search(text) else ("",):
                    starts, ends = found.setdefault(key, (set(), set()))
                    starts.update(pieces[0])
                    ends.update(pieces[1])
        return found

    def _family(self, path: str) -> str:
        language = self._view.language(path)
        return rules_of(language).family or language

    def may_name(self, node: Node) -> bool:
        """Whether a string such as `"visit_" + kind` or `"#{kind}Policy"` could be its name."""
        symbol = self._view.sources.outline(node.path)[node.index]
        starts, ends = self._pieces.get(self._family(node.path), ((), ()))
        name = symbol.short
        cuts = [
            at for at in range(1, len(name)) if "_" in name[at - 1 : at + 1] or name[at].isupper()
        ]
        if any(name[:at] in starts or name[at:] in ends for at in cuts):
            return True
        # A type's name may be computed whole, after its module's: `"Payments::#{kind}"`.
        home = (symbol.name.rpartition(".")[0] or symbol.namespace).rpartition(".")[2]
        homes = tuple(home + mark for mark in ("::", "\\", "\\\\", "."))
        is_type = symbol.kind in f.TYPE_KINDS
        return is_type and bool(home) and any(start.endswith(homes) for start in starts)

    def may_render(self, path: str) -> bool:
        """Whether a string such as `f"emails/{name}.html"` could be a template's name."""
        starts, ends = self._template_pieces
        for spelled in {"/" + path, "/" + re.sub(r"/_(?!_)", "/", path)}:
            stem = spelled.rpartition("/")[0] + "/" + spelled.rpartition("/")[2].partition(".")[0]
            heads = (spelled[:at] for at in range(spelled.rfind("/") + 1, len(stem) + 1))
            if any(head.endswith(starts) for head in heads):
                return True
            if spelled.endswith(ends) or stem.endswith(ends):
                return True
        return False

    @cached_property
    def _template_pieces(self) -> tuple[tuple[str, ...], tuple[str, ...]]:
        starts, ends = self._pieces[""]
        return (
            tuple(_as_path(each) for each in starts if re.search(r"\w[./_-]$", each)),
            tuple(each for each in ends if re.match(r"[/_-]\w", each)),
        )

    def may_import(self, path: str) -> bool:
        """Whether an import with a computed name, or with a glob, could load a file."""
        starts, ends = self._import_pieces
        stem = "/" + path.rpartition(".")[0]
        return any(start in stem for start in starts) or stem.endswith(ends)

    @cached_property
    def _import_pieces(self) -> tuple[set[str], tuple[str, ...]]:
        starts, ends = set[str](), set[str]()
        for path in self._view.files:
            is_read = self._view.role(path) == PRODUCTION and not self._view.failure(path)
            for call, given in _IMPORTS.findall(self._view.source(path) if is_read else b""):
                pattern = _QUOTED if call in _OF_FOLDERS else _STARTS
                for piece in map(bytes.decode, pattern.findall(given)):
                    is_relative = piece.startswith(("./", "../"))
                    near = join(folder_of(path), piece) + "/" * piece.endswith("/")
                    starts.add("/" + near if is_relative else _as_path(piece))
                found = (
                    re.sub(r"\.([cm]?[jt]sx?|py)$", "", e.decode()) for e in _ENDS.findall(given)
                )
                ends.update(each.replace(".", "/") for each in found if each.strip("/."))
                if call in _OF_FOLDERS and re.search(rb"__(path|file|dirname)", given):
                    starts.add(f"/{folder_of(path)}/")
        return starts, tuple(ends)

    def may_list(self, node: Node) -> bool:
        """Whether its file or its type looks its own members up by a computed name."""
        graph = self._view.graph
        if (owner := graph.owner(node)) is None:
            is_top = graph.symbol(node).parent == FILE
            return is_top and self._holds(_OWN_GLOBAL, node.path)
        family = {*graph.tree.supertypes(owner), *graph.subtypes(owner)}
        return any(self._holds(_OWN_MEMBER, each.path) for each in family)

    def may_register(self, node: Node) -> bool:
        """Whether a base of a type keeps a list of its subtypes, or some code asks for that."""
        view = self._view
        for base in view.graph.tree.supertypes(node)[1:]:
            users = view.having(f.USES + view.graph.symbol(base).short)
            if any(self._holds(_LISTS_SUBTYPES, path) for path in (base.path, *users)):
                return True
        return False


def _as_path(piece: str) -> str:
    return "/" + piece.lstrip("@~./").replace(".", "/")
