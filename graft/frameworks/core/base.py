"""The hooks through which a framework joins files. Each has a default, so override few."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from functools import wraps
from typing import Any, ClassVar, TypeVar

from graft.frameworks.core.tree import Fact, Invocation, Route, Table, Tree
from graft.frameworks.core.values import MISSING, UNKNOWN, Absent, Instance, Value, Values
from graft.languages.recorder import Recorder
from graft.languages.rules import Library
from graft.model.calls import BlockRole, Call
from graft.model.facts import FILE
from graft.model.graph import Node
from graft.model.patterns import lazy_pattern
from graft.model.records import DECLARATION, HOLE, LABELLING, Label, records_key

Targets = Sequence[Node] | Absent
"""What a key means. No node at all: it is outside the repository, or not this framework's."""
URL = "url"
"""The kind of a request's key. Its `method` detail may be left out."""

_JOB = lazy_pattern(r"(?i)\b(jobs?|tasks?|commands?|worker|schedule[dr]?)\b")
_Method = TypeVar("_Method", bound=Callable[..., Any])


def remembered(meanwhile: object) -> Callable[[_Method], _Method]:
    """Work a method out once for each tree. Use it, not `cache`, for whatever evaluates code."""

    def decorate(method: Any) -> Any:
        @wraps(method)
        def once(self: "Framework", *args: Hashable) -> object:
            key = (self.name, method, *args)
            return self.tree.remember(key, lambda: method(self, *args), meanwhile)

        return once

    return decorate


def is_within(name: str, packages: Iterable[str]) -> bool:
    """Whether a dotted name is one of some packages, or something of theirs."""
    return any(
        name.startswith(package) and name[len(package) : len(package) + 1] in ".("
        for package in packages
    )


