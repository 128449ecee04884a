"""The fields of a form. They use the properties of its `data_class`, and templates print them."""

import re
from collections.abc import Iterable, Mapping
from typing import ClassVar

from graft.formats.twig.vocabulary import ATTRIBUTE, FORM
from graft.frameworks.core.base import Targets, remembered
from graft.frameworks.core.tree import Fact
from graft.frameworks.core.values import MISSING, UNKNOWN, Instance, Typed, Value, Values
from graft.frameworks.php.base import class_around, first_of, holder, is_class
from graft.frameworks.symfony.project import Part
from graft.languages.recorder import Details, Recorder
from graft.model import facts as f
from graft.model.calls import Call
from graft.model.graph import Node
from graft.model.records import DECLARATION, NOTE, Label

_FIELD, _CHILD, _DATA = "form field", "form child", "data class"
_READERS = ("get", "is", "has", "can", "")


class Forms(Part):
    calls = "add|get|create|setDefaults?|createForm"
    results = supplied = "createForm"
    library: ClassVar = {FORM: ("T", {"createView handleRequest submit setData": f"{FORM}[T]"})}

    @classmethod
    def extract(cls, call: Call, file: Recorder) -> None:
        form = class_around(file, call.owner)
        if form is None or not call.args:
            return
        own = file.code.definition(form)
        if call.name == "createForm":
            if is_class(call.args[0]):
                file.result(FORM, details={"class": call.args[0].expr})
        elif call.name == "get":
            if call.receiver and call.args[0].string and "form" in holder(call).lower():
                file.use_key(_CHILD, call.args[0], details={"of": call.receiver.expr})
        elif call.name.startswith("setDefault"):
            is_single = call.string(0) == "data_class"
            stated = call.argument(1) if is_single else call.args[0].entries.get("data_class")
            if stated and is_class(stated):
                file.code.owner = form.index
                file.note(_DATA, "", details={"class": stated.expr})
        elif _adds_to_the_form(call) and (name := call.args[0].string):
            if call.name == "add":
                _use_property(call, file, own)
            file.code.owner = form.index
            file.declare(f.FIELD, name, span=call.args[0].span)

    def confirms(self, fact: Fact) -> bool:
        return self.is_used(fact.path)

    def label(self, declaration: Fact) -> Label | None:
        form = self.owner_of(declaration.node)
        return form and Label(f"{self.tree.symbol(form).name}.{declaration.key}", f.FIELD)

    def value(self, result: Fact) -> Values:
        return tuple(Typed(FORM, ((Instance(each),),)) for each in self.classes(result))

    def fields(self, forms: Iterable[Value], name: str) -> list[Node]:
        """Those of a name that some forms, or their views, have."""
        types = (t for e in forms if type(e) is Typed and e.name == FORM for t in e.args[:1])
        owners = (s for held in types for e in self.types_in(held) for s in self.tree.supertypes(e))
        return [node for owner in owners for node in self._fields(owner).get(name, ())]

    @remembered({})
    def _fields(self, form: Node) -> Mapping[str, list[Node]]:
        found: dict[str, list[Node]] = {}
        for fact in self.tree.facts(form.path, DECLARATION, self.name):
            if self.owner_of(fact.node) == form:
                found.setdefault(fact.key, []).append(fact.node)
        return found

    def targets(self, use: Fact) -> Targets:
        if use.kind == _CHILD:
            # A listener or a parent type may add fields, so none is ever missing.
            return self.fields(self.tree.values(use.path, use.expr("of")), use.key) or UNKNOWN
        forms = (each for form in self.classes(use) for each in self.tree.supertypes(form))
        notes = (n for e in forms for n in self.tree.facts(e.path, NOTE, self.name) if n.node == e)
        owners = next(map(self.classes, notes), [])
        if not owners:
            return UNKNOWN
        name = "".join(word[:1].upper() + word[1:] for word in use.key.split("_"))
        lower = name[:1].lower() + name[1:]
        readers = (prefix + name if prefix else lower for prefix in _READERS)
        found = next(filter(None, (self.declared_member(owners[0], each) for each in readers)), [])
        found = [*found, *self.declared_member(owners[0], "set" + name)]
        found = found or self.declared_member(owners[0], use.key, f.FIELD)
        is_sure = self.is_closed(owners[0]) and not self.tree.subtypes(owners[0])
        return found or (MISSING if is_sure and not use.text("optional") else UNKNOWN)

    def keys(self, node: Node) -> Iterable[tuple[str, str]]:
        for field in self.declarations_of(node):
            yield from ((_CHILD, field.key), (ATTRIBUTE, field.key))
        if node.path.endswith(".php") and self.owner_of(node):
            name = self.tree.symbol(node).short
            yield _FIELD, name
            yield _FIELD, re.sub("^(?:[gs]et|is|has|can)(?=[A-Z])", "", name)


def _adds_to_the_form(call: Call) -> bool:
    is_nested = any(each.name in ("create", "get") for each in call.earlier())
    return holder(first_of(call)) == "$builder" and not is_nested


def _use_property(call: Call, file: Recorder, form: int) -> None:
    given = call.argument(2, "options")
    if not given or given.entries.keys().isdisjoint(("mapped", "property_path", "getter")):
        is_plain = not given or bool(given.pairs)
        is_button = re.search("Submit|Button|Reset", "".join(a.spelling for a in call.args))
        details: Details = {"class": form, "optional": "yes" * bool(is_button or not is_plain)}
        file.use_key(_FIELD, call.args[0], details=details)


FRAMEWORK = Forms
