"""The fields of a form, which read and write the properties of its `data_class`."""

import re
from collections.abc import Iterable

from graft.frameworks.core.base import Targets
from graft.frameworks.core.tree import Fact
from graft.frameworks.core.values import MISSING, UNKNOWN
from graft.frameworks.php.base import class_around, first_of, holder, is_class
from graft.frameworks.symfony.project import Part
from graft.languages.recorder import Details, Recorder
from graft.model import facts as f
from graft.model.calls import Call
from graft.model.graph import Node
from graft.model.records import NOTE

_FIELD, _DATA = "form field", "data class"
_READERS = ("get", "is", "has", "can", "")


class Forms(Part):
    calls = "add|setDefaults?"

    @classmethod
    def extract(cls, call: Call, file: Recorder) -> None:
        form = class_around(file, call.owner)
        if form is None or not call.args:
            return
        own = file.code.definition(form)
        if call.name != "add":
            is_single = call.string(0) == "data_class"
            stated = call.argument(1) if is_single else call.args[0].entries.get("data_class")
            if stated and is_class(stated):
                file.code.owner = form.index
                file.note(_DATA, "", details={"class": stated.expr})
        elif holder(first_of(call)) == "$builder" and call.args[0].string:
            given = call.argument(2, "options")
            options = given.entries if given else {}
            is_nested = any(each.name in ("create", "get") for each in call.earlier())
            if not is_nested and options.keys().isdisjoint(("mapped", "property_path", "getter")):
                is_plain = not given or bool(given.pairs)
                is_button = re.search("Submit|Button|Reset", "".join(a.spelling for a in call.args))
                is_optional = bool(is_button or not is_plain)
                details: Details = {"class": own, "optional": "yes" * is_optional}
                file.use_key(_FIELD, call.args[0], details=details)

    def confirms(self, fact: Fact) -> bool:
        return self.is_used(fact.path)

    def targets(self, use: Fact) -> Targets:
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
        if node.path.endswith(".php") and self.owner_of(node):
            name = self.tree.symbol(node).short
            yield _FIELD, name
            yield _FIELD, re.sub("^(?:[gs]et|is|has|can)(?=[A-Z])", "", name)


FRAMEWORK = Forms
