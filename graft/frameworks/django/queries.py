"""Fields that queries, forms, serializers and admin classes name in keywords and strings."""

from collections.abc import Iterable, Mapping

from graft.frameworks.core.base import URL, Targets, is_within, remembered
from graft.frameworks.core.tree import Fact
from graft.frameworks.core.values import MISSING, UNKNOWN, Absent, Instance, Value, Values
from graft.frameworks.django import query_calls, supplied
from graft.frameworks.django.query_calls import ADMIN, FIELD
from graft.frameworks.django.schema import Schema
from graft.languages.plain.django import ROUTE_NAME
from graft.languages.recorder import Recorder
from graft.model.facts import FILE
from graft.model.graph import Node
from graft.model.records import NOTE

_REWORKING = ("exclude", "rename", "_adjust_kwargs", "_create")
_DESCRIBING = (*Schema.packages, "django_filters", "factory.django")
"""The packages whose classes describe a model."""


class Queries(Schema):
    calls = "register|SerializerMethodField|a?get_(object|list)_or_404"
    keyword_calls = query_calls.KEYWORD_CALLS
    arguments = (
        r"""\((?:[^()=]{0,200}+=){1,20}?(?:(?<=\b(?:source|method)=)|(?<=\bfield_name=))["']"""
    )
    strings = r"""["'](?:(?<=self\.fields\[.)|(?<=self\.cleaned_data\[.))\w"""
    decorators = "register"
    assignments = query_calls.ASSIGNMENTS

    # --- For each blob ---

    @classmethod
    def extract_file(cls, file: Recorder) -> None:
        query_calls.read(file)

    # --- For each tree ---

    def confirms(self, fact: Fact) -> bool:
        """What a query is made on says whether it is Django's."""
        return not self.has_source and (fact.kind == FIELD or super().confirms(fact))

    def targets(self, use: Fact) -> Targets:
        if "/migrations/" in f"/{use.path}":
            return ()  # Its models are those of an earlier time.
        steps, is_lenient = [*use.text("before").split(), use.key], bool(use.text("any"))
        owners: list[Node] = []
        if use.expr("class"):
            owners, models = self._described_by(use)
            may_be_own = len(steps) == 1 and not use.text("is_models")
            own = (self.declared_in(each, use.key) for each in owners if may_be_own)
            if found := [each for each in own if each and not self.is_model(self.parent(each))]:
                # A form's or a serializer's field stands for the model's of that name.
                also = (self._step(model, use.key, False)[0] for model in models)
                return [*found, *(node for node in also if type(node) is Node)]
        else:
            models = self.models_in(self.tree.values(use.path, use.expr("on")))
        answers: list[Node | Absent | None] = []
        for name in steps:
            taken = [self._step(model, name, is_lenient) for model in models]
            answers = [answer for answer, _ in taken]
            models = tuple(dict.fromkeys(model for _, further in taken for model in further))
        if nodes := [each for each in answers if type(each) is Node]:
            return list(dict.fromkeys(nodes))
        is_sure = not use.text("is_hint") and all(map(self._has_only_known_bases, owners))
        if set(answers) == {MISSING} and is_sure:
            return () if owners and use.key in supplied.ADMIN else MISSING
        return UNKNOWN if any(answers) else ()

    def _step(
        self, model: Value, name: str, is_lenient: bool
    ) -> tuple[Node | Absent | None, Values]:
        """What a name means on a model, if it is not Django's own, and the model after it."""
        if model is UNKNOWN:
            return UNKNOWN, (UNKNOWN,)
        if type(model) is Instance:
            for spelled in (name, name.removesuffix("_id")):
                found = self.field_of(model.node, spelled)
                found = found or (self.declared_in(model.node, spelled) if is_lenient else None)
                if found and (spelled == name or self.related(found)):
                    return found, self.related(found)
        if reverse := self.reverse(model, name, True) or self.reverse(model, name):
            return reverse.field, (Instance(reverse.model),)
        if type(model) is not Instance:
            return (None, ()) if name in supplied.USER or name == "id" else (UNKNOWN, (UNKNOWN,))
        is_supplied = self.supplies(model.node, name)
        if is_supplied is False and not self.may_be_added(model.node, name):
            return MISSING, (UNKNOWN,)
        return (None, ()) if is_supplied else (UNKNOWN, (UNKNOWN,))

    def _described_by(self, option: Fact) -> tuple[list[Node], Values]:
        """For a class's option: the class whose own members it may name, and the model."""
        for holder in self.classes(option, "class"):
            is_meta = self.tree.symbol(holder).short == "Meta"
            owner = self.parent(holder) if is_meta else holder
            if self.is_model(owner):
                return [], (Instance(owner),)
            bases = self.tree.bases(owner) if self.is_class(owner) else ()
            if any(is_within(base, _DESCRIBING) for base in bases):
                held = self.attribute(holder, "model") or self.attribute(holder, "queryset")
                if not held and (options := self.declared_in(holder, "Meta")):
                    held = self.attribute(options, "model")
                models = self.models_in(held) or self.administered_by(owner)
                return [owner], models or (UNKNOWN,)
        return [], ()

    def _has_only_known_bases(self, owner: Node) -> bool:
        """An admin class's `form` may have more fields, and a factory may rework its own."""
        is_factory = any(base.startswith("factory.") for base in self.tree.bases(owner))
        holders = filter(None, (owner, self.declared_in(owner, "Meta"))) if is_factory else ()
        if any(self.declared_in(each, name) for each in holders for name in _REWORKING):
            return False
        is_known = all(is_within(base, _DESCRIBING) for base in self.giving_bases(owner))
        return is_known and not any(self.declared_in(owner, name) for name in ("form", "add_form"))

    @remembered({})
    def _administered(self) -> Mapping[Node, Values]:
        found: dict[Node, Values] = {}
        for fact in self.find(NOTE, ADMIN):
            models = self.models_in(self.tree.values(fact.path, fact.expr("model")))
            for admin in self.classes(fact, "class"):
                found[admin] = (*found.get(admin, ()), *models)
        return found

    def administered_by(self, admin: Node) -> Values:
        return self._administered().get(admin, ())

    def admins_at(self, app: str, model: str) -> list[Node]:
        """The classes that serve a model's pages in the admin."""
        return [
            admin
            for admin, models in self._administered().items()
            for each in models
            if (app, model) == self._spelled(each)
        ]

    def _spelled(self, model: Value) -> tuple[str, str]:
        if type(model) is not Instance:
            return ("auth", "user") if model is not UNKNOWN else ("", "")
        return self.app_label(model.node.path), self.tree.symbol(model.node).short.lower()

    def keys(self, node: Node) -> Iterable[tuple[str, str]]:
        if node in self._administered():
            yield from ((URL, "admin"), (ROUTE_NAME, "admin"))
        if self.has_source or node.index == FILE or not self.is_class(self.parent(node)):
            return
        name = self.tree.symbol(node).short
        yield FIELD, name
        if relation := self.relations_in(node.path).get(node.index):
            yield FIELD, f"{name}_id"
            for attribute, in_queries, _ in self.reverse_names(relation):
                yield from ((FIELD, attribute), (FIELD, in_queries))

    def entry(self, node: Node) -> str:
        return "registered with Django's admin" if node in self._administered() else ""


FRAMEWORK = Queries
