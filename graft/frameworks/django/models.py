"""What Django gives a model: managers, querysets, both ends of relations, and derived names."""

import re
from collections.abc import Iterable, Sequence
from typing import ClassVar

from graft.frameworks.core.base import Targets
from graft.frameworks.core.tree import Fact, Table
from graft.frameworks.core.values import (
    MISSING,
    UNKNOWN,
    Definition,
    Expression,
    Instance,
    Member,
    Outside,
    Returns,
    Typed,
    Value,
    Values,
)
from graft.frameworks.django import supplied
from graft.frameworks.django.schema import (
    ANNOTATION,
    MANAGER,
    MODELS,
    QUERYSET,
    RELATION,
    ROWS,
    USER,
    USER_CLASS,
    Schema,
)
from graft.languages.builder import Draft
from graft.languages.plain.django import words
from graft.languages.recorder import Details, Recorder
from graft.languages.rules import join
from graft.model import facts as f
from graft.model.calls import ASSIGNMENT, CALL, Call
from graft.model.facts import FIELD, FILE
from graft.model.graph import Node
from graft.model.patterns import lazy_pattern
from graft.model.records import HOLE, NOTE, RESULT, records_key

_MODEL = "model"
_PAGINATOR, _PAGE = f"{MODELS}:Paginator", f"{MODELS}:Page"
_RELATIONS = r"\w*(ForeignKey|OneToOneField|ManyToManyField)|ParentalKey|GenericRelation"
_CHAINING = words(
    """all alias annotate complex_filter db_manager defer difference distinct exclude extra
    fetch_mode filter get_queryset intersection none only order_by prefetch_related reverse
    select_for_update select_related union using"""
)
_ONE = words(
    "create create_superuser create_user earliest first get get_by_natural_key last latest"
)
_COLUMN = lazy_pattern(rb"""db_column ?= ?["'](\w+)["']""")
_DERIVED = r"get_(\w+)_display|get_(?:next|previous)_by_(\w+)|(\w+)_id"


