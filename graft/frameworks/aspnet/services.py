"""What ASP.NET Core and its usual libraries run unnamed, and a mediator's messages."""

import re
from collections.abc import Iterable

from graft.frameworks.aspnet.bases import lack
from graft.frameworks.aspnet.pages import HANDLER_NAME
from graft.frameworks.aspnet.project import AspNet
from graft.frameworks.core.base import Targets
from graft.frameworks.core.tree import Fact
from graft.frameworks.core.values import MISSING, UNKNOWN, Instance, Value, Values
from graft.languages.recorder import Recorder
from graft.model import facts as f
from graft.model.calls import Call
from graft.model.facts import FILE
from graft.model.graph import Node
from graft.model.records import NOTE

_MESSAGE, _HANDLER, _HOST = "mediated message", "handler", "host"
_OLDER = ("System.Web",)
"""Its controllers have other members."""
_HANDLERS = (
    *("IRequestHandler", "INotificationHandler", "IConsumer"),
    *("ICommandHandler", "IQueryHandler", "IEventHandler"),
)
_HANDLES = "Handle(?:Async)?|Consume"
_ROLES = (
    ("Controller ControllerBase ApiController", "a controller", ""),
    ("PageModel", "the model of a Razor page", HANDLER_NAME.pattern),
    ("ViewComponent", "a view component", "Invoke(?:Async)?"),
    ("TagHelper", "a tag helper", ""),
    ("ComponentBase LayoutComponentBase", "a Blazor component", "Dispose(?:Async)?"),
    ("Hub", "a SignalR hub", r"\w+"),
    ("BackgroundService IHostedService", "a background job", "(?:Start|Stop)Async|Dispose"),
    ("IMiddleware", "middleware", "InvokeAsync"),
    ("IHostingStartup IStartupFilter", "a step of start-up", "Configure"),
    ("IHealthCheck", "a health check", "CheckHealthAsync"),
    ("IExceptionHandler", "an exception handler", "TryHandleAsync"),
    ("Migration ModelSnapshot", "a migration of Entity Framework", ""),
    ("IEntityTypeConfiguration", "a mapping of Entity Framework", "Configure"),
    ("IDesignTimeDbContextFactory", "a factory for Entity Framework's tools", "CreateDbContext"),
    (" ".join(_HANDLERS), "a message's handler", _HANDLES),
    ("IPipelineBehavior IRequestPreProcessor", "a step of the mediator", "Handle|Process"),
    ("AbstractValidator", "a validator", ""),
    ("Profile", "a profile of AutoMapper", ""),
    ("IJob", "a scheduled job", "Execute"),
    ("Endpoint EndpointWithoutRequest IEndpoint ICarterModule", "an endpoint", "AddRoutes?"),
)
"""Outside bases, what a subtype is, and which of its public methods run besides overrides."""
_BY_BASE = {base: (role, run) for bases, role, run in _ROLES for base in bases.split()}


class Services(AspNet):
    calls = "(?:Send|Publish|Query)(?:Async)?"

    @classmethod
    def extract(cls, call: Call, file: Recorder) -> None:
        sender = call.receiver.spelling if call.receiver else ""
        if call.args and call.args[0].expr and re.search("(?i)mediat|sender|publisher", sender):
            message = call.args[0]
            name = message.call.name if message.call else message.spelling
            file.use_key(_MESSAGE, name, details={"message": message.expr})

    @classmethod
    def extract_file(cls, file: Recorder) -> None:
        if re.search(rb"WebApplication|Host\.Create|HostBuilder|IServiceCollection", file.text):
            file.note(_HOST, "", line=1)  # Any record makes the framework give entries.
        for symbol in file.symbols:
            if re.fullmatch(_HANDLES, symbol.short) and symbol.params and symbol.parent != FILE:
                file.code.owner = symbol.index
                file.note(_HANDLER, "", line=symbol.line, details={"message": symbol.params[0][2]})

    def confirms(self, fact: Fact) -> bool:
        return not self.is_own(fact)

    def _types(self, fact: Fact) -> set[Node]:
        held = self.tree.values(fact.path, fact.expr("message"))
        return {each.node for each in held if type(each) is Instance}

    def targets(self, use: Fact) -> Targets:
        if not (sent := self._types(use)):
            return UNKNOWN
        return [
            note.node
            for note in self.find(NOTE, _HANDLER)
            if not sent.isdisjoint(self._types(note))
            and not self.base_names(self.parent(note.node)).isdisjoint(_HANDLERS)
        ]

    def keys(self, node: Node) -> Iterable[tuple[str, str]]:
        return [(_MESSAGE, "")] * bool(self.notes_on(node, _HANDLER))

    def extends(self, node: Node) -> bool:
        """ASP.NET Core's implicit imports leave its types without their namespaces."""
        return bool(self.outside_bases(node)) and not self.tree.depends(node.path, _OLDER)

    def member(self, owner: Value, name: str) -> Values:
        is_lacking = type(owner) is Instance and lack(self.outside_bases(owner.node), name)
        return (MISSING,) * is_lacking

    def entry(self, node: Node) -> str:
        if node.index == FILE or not node.path.endswith((".cs", ".razor", ".cshtml")):
            return ""
        symbol = self.tree.symbol(node)
        holder = node if self.is_type(node) else self.parent(node)
        roles = [_BY_BASE[base] for base in sorted(self.base_names(holder)) if base in _BY_BASE]
        heading = self.tree.view.source(node.path)[slice(*symbol.signature)]
        if node.path.endswith((".razor", ".razor.cs")):
            roles.append(_BY_BASE["ComponentBase"])
        if symbol.kind != "method":
            is_made = node == holder or symbol.kind == "constructor"
            return roles[0][0] if roles and is_made else ""
        words = heading.partition(b"(")[0].split()
        for role, run in roles:
            is_run = run and b"public" in words and re.fullmatch(run, symbol.short)
            if is_run or b"override" in words:
                return f"a method of {role}"
        if symbol.short in ("Invoke", "InvokeAsync") and b"(HttpContext " in heading:
            return "middleware"
        is_startup = self.is_type(holder) and self.tree.symbol(holder).short.startswith("Startup")
        is_main = symbol.short in ("Main", "CreateHostBuilder") and symbol.flags & f.STATIC
        return "run at start-up" * bool(
            is_main or (is_startup and symbol.short.startswith("Configure"))
        )


FRAMEWORK = Services
