"""What Django's base classes supply, and what it runs by convention."""

import re
from collections.abc import Iterable
from typing import ClassVar

from graft.frameworks.core.base import Targets, is_within, remembered
from graft.frameworks.core.tree import Fact
from graft.frameworks.core.values import (
    MISSING,
    UNKNOWN,
    Definition,
    Instance,
    Returns,
    Typed,
    Value,
    Values,
)
from graft.frameworks.django import supplied
from graft.frameworks.django.schema import QUERYSET, REQUEST, Schema
from graft.languages.plain.django import words
from graft.languages.recorder import Recorder
from graft.languages.rules import closeness
from graft.model.calls import Call
from graft.model.facts import DEFINES, FILE
from graft.model.graph import Node
from graft.model.records import KEY_USE

_FAMILIES = {
    r"django\.(views|contrib\.(auth|messages)\.(views|mixins))\.": supplied.VIEW,
    r"django\.forms\.(\w+\.)?(Base)?(Model|Inline)?Form(Set)?$": supplied.FORM,
    r"django\.contrib\.(auth\.)?admin\.(\w+\.)?\w*(Admin|Inline|SimpleListFilter)$": supplied.ADMIN,
    r"django\.core\.management\.(base\.)?\w+Command$": supplied.COMMAND,
    r"django\.db\.models\.(enums\.)?(Text|Integer)?Choices$": supplied.CHOICES,
    r"django\.apps\.(config\.)?AppConfig$": supplied.APP,
    r"(django|rest_framework)\.test\.(testcases\.)?\w*TestCase$": supplied.TEST,
    r"rest_framework\.(views|viewsets|generics|mixins)\.": supplied.VIEW | supplied.REST_VIEW,
    r"rest_framework\.serializers\.\w*Serializer$": supplied.SERIALIZER,
}
"""For the bases whose members are all known."""
_HANDLERS = words("get post put patch delete head options trace")
_ANY_FAMILY = _HANDLERS.union(*_FAMILIES.values())
_TYPED = words("request object object_list instance get_object get_queryset save")
_CONFIGURED = words(
    """process_request process_response process_view process_exception process_template_response
    authenticate aauthenticate get_user has_perm has_module_perms get_all_permissions db_for_read
    db_for_write allow_relation allow_migrate validate get_help_text"""
)
"""The hooks of middleware, backends, routers and validators, which need no base."""
_COMMAND, _COMMANDS = "command", "/management/commands/"
_BY_FOLDER = {
    _COMMANDS: ("Command", "a Django management command"),
    "/migrations/": ("Migration", "a Django migration"),
}


