"""Classes that derive from Laravel's: what it runs of them, what they lack, and their policies."""

import re
from collections.abc import Iterable

from graft.frameworks.core.base import Targets, remembered
from graft.frameworks.core.tree import Fact
from graft.frameworks.core.values import MISSING, UNKNOWN, Definition, Instance, Value, Values
from graft.frameworks.laravel.project import Part, camel, is_directive, snake
from graft.frameworks.php import supplied
from graft.frameworks.php.base import holder
from graft.languages.recorder import Recorder
from graft.model import facts as f
from graft.model.calls import ASSIGNMENT, DECORATOR, Call
from graft.model.graph import Node
from graft.model.patterns import lazy_pattern
from graft.model.records import DECLARATION, HOLE, NOTE

_POLICY, _ABILITY, _GATE, _COMMAND, _SEEN = "policy", "ability", "function", "command", "class"
_RESOURCE = "Illuminate.Http.Resources.Json.JsonResource"
_QUERIES = ("Illuminate.Database.Eloquent.Builder", "Illuminate.Database.Query.Builder")
_CHECKS = lazy_pattern(r"authorize|can(?:not|t|[Aa]ny)?|elsecan\w*|allows|denies|check|inspect")
_ROLES = [
    (lazy_pattern(base), lazy_pattern(methods), reason)
    for base, methods, reason in (
        (r"Migrations\.Migration", "up|down|shouldRun", "a Laravel migration"),
        (r"Console\.Command", "handle|__invoke|promptFor.*", "an Artisan command"),
        (r"ServiceProvider", "register|boot|provides|map|should.*|gate", "a service provider"),
        (r"\.Kernel", "schedule|commands", "Laravel's kernel"),
        (r"\.Seeder", "run", "a database seeder"),
        (r"\.Factory", "definition|configure", "a model factory"),
        (
            r"\.FormRequest",
            "rules|authorize|messages|attributes|after|.*Validat.*",
            "a form request",
        ),
        (
            r"ShouldQueue|Bus\.(?:Queue|Dispatch)able",
            "handle|failed|middleware|backoff|retryUntil|unique.*|tags|tries",
            "a queued job",
        ),
        (r"ShouldBroadcast.*", "broadcast.*", "a broadcast event"),
        (r"\.Mailable", "build|envelope|content|attachments|headers", "a mail"),
        (r"Notifications\.Notification", "via.*|to[A-Z].*|shouldSend|withDelay", "a notification"),
        (r"Resources\.Json\.\w+", "toArray|with.*|paginationInformation", "an API resource"),
        (
            r"Validation\.\w*Rule",
            "passes|message|validate|set(?:Data|Validator)",
            "a validation rule",
        ),
        (r"Eloquent\.Casts\w+", "get|set|serialize", "an attribute cast"),
        (r"Eloquent\.Scope", "apply|extend", "a global scope"),
        (
            r"Exceptions\.Handler",
            "register|render.*|report|context|unauthenticated|invalid.*",
            "Laravel's exception handler",
        ),
        (r"View\.Component", ".*", "a Blade component"),
        (r"^(?:Livewire|Filament)\..*", ".*", "a Livewire component"),
        (
            r"Eloquent\.Model|Auth\.User",
            "casts|prunable|routeNotificationFor.*|boot.*",
            "an Eloquent model",
        ),
        (r"HasMiddleware", "middleware", "a controller's middleware"),
    )
]
"""A base or an interface, the methods that Laravel calls, and why."""
_FOUND = (
    "a Laravel migration",
    "an Artisan command",
    "a database seeder",
    "a model factory",
    "a service provider",
    "a Livewire component",
)
"""The classes that Laravel finds itself."""
_BY_NAMESPACE = {
    "Policies": (".*", "a policy"),
    "Observers": (r"\w+(?:ed|ing)", "a model observer"),
    "Middleware": ("handle|terminate", "a middleware"),
    "Listeners": ("handle.*|subscribe|failed|shouldQueue", "a Laravel event listener"),
    "Exceptions": ("render|report|context", "an exception that reports itself"),
}
_OWN_COMMAND = lazy_pattern(
    r"(?:auth|cache|config|db|event|key|make|migrate|model|optimize|package|queue|route|schedule|schema|storage|vendor|view)(?::.*)?|up|down|list|about|inspire"
)
_LOADED = lazy_pattern(
    r"(?:^|/)(?:routes/\w+|bootstrap/(?:app|providers)|public/index|migrations/\w+)\.php$"
)


