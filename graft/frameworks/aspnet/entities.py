"""The entities of Entity Framework's contexts, and where their migrations are."""

import re
from collections.abc import Iterator, Sequence

from graft.frameworks.aspnet.project import AspNet
from graft.frameworks.core.base import remembered
from graft.frameworks.core.tree import Table
from graft.frameworks.core.values import Instance, Typed
from graft.languages.recorder import Recorder
from graft.languages.rules import folder_of
from graft.model import facts as f
from graft.model.facts import FILE
from graft.model.graph import Node
from graft.model.records import NOTE

_SET, _SNAPSHOT = "set", "snapshot"


class Entities(AspNet):
    @classmethod
    def extract_file(cls, file: Recorder) -> None:
        for symbol in file.symbols:
            file.code.owner, heading = symbol.index, file.text[slice(*symbol.signature)]
            if symbol.kind == "class" and b": ModelSnapshot" in heading:
                file.note(_SNAPSHOT, "", line=symbol.line)
            elif b"DbSet<" in heading and (symbol.kind == f.FIELD or symbol.flags & f.PROPERTY):
                file.note(_SET, symbol.short, line=symbol.line, details={"set": symbol.value})

    @remembered({})
    def _entities(self) -> dict[Node, str]:
        """Each with the name of its set."""
        return {
            entity.node: note.key
            for note in self.tree.find(self.name, NOTE, _SET)
            for held in self.tree.values(note.path, note.expr("set"))
            if type(held) is Typed and held.args
            for entity in held.args[0]
            if type(entity) is Instance
        }

    def _stored(self, entity: Node) -> Iterator[Node]:
        """Its public properties that can be set, but for collections."""
        for path, owner in self.lineage(entity):
            for index, symbol in enumerate(self.tree.view.outline(path)):
                if symbol.parent == owner and symbol.kind == f.FIELD:
                    source = self.tree.view.source(path)[symbol.start : symbol.end]
                    is_skipped = re.search(rb"NotMapped|static |(?:Collection|List|Set)<", source)
                    if re.search(rb"\b(?:set|init);", source) and not is_skipped:
                        yield Node(path, index)

    def model_tables(self) -> Iterator[Table]:
        """Fluent mappings may rename any of this, so raw SQL is not bound to it."""
        for entity, name in self._entities().items():
            columns = {self.tree.symbol(each).short: each for each in self._stored(entity)}
            yield Table(entity, name, columns, is_whole=False)

    def migration_folders(self, node: Node) -> Sequence[str]:
        if node.index == FILE or not node.path.endswith(".cs"):
            return ()
        entities = (each for each in self.family(self.parent(node)) if each in self._entities())
        if not any(node in self._stored(each) for each in entities):
            return ()
        snapshots = self.tree.find(self.name, NOTE, _SNAPSHOT)
        return list(dict.fromkeys(folder_of(each.path) for each in snapshots))


FRAMEWORK = Entities