class Classes(Schema):
    types: ClassVar = dict.fromkeys(
        ("django.http.HttpRequest", "django.http.request.HttpRequest"), REQUEST.name
    )
    calls = "call_command"

    @classmethod
    def extract(cls, call: Call, file: Recorder) -> None:
        if name := call.argument(0, "command_name"):
            file.use_key(_COMMAND, name)

    @classmethod
    def extract_file(cls, file: Recorder) -> None:
        """One record brings the framework in."""
        if re.search(rb"(?m)^(from|import) (django|rest_framework)\b", file.text):
            file.computed("import", line=1)

    def targets(self, use: Fact) -> Targets:
        """A command that is not found may be Django's, or an installed app's."""
        end = f"{_COMMANDS}{use.key}.py"
        paths = self.tree.view.having(DEFINES + "Command")
        found = [path for path in paths if f"/{path}".endswith(end)]
        path = max(found, key=lambda each: closeness(use.site, each), default="")
        if not (command := path and self.tree.child(Node(path, FILE), "Command")):
            return UNKNOWN
        return [command, *filter(None, [self.declared_in(command, "handle")])]

    def keys(self, node: Node) -> Iterable[tuple[str, str]]:
        is_run = node.index != FILE and self.tree.symbol(node).short in ("Command", "handle")
        return [(_COMMAND, "")] * is_run

    @remembered(None)
    def _supplied(self, node: Node) -> frozenset[str] | None:
        """All that a class's bases from outside have. None if that is not known."""
        families = [_family(base) for base in self.giving_bases(node)]
        return frozenset().union(*families) if families and all(families) else None

    def extends(self, node: Node) -> bool:
        return not self.has_source and self._supplied(node) is not None

    def member_from(self, path: str, owner: Value, name: str) -> Values:
        if owner == REQUEST:
            is_own = name in supplied.REQUEST
            return self.user_model(path) if name == "user" else () if is_own else (UNKNOWN,)
        if type(owner) is not Instance and type(owner) is not Definition:
            return ()
        names = self._supplied(owner.node) or frozenset()
        if name in names or name in _HANDLERS or name.startswith(("__", "assert", "fail")):
            return self._typed(owner.node, name, names) if name in _TYPED else ()
        if names >= supplied.FORM and not path.endswith(".py") and self._models(owner.node):
            # In a template, a model form has the fields of its model.
            models = [each.node for each in self._models(owner.node) if type(each) is Instance]
            fields = filter(None, (self.field_of(model, name) for model in models))
            return tuple(Definition(field, (UNKNOWN,)) for field in fields) or (UNKNOWN,)
        return (MISSING,)

    def _models(self, node: Node) -> Values:
        holder = self.declared_in(node, "Meta") or node
        return self.models_in(self.attribute(holder, "model") or self.attribute(holder, "queryset"))

    def _typed(self, node: Node, name: str, names: frozenset[str]) -> Values:
        """The members that hold the request, or objects of the class's model."""
        if name == "request":
            return (REQUEST,) * (names >= supplied.VIEW)
        if not (models := self._models(node)):
            return ()
        held = (Typed(QUERYSET, (models,)),) if name in ("get_queryset", "object_list") else models
        return (Returns(held),) if name.startswith(("get_", "save")) else held

    def entry(self, node: Node) -> str:
        if not node.path.endswith(".py"):
            return ""
        symbol = None if node.index == FILE else self.tree.symbol(node)
        for folder, (name, reason) in _BY_FOLDER.items():
            is_there = folder in f"/{node.path}" and self.tree.child(Node(node.path, FILE), name)
            if is_there and (not symbol or symbol.name == name or self._is_hook(node)):
                return reason
        if symbol and self.is_class(node):
            if "AppConfig" in self.base_names(node):
                return "a Django app's configuration"
            is_options = symbol.short in ("Meta", "Media") and self.is_class(self.parent(node))
            is_read = is_options and self.base_names(self.parent(node))
            return "Django reads these options" if is_read else ""
        return "Django calls it" if symbol and self._is_hook(node) else ""

    def job(self, node: Node) -> str:
        """No hook is one, and telling a hook takes every subclass."""
        return super().job(node) if _COMMANDS in f"/{node.path}" else ""

    def _is_hook(self, node: Node) -> bool:
        owner, name = self.parent(node), self.tree.symbol(node).short
        if not self.is_class(owner):
            return False
        if name in ("to_python", "to_url"):
            return bool(self.declared_in(owner, "regex"))  # A path converter.
        if name in _CONFIGURED and self._is_configured(owner):
            return True
        if name not in _ANY_FAMILY and not name.startswith(("clean_", "validate_")):
            return False
        for base in self._bases_in_use(owner):
            names = _family(base)
            is_validator = name.startswith("clean_" if "Form" in base else "validate_")
            is_handler = names >= supplied.VIEW and name in _HANDLERS
            if name in names or is_handler or (is_validator and re.search("Form|Serializer", base)):
                return True
        return False

    @remembered(frozenset())
    def _bases_in_use(self, owner: Node) -> frozenset[str]:
        """Those from the framework. A mixin's hooks are those of the classes that use it."""
        bases = {b for each in (owner, *self.descendants(owner)) for b in self.tree.bases(each)}
        return frozenset(each for each in bases if is_within(each, self.packages))

    def _is_configured(self, node: Node) -> bool:
        """Whether a settings module names a class."""
        modules = self.settings_for(node.path)
        uses = (use for path in modules for use in self.tree.facts(path, KEY_USE, "import_paths"))
        return any(use.key.endswith("." + self.tree.symbol(node).short) for use in uses)


def _family(base: str) -> frozenset[str]:
    return next((names for start, names in _FAMILIES.items() if re.match(start, base)), frozenset())


FRAMEWORK = Classes
