"""Keys of message bundles: `MessageSource`, errors' codes, constraints' messages, `#{key}`."""

import posixpath
import re
from collections.abc import Iterable, Mapping, Sequence

from graft.frameworks.core.base import Targets, remembered
from graft.frameworks.core.tree import Fact
from graft.frameworks.core.values import MISSING, UNKNOWN
from graft.frameworks.spring.project import Spring, spring
from graft.languages.plain.spring import BUNDLE_KEY, MESSAGE
from graft.languages.recorder import Recorder
from graft.model.calls import DECORATOR, STRING, Call
from graft.model.graph import Node
from graft.model.patterns import lazy_pattern
from graft.model.records import DECLARATION, HOLE, NOTE

_BASENAME = "basename"
_CODES = {"reject": 0, "rejectValue": 1, "rejectIfEmpty": 2, "rejectIfEmptyOrWhitespace": 2}
"""The position of an error's code."""
_MESSAGE_ELEMENT = lazy_pattern(rb"message(?:\s*=|\(\)\s+default)\s*$")
_ANY_BUNDLE, _CONSTRAINT = "any", "constraint"


class Messages(Spring):
    packages = (*spring("context", "validation"), "java.util.ResourceBundle")
    calls = "|".join([*_CODES, "getMessage", "getString", "(?:set|add)Basenames?"])
    strings = r'"\{[\w.-]{1,200}\}'

    @classmethod
    def extract(cls, call: Call, file: Recorder) -> None:
        if call.form == DECORATOR or not call.args:
            return
        if call.form == STRING:
            before = file.text[max(call.span.start - 40, 0) : call.span.start]
            if _MESSAGE_ELEMENT.search(before) and (key := (call.string(0) or "").strip("{}")):
                file.use_key(BUNDLE_KEY, key, details={"bundle": _CONSTRAINT})
        elif "Basename" in call.name:
            for given in call.args:
                file.note(_BASENAME, given)
        elif call.name in _CODES:
            rest = call.args[_CODES[call.name] :]
            has_default = bool(rest[1:]) and rest[-1].spelling != "null"
            for code in rest[:1]:
                details = {"is_code": "yes", "is_optional": "yes" * has_default}
                file.use_key(BUNDLE_KEY, code, details=details)
        elif call.name == "getMessage":
            has_default = any(each.is_text for each in call.args[1:3])
            file.use_key(BUNDLE_KEY, call.args[0], details={"is_optional": "yes" * has_default})
        elif file.holds(b"ResourceBundle") and len(call.args) == 1:
            file.use_key(BUNDLE_KEY, call.args[0], details={"bundle": _ANY_BUNDLE})

    def targets(self, use: Fact) -> Targets:
        key, by_key = use.key, self._by_key()
        found = list(by_key.get(key, ()))
        if use.text("is_code"):
            # `required.owner.name` and `required.name` are tried before `required`.
            found += [fact for each in self._by_code().get(key, ()) for fact in by_key[each]]
        found = [fact for fact in found if self._is_read(fact.path, use)]
        if found := self.nearest(use.site, found):
            return [fact.node for fact in found]
        return UNKNOWN if HOLE in key or use.text("is_optional") else MISSING

    def _is_read(self, path: str, use: Fact) -> bool:
        name = re.sub(r"(?:_en(?:_\w+)?)?\.properties$", "", path)
        if use.text("bundle") == _ANY_BUNDLE or name == posixpath.splitext(use.site)[0]:
            return True
        names = [*self._basenames(use.site), *["ValidationMessages"] * bool(use.text("bundle"))]
        return any(HOLE in each or f"/{name}".endswith("/" + each) for each in names)

    @remembered(())
    def _basenames(self, path: str) -> Sequence[str]:
        names = (self.configured(path, "spring.messages.basename") or "messages").split(",")
        names += [
            note.key for note in self.nearest(path, self.tree.find(self.name, NOTE, _BASENAME))
        ]
        return [each.rpartition(":")[2].strip(" /").replace(".", "/") for each in names]

    @remembered({})
    def _by_key(self) -> Mapping[str, Sequence[Fact]]:
        found: dict[str, list[Fact]] = {}
        for fact in self.tree.find(self.name, DECLARATION, MESSAGE):
            found.setdefault(fact.key, []).append(fact)
        return found

    @remembered({})
    def _by_code(self) -> Mapping[str, Sequence[str]]:
        found: dict[str, list[str]] = {}
        for key in self._by_key():
            for code in _codes(key)[1:]:
                found.setdefault(code, []).append(key)
        return found

    def keys(self, node: Node) -> Iterable[tuple[str, str]]:
        return [(BUNDLE_KEY, c) for each in self.declarations_of(node) for c in _codes(each.key)]


def _codes(key: str) -> list[str]:
    """A key, and the errors' codes that it may serve, which lack the object and the field."""
    return list(dict.fromkeys(key.rsplit(".", count)[0] for count in range(3)))


FRAMEWORK = Messages
