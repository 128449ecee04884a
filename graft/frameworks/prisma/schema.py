"""The models of one Prisma schema, which may be spread over several files."""

from collections.abc import Iterable, Iterator

from graft.formats.prisma import COMPOUND, ENUM, FRAMEWORK, MODEL
from graft.frameworks.core.base import Targets
from graft.frameworks.core.tree import Fact, Table, Tree
from graft.frameworks.core.values import MISSING, UNKNOWN
from graft.model.records import DECLARATION, NOTE
from graft.model.tuples import NamedTuple


class Model(NamedTuple):
    """Or an enum."""

    declaration: Fact
    fields: dict[str, Fact]
    compounds: dict[str, list[str]]

    def field(self, name: str) -> Targets:
        if found := [
            self.fields[n].node for n in self.compounds.get(name, [name]) if n in self.fields
        ]:
            return found
        return UNKNOWN if self.declaration.text("open") else MISSING


class Schema:
    def __init__(self, tree: Tree, paths: Iterable[str]) -> None:
        self._models: dict[str, Model] = {}
        for path in paths:
            blocks: dict[int, Model] = {}
            for fact in tree.facts(path, DECLARATION, FRAMEWORK):
                if fact.kind in (MODEL, ENUM):
                    blocks[fact.record.owner] = self._models[_delegate(fact.key)] = Model(
                        fact, {}, {}
                    )
                else:
                    blocks[tree.symbol(fact.node).parent].fields[fact.key] = fact
            for fact in tree.facts(path, NOTE, FRAMEWORK):
                if fact.kind == COMPOUND:
                    blocks[fact.record.owner].compounds[fact.key] = fact.text("fields").split()

    def model(self, name: str) -> Model | None:
        """By its own name, or by the one that it has on the client."""
        return self._models.get(_delegate(name))

    def related(self, field: Fact) -> Model | None:
        model = self.model(field.text("type"))
        return model if model and model.declaration.kind == MODEL else None

    def follow(self, start: str, path: Iterable[str]) -> Model | None:
        """None if a step is no relation: what is inside a Json field is nobody's."""
        model = self.model(start)
        for step in path:
            if model and step not in model.compounds:
                model = self.related(model.fields[step]) if step in model.fields else None
        return model

    def tables(self) -> Iterator[Table]:
        for model in self._models.values():
            if name := model.declaration.text("table"):
                stored = (each for each in model.fields.values() if not self.related(each))
                columns = {each.text("column"): each.node for each in stored}
                yield Table(
                    model.declaration.node, name, columns, not model.declaration.text("open")
                )


def _delegate(name: str) -> str:
    return name[:1].lower() + name[1:]
