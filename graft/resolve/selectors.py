"""What iterating, subscripting, awaiting or entering a value gives."""

from typing import TYPE_CHECKING

from graft.model import facts as f
from graft.resolve import library
from graft.resolve.unit import Entity, Unit
from graft.resolve.values import (
    AS_CALLEE,
    AS_VALUE,
    UNKNOWN,
    Foreign,
    Instance,
    TypeVar,
    Value,
    Values,
    merged,
)

if TYPE_CHECKING:
    from graft.resolve.evaluator import Evaluator

_DEEPEST_DEREF = 4


class Selectors:
    def __init__(self, resolver: "Evaluator") -> None:
        self._resolver = resolver

    def part(self, unit: Unit, whole: Value, selector: str | int, depth: int = 0) -> Values:
        if selector == f.TYPE:
            return (Foreign("type", ((whole,),)),)
        if selector == f.LENT:
            return ()
        if selector == f.HOST:
            return self._resolver.frameworks.member(unit, whole, f.HOST) or UNKNOWN
        if depth > _DEEPEST_DEREF:
            return UNKNOWN
        if selector == f.LEAF:
            items = library.member(unit.rules, whole, f.EACH) if type(whole) is Foreign else None
            if items is None:
                return (whole,)
            return merged([self.part(unit, one, selector, depth + 1) for one in items.result()])
        if type(whole) is Foreign:
            return self._foreign_part(unit, whole, selector, depth)
        if type(whole) is Entity and whole.kind in f.TYPE_KINDS:
            if each := self._stated(unit, Instance(whole), f.EACH):
                return each if selector in (f.EACH, f.ITEM) else UNKNOWN
            if selector == f.ITEM:
                return (whole,)
        instances = whole.bound if type(whole) is TypeVar else (whole,)
        if len(instances) != 1 or type(instances[0]) is not Instance:
            if type(whole) is TypeVar and instances:
                return merged([self.part(unit, each, selector, depth + 1) for each in instances])
            return (whole,) if selector == f.AWAIT else UNKNOWN
        instance = instances[0]
        if isinstance(selector, int) and (field := self._stated(unit, instance, selector)):
            return field
        protocols = instance.entity.unit.rules.protocols
        for protocol in (selector,) if isinstance(selector, str) else (f.ITEM, f.EACH):
            steps = ("<next>", f.EACH) if depth and protocol == f.EACH else (protocol,)
            for step, name in ((s, n) for s in steps for n in protocols.get(s, ())):
                if found := self._resolver.members.on(instance, name, AS_CALLEE, whole):
                    result = self._resolver.calls.result(unit, found, 0)
                    follow = f.EACH if step == f.EACH else f.AWAIT
                    if step == f.ITEM:
                        return result
                    return merged([self.part(unit, each, follow, depth + 1) for each in result])
        for base in self._resolver.members.ancestry(instance):
            if type(base) is Foreign and (base.args or library.knows(unit.rules, base.name)):
                return self._foreign_part(unit, base, selector, depth)
        is_pointer = selector == f.ITEM and unit.rules.pointers
        return (whole,) if is_pointer or selector in (f.AWAIT, f.ENTER) else UNKNOWN

    def _stated(self, unit: Unit, instance: Instance, selector: str | int) -> Values:
        found = self._resolver.members.on(instance, f.selected(selector), AS_VALUE, instance)
        return self._resolver.contents(unit, found[:1]) if found else ()

    def _foreign_part(self, unit: Unit, whole: Foreign, selector: str | int, depth: int) -> Values:
        if whole.name == "tuple" and selector not in (f.AWAIT, f.ENTER):
            if isinstance(selector, int):
                return whole.args[selector] if selector < len(whole.args) else UNKNOWN
            return merged(whole.args)
        name = selector if isinstance(selector, str) else f.ITEM
        if found := library.member(unit.rules, whole, name):
            return found.result()
        if (
            isinstance(selector, int)
            and selector < len(whole.args) > 1
            and library.knows(unit.rules, whole.name)
        ):
            return whole.args[selector]  # A pair.
        if found := library.member(unit.rules, whole, "<deref>"):
            inner = found.result()
            return merged([self.part(unit, each, selector, depth + 1) for each in inner])
        if name == f.AWAIT and whole.name == "Awaitable" and whole.args:
            return merged([self.part(unit, each, name, depth + 1) for each in whole.args[0]])
        if name in (f.AWAIT, f.ENTER):
            return (whole,)
        if len(whole.args) == 1:
            return whole.args[0]
        return (Foreign(""),) if unit.rules.foreign_results and not whole.args else UNKNOWN