class Models(Schema):
    results = (
        rf"{_RELATIONS}|from_queryset|get_user_model|get_model|User|Paginator"
        r"|a?get_(object|list)_or_404"
    )
    calls, supplied = results + "|Prefetch", results
    keyword_calls = "annotate|alias"
    assignments = "default_related_name|db_table"
    library: ClassVar = {
        QUERYSET: ("T", {"<each> <item>": "T"}),
        ROWS: ("", {}),
        _PAGINATOR: ("T", {"<each> page get_page": f"{_PAGE}[T]"}),
        _PAGE: ("T", {"<each> <item>": "T", "object_list": "=list[T]"}),
    }
    types: ClassVar = {
        USER_CLASS.name: USER.name,
        **{f"django.db.models.{name}": QUERYSET for name in ("QuerySet", "query.QuerySet")},
    }

    # --- For each blob ---

    @classmethod
    def extract(cls, call: Call, file: Recorder) -> None:
        name = call.name
        if call.form == ASSIGNMENT:
            file.note(name, call.args[0])
        elif name in ("annotate", "alias", "Prefetch"):
            added = call.argument(None, "to_attr")
            for key in [added] if name == "Prefetch" else [key for key, _ in call.pairs]:
                if key and key.string:
                    on = call.receiver and name != "Prefetch" and call.receiver.expr
                    file.note(ANNOTATION, key, details={"on": on})
        elif name.endswith("_or_404") and (given := call.argument(0, "klass", "queryset")):
            file.result("list" if "list" in name else "object", details={"of": given.expr})
        elif name == "Paginator" and (given := call.argument(0, "object_list")):
            file.result(name, details={"of": given.expr})
        elif name == "get_model" and call.args and all(each.string for each in call.args):
            file.result(_MODEL, spelled := ".".join(each.string or "" for each in call.args[:2]))
            file.use_key(_MODEL, spelled, line=call.args[-1].line)
        elif name in ("get_user_model", "User"):
            if file.holds(b"django"):
                file.result(name)
        elif name == "from_queryset" and call.args and call.receiver:
            classes = {"manager": call.receiver.expr, "queryset": call.args[0].expr}
            file.result(name, details=classes)

    @classmethod
    def extract_file(cls, file: Recorder) -> None:
        relations = [c for c in file.calls if c.assigned and re.fullmatch(_RELATIONS, c.name)]
        fields = {(s.parent, s.short): s.index for s in file.symbols} if relations else {}
        for call in relations:
            field, to = fields.get((call.owner, call.assigned)), call.argument(0, "to")
            if field is None or to is None or call.owner == FILE:
                continue
            file.call, file.code.owner = call, field
            details: Details = {
                "kind": re.sub(r"\w+(?=OneToOne|ManyToMany)", "", call.name),
                "to": to.expr,
                "is_user": "yes" * to.spelling.endswith("AUTH_USER_MODEL"),
                "related_name": "+"
                if "Generic" in call.name
                else call.string(None, "related_name"),
                "related_query_name": call.string(None, "related_query_name"),
            }
            file.note(RELATION, to if to.texts else (0,), details=details)
            file.result(RELATION)
            for model in filter(None, (to, call.argument(None, "through"))):
                if model.string not in (None, "self"):
                    file.use_key(_MODEL, model)
        if file.holds(b"django.db") or file.holds(b"models.Model"):
            file.call, file.code.owner = None, FILE
            # This brings the framework in, even where no model has a relation.
            file.computed(_MODEL, line=1)
            for symbol in file.symbols:
                if symbol.kind == f.FIELD and not symbol.flags & f.ASSIGNED:
                    _manager(symbol, file)
                    _column(symbol, file)
                elif symbol.results and file.text.endswith(b"-> QuerySet", *symbol.signature):
                    symbol.value = 0  # What it returns says more, namely the model.

    def confirms(self, fact: Fact) -> bool:
        if self.has_source:
            return False
        if fact.kind == MANAGER:
            return self.is_model(fact.node) and self.holds_manager(fact)
        return self.is_related(fact.node) or super().confirms(fact)

    def is_related(self, field: Node) -> bool:
        return field.index in self.relations_in(field.path)

    # --- Values ---

    def value(self, result: Fact) -> Values:
        path, kind = result.path, result.kind
        if kind == MANAGER:
            return (Expression(path, result.expr("typed")),)
        if kind == RELATION:
            related = self.related(result.node)
            relation = self.relations_in(path)[result.node.index].text("kind")
            is_many = relation in ("ManyToManyField", "GenericRelation")
            return (Typed(QUERYSET, (related,)),) if is_many and related != (UNKNOWN,) else related
        if kind == "from_queryset":
            classes = [*self.classes(result, "manager"), *self.classes(result, "queryset")]
            model = (Instance(result.node),) if self.is_model(result.node) else (UNKNOWN,)
            return (Returns((Typed(QUERYSET, (model, tuple(map(Instance, classes)))),)),)
        if kind == "Paginator":
            items = self.tree.each(path, self.tree.values(path, result.expr("of")))
            is_own = self.tree.definitions(path, result.record.evidence)
            return () if is_own else (Typed(_PAGINATOR, (items or (UNKNOWN,),)),)
        if kind == "User":
            is_user = USER_CLASS in self.tree.values(path, result.record.evidence)
            return (USER,) * is_user
        if kind in ("object", "list"):
            models = self.models_in(self.tree.values(path, result.expr("of")))
            return (Typed("list", (models,)),) if kind == "list" and models else models
        models = self.named(path, result.key) if kind == _MODEL else self.user_model(path)
        return tuple(map(_class_of, models))

    def extends(self, node: Node) -> bool:
        return self.is_model(node) or self.is_manager(node)

    def member(self, owner: Value, name: str) -> Values:
        if self.has_source:
            return ()
        if type(owner) is Outside:
            is_manager = owner.name == USER_CLASS.name and name == "objects"
            return (Typed(QUERYSET, ((USER,), ())),) * is_manager
        if type(owner) is Typed and owner.name == USER.name:
            is_supplied = name in supplied.USER or name in supplied.MODEL
            return () if is_supplied else self._reverse_member(USER, name) or (UNKNOWN,)
        if type(owner) is Typed:
            return () if owner.name in (_PAGINATOR, _PAGE) else self._queryset_member(owner, name)
        if type(owner) is not Instance and type(owner) is not Definition:
            return ()
        if self.is_model(owner.node):
            return self._model_member(owner.node, name)
        held = Typed(QUERYSET, (self.managed_by(owner.node), (Instance(owner.node),)))
        if found := self._built_in(held, name):
            return found
        return self._absent([owner.node], name)

    def _absent(self, classes: Iterable[Node], name: str) -> Values:
        answers = {self.supplies(each, name) for each in classes}
        return () if True in answers else (UNKNOWN if None in answers else MISSING,)

    def _model_member(self, model: Node, name: str) -> Values:
        if name in ("objects", "_default_manager", "_base_manager"):
            return (Typed(QUERYSET, ((Instance(model),),)),)
        derived = re.fullmatch(_DERIVED, name)
        field = derived and self.field_of(model, derived[derived.lastindex or 0])
        if derived and field and (self.is_related(field) if derived[3] else self.is_field(field)):
            given = (Instance(model),) if derived[2] else (Typed("str"),)
            return (Definition(field, given if derived[3] else (Returns(given),)),)
        if found := self._reverse_member(Instance(model), name):
            return found
        absent = self._absent([model], name)
        return (UNKNOWN,) if absent and self.may_be_added(model, name) else absent

    def _reverse_member(self, model: Value, name: str) -> Values:
        if (reverse := self.reverse(model, name)) is None:
            return ()
        far: Values = (Instance(reverse.model),)
        return (Definition(reverse.field, (Typed(QUERYSET, (far,)),) if reverse.is_many else far),)

    def _queryset_member(self, queryset: Typed, name: str) -> Values:
        models = self.models_in((queryset,))
        known = [each.node for each in models if type(each) is Instance]
        if len(queryset.args) > 1:
            own = self.own_classes(queryset.args[1])
        else:
            own = tuple(
                c for m in known for made in self.managers(m)[:1] for c in self.made_by(made)
            )
        own += tuple(q for c in own if type(c) is Instance for q in self.querysets_of(c.node))
        classes = list(dict.fromkeys(each.node for each in own if type(each) is Instance))
        for each in classes:
            if found := self.declared_in(each, name):
                return (Definition(found),)
        if built_in := self._built_in(queryset, name):
            return built_in
        if name in supplied.QUERIES:
            return ()
        is_open = len(queryset.args) < 2 and (
            len(known) < len(models) or any(self.supplies(each, name) is None for each in known)
        )
        return (UNKNOWN,) if is_open or UNKNOWN in own else self._absent(classes, name)

    def _built_in(self, queryset: Typed, name: str) -> Values:
        """The members through which a model's objects pass."""
        models = self.models_in((queryset,)) if queryset.name == QUERYSET else (UNKNOWN,)
        name = name[1:] if name[0] == "a" and name[1:] in supplied.QUERIES else name
        result: Values = ()
        if name == "model":
            return tuple(map(_class_of, models))
        if name in _CHAINING:
            result = (queryset,)
        elif name in ("values", "values_list"):
            result = (Typed(ROWS, queryset.args),)
        elif name in _ONE:
            result = models
        elif name in ("get_or_create", "update_or_create"):
            result = (Typed("tuple", (models, (Typed("bool"),))),)
        elif name in ("iterator", "raw", "bulk_create"):
            result = (Typed("list", (models,)),)
        elif name == "in_bulk":
            result = (Typed("dict", ((UNKNOWN,), models)),)
        elif name in supplied.QUERIES:
            return (Member(Typed(ROWS), name),)
        return (Returns(result),) if result else ()

    def names(self, node: Node) -> Iterable[str]:
        if node.index == FILE or self.tree.symbol(node).kind != f.FIELD:
            return
        if self.is_model(self.parent(node)):
            name = self.tree.symbol(node).short
            yield from (f"get_{name}_display", f"get_next_by_{name}", f"get_previous_by_{name}")
            if relation := self.relations_in(node.path).get(node.index):
                yield f"{name}_id"
                yield from (attribute for attribute, _, _ in self.reverse_names(relation))

    # --- Models that a string names ---

    def targets(self, use: Fact) -> Targets:
        found = self.named(use.path, use.key)
        label = use.key.rpartition(".")[0] or self.app_label(use.path)
        if found:
            return [each.node for each in found if type(each) is Instance]
        relations = self.tree.find(self.name, NOTE, RELATION)
        is_own = any(self.app_label(each.path) == label for each in relations)
        return MISSING if is_own and HOLE not in use.key else UNKNOWN

    def keys(self, node: Node) -> Iterable[tuple[str, str]]:
        return [(_MODEL, self.tree.symbol(node).short)] if self.is_model(node) else []

    # --- Tables ---

    def tables(self) -> Iterable[Table]:
        for path in self.tree.view.having(records_key(self.name, RESULT, _MODEL)):
            for name, model in self.tree.children(Node(path, FILE), ["class"]).items():
                if self.is_model(model) and not self.is_abstract(model):
                    table = (
                        self.option(model, "db_table") or f"{self.app_label(path)}_{name.lower()}"
                    )
                    # Django adds a key, and a base from outside may add more.
                    yield Table(model, table, dict(self._columns(model)), is_whole=False)

    def _columns(self, model: Node) -> Iterable[tuple[str, Node]]:
        for owner in reversed(self.tree.supertypes(model)):
            notes = self.tree.facts(owner.path, NOTE, self.name)
            named = {note.record.owner: note.key for note in notes if note.kind == "db_column"}
            for name, field in self.tree.children(owner, [FIELD]).items():
                if self.is_field(field):
                    yield named.get(field.index, name + "_id" * self.is_related(field)), field

    # --- Conventions ---

    def entry(self, node: Node) -> str:
        if node.index == FILE:
            return ""
        owner, name = self.parent(node), self.tree.symbol(node).short
        if self.is_model(node):
            return "" if self.is_abstract(node) else "a Django model, which has a table"
        if self.is_model(owner) and name in ("Meta", "get_absolute_url", "natural_key"):
            return "Django looks it up on a model"
        is_hook = self.is_class(owner) and self.extends(owner) and self.supplies(owner, name)
        return "Django calls it on a model or a manager" if is_hook else ""

    def migration_folders(self, node: Node) -> Sequence[str]:
        is_field = self.is_model(self.parent(node)) and (
            self.is_related(node) or self.is_field(node)
        )
        model = self.parent(node) if is_field else node
        if not self.is_model(model):
            return ()
        heirs = self.descendants(model) if is_field and self.is_abstract(model) else [model]
        tables = [each for each in heirs if not self.is_abstract(each)]
        folders = dict.fromkeys(join(self.app_folder(each.path), "migrations") for each in tables)
        return [folder for folder in folders if self.tree.view.under(folder)]


