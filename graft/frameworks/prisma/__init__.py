"""Prisma: the client's models and the fields of its queries and results, bound to the schema."""

from collections.abc import Iterator, Mapping, Sequence

from graft.formats.prisma import FIELD_USE, MODEL, TYPE_USE
from graft.frameworks.core.applications import Applications
from graft.frameworks.core.base import Framework, Targets, remembered
from graft.frameworks.core.tree import Fact, Table
from graft.frameworks.core.values import (
    MISSING,
    UNKNOWN,
    Definition,
    Instance,
    Outside,
    Typed,
    Value,
    Values,
)
from graft.frameworks.prisma import queries
from graft.frameworks.prisma.schema import Schema
from graft.languages.recorder import Recorder
from graft.languages.rules import ancestors, closeness, join
from graft.model.calls import Call
from graft.model.facts import FIELD
from graft.model.graph import Node
from graft.model.patterns import lazy_pattern
from graft.model.records import DECLARATION, NOTE, records_key

_CLIENT = lazy_pattern(r"(?:prisma\.client|generated\.(?:prisma|client))(?:\.Prisma|\.\$Enums)?$")
_INPUTS = (
    *("UncheckedCreateInput", "UncheckedUpdateInput", "UncheckedUpdateManyInput", "CreateInput"),
    *("UpdateInput", "CreateManyInput", "UpdateManyMutationInput", "WhereInput", "Select"),
    *("WhereUniqueInput", "OrderByWithRelationInput", "Include"),
)
"""Of the generated types whose members are a model's fields."""
_NO_FIELD = lazy_pattern(r"^_|^(?:AND|OR|NOT)$")
_DEEPEST_WRAPPER = 4
_OTHER_CLIENTS = lazy_pattern(r"drizzle|mongo|typeorm|sequelize|stripe|kysely")


class Prisma(Framework):
    results = queries.FINDERS
    calls = queries.METHODS
    arguments = (
        r"""(?:<[^()\n]{1,80}>)?\(\s{0,40}(?:["']\w{1,60}["'],\s{0,40})?\{\s{0,40}"""
        r"(?:\.\.\.\w{1,40},\s{0,40})?(?:where|include|select|orderBy)\b"
    )

    @classmethod
    def extract(cls, call: Call, file: Recorder) -> None:
        queries.read_call(call, file)

    @classmethod
    def extract_file(cls, file: Recorder) -> None:
        queries.read_types(file)

    # --- Schemas ---

    @remembered({})
    def _schemas(self) -> Mapping[str, Schema]:
        """By the first file of each. The files of one application are one schema."""
        applications, grouped = Applications(self.tree.view), dict[str, list[str]]()
        for path in self.tree.view.having(records_key(self.name, DECLARATION, MODEL)):
            grouped.setdefault(applications.of(path), []).append(path)
        return {root: Schema(self.tree, sorted(paths)) for root, paths in grouped.items()}

    @remembered(None)
    def _schema(self, path: str) -> Schema | None:
        """That of a file's application, or else of the nearest package that has one."""
        schemas = self._schemas()
        root = next((folder for folder in ancestors(path) if folder in schemas), None)
        if root is None and schemas:
            root = max(sorted(schemas), key=lambda each: closeness(path, each + "/"))
        return None if root is None else schemas[root]

    def tables(self) -> Iterator[Table]:
        return (table for schema in self._schemas().values() for table in schema.tables())

    def migration_folders(self, node: Node) -> Sequence[str]:
        schema, declared = self._schema(node.path), self.declarations_of(node)
        if (
            not schema
            or not declared
            or (declared[0].kind == FIELD and schema.related(declared[0]))
        ):
            return ()
        folders = (join(each, "migrations") for each in list(ancestors(node.path))[:3])
        return [folder for folder in folders if self.tree.view.under(folder)][:1]

    # --- Queries ---

    def confirms(self, fact: Fact) -> bool:
        """The client is generated, so it seldom resolves. It must not resolve to something else."""
        if self._schema(fact.path) is None:
            return False
        evidence = fact.record.evidence
        return not evidence or bool(fact.text("at")) or self._may_be_client(fact.path, evidence)

    @remembered(True)
    def _may_be_client(self, path: str, callee: int) -> bool:
        origins = " ".join(self.tree.origins(path, callee)).lower()
        if "prisma" in origins or _OTHER_CLIENTS.search(origins):
            return "prisma" in origins
        return all("generated" in node.path for node in self.tree.definitions(path, callee))

    def targets(self, use: Fact) -> Targets:
        if (schema := self._schema(use.path)) is None:
            return ()
        if use.kind == TYPE_USE:
            found = schema.model(use.key)
            return [found.declaration.node] if found else MISSING
        name = self._queried(use, 0) if use.text("at") else use.text("model")
        model = schema.follow(name, use.text("path").split())
        return model.field(use.key) if model else ()

    def _queried(self, call: Fact, depth: int) -> str:
        """The model for which a function of the project takes an argument."""
        called = self.tree.values(call.path, call.record.evidence)
        functions = [each.node for each in called if type(each) is Definition]
        for function in functions if depth < _DEEPEST_WRAPPER else ():
            for note in self.tree.facts(function.path, NOTE, self.name):
                if (note.kind, note.node, note.key) == (queries.TAKES, function, call.text("at")):
                    if note.text("model at") == "0":
                        return call.text("first")
                    if (
                        model := self._queried(note, depth + 1)
                        if note.text("at")
                        else note.text("model")
                    ):
                        return model
        return ""

    def keys(self, node: Node) -> Iterator[tuple[str, str]]:
        for declaration in self.declarations_of(node):
            yield FIELD_USE if declaration.kind == FIELD else TYPE_USE, declaration.key
            if declaration.kind == FIELD:
                notes = self.tree.facts(node.path, NOTE, self.name)
                yield from (
                    (FIELD_USE, n.key) for n in notes if declaration.key in n.text("fields").split()
                )

    # --- Rows, and the types that the client exports ---

    def value(self, result: Fact) -> Values:
        schema = self._schema(result.path)
        if not (model := schema and schema.model(result.key)):
            return ()
        held: Values = (Instance(model.declaration.node),)
        held = (Typed("Array", (held,)),) if result.text("many") else held
        return (Typed("Promise", (held,)),) if result.text("promised") else held

    def answers_for(self, outside: str) -> bool:
        return bool(_CLIENT.search(outside))

    def extends(self, node: Node) -> bool:
        return bool(self.declarations_of(node))

    def member_from(self, path: str, owner: Value, name: str) -> Values:
        if type(owner) is not Outside:
            return (UNKNOWN,) if _NO_FIELD.search(name) else ()
        if (schema := self._schema(path)) is None or not name[:1].isupper():
            return ()
        is_input = owner.name.endswith(".Prisma")
        for each in (
            (name.removesuffix(e) for e in _INPUTS if name.endswith(e)) if is_input else [name]
        ):
            if model := schema.model(each):
                return (Definition(model.declaration.node),)
        return () if is_input or name.startswith("Prisma") else (MISSING,)

    def names(self, node: Node) -> Iterator[str]:
        models = (each.key for each in self.declarations_of(node) if each.kind == MODEL)
        return (model + ending for model in models for ending in _INPUTS)


FRAMEWORK = Prisma
