"""What Rails runs by convention, although no code names it."""

from graft.frameworks.rails import supplied
from graft.frameworks.rails.project import Project, underscore
from graft.frameworks.rails.templates import view_name
from graft.model import facts as f
from graft.model.graph import Node
from graft.model.patterns import lazy_pattern

_FILES = {
    "/config/initializers/": "a Rails initializer",
    "/config/environments/": "the settings of a Rails environment",
    "/config/routes": "Rails' routes",
    "/config/application.rb": "a Rails application",
    "/db/seeds": "Rails' seed data",
    "/db/schema.rb": "Rails' schema",
}
_WHOLE = {
    supplied.MIGRATION: "a Rails migration",
    supplied.PREVIEW: "a Rails preview",
    supplied.APPLICATION: "part of a Rails application's set-up",
    supplied.CHANNEL: "an Action Cable channel",
}
"""Rails finds such a class, and may run any of its methods."""
_RUN = {
    supplied.JOB: ("an Active Job", "perform"),
    supplied.WORKER: ("a Sidekiq job", "perform"),
    supplied.MAILBOX: ("an Action Mailbox", "process"),
    supplied.VALIDATOR: ("a Rails validator", "validate validate_each check_validity!"),
    supplied.COMPONENT: ("a view component", "call render? before_render"),
}
_HOOKS = frozenset({"table_name_prefix", "use_relative_model_naming?", "action_missing"})
_FORMS = lazy_pattern(r"\w+_attributes=|to_(xml|param|partial_path)")
"""The methods that forms and renderers ask any object for."""
_FOUND_BY_NAME = lazy_pattern(r".*(Dashboard|Decorator|Input|Resource|Serializer)")
_STIMULUS = lazy_pattern(r"(^|/)app/.*controllers/.+[_-]controller\.[jt]s$")


def entry_of(project: Project, node: Node) -> str:
    if node.index == f.FILE:
        return _file_entry(project, node.path)
    symbol, owner = project.tree.symbol(node), project.class_around(node)
    if owner is None or symbol.kind not in ("class", "method"):
        return ""
    roles = project.roles(owner)
    for role in sorted(roles):
        if role in _WHOLE:
            return _WHOLE[role]
        reason, methods = _RUN.get(role, ("", ""))
        is_found = symbol.kind == "class" and role != supplied.COMPONENT
        if reason and (is_found or symbol.short in methods.split()):
            return reason
    if reason := _gem_entry(project, node, owner):
        return reason
    if symbol.kind == "class":
        return ""
    if _FORMS.fullmatch(symbol.short):
        return "Rails' forms or renderers call it"
    parameters = [name for name, _, _ in symbol.params or () if name]
    if (symbol.short, parameters) in (("call", ["env"]), ("matches?", ["request"])):
        return "Rack middleware" if symbol.short == "call" else "a route's constraint"
    if project.tree.symbol(owner).kind == "module":
        hosts = project.tree.subtypes(owner)
        roles = roles.union(
            *map(project.roles, hosts), [supplied.VIEW] * ("/helpers/" in node.path)
        )
    is_static = bool(symbol.flags & f.STATIC)
    if symbol.short in _HOOKS or any(supplied.supplies(e, symbol.short, is_static) for e in roles):
        return "overrides a method of Rails"
    return ""


def _gem_entry(project: Project, node: Node, owner: Node) -> str:
    """Gems find some classes by the name of a model."""
    symbol, name = project.tree.symbol(node), project.tree.symbol(owner).name
    is_policy = name.removesuffix(".Scope").endswith("Policy") and "/policies/" in node.path
    if is_policy and project.tree.depends(node.path, ["pundit", "action_policy"]):
        is_asked = symbol.kind == "class" or symbol.short.endswith("?") or symbol.short == "resolve"
        return "an authorisation policy" if is_asked else ""
    if symbol.kind != "class" or supplied.OPEN not in project.roles(owner):
        return ""
    is_found = _FOUND_BY_NAME.fullmatch(name) or project.is_gems(node.path, underscore(name))
    return "a gem finds it by its name" if is_found and "app/" in node.path else ""


def script_entry(project: Project, node: Node) -> str:
    """Markup names a Stimulus controller by its file."""
    is_top = node.index == f.FILE or project.tree.symbol(node).kind == "class"
    return "a Stimulus controller" if is_top and _STIMULUS.search(node.path) else ""


def _file_entry(project: Project, path: str) -> str:
    if path.endswith(".rake"):
        return "Rake tasks"
    name = view_name(path)
    is_known = name.startswith(("devise/", "kaminari/"))
    if is_known or project.is_gems(path, name.removeprefix("layouts/")):
        return "replaces a gem's template"
    return next((reason for part, reason in _FILES.items() if part in f"/{path}"), "")
