"""Spring Data's repositories: what their bases supply, and the queries in their methods' names."""

import re
from collections.abc import Iterable, Iterator
from typing import ClassVar

from graft.frameworks.core.annotations import Annotations
from graft.frameworks.core.base import Targets
from graft.frameworks.core.tree import Fact
from graft.frameworks.core.values import MISSING, UNKNOWN, Instance, Member, Typed, Value, Values
from graft.frameworks.spring.project import OBJECT_METHODS, Spring, spread, spring
from graft.languages.recorder import Recorder
from graft.model import facts as f
from graft.model.facts import FILE
from graft.model.graph import Node
from graft.model.patterns import lazy_pattern

_DERIVED, _REPOSITORY = "derived property", "repository"
_OWN = "spring.repositories:"
_CRUD = """save saveAll findById existsById findAll findAllById count deleteById delete
deleteAllById deleteAll findByIdOrNull findOne exists"""
_EXAMPLE = "findOne findAll count exists findBy"
_SUPPLIED = {
    name: frozenset(members.split())
    for name, members in spread(
        {
            "Repository Serializable": "",
            "CrudRepository ListCrudRepository PagingAndSortingRepository CassandraRepository "
            "ListPagingAndSortingRepository": _CRUD,
            "ReactiveCrudRepository ReactiveSortingRepository CoroutineCrudRepository "
            "CoroutineSortingRepository": _CRUD,
            "JpaRepository": f"""{_CRUD} {_EXAMPLE} flush saveAndFlush saveAllAndFlush getOne
                getById getReferenceById deleteInBatch deleteAllInBatch deleteAllByIdInBatch""",
            "MongoRepository ReactiveMongoRepository R2dbcRepository": f"{_CRUD} {_EXAMPLE} insert",
            "ElasticsearchRepository": f"{_CRUD} searchSimilar",
            "QueryByExampleExecutor QuerydslPredicateExecutor": _EXAMPLE,
            "JpaSpecificationExecutor": f"{_EXAMPLE} delete update",
            "RevisionRepository": "findLastChangeRevision findRevision findRevisions",
        }
    ).items()
}
_QUERY = lazy_pattern(
    r"(?:find|read|get|query|search|stream|count|exists|delete|remove)(?:[A-Z]\w*?)??By([A-Z]\w*)"
)
_OPERATOR = lazy_pattern(
    r"(?<=.)(?:Is)?(?:Not)?(?:Between|Null|LessThan(?:Equal)?|GreaterThan(?:Equal)?|Before|After|Like"
    r"|Start(?:ing|s)With|End(?:ing|s)With|Empty|Contain(?:ing|s)|In|Near|Within|Matches|Exists"
    r"|(?:Matches)?Regex|True|False|Equals)?$"
)
_LONGEST_NAME = 400


class Repositories(Spring):
    packages = spring("data")
    decorators = r"\w*Query|Procedure|Aggregation"
    library: ClassVar = {
        f"{_OWN}Repository": (
            "T",
            {
                "save saveAndFlush getOne getById getReferenceById findByIdOrNull insert": "T",
                "findById findOne": "Optional[T]",
                "saveAll saveAllAndFlush findAllById": "List[T]",
                "findAll": f"{_OWN}Page[T]",
            },
        ),
        f"{_OWN}Page": (
            "T",
            {
                "<each> get getFirst getLast first last": "T",
                "getContent toList": "List[T]",
                "content": "=List[T]",
                "stream": "Stream[T]",
                "iterator": "Iterator[T]",
                "map": f"((T) -> R) -> {_OWN}Page[R]",
                "filter": "((T) -> R) -> Self",
                "forEach removeIf": "((T) -> R) -> void",
            },
        ),
    }
    types: ClassVar = {
        f"org.springframework.data.{name}": f"{_OWN}Page"
        for name in ("domain.Page", "domain.Slice", "domain.Window", "util.Streamable")
    }

    @classmethod
    def extract_file(cls, file: Recorder) -> None:
        annotations, holders = Annotations(file), set()
        for symbol in file.symbols:
            heading = file.text[slice(*symbol.signature)] if symbol.kind == "interface" else b""
            file.code.owner = symbol.index
            if re.search(rb"(?:Repository|Repo|Dao|DAO)\s*<", heading):
                holders.add(symbol.index)
                file.note(_REPOSITORY, "", line=symbol.line)
            elif symbol.parent in holders and symbol.flags & f.ABSTRACT:
                is_stated = symbol.index in annotations.by_symbol
                for path in () if is_stated else _paths(symbol.short):
                    file.use_key(_DERIVED, path, line=symbol.line)

    def member(self, owner: Value, name: str) -> Values:
        if type(owner) is not Instance or name in OBJECT_METHODS:
            return ()
        bases = self.outside_bases(owner.node)
        known = [_SUPPLIED.get(base) for base in bases]
        if not any(each is not None and name in each for each in known):
            return () if None in known else (MISSING,)
        stored = tuple(map(Instance, self.stored(owner.node))) or (*owner.args, (UNKNOWN,))[0]
        if any(re.match("Reactive|Coroutine|R2dbc", base) for base in bases):
            stored = (UNKNOWN,)
        return (Member(Typed(f"{_OWN}Repository", (stored,)), name),)

    def targets(self, use: Fact) -> Targets:
        repository = self.parent(use.node)
        entities = self.stored(repository) if self.extends(repository) else []
        for entity in entities:
            # A field may end like an operator, as `loggedIn` does.
            for path in dict.fromkeys((_OPERATOR.sub("", use.key, count=1), use.key)):
                if found := self._follow(entity, path):
                    return found[::-1]
        return (MISSING if all(map(self.is_whole, entities)) else UNKNOWN) if entities else ()

    def _follow(self, holder: Node, path: str, depth: int = 0) -> list[Node]:
        """The fields of `AddressZipCode`. The longest first name that leads somewhere wins."""
        cuts = [match.start() for match in re.finditer(r"(?<!_)[A-Z]|_|$", path) if match.start()]
        for cut in reversed(cuts) if depth < 6 else ():
            head, rest = path[:cut], path[cut:].lstrip("_")
            for field in self.field(holder, head[0].lower() + head[1:]) or self.field(holder, head):
                related = self.related(field)
                if not rest or (not related and UNKNOWN in self.held_by(field)):
                    return [field]
                if related and (below := self._follow(related[0], rest, depth + 1)):
                    return [field, *below]
        return []

    def keys(self, node: Node) -> Iterable[tuple[str, str]]:
        if node.index == FILE or not self.is_jvm(node.path):
            return ()
        symbol = self.tree.symbol(node)
        return [(_DERIVED, "")] * (symbol.kind == f.FIELD or symbol.short.startswith("get"))

    def entry(self, node: Node) -> str:
        is_ours = self.notes_on(node, _REPOSITORY) and self.extends(node)
        return "a repository that Spring Data implements" if is_ours else ""


def _paths(method: str) -> Iterator[str]:
    """Each property in a query's name, with its operator."""
    query = _QUERY.fullmatch(method) if len(method) <= _LONGEST_NAME else None
    if query is None or method in _SUPPLIED["JpaRepository"]:
        return
    criteria, _, order = re.sub(r"(?:All)?Ignor(?:e|ing)Case", "", query[1]).partition("OrderBy")
    yield from filter(None, re.split(r"(?:And|Or)(?=[A-Z])", criteria))
    yield from filter(None, re.split(r"(?:Asc|Desc)(?=[A-Z]|$)", order))


FRAMEWORK = Repositories
