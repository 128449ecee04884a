"""What the text before a definition's body says: its decorators, its access, an override mark."""

import re
from typing import TYPE_CHECKING

from graft.languages.change_rules import change_rules_of
from graft.model import facts as f
from graft.model.graph import Node
from graft.model.patterns import lazy_pattern

if TYPE_CHECKING:
    from graft.index.view import View

_LONGEST = 4000
_NOT_CODE = lazy_pattern(r'"(?:[^"\\\n]|\\.)*+"|\'[^\'\n]*+\'|/\*(?s:.*?)(?:\*/|$)|//.*|#(?!\[).*')
_AT = lazy_pattern(r"(?<![\w)])@(?:\w+:)?([A-Za-z_][\w.]*)")
_BRACKETED = lazy_pattern(r"(?:#\[|^[ \t]*+\[|\][ \t]*+\[)(?:\w+: )?\\?([A-Za-z_][\w.:\\]*)", re.M)
_IN_BRACKETS = ("csharp", "php", "rust")
_WITH_AT = ("python", "java", "kotlin", "scala", "swift", "dart")
_SCRIPTS = ("javascript", "typescript", "vue", "svelte")
_INERT = frozenset(
    """staticmethod classmethod property setter getter deleter abstractmethod abstractproperty
    cached_property classproperty cache lru_cache wraps contextmanager asynccontextmanager overload
    final override dataclass dataclass_transform total_ordering runtime_checkable unique deprecated
    no_type_check singledispatch singledispatchmethod define frozen atomic method_decorator
    login_required permission_required user_passes_test staff_member_required csrf_exempt
    csrf_protect never_cache cache_control cache_page require_POST require_GET require_http_methods
    sensitive_post_parameters sensitive_variables stringfilter
    Override Deprecated SuppressWarnings Suppress SafeVarargs FunctionalInterface Nullable NonNull
    Nonnull NotNull CheckReturnValue CanIgnoreReturnValue VisibleForTesting Transactional Cacheable
    Query Modifying JvmStatic JvmOverloads JvmName Throws OptIn Composable Slf4j SneakyThrows
    interface tailrec inline discardableResult available MainActor escaping Obsolete MethodImpl
    Pure ReturnTypeWillChange derive allow expect warn deny cfg cfg_attr doc cold must_use repr
    track_caller non_exhaustive instrument""".split()  # noqa: SIM905
)
"""Decorators that describe or wrap a definition, and hand it to nothing that would run it."""
_PUBLIC = {
    "java": r"\b(public|protected)\b",
    "csharp": r"\b(public|protected)\b",
    "swift": r"\b(public|open)\b",
    "rust": r"\bpub\s",
    "zig": r"\b(pub|export)\s",
    "solidity": r"\b(public|external|contract|library|interface)\b",
}


def heading(view: "View", node: Node) -> str:
    """A definition up to its name, without strings and comments."""
    symbol, text = view.sources.outline(node.path)[node.index], view.source(node.path)
    start = max(symbol.start, symbol.signature[0] - _LONGEST)
    name = text.find(symbol.short.encode(errors="replace"), max(symbol.signature[0], start))
    end = name if 0 <= name < symbol.signature[1] else symbol.signature[1]
    return _NOT_CODE.sub(" ", text[start : min(end, start + 2 * _LONGEST)].decode(errors="replace"))


def decorators(view: "View", node: Node) -> list[str]:
    """The dotted names of those that may register a definition somewhere."""
    language = view.language(node.path)
    if language not in (*_IN_BRACKETS, *_WITH_AT, *_SCRIPTS):
        return []
    names = (_BRACKETED if language in _IN_BRACKETS else _AT).findall(heading(view, node))
    dotted = (re.sub(r"::|\\", ".", name) for name in names)
    return [name for name in dotted if name.rpartition(".")[2] not in _INERT]


def is_marked_override(view: "View", node: Node) -> bool:
    marker = change_rules_of(view.language(node.path)).override_marker.decode()
    symbol = view.sources.outline(node.path)[node.index]
    start, end = symbol.signature
    signature = view.source(node.path)[start:end].decode(errors="replace")
    return bool(re.search(marker, f"{heading(view, node)} {signature} "))


def is_public(view: "View", node: Node) -> bool:
    """Whether its own declaration lets code outside the project name it."""
    outline, language = view.sources.outline(node.path), view.language(node.path)
    symbol = outline[node.index]
    owner = outline[symbol.parent].kind if symbol.parent != f.FILE else ""
    if symbol.flags & (f.PRIVATE | f.LOCAL) or owner in f.CALLABLE_KINDS:
        return False
    if language == "go":
        return symbol.short[:1].isupper()
    if owner in ("interface", "trait"):
        return True
    if pattern := _PUBLIC.get(language):
        start, end = symbol.signature
        return bool(re.search(pattern.encode(), view.source(node.path)[start:end]))
    is_hidden = re.search(r"\b(private|internal|defp|defn-)\s", heading(view, node))
    return not is_hidden and not symbol.short.startswith(("_", "#"))