class Framework:
    """The class reads one blob at a time. An instance serves one tree."""

    packages: ClassVar[tuple[str, ...]] = ()
    """How its full names start, with dots between the parts: `django`, `@nestjs.common`."""
    distributions: ClassVar[tuple[str, ...]] = ()
    """What manifests call it, where that is not one of its `packages`."""

    # Regular expressions for the whole names that `extract` wants to hear of.
    calls: ClassVar[str] = ""
    decorators: ClassVar[str] = ""
    assignments: ClassVar[str] = ""
    results: ClassVar[str] = ""
    """Those of its `calls` whose values it tells apart, as routers, or supplies itself."""
    supplied: ClassVar[str] = ""
    """Those of its `results` that are no routers, and so need not be followed through calls."""
    keyword_calls: ClassVar[str] = ""
    """Very common calls, of which it needs only the receiver, the keywords and the literals."""
    parameters: ClassVar[str] = ""
    """The variables that are worth following into a function, besides those named like keys.

    It is for the end of a name, in lower case."""
    injected: ClassVar[str] = ""
    """The parameters whose values it may `supply`, where they have no type. A test's all count."""
    arguments: ClassVar[str] = ""
    """A pattern for the text after a callee's name. Such a call is reported, whatever its name."""
    returns: ClassVar[bool] = False
    returned: ClassVar[str] = ""
    """Short of all `returns`: a pattern for how the returned values that it wants start."""
    strings: ClassVar[str] = ""
    """A pattern that is searched for in the text. The string in which a match ends is reported."""
    without_strings: ClassVar[tuple[str, ...]] = ()
    """The languages in which it has no use for `strings`."""
    blocks: ClassVar[Mapping[str, BlockRole]] = {}
    """By a call's name."""

    imports_names: ClassVar[bool] = False
    """What `lookup` gives is as good as imported, so losing it surely breaks its users."""

    library: ClassVar[Library] = {}
    """Its generic types, each called `name:Type`."""
    types: ClassVar[Mapping[str, str]] = {}
    """For the full name of an outside type, the `library` type that its instances have."""

    def __init__(self, name: str, tree: Tree) -> None:
        self.name, self.tree = name, tree

    # --- For each blob ---

    @classmethod
    def extract(cls, call: Call, file: Recorder) -> None:
        """Record what a watched call declares or uses."""

    @classmethod
    def extract_file(cls, file: Recorder) -> None:
        """After all the calls: what follows from the file's symbols, or from several calls."""

    # --- For each tree ---

    def confirms(self, fact: Fact) -> bool:
        """Whether what was called is this framework's, by what the callee resolves to.

        A callee that resolves to nothing, as on an untyped parameter or through a global, counts
        only in a project that uses the framework.
        """
        evidence = fact.record.evidence
        if not evidence:
            return True
        origins = self.tree.origins(fact.path, evidence)
        if any(is_within(origin, self.packages) for origin in origins):
            return True
        if origins and not any(origin.startswith("?") for origin in origins):
            return False
        return not self.tree.definitions(fact.path, evidence) and self.is_used(fact.path)

    def is_used(self, path: str) -> bool:
        """Whether a file, a manifest above it, or a file that declares something names it."""
        is_required = self.tree.depends(path, self.distributions or self.packages)
        return is_required or self._is_imported(path) or self._is_imported_anywhere()

    def _is_imported(self, path: str) -> bool:
        return self.tree.imports_from(path, self.packages)

    @remembered(False)
    def _is_imported_anywhere(self) -> bool:
        having = self.tree.view.having
        paths = set(having(LABELLING)).intersection(having(records_key(self.name)))
        return any(map(self._is_imported, sorted(paths)))

    def label(self, declaration: Fact) -> Label | None:
        """What a confirmed, tentative symbol is called in this tree. None hides it."""
        return Label(self.tree.symbol(declaration.node).name, declaration.kind)

    def targets(self, use: Fact) -> Targets:
        """What a confirmed use of a key means. By default, the declarations of its kind and key."""
        key = use.key
        if use.kind == URL:
            routes = self.tree.request(use.site, use.text("method"), key)
            return list(dict.fromkeys(route.node for route in routes)) or MISSING
        return self.declared(use.kind).get(key) or (UNKNOWN if HOLE in key else MISSING)

    def keys(self, node: Node) -> Iterable[tuple[str, str]]:
        """The kind and key of every use that `targets` could lead to a symbol or a file.

        A use is tried if its key holds all the words of one of these, so the empty key stands
        for all uses of a kind. Extra ones only cost time.
        """
        for declaration in self.declarations_of(node):
            yield declaration.kind, declaration.key

    def names(self, node: Node) -> Iterable[str]:
        """The names, besides its own, under which `member` or `lookup` may give a symbol."""
        return ()

    def member(self, owner: Value, name: str) -> Values:
        """A member that no code defines. Nothing leaves the question to the language.

        It is asked of an `Instance` or a `Definition` of a type that `extends` the framework, of
        an `Outside` name in its packages, and of its own `Typed` values that `library` lacks.
        """
        return ()

    def member_from(self, path: str, owner: Value, name: str) -> Values:
        """The same, for a member that depends on which application the asking file is in."""
        return self.member(owner, name)

    def leaves_to_packages(self, owner: Node, name: str) -> bool:
        """Whether a type that it knows lacks a method, unless a package's mixin has it."""
        return False

    def answers_for(self, outside: str) -> bool:
        """Whether `member` is to be asked about an outside name."""
        return is_within(outside, self.packages)

    def read_field(self, owner: Instance, name: str, declared: Values) -> Values:
        """What reading a member gives, where a method of its name would not be read.

        `declared` is what the language found. Nothing leaves the question to it and to `member`.
        """
        return ()

    def extends(self, node: Node) -> bool:
        return any(is_within(base, self.packages) for base in self.tree.bases(node))

    def lookup(self, path: str, name: str) -> Values:
        """A bare name that its file neither defines nor imports, such as a template's variable."""
        return ()

    def value(self, result: Fact) -> Values:
        """What a confirmed `Recorder.result` or `computed` holds. Nothing leaves it as it is."""
        return ()

    def routes(self) -> Iterable[Route]:
        return ()

    def tables(self) -> Iterable[Table]:
        """Its models, for raw SQL to be bound to."""
        return ()

    def model_tables(self) -> Iterable[Table]:
        """The same for the overview, where the classes are declared apart from their tables."""
        return self.tables()

    def entry(self, node: Node) -> str:
        """Why the framework runs a symbol or a file that no code names, if it does."""
        return ""

    def job(self, node: Node) -> str:
        """The `entry` of a symbol that runs without a request. The overview asks of every one."""
        reason = self.entry(node)
        return reason if reason and _JOB.search(reason) else ""

    def migration_folders(self, node: Node) -> Sequence[str]:
        """For a model or its field: where a migration must appear when that changes."""
        return ()

    def invocations(self, path: str) -> Iterable[Invocation]:
        """Those of a file's lines, so that `blast` can check their arguments."""
        return ()

    def assumed_callers(self, path: str) -> Mapping[int, Sequence[Node]]:
        """For some symbols of a file, those that run them although no line says so."""
        return {}

    # --- Helpers ---

    @remembered(())
    def find(self, role: int, kind: str) -> Sequence[Fact]:
        """Its confirmed records of one role and kind, in the whole tree."""
        return [fact for fact in self.tree.find(self.name, role, kind) if self.confirms(fact)]

    @remembered({})
    def declared(self, kind: str) -> Mapping[str, Sequence[Node]]:
        """Its confirmed declarations of a kind, by key."""
        found: dict[str, list[Node]] = {}
        for fact in self.find(DECLARATION, kind):
            found.setdefault(fact.key, []).append(fact.node)
        return found

    def declarations_of(self, node: Node) -> Sequence[Fact]:
        """Its records that declare a symbol."""
        return () if node.index == FILE else self._declarations_in(node.path).get(node.index, ())

    @remembered({})
    def _declarations_in(self, path: str) -> Mapping[int, Sequence[Fact]]:
        found: dict[int, list[Fact]] = {}
        for fact in self.tree.facts(path, DECLARATION, self.name):
            found.setdefault(fact.record.owner, []).append(fact)
        return found
