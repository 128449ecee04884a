"""pydantic: the environment variables behind settings, and the fields that validators name."""

from collections.abc import Iterable
from typing import cast

from graft.formats import env
from graft.frameworks.core.base import Targets, remembered
from graft.frameworks.core.classes import Classes, class_around
from graft.frameworks.core.tree import Fact
from graft.frameworks.core.values import MISSING, UNKNOWN
from graft.frameworks.env import Environment
from graft.languages.recorder import Recorder
from graft.model import facts as f
from graft.model.calls import ASSIGNMENT, DECORATOR, Argument, Call
from graft.model.facts import FILE
from graft.model.graph import Node
from graft.model.records import NOTE

_VARIABLE, _FIELD, _PREFIX, _HOOK = "settings field", "validated field", "prefix", "validator"
_NAMING_FIELDS = ("field_validator", "field_serializer", "validator")
_HOOKS = ("Config", "model_post_init", "settings_customise_sources", "customise_sources")


class Pydantic(Classes):
    packages = ("pydantic", "pydantic_settings", "sqlmodel")
    decorators = (
        "|".join(_NAMING_FIELDS) + "|(model|root)_validator|model_serializer|computed_field"
    )
    arguments = r"(?<=\bField)\([^()]{0,200}?\b(?:env|alias|validation_alias)="
    assignments = "env_prefix|model_config"

    # --- For each blob ---

    @classmethod
    def extract(cls, call: Call, file: Recorder) -> None:
        if call.form == DECORATOR:
            file.code.owner = call.subject
            file.note(_HOOK, "")
            for name in call.args if call.name in _NAMING_FIELDS else ():
                file.use_key(
                    _FIELD, name, details={"may_lack": "yes" * ("check_fields" in call.keywords)}
                )
        elif call.form == ASSIGNMENT and (owner := class_around(file)):
            given = call.args[0]
            options = given.call.keywords if given.call else given.entries
            prefix = given if call.name == "env_prefix" else options.get("env_prefix")
            if prefix is not None:
                file.code.owner = owner.parent if owner.short == "Config" else owner.index
                file.note(_PREFIX, prefix)

    @classmethod
    def extract_file(cls, file: Recorder) -> None:
        if not file.holds(b"Settings"):
            return
        aliases = {(call.owner, call.assigned): _aliases(call) for call in file.calls}
        for symbol in file.symbols:
            if (
                symbol.parent == FILE
                or symbol.kind not in f.VALUE_KINDS
                or symbol.flags & f.ASSIGNED
            ):
                continue
            owner = file.symbols[symbol.parent]
            heading = file.text[slice(*owner.signature)]
            source = file.text[symbol.start : symbol.end].partition(b"=")[0]
            is_field = symbol.short not in ("model_config", "env_prefix") and symbol.short[0] != "_"
            may_be_settings = b"Settings" in heading or b"Config" in heading.partition(b"(")[2]
            if owner.kind == "class" and may_be_settings and is_field and b"ClassVar" not in source:
                file.code.owner = symbol.index
                own = aliases.get((owner.index, symbol.short))
                for key in [each.string for each in own or ()] or [symbol.short]:
                    details = {"is_alias": "yes" * bool(own)}
                    file.use_key(_VARIABLE, key, line=symbol.line, details=details)

    # --- For each tree ---

    @remembered(False)
    def _is_settings(self, node: Node) -> bool:
        bases = self.tree.bases(node) if self.is_class(node) else ()
        return any(each.startswith("pydantic") and each.endswith(".BaseSettings") for each in bases)

    def _prefix(self, settings: Node) -> str:
        for each in self.tree.supertypes(settings):
            for note in self.tree.facts(each.path, NOTE, self.name):
                if note.kind == _PREFIX and note.node == each:
                    return note.key
        return ""

    def targets(self, use: Fact) -> Targets:
        owner = self.parent(use.node)
        if use.kind == _FIELD:
            return self._validated(owner, use)
        if not self._is_settings(owner):
            return ()
        environment = cast(Environment, self.tree.framework(env.FRAMEWORK))
        classes = () if use.text("is_alias") else (owner, *self.descendants(owner))
        names = sorted({self._prefix(each) + use.key for each in classes}) or [use.key]
        answers = [environment.listing(use.path, name) for name in names]
        return [n for each in answers if isinstance(each, list) for n in each] or answers[0]

    def _validated(self, model: Node, use: Fact) -> Targets:
        if not self.is_class(model) or use.key == "*":
            return ()
        fields = (self.declared_in(each, use.key) for each in (model, *self.descendants(model)))
        if found := list(dict.fromkeys(filter(None, fields))):
            return found
        is_plain = all(each.startswith(self.packages) for each in self.outside_bases(model))
        return MISSING if is_plain and not use.text("may_lack") else UNKNOWN

    def keys(self, node: Node) -> Iterable[tuple[str, str]]:
        symbol = None if node.index == FILE else self.tree.symbol(node)
        if symbol and symbol.kind == env.SETTING:
            yield _VARIABLE, ""
        elif symbol and symbol.kind in f.VALUE_KINDS and symbol.parent != FILE:
            yield _FIELD, symbol.short

    def entry(self, node: Node) -> str:
        notes = self.tree.facts(node.path, NOTE, self.name)
        if any(each.node == node and each.kind == _HOOK and self.confirms(each) for each in notes):
            return "pydantic runs it for a model"
        owner = self.parent(node)
        is_hook = self.is_class(owner) and self.tree.symbol(node).short in _HOOKS
        return "pydantic looks it up on a model" * (is_hook and self.extends(owner))


def _aliases(call: Call) -> list[Argument]:
    given = call.argument(None, "validation_alias", "env", "alias")
    choices = [] if given is None else given.call.args if given.call else given.each
    return [each for each in choices if each.string]


FRAMEWORK = Pydantic