def _column(field: Draft, file: Recorder) -> None:
    """Read off the text, so that no field's call needs to be watched."""
    if named := _COLUMN.search(file.text, field.start, field.end):
        file.call, file.code.owner = None, field.index
        file.note("db_column", named[1].decode(), line=field.line)


def _manager(field: Draft, file: Recorder) -> None:
    """Any class attribute that a call makes may be a manager, unless it is named like a field."""
    code, made = file.code, field.value
    if code.exprs[made][f.OP] != f.CALL:
        return
    callee = code.exprs[f.operands(code.exprs[made])[0]]
    name = callee[-1] if callee[f.OP] == f.MEMBER else callee[1] if callee[f.OP] == f.NAME else ""
    if name == "as_manager":
        made = code.instance(f.operands(callee)[0])
    elif not name[:1].isupper() or name.endswith(("Field", "Key")):
        return
    # A subclass that inherits the manager gets objects of its own class from it.
    typed = code.foreign(QUERYSET, code.this(code.definition(file.symbols[field.parent])), made)
    file.call = Call(CALL, name, file.span_of(field), field.line, field.parent)
    file.call.result = field.value = code.marked(field.value)
    code.owner = field.parent
    file.result(MANAGER, details={"made": made, "typed": typed})


def _class_of(model: Value) -> Value:
    if type(model) is Instance:
        return Definition(model.node)
    return USER_CLASS if model is not UNKNOWN else UNKNOWN


FRAMEWORK = Models
