"""Which classes are Django's models, and how their fields and managers join them."""

from collections.abc import Iterator, Mapping, Sequence

from graft.frameworks.core.base import is_within, remembered
from graft.frameworks.core.tree import Fact
from graft.frameworks.core.values import (
    UNKNOWN,
    Definition,
    Instance,
    Outside,
    Typed,
    Value,
    Values,
)
from graft.frameworks.django import project, supplied
from graft.frameworks.django.project import Part
from graft.languages.rules import ancestors, closeness, folder_of
from graft.model import facts as f
from graft.model.graph import Node
from graft.model.records import HOLE, NOTE, RESULT
from graft.model.tuples import NamedTuple

MODELS = "django.models"
RELATION, MANAGER, ANNOTATION = "relation", "manager", "annotation"
QUERYSET, ROWS = f"{MODELS}:QuerySet", f"{MODELS}:Rows"
"""Their arguments are the model and the project's own classes. `values()` gives rows."""
USER = Typed(f"{MODELS}:User")
REQUEST = Typed("django.classes:Request")
USER_CLASS = Outside("django.contrib.auth.models.User")


_USERS = {"AbstractUser", "AbstractBaseUser", "PermissionsMixin", "User"}
_MANAGERS = {"Manager", "BaseManager", "QuerySet", "BaseUserManager", "UserManager"}
_MODEL_BASES = ("django.db.models", "django.contrib.gis.db.models", "django.contrib.auth")


class Reverse(NamedTuple):
    """The far end of a relation."""

    field: Node
    model: Node
    """The one that has the field, which may have inherited it."""
    is_many: bool


