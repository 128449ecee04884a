"""The entities that Doctrine's repositories and its entity manager find."""

from collections.abc import Iterable
from typing import ClassVar

from graft.frameworks.core.tree import Fact
from graft.frameworks.core.values import Instance, Member, Typed, Value, Values
from graft.frameworks.php.base import PhpFramework, class_around, is_class
from graft.languages.recorder import Recorder
from graft.model.calls import DECORATOR, Call
from graft.model.graph import Node
from graft.model.records import RESULT

_REPOSITORY = "symfony.doctrine:Repository"
_FINDERS = {"find findOneBy": "T", "findAll findBy": "array[T]"}
_ENTITY, _MANAGED, _GIVEN = "entity", "managed", "repository"


class Doctrine(PhpFramework):
    packages = ("Doctrine",)
    distributions = ("doctrine/orm", "doctrine/doctrine-bundle")
    calls = "__construct|getRepository"
    results = supplied = "getRepository"
    decorators = "Entity"
    library: ClassVar = {_REPOSITORY: ("T", _FINDERS)}

    @classmethod
    def extract(cls, call: Call, file: Recorder) -> None:
        if call.form == DECORATOR:
            if named := call.argument(0, "repositoryClass"):
                file.code.owner = call.subject
                file.computed(_ENTITY, details={"class": named.expr})
        elif call.args and is_class(entity := call.args[-1]):
            if call.name == "getRepository":
                file.result(_GIVEN, details={"class": entity.expr})
            elif owner := class_around(file, call.owner):
                file.code.owner = owner.index
                file.computed(_MANAGED, details={"class": entity.expr})

    def confirms(self, fact: Fact) -> bool:
        return self.tree.depends(fact.path, self.distributions)

    def _pairs(self) -> Iterable[tuple[Node, Node]]:
        """Each entity with its repository's class."""
        for fact in self.find(RESULT, _ENTITY):
            yield from ((fact.node, each) for each in self.classes(fact))
        for fact in self.find(RESULT, _MANAGED):
            if self.extends(fact.node):
                yield from ((each, fact.node) for each in self.classes(fact))

    def value(self, result: Fact) -> Values:
        entities = self.classes(result)
        own = dict.fromkeys(Instance(held) for entity, held in self._pairs() if entity in entities)
        return tuple(own) or tuple(Typed(_REPOSITORY, ((Instance(e),),)) for e in entities)

    def member(self, owner: Value, name: str) -> Values:
        if type(owner) is not Instance or not any(name in each.split() for each in _FINDERS):
            return ()
        found = dict.fromkeys(Instance(e) for e, held in self._pairs() if held == owner.node)
        return (Member(Typed(_REPOSITORY, (tuple(found),)), name),) if found else ()


FRAMEWORK = Doctrine