class Classes(Part):
    calls = "|".join((_CHECKS.pattern, "policy|define|call|callSilent(?:ly)?|command|artisan"))
    assignments = "policies|signature"
    decorators = "Signature|AsCommand|UsePolicy"

    # --- For each blob ---

    @classmethod
    def extract(cls, call: Call, file: Recorder) -> None:
        first, second, on = call.argument(0, "name"), call.argument(1), holder(call)
        if first is None:
            return
        name = re.match(r"\s*([\w:-]+)", first.text[0] if isinstance(first.text[0], str) else "")
        if call.form == DECORATOR:
            file.code.owner = call.subject
        if call.name == "UsePolicy":
            marked = file.code.expr(f.DEF, call.subject)
            file.note(_POLICY, "", details={"model": marked, "class": first.expr})
        elif call.form == DECORATOR or call.name == "signature":
            if name and file.code.owner != f.FILE and file.holds(b"Command"):
                file.note(_COMMAND, name[1])
        elif call.form == ASSIGNMENT or (call.name == _POLICY and on == "Gate" and second):
            for model, policy in first.pairs or [(first, second or first)]:
                file.note(_POLICY, "", details={"model": model.expr, "class": policy.expr})
        elif call.name == "define":
            if on == "Gate" and first.string:
                file.declare(_GATE, first.string, uses=call.args[1:2])
        elif not _CHECKS.fullmatch(call.name):
            is_run = on in ("Artisan", "Schedule", "$schedule") or call.name == "artisan"
            if name and (is_run or (on == "$this" and file.holds(b"Command"))):
                file.use_key(_COMMAND, name[1], line=first.line)
        elif on == "Gate" or (
            call.name not in ("check", "inspect") and (call.receiver or is_directive(call, file))
        ):
            subject = second.each[0].expr if second else 0
            for each in first.each:
                file.use_key(_ABILITY, each, details={"class": subject})

    @classmethod
    def extract_file(cls, file: Recorder) -> None:
        if file.holds(b"Illuminate\\"):
            file.computed(_SEEN, line=1)  # Any record makes the framework answer for its classes.

    def confirms(self, fact: Fact) -> bool:
        """A command may be named by Symfony's attribute."""
        is_command = fact.kind == _COMMAND and fact.record.role == NOTE
        return self.is_used(fact.path) if is_command else super().confirms(fact)

    # --- Members ---

    def member(self, owner: Value, name: str) -> Values:
        if type(owner) is not Instance and type(owner) is not Definition:
            return ()
        bases = self.tree.bases(owner.node)
        if type(owner) is Instance and _RESOURCE in bases and self.lacks(owner.node, name):
            models = map(Instance, self._wrapped(owner.node))
            return tuple(v for each in models for v in self.tree.member(each.node.path, each, name))
        is_magic = _RESOURCE in bases or any(
            supplied.has(base, "getAttribute") or base.endswith((".Facade", ".Builder"))
            for base in bases
        )
        return (MISSING,) if not is_magic and self.lacks(owner.node, name) else ()

    def leaves_to_packages(self, owner: Node, name: str) -> bool:
        bases = self.outside_bases(owner)
        listed = [each for each in bases if supplied.names_in(each) is not None]
        is_magic = self.declared_member(owner, "__call") or name.startswith(("where", "orWhere"))
        is_magic = is_magic or any(each.endswith((".Facade", ".JsonResource")) for each in bases)
        has_it = any(supplied.has(each, name) for each in (*listed, *_QUERIES))
        return bool(listed) and not (is_magic or has_it or self.may_be_macro(name))

    def _wrapped(self, resource: Node) -> list[Node]:
        """A resource hands what it lacks to its model, which its doc comment may name."""
        symbol, source = self.tree.symbol(resource), self.tree.view.source(resource.path)
        if not (named := re.search(rb"@mixin +([\w\\]+)", source[slice(*symbol.doc)])):
            return []
        imported = re.search(rb"(?m)^use ([\w\\]+\\%b);" % re.escape(named[1]), source)
        name = (imported or named)[1].decode()
        return self.class_named(name if "\\" in name else f"{symbol.namespace}.{name}")

    # --- Abilities and commands ---

    def targets(self, use: Fact) -> Targets:
        if HOLE in use.key:
            return UNKNOWN
        if use.kind == _COMMAND:
            commands = [each.node for each in self.named(use.path, _COMMAND, use.key)]
            return self.first_method(commands, "handle", "__invoke") or (
                MISSING if self.is_whole(use.path) and not _OWN_COMMAND.fullmatch(use.key) else ()
            )
        policies = [each for model in self.classes(use) for each in self._policies(model)]
        found = [m for each in policies for m in self.declared_member(each, camel(use.key))]
        found = found or [each.node for each in self.named(use.path, _GATE, use.key, DECLARATION)]
        return found or (
            MISSING if len(policies) == 1 and self.lacks(policies[0], camel(use.key)) else UNKNOWN
        )

    @remembered([])
    def _policies(self, model: Node) -> list[Node]:
        for each in self.tree.supertypes(model):
            stated = (
                n for n in self.near(model.path, NOTE, _POLICY) if each in self.classes(n, "model")
            )
            name = self.tree.symbol(each).short + "Policy"
            if found := [c for n in stated for c in self.classes(n)] or self.classes_called(
                model.path, name, ".Policies"
            ):
                return found
        return []

    def keys(self, node: Node) -> Iterable[tuple[str, str]]:
        if node.index == f.FILE or not node.path.endswith(".php"):
            return
        yield from ((_ABILITY, each.key) for each in self.declarations_of(node))
        symbol, owner = self.tree.symbol(node), self.owner_of(node)
        if owner and symbol.kind == "method":
            yield from ((_ABILITY, symbol.short), (_ABILITY, snake(symbol.short, "-")))
        if symbol.kind == "class" or symbol.short in ("handle", "__invoke"):
            commands = self.near(node.path, NOTE, _COMMAND)
            yield from (
                (_COMMAND, each.key)
                for each in commands
                if node in self.first_method([each.node], "handle", "__invoke")
            )

    # --- Entries ---

    def entry(self, node: Node) -> str:
        if not node.path.endswith(".php") or not self.is_used(node.path):
            return ""
        if node.index == f.FILE:
            return "loaded by Laravel" if _LOADED.search(node.path) else ""
        symbol, owner = self.tree.symbol(node), self.owner_of(node)
        if symbol.kind == "class":
            found = (reason for _, reason in self._roles(node) if reason in _FOUND)
            return next(found, "a policy" if symbol.namespace.endswith(".Policies") else "")
        if owner is None or symbol.kind not in ("method", "constructor"):
            return ""
        if symbol.kind == "constructor":
            return "built by Laravel's container" if self.is_injected(node) else ""
        return next(
            (why for methods, why in self._roles(owner) if methods.fullmatch(symbol.short)), ""
        ) or self._convention(node, owner)

    @remembered([])
    def _roles(self, node: Node) -> list[tuple[re.Pattern[str], str]]:
        bases = [
            each
            for each in self.tree.bases(node)
            if each.startswith(("Illuminate.", "Laravel.", "Livewire.", "Filament."))
        ]
        found = [
            (methods, why)
            for base, methods, why in _ROLES
            if any(re.search(f"(?:{base.pattern})$", each) for each in bases)
        ]
        spaces = self.tree.symbol(node).namespace.split(".")
        return found + [
            (re.compile(_BY_NAMESPACE[each][0]), _BY_NAMESPACE[each][1])
            for each in spaces
            if each in _BY_NAMESPACE
        ]

    def _convention(self, method: Node, owner: Node) -> str:
        symbol, around = self.tree.symbol(method), self.tree.symbol(owner)
        params = [name for name, _, _ in symbol.params or ()]
        if symbol.short == "handle" and params[1:2] == ["next"]:
            return "a middleware"
        if symbol.short == "compose" and params[:1] == ["view"]:
            return "a view composer"
        if around.kind == "trait" and symbol.short in (
            f"boot{around.short}",
            f"initialize{around.short}",
        ):
            return "an Eloquent model"
        is_override = any(supplied.has(base, symbol.short) for base in self.tree.bases(owner))
        return "called by its Laravel base class" if is_override else ""


FRAMEWORK = Classes
