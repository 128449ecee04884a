"""What the variables of a Django template hold: the values that its views and includers pass."""

from collections.abc import Iterator
from functools import cached_property
from typing import ClassVar, cast

from graft.frameworks.contexts import CONTEXTS, NOT_OURS, Contexts, Engine, known_values
from graft.frameworks.core.base import remembered
from graft.frameworks.core.tree import Fact
from graft.frameworks.core.values import (
    UNKNOWN,
    Absent,
    Definition,
    Instance,
    Member,
    Returns,
    Typed,
    Value,
    Values,
)
from graft.frameworks.django import project
from graft.frameworks.django.project import nodes_in
from graft.frameworks.django.schema import QUERYSET, REQUEST, Schema
from graft.frameworks.django.tags import Tags
from graft.frameworks.django.templates import Templates
from graft.languages.plain import django as language
from graft.languages.plain import jinja
from graft.languages.plain.django import VALUE
from graft.languages.recorder import Recorder
from graft.model.calls import Call
from graft.model.facts import FILE
from graft.model.graph import Node
from graft.model.records import KEY_USE, NOTE

_OBJECT_NAME = "context_object_name"
_LISTING = language.words(
    """ListView MultipleObjectMixin ArchiveIndexView YearArchiveView MonthArchiveView
    WeekArchiveView DayArchiveView TodayArchiveView FilterView SingleTableView"""
)
"""The last two are django-filter's and django-tables2's."""
_GROUP = f"{language.CONTEXT}:Group"


class Context(Schema):
    library: ClassVar = {_GROUP: ("K V", {"grouper": "=K", "list": "=V"})}
    assignments = _OBJECT_NAME

    @classmethod
    def extract(cls, call: Call, file: Recorder) -> None:
        file.note(_OBJECT_NAME, call.args[0])

    # --- Reading ---

    def confirms(self, fact: Fact) -> bool:
        return True

    @cached_property
    def _contexts(self) -> Contexts:
        return cast(Contexts, self.tree.framework(CONTEXTS))

    def value(self, result: Fact) -> Values:
        templates = cast(Templates, self.tree.framework(language.TEMPLATES))
        if self.has_source or not self._contexts.python or not templates.owns(result.path):
            is_jinjas = cast(Engine, self.tree.framework(jinja.TEMPLATES)).owns(result.path)
            return NOT_OURS if is_jinjas else ()
        if result.kind == language.VARIABLE:
            return known_values(self._variable(result.path, result.key))
        if result.kind in (language.FILTER, language.TAG):
            found = cast(Tags, self.tree.framework(language.TAGS)).targets(result)
            functions = () if isinstance(found, Absent) else map(Definition, found[:1])
            return known_values(self.tree.call(self._contexts.python, tuple(functions)))
        wholes = self.tree.values(result.path, result.expr("of"))
        if result.kind == language.EACH:
            return known_values(self.tree.each(self._contexts.python, wholes))
        if result.kind == language.GROUPS:
            by = self.tree.values(result.path, result.expr("by"))
            return (Typed("list", ((Typed(_GROUP, (by, wholes)),),)),)
        return known_values(
            value for whole in wholes for value in self._attribute(whole, result.key)
        )

    def _attribute(self, whole: Value, name: str) -> Iterator[Value]:
        """A template calls whatever it can."""
        for held in self.tree.read(
            self._contexts.python, self.tree.member(self._contexts.python, whole, name)
        ):
            is_function = type(held) is Definition and not self.is_class(held.node)
            if is_function or type(held) in (Returns, Member):
                yield from self.tree.call(self._contexts.python, (held,))
            else:
                yield held

    def extends(self, node: Node) -> bool:
        return False

    # --- Variables ---

    @remembered(())
    def _variable(self, template: str, name: str) -> Values:
        found: list[Value] = []
        for user, line in self.tree.users(Node(template, FILE)):
            if not user.path.endswith(".py"):
                found += self._from_template(user.path, line, name)
            elif user.index != FILE and self.tree.symbol(user).kind in ("constant", "variable"):
                found += self._contexts.given_to(user, name)  # It holds the template, once loaded.
            elif self.is_class(owner := user) or self.is_class(owner := self.parent(user)):
                found += self._contexts.passed(user, line, name) or self._from_view(owner, name)
            else:
                found += self._contexts.passed(user, line, name) or self._contexts.returned_by(
                    user, name
                )
        known = known_values(found)
        is_given = known != (UNKNOWN,) or (found and name != "request")
        return known if is_given else self._from_settings(template, name)

    def _from_template(self, path: str, line: int, name: str) -> Values:
        for use in self.tree.facts(path, KEY_USE, language.TEMPLATES):
            if use.line == line and (given := use.expr(VALUE + name)):
                return self.tree.values(path, given)
            if use.line == line and use.text("only"):
                return ()
        return self._variable(path, name)

    def _from_view(self, view: Node, name: str) -> Values:
        """What a class-based view adds, and what a generic one calls its objects."""
        lineage = self.tree.supertypes(view)
        methods = filter(None, (self.tree.child(each, "get_context_data") for each in lineage))
        for each in (*methods, *lineage):
            if found := self._contexts.returned_by(each, name):
                return found
        for each in lineage:
            if found := self._contexts.passed_by_view(each, name):
                return found
        if name in ("view", "form"):
            classes = [view] if name == "view" else nodes_in(self.attribute(view, "form_class"))
            return tuple(map(Instance, classes))
        models = self.models_of_view(view)
        is_list = any(base.rpartition(".")[2] in _LISTING for base in self.outside_bases(view))
        chosen = [
            n.key for c in lineage for n in self.tree.facts(c.path, NOTE, self.name) if n.node == c
        ]
        own = [self.tree.symbol(m.node).short.lower() for m in models if type(m) is Instance]
        names = {"object", *own} if not is_list else {f"{each}_list" for each in ("object", *own)}
        if not models or name not in (*names, *chosen[:1], *["page_obj"] * is_list):
            return ()
        return (Typed(QUERYSET, (models,)),) if is_list else models

    def _from_settings(self, template: str, name: str) -> Values:
        for processor in self.configured(template, project.PROCESSOR):
            for function in nodes_in(self.tree.dotted(processor.path, processor.key)):
                if found := self._contexts.returned_by(function, name):
                    return found
        if name == "user":
            return self.user_model(template)
        return (REQUEST,) * (name == "request")


FRAMEWORK = Context