class Schema(Part):
    """A model is an `Instance`, or `USER` for Django's own."""

    @remembered(False)
    def is_model(self, node: Node) -> bool:
        if self.has_source or not self.is_class(node) or not (bases := self.tree.bases(node)):
            return False
        names = {each.rpartition(".")[2] for each in bases if is_within(each, _MODEL_BASES)}
        if names & {"Model", *_USERS}:
            return True
        # With a base from another package, only its fields tell.
        return not self.base_names(node) and any(
            self.is_field(field)
            for owner in self.tree.supertypes(node)
            for field in self.tree.children(owner, [f.FIELD]).values()
        )

    def is_field(self, node: Node) -> bool:
        symbol = self.tree.symbol(node)
        if symbol.kind != f.FIELD or symbol.flags & f.ASSIGNED:
            return False
        made = self.tree.origins(node.path, symbol.value)
        return any(each.endswith(("Field()", "ForeignKey()")) and _is_stored(each) for each in made)

    def field_of(self, model: Node, name: str) -> Node | None:
        """An attribute of the class or a base, which a method's assignment does not make."""
        for found in filter(None, (self.tree.child(e, name) for e in self.tree.supertypes(model))):
            symbol = self.tree.symbol(found)
            if symbol.kind == f.FIELD and not symbol.flags & f.ASSIGNED:
                return found
        return None

    def is_manager(self, node: Node) -> bool:
        return not self.has_source and bool(self.base_names(node) & _MANAGERS)

    def supplies(self, node: Node, name: str) -> bool | None:
        """Whether a model's or a manager's bases have a member. None if one is not known."""
        bases = self.base_names(node)
        if bases & _MANAGERS:
            is_supplied = name in supplied.QUERIES
        else:
            is_supplied = name in supplied.MODEL or (bool(bases & _USERS) and name in supplied.USER)
        giving, abstract = self.giving_bases(node), supplied.ABSTRACT_MODELS
        is_supplied |= any(name in abstract.get(each, ()) for each in giving)
        is_known = bases <= {"Model", *_USERS, *_MANAGERS} and all(
            is_within(each, self.packages) or each in abstract for each in giving
        )
        return True if is_supplied or name.startswith("__") else False if is_known else None

    def is_abstract(self, model: Node) -> bool:
        meta = self.tree.child(model, "Meta")
        return bool(meta and self.tree.child(meta, "abstract"))

    def app_folder(self, path: str) -> str:
        packages = (each for each in ancestors(path) if each.rpartition("/")[2] == "models")
        return folder_of(next(packages, path))

    def app_label(self, path: str) -> str:
        return self.app_folder(path).rpartition("/")[2]

    # --- Models by name ---

    def named(self, path: str, spelled: str) -> Values:
        """The model that `Hen` or `ranch.Hen` means in a file."""
        label, _, name = spelled.rpartition(".")
        if spelled.lower() == "auth.user":
            return (USER,)
        paths = self.tree.view.having(f.DEFINES + name)
        places = (self.tree.child(Node(each, f.FILE), name) for each in paths)
        found = [node for node in places if node and self.is_model(node)]
        wanted = label or self.app_label(path)
        # An app may have chosen another label than its folder's name.
        is_outside = label in ("auth", "sites", "contenttypes", *self.outside_apps(path))
        others = found if len(found) == 1 and not is_outside else []
        found = [node for node in found if self.app_label(node.path) == wanted] or others
        return (Instance(max(found, key=lambda n: closeness(path, n.path))),) if found else ()

    def user_model(self, path: str) -> Values:
        chosen = self.configured(path, project.USER_MODEL)
        return self.named(chosen[0].path, chosen[0].key) or (UNKNOWN,) if chosen else (USER,)

    def models_in(self, values: Values) -> Values:
        """The models of some classes, objects, querysets or managers. `UNKNOWN` stays."""
        return tuple(dict.fromkeys(model for value in values for model in self._models_in(value)))

    def models_of_view(self, view: Node) -> Values:
        """What a generic view shows."""
        models = self.models_in(self.attribute(view, "model") or self.attribute(view, "queryset"))
        if not models and (method := self.declared_in(view, "get_queryset")):
            return self.models_in(self.tree.call(view.path, (Definition(method),)))
        return models

    def _models_in(self, value: Value) -> Values:
        if type(value) is Typed and value.name in (QUERYSET, ROWS):
            return self.models_in(value.args[0]) if value.args else (UNKNOWN,)
        if type(value) is Instance or type(value) is Definition:
            if self.is_model(value.node):
                return (Instance(value.node),)
            is_manager = self.is_class(value.node) and self.is_manager(value.node)
            return self.managed_by(value.node) if is_manager else ()
        if type(value) is Outside or type(value) is Typed:
            return (USER,) if value.name in (USER.name, USER_CLASS.name) else ()
        return (UNKNOWN,)

    # --- Relations ---

    @remembered({})
    def relations_in(self, path: str) -> Mapping[int, Fact]:
        notes = self.tree.facts(path, NOTE, MODELS)
        return {
            note.record.owner: note
            for note in notes
            if note.kind == RELATION and self.is_model(self.parent(note.node))
        }

    def related(self, field: Node) -> Values:
        """The model that a field leads to. Nothing if it is no relation."""
        if (relation := self.relations_in(field.path).get(field.index)) is None:
            return ()
        path, spelled = field.path, relation.key
        if relation.text("is_user"):
            return self.user_model(path)
        if spelled == "self":
            return (Instance(self.parent(field)),)
        if HOLE not in spelled:
            return self.named(path, spelled) or (UNKNOWN,)
        return self.models_in(self.tree.values(path, relation.expr("to"))) or (UNKNOWN,)

    def reverse_names(self, relation: Fact) -> Iterator[tuple[str, str, Reverse]]:
        """For each model that has the field, its names at the far end: as a member, in queries."""
        owner, is_many = self.parent(relation.node), relation.text("kind") != "OneToOneField"
        heirs = self.descendants(owner) if self.is_abstract(owner) else [owner]
        for model in (each for each in heirs if not self.is_abstract(each)):
            own, label = self.tree.symbol(model).short.lower(), self.app_label(model.path)
            given, in_queries = (
                relation.text(option).replace("%(class)s", own).replace("%(app_label)s", label)
                for option in ("related_name", "related_query_name")
            )
            given = given or self.option(model, "default_related_name")
            attribute = given or own + "_set" * is_many
            yield attribute, in_queries or given or own, Reverse(relation.node, model, is_many)

    def option(self, model: Node, name: str) -> str:
        """A string in a model's `Meta`."""
        notes = self.tree.facts(model.path, NOTE, MODELS)
        options = (n for n in notes if n.kind == name)
        return next((n.key for n in options if self.parent(n.node) == model), "")

    @remembered({})
    def _reverses(self) -> Mapping[tuple[str, bool], Sequence[Reverse]]:
        found: dict[tuple[str, bool], list[Reverse]] = {}
        for path in dict.fromkeys(fact.path for fact in self.tree.find(MODELS, NOTE, RELATION)):
            for relation in self.relations_in(path).values():
                for attribute, in_queries, reverse in self.reverse_names(relation):
                    found.setdefault((attribute, False), []).append(reverse)
                    found.setdefault((in_queries, True), []).append(reverse)
        return found

    def reverse(self, model: Value, name: str, in_query: bool = False) -> Reverse | None:
        lineage = map(Instance, self.tree.supertypes(model.node)) if type(model) is Instance else ()
        meant = {model, *lineage}
        candidates = self._reverses().get((name, in_query), ())
        return next((each for each in candidates if meant & set(self.related(each.field))), None)

    def may_be_added(self, model: Node, name: str) -> bool:
        """Whether a query, a child table or a relation that was not followed may give a name."""
        reverses = (
            *self._reverses().get((name, True), ()),
            *self._reverses().get((name, False), ()),
        )
        heirs = self.descendants(model)
        return (
            any(self._may_annotate(each, model) for each in self._annotations().get(name, ()))
            or name in ("count", "sum", "avg", "min", "max")
            or name.endswith(("_ptr", "_ptr_id"))
            or (self.is_abstract(model) and any(self.declared_in(each, name) for each in heirs))
            or any(UNKNOWN in self.related(each.field) for each in reverses)
            or any(self.tree.symbol(each).short.lower() == name for each in heirs)
        )

    @remembered({})
    def _annotations(self) -> Mapping[str, Sequence[Fact]]:
        found: dict[str, list[Fact]] = {}
        for fact in self.tree.find(MODELS, NOTE, ANNOTATION):
            found.setdefault(fact.key, []).append(fact)
        return found

    def _may_annotate(self, annotation: Fact, model: Node) -> bool:
        queried = self.models_in(self.tree.values(annotation.path, annotation.expr("on")))
        kin = {*self.tree.supertypes(model), *self.descendants(model)}
        return not queried or any(type(e) is not Instance or e.node in kin for e in queried)

    # --- Managers ---

    def own_classes(self, values: Values) -> Values:
        """The project's managers and querysets among some values. `UNKNOWN` for another's."""
        found: list[Value] = []
        for value in values:
            if type(value) is Typed and value.name == QUERYSET:
                found += self.own_classes(value.args[1]) if len(value.args) > 1 else ()
            elif type(value) is Instance:
                found.append(Instance(value.node))
            elif type(value) is not Typed or value.name.rpartition(":")[2] not in _MANAGERS:
                found.append(UNKNOWN)
        return tuple(found)

    def managers(self, model: Node) -> list[Fact]:
        """The default one first."""
        return [
            fact
            for each in self.tree.supertypes(model)
            for fact in self.tree.facts(each.path, RESULT, MODELS)
            if fact.kind == MANAGER and fact.node == each and self.holds_manager(fact)
        ]

    def holds_manager(self, attribute: Fact) -> bool:
        return any(
            self.is_manager(each.node) or self.tree.symbol(each.node).short.endswith("Manager")
            if type(each) is Instance
            else type(each) is Typed and each.name.endswith(("Manager", "QuerySet"))
            for each in self.tree.values(attribute.path, attribute.expr("made"))
        )

    def made_by(self, manager: Fact) -> Values:
        return self.own_classes(self.tree.values(manager.path, manager.expr("made")))

    def querysets_of(self, manager: Node) -> Values:
        """Those that a manager's `get_queryset` makes."""
        method = self.declared_in(manager, "get_queryset")
        value = self.tree.symbol(method).value if method else 0
        made = self.tree.view.links(method.path).exprs[value] if method else (f.UNKNOWN,)
        if method is None or made[f.OP] not in (f.CALL, f.INSTANCE):
            return ()
        named = self.tree.definitions(method.path, f.operands(made)[0])
        return tuple(Instance(each) for each in named if self.is_class(each))

    @remembered(())
    def managed_by(self, manager: Node) -> Values:
        return self._managed().get(manager) or (UNKNOWN,)

    @remembered({})
    def _managed(self) -> Mapping[Node, Values]:
        found: dict[Node, Values] = {}
        for fact in self.tree.find(MODELS, RESULT, MANAGER):
            made = [each.node for each in self.made_by(fact) if type(each) is Instance]
            made += [q.node for m in made for q in self.querysets_of(m) if type(q) is Instance]
            for each in (above for node in made for above in self.tree.supertypes(node)):
                found[each] = (*found.get(each, ()), Instance(fact.node))
        return found


def _is_stored(origin: str) -> bool:
    return ".forms." not in origin and not origin.startswith(("rest_framework", "pydantic"))
