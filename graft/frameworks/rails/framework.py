"""Rails: hands each call to the module that reads it, and each question to the one that knows."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache

from graft.formats.catalogue import MESSAGE
from graft.frameworks.core.base import URL, Targets, remembered
from graft.frameworks.core.routing import ROUTE
from graft.frameworks.core.tree import Fact, Table
from graft.frameworks.core.values import (
    MISSING,
    UNKNOWN,
    Definition,
    Instance,
    Outside,
    Returns,
    Typed,
    Value,
    Values,
)
from graft.frameworks.rails import (
    macros,
    messages,
    queries,
    renders,
    route_calls,
    schema,
    settings,
    supplied,
)
from graft.frameworks.rails.entries import entry_of, script_entry
from graft.frameworks.rails.project import INFLECTION, SUPPLIED, found_in
from graft.frameworks.rails.records import LIBRARY, column_methods, generated_methods, is_migration
from graft.frameworks.rails.routes import API_ONLY, HELPER_ENDINGS
from graft.frameworks.rails.templates import is_helper, is_template
from graft.frameworks.rails.view_context import ViewContext
from graft.languages.recorder import Recorder
from graft.model import facts as f
from graft.model.calls import ASSIGNMENT, DECORATOR, ON_OTHER, ON_TYPE, STRING, BlockRole, Call
from graft.model.graph import Node
from graft.model.patterns import lazy_pattern
from graft.model.records import DECLARATION

_VIEW: Values = (Typed("rails:View"),)
_ROUTED = {supplied.CONTROLLER, supplied.MAILER, supplied.ROUTED}
_LISTED = {supplied.RECORD, supplied.CONTROLLER, supplied.MAILER, supplied.JOB}
_ENQUEUERS = ("perform_later", "perform_now", "perform_async", "perform_inline", "perform_sync")
_SCHEDULERS = ("perform_in", "perform_at", "perform_bulk")
"""Their arguments are not those of `perform`."""
_BASES = lazy_pattern(
    rb"(?:<|include|extend)\s+(?:::)?(?:Act(?:ion|ive)\w+::|Application|Sidekiq::)"
)
_MESSAGES = (MESSAGE, messages.LAZY_MESSAGE, messages.SUBJECT)
_MOST_HOSTS = 8


def _read_inflection(call: Call, file: Recorder) -> None:
    words = [word for given in call.args for word in given.strings]
    for word in words[: 1 if call.name == "irregular" else None] if call.receiver else ():
        many = words[-1] * (call.name == "irregular")
        file.note(INFLECTION, word, details={"rule": call.name, "plural": many})


_READERS: dict[str, Callable[[Call, Recorder], None]] = {
    queries.QUERY_CALLS: queries.read_query,
    renders.RENDER_CALLS: renders.read_render,
    renders.REQUEST_CALLS: renders.read_request,
    messages.MESSAGE_CALLS: messages.read_message,
    "mail": messages.read_subject,
    settings.SETTING_CALLS: settings.read_setting_use,
    "create_table|create_view": schema.read_table,
    "irregular|uncountable|acronym": _read_inflection,
    "url_helpers": lambda call, file: file.result("url helpers"),
}


@cache
def _readers(name: str) -> list[Callable[[Call, Recorder], None]]:
    return [reader for pattern, reader in _READERS.items() if re.fullmatch(pattern, name)]


class Rails(ViewContext, messages.Messages, settings.Settings):
    calls = "|".join([*_READERS, schema.SCHEMA_CALLS, route_calls.ROUTE_CALLS])
    decorators = ".*"
    assignments = f"{schema.MODEL_SETTINGS}|{API_ONLY}"
    strings = renders.PARTIAL_OPTION
    results = "url_helpers"
    blocks = {  # noqa: RUF012
        **dict.fromkeys(("scope", "default_scope", "class_methods"), BlockRole(ON_TYPE)),
        **dict.fromkeys(macros.ASSOCIATIONS, BlockRole(ON_OTHER)),
    }
    library = LIBRARY

    @classmethod
    def extract(cls, call: Call, file: Recorder) -> None:
        if call.form == ASSIGNMENT:
            if call.name != API_ONLY:
                schema.read_setting(call, file)
            elif call.args[0].spelling == "true":
                file.note(API_ONLY, "")
            return
        if call.form == STRING:
            renders.read_partial_option(call, file)
        elif call.form == DECORATOR:
            file.code.owner = call.subject
            (renders.read_layout if call.name == "layout" else macros.read_macro)(call, file)
        for reader in _readers(call.name):
            reader(call, file)

    @classmethod
    def extract_file(cls, file: Recorder) -> None:
        route_calls.read_routes(file)
        renders.read_implicit_views(file)
        schema.read_overrides(file)
        settings.read_settings(file)
        if _BASES.search(file.text):
            # A record of any kind makes the tree ask this framework.
            file.use_key("base", "", line=1)

    # --- Keys ---

    def targets(self, use: Fact) -> Targets:
        if use.kind == URL:
            return super().targets(use) if self.mapped else ()
        find = {
            macros.CLASS: self.class_targets,
            macros.ATTRIBUTE: self.attribute_targets,
            queries.FRAGMENT: self.attribute_targets,
            renders.TEMPLATE: self.template_targets,
            renders.RECORD_PARTIAL: self.record_partial_targets,
            renders.IMPLICIT_VIEW: self.implicit_view_targets,
            renders.IMPLICIT_LAYOUT: self.layout_targets,
            renders.REQUEST: self.request_targets,
            renders.TESTED_ACTION: self.tested_action_targets,
            route_calls.ACTION: self.route_targets,
            route_calls.CONTROLLER: self.route_targets,
            route_calls.ROUTED_VIEW: self.route_targets,
            settings.SETTING: self.setting_targets,
            **dict.fromkeys(_MESSAGES, self.message_targets),
        }.get(use.kind)
        return find(use) if find else ()

    def keys(self, node: Node) -> Iterable[tuple[str, str]]:
        if node.index == f.FILE:
            return self.template_keys(node.path)
        symbol = self.tree.symbol(node)
        if symbol.kind == schema.COLUMN:
            return [(macros.ATTRIBUTE, symbol.short), (queries.FRAGMENT, symbol.short)]
        if symbol.kind == MESSAGE:
            # A lazy key is the end of a message's own, or of its group's.
            return [(kind, word) for kind in _MESSAGES[1:] for word in symbol.name.split(".")]
        if self.tree.view.language(node.path) != "ruby":
            return []
        if symbol.kind == settings.SETTING:
            return super().keys(node)
        if symbol.kind == ROUTE:
            return [(URL, ""), (renders.REQUEST, "")]
        if symbol.kind == "class":
            routed = [(route_calls.CONTROLLER, "")] * symbol.short.endswith("Controller")
            return [*routed, *((macros.CLASS, key) for key in self.class_keys(node))]
        kinds = (macros.ATTRIBUTE, route_calls.ACTION, renders.TESTED_ACTION)
        names = {symbol.short, *(each.text("name") for each in self.declarations_of(node))} - {""}
        is_member = symbol.kind in ("method", f.FIELD)
        derived = [name for name in self.names(node) if name.endswith(("_ids", "_attributes="))]
        return [(kind, name) for kind in kinds for name in (*names, *derived) if is_member]

    # --- Names ---

    def names(self, node: Node) -> Iterable[str]:
        if node.index == f.FILE:
            return ()
        symbol = self.tree.symbol(node)
        if symbol.kind == schema.COLUMN:
            return column_methods(symbol.short)
        if symbol.kind == ROUTE:
            return self.helpers(node)
        if symbol.short == "perform":
            return (*_ENQUEUERS, *_SCHEDULERS)
        fields = (each for each in self.declarations_of(node) if each.kind == f.FIELD)
        return [name for each in fields for name in generated_methods(each)]

    def lookup(self, path: str, name: str) -> Values:
        if name[:1].isupper():
            return ()
        if is_template(path):
            return self.template_name(path, name)
        if name == "helper" and "/helpers/" in path:
            return (Returns(_VIEW),)
        return self.route_helper(path, name)

    def value(self, result: Fact) -> Values:
        if result.kind == macros.ASSOCIATION:
            return self.association(result, result.node)
        if result.kind == macros.CURRENT_ATTRIBUTE:
            # By convention `Current.user` is of its model. Nothing enforces that.
            model = self.constant(result.path, self.camelize(result.key))
            return (Instance(model), UNKNOWN) if model else (UNKNOWN,)
        return (Outside(supplied.URL_HELPERS),)

    def extends(self, node: Node) -> bool:
        has_roles = bool(self.roles(node) - {supplied.OPEN})
        return has_roles or self._is_mixin(node) or bool(self.inherited(node, DECLARATION, f.FIELD))

    def member_from(self, path: str, owner: Value, name: str) -> Values:
        if type(owner) is Outside:
            is_routed = owner.name == supplied.URL_HELPERS and name.endswith(HELPER_ENDINGS)
            return (self.route_helper(path, name) or (MISSING,)) if is_routed else ()
        if type(owner) is Typed:
            if owner.name == macros.RELATION:
                return self.relation_member(path, owner, name)
            return self.view_member(path, name)
        if type(owner) is not Instance and type(owner) is not Definition:
            return ()
        node, on_class = owner.node, type(owner) is Definition
        if self.tree.symbol(node).kind == "module":
            return self._of_module(path, node, name, on_class)
        if name.startswith("@"):
            return self._variable_of(node, name)
        found = self.generated_member(node, name, on_class)
        found = found or self._by_role(path, node, name, on_class)
        return (UNKNOWN,) if found == (MISSING,) and is_migration(path) else found

    def leaves_to_packages(self, owner: Node, name: str) -> bool:
        roles = self.roles(owner)
        if self.tree.view.language(owner.path) != "ruby" or not roles & _LISTED:
            return False
        is_supplied = supplied.is_everywhere(name, True) or any(
            supplied.supplies(role, name, on_class) for role in roles for on_class in (True, False)
        )
        is_column = supplied.RECORD in roles and self._may_be_column(owner, name)
        is_caught = self._has(owner, "method_missing") or self.may_be_generated(owner, name)
        return not (is_supplied or is_column or is_caught)

    def _variable_of(self, node: Node, name: str) -> Values:
        roles = self.roles(node)
        if roles & {supplied.RECORD, supplied.MODEL}:
            return SUPPLIED  # As a keyword of `new` it is an attribute, which has its own use.
        if supplied.OPEN in roles or not roles & {supplied.CONTROLLER, supplied.MAILER}:
            return ()
        return (UNKNOWN,) if self.may_be_generated(node, name) else (MISSING,)

    def _by_role(self, path: str, node: Node, name: str, on_class: bool) -> Values:
        roles = self.roles(node)
        if roles & {supplied.VIEW, *_ROUTED} and (found := self.route_helper(path, name)):
            return found
        is_in_request = not on_class and roles & {supplied.CONTROLLER, supplied.VIEW}
        if is_in_request and (found := self.signed_in(path, name)):
            return found
        if supplied.RECORD in roles:
            return self.record_member(node, name, on_class)
        if name in ("helpers", "view_context") and roles & {
            supplied.CONTROLLER,
            supplied.COMPONENT,
        }:
            return (Returns(_VIEW),)
        if on_class and (found := self._through_class(path, node, name)):
            return found
        found = self.absent(node, name, on_class)
        is_helper_name = roles & _ROUTED and not on_class and name.endswith(HELPER_ENDINGS)
        return found or ((MISSING,) if is_helper_name else ())

    def _through_class(self, path: str, node: Node, name: str) -> Values:
        """Jobs and mailers are asked through their class to run a method of an instance."""
        roles, tree = self.roles(node), self.tree
        is_job = bool(roles & {supplied.JOB, supplied.WORKER})
        if (is_job and name == "set") or (supplied.MAILER in roles and name == "with"):
            return (Returns((Definition(node),)),)
        if is_job and name in (*_ENQUEUERS, *_SCHEDULERS):
            found = found_in(tree.member(path, Instance(node), "perform"))
            holds = (Returns((UNKNOWN,)),) if name in _SCHEDULERS else None
            return tuple(Definition(each.node, holds) for each in found if type(each) is Definition)
        is_forwarded = roles & {supplied.MAILER, supplied.CURRENT} and not name[:1].isupper()
        return found_in(tree.member(path, Instance(node), name)) if is_forwarded else ()

    # --- Mixins ---

    def _is_mixin(self, node: Node) -> bool:
        """A helper or a concern, all of whose hosts are in the application."""
        is_placed = is_helper(node.path) or "/concerns/" in node.path
        is_module = self.tree.symbol(node).kind == "module"
        return is_module and (is_placed or supplied.CONCERN in self.roles(node))

    @remembered(())
    def _hosts(self, module: Node) -> Sequence[Node]:
        found: dict[Node, None] = {}
        modules = [module]
        for each in modules:
            for host in self.tree.subtypes(each):
                if self.tree.symbol(host).kind != "module":
                    found[host] = None
                elif host not in modules:
                    modules.append(host)
        return list(found) if len(found) <= _MOST_HOSTS else []

    def _of_module(self, path: str, node: Node, name: str, on_class: bool) -> Values:
        if name[:1].isupper():
            return () if supplied.OPEN in self.roles(node) else (MISSING,)
        if not self._is_mixin(node):
            return self.route_helper(path, name) if supplied.ROUTED in self.roles(node) else ()
        if name == f.HOST:
            if is_helper(node.path):
                return _VIEW
            kind = Definition if self.tree.symbol(node).short == "ClassMethods" else Instance
            return tuple(kind(host) for host in self._hosts(node))
        if found := self.generated_member(node, name, on_class):
            return found
        if not on_class or supplied.supplies(supplied.CONCERN, name, on_class):
            return self.absent(node, name, on_class)
        answers = [
            e for h in self._hosts(node) for e in self.tree.member(path, Definition(h), name)
        ]
        return found_in(answers) or tuple(dict.fromkeys(answers))

    # --- Others ---

    def entry(self, node: Node) -> str:
        is_ruby = self.tree.view.language(node.path) == "ruby"
        return entry_of(self, node) if is_ruby else script_entry(self, node)

    def tables(self) -> Iterator[Table]:
        for fact in self.find(DECLARATION, schema.TABLE):
            columns = self.columns(fact.node)
            yield Table(fact.node, fact.key, columns, is_whole=bool(columns))

    def model_tables(self) -> Iterator[Table]:
        view = self.tree.view
        for path in (each for each in view.files if "/models/" in each and each.endswith(".rb")):
            for index, symbol in enumerate(view.outline(path)):
                node = Node(path, index)
                if symbol.kind == "class" and self.is_record(node) and self.table_name(node):
                    yield Table(node, self.table_name(node), self._columns_of(node), False)

    def migration_folders(self, node: Node) -> Sequence[str]:
        is_dumped = node.path.endswith("db/schema.rb")
        if is_dumped and self.tree.symbol(node).kind in (schema.COLUMN, schema.TABLE):
            folder = node.path.removesuffix("schema.rb")
            return [folder + "migrate", folder + "post_migrate"]
        return ()
