"""The keys that Symfony's translator is given, in code and in templates."""

import re

from graft.formats.catalogue import MESSAGE
from graft.frameworks.core.base import Targets
from graft.frameworks.core.tree import Fact
from graft.frameworks.core.values import MISSING, UNKNOWN, Absent
from graft.frameworks.messages.catalogues import catalogues_of
from graft.frameworks.symfony.project import Part
from graft.languages.recorder import Recorder
from graft.model.calls import Call
from graft.model.graph import Node


class Messages(Part):
    calls = "trans|t|TranslatableMessage"

    @classmethod
    def extract(cls, call: Call, file: Recorder) -> None:
        key = call.argument(0, "id", "message")
        if key and bool(call.receiver) == (call.name == "trans"):
            domain = call.argument(2, "domain") or "messages"
            file.use_key(MESSAGE, key, details={"domain": domain})

    def confirms(self, fact: Fact) -> bool:
        return self.is_used(fact.path) and super().confirms(fact)

    def targets(self, use: Fact) -> Targets:
        domains = [use.text("domain") + ending for ending in ("", "+intl-icu")]
        catalogues = catalogues_of(self.tree)
        found = catalogues.find(use.site, use.key, under="translations/", namespaces=domains)
        if found and not isinstance(found, Absent):  # A group of keys is no message.
            found = [n for n in found if not self._is_below(n, use.key)] or MISSING
        is_sentence = not re.fullmatch(r"[\w-]+(?:\.[\w-]+)*", use.key)
        return UNKNOWN if found is MISSING and is_sentence else found  # It is shown as it stands.

    def _is_below(self, message: Node, group: str) -> bool:
        return self.tree.symbol(message).name.startswith(group + ".")


FRAMEWORK = Messages
