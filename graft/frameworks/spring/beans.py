"""What Spring's container runs, and what the interfaces that it calls supply."""

import re

from graft.frameworks.core.annotations import at
from graft.frameworks.core.base import remembered
from graft.frameworks.core.tree import Fact
from graft.frameworks.core.values import MISSING, Definition, Instance, Value, Values
from graft.frameworks.spring.project import OBJECT_METHODS, Spring, spread, spring
from graft.languages.plain import spring as words
from graft.languages.recorder import Recorder
from graft.model.calls import DECORATOR, Call
from graft.model.facts import FILE
from graft.model.graph import Node
from graft.model.patterns import lazy_pattern

_ROLE = "role"
_TYPES = spread(
    {
        "Component Service Repository Named Singleton ApplicationScoped RequestScoped Dependent "
        "Stateless Stateful JsonComponent ShellComponent": "a bean",
        "Controller RestController RepositoryRestController": "a Spring controller",
        "ControllerAdvice RestControllerAdvice": "advice for Spring's controllers",
        "Configuration AutoConfiguration TestConfiguration SpringBootConfiguration "
        "EnableWebSecurity": "a Spring configuration",
        "SpringBootApplication": "a Spring Boot application",
        "ConfigurationProperties": "filled from Spring's settings",
        "Aspect": "an aspect",
        "Endpoint WebEndpoint": "a Spring endpoint",
        "WebFilter WebServlet WebListener": "run by the servlet container",
    }
)
_METHODS = spread(
    {
        "Bean Produces": "makes a bean",
        "Scheduled Schedules": "a scheduled job",
        "EventListener TransactionalEventListener ApplicationModuleListener": "an event listener",
        "KafkaListener KafkaHandler RabbitListener RabbitHandler JmsListener SqsListener "
        "PulsarListener StreamListener ServiceActivator MessageMapping SubscribeMapping "
        "MessageExceptionHandler": "a message listener",
        "QueryMapping MutationMapping SubscriptionMapping SchemaMapping "
        "BatchMapping": "a GraphQL handler",
        "PostConstruct PreDestroy": "a bean's lifecycle callback",
        "Autowired Inject Resource Value Lookup PersistenceContext": "called to inject a value",
        "ModelAttribute InitBinder": "run by Spring before a handler",
        "ExceptionHandler": "an exception handler",
        "Before After Around AfterReturning AfterThrowing Pointcut": "an aspect's advice",
        "ReadOperation WriteOperation DeleteOperation ManagedOperation ManagedAttribute "
        "ShellMethod PayloadRoot Tool": "an operation that Spring exposes",
        "Recover DomainEvents AfterDomainEventPublication DynamicPropertySource BeforeStep "
        "AfterStep BeforeJob AfterJob": "a callback of Spring's",
    }
)
_COMPOSED = lazy_pattern(
    r"\w+(?:Controller|Service|Component|Repository|Configuration|Listener|Adapter|Handler|Job)"
    r"|UseCase"
)
_INTERFACES = {
    name: frozenset(members.split())
    for name, members in spread(
        {
            "Serializable Cloneable": "",
            "CommandLineRunner ApplicationRunner": "run",
            "InitializingBean": "afterPropertiesSet",
            "DisposableBean": "destroy",
            "Ordered": "getOrder HIGHEST_PRECEDENCE LOWEST_PRECEDENCE",
            "ApplicationContextAware": "setApplicationContext",
            "EnvironmentAware": "setEnvironment",
            "ApplicationEventPublisherAware": "setApplicationEventPublisher",
            "ApplicationEvent": "getSource getTimestamp source timestamp",
            "ApplicationListener": "onApplicationEvent supportsAsyncExecution forPayload",
            "Validator": "supports validate validateObject forInstanceOf forType",
            "Formatter": "print parse",
            "Converter": "convert andThen",
            "HandlerInterceptor": "preHandle postHandle afterCompletion",
            "UserDetailsService": "loadUserByUsername",
            "AuditorAware": "getCurrentAuditor currentAuditor",
            "UserDetails": "getAuthorities getPassword getUsername isAccountNonExpired isEnabled "
            "isAccountNonLocked isCredentialsNonExpired authorities password username",
        }
    ).items()
}
"""Every member of the types that applications most often implement."""
_STARTS = ("SpringApplication", "SpringApplicationBuilder", "runApplication")


class Beans(Spring):
    packages = (
        *spring("beans", "boot", "context", "core", "stereotype", "web", "scheduling", "data"),
        *spring("transaction", "security", "validation", "format", "kafka", "amqp", "jms", "ws"),
        *spring("messaging", "graphql", "integration", "cloud", "shell", "jmx", "retry", "batch"),
        *spring("modulith", "pulsar", "test", "ai", "aot", "http", "jdbc", "cache", "aop"),
        *("org.aspectj", "io.awspring"),
        *(
            f"{top}.{name}"
            for top in ("javax", "jakarta")
            for name in ("annotation", "inject", "enterprise", "ejb", "servlet", "persistence")
        ),
    )
    decorators = "|".join([*_TYPES, *_METHODS, _COMPOSED.pattern])

    @classmethod
    def extract_file(cls, file: Recorder) -> None:
        for call in file.calls:
            if call.form == DECORATOR and not call.assigned and _may_be_run(call, file):
                at(file, call)
                file.note(_ROLE, call.name)
                if call.name == "SpringBootApplication":
                    file.note(words.APPLICATION, "")

    def entry(self, node: Node) -> str:
        if node.index == FILE or not self.is_jvm(node.path):
            return ""
        if role := self.role(node):
            return role
        symbol, holder = self.tree.symbol(node), self.parent(node)
        if symbol.kind == "constructor":
            return "the constructor of a bean" * bool(self.role(holder))
        if symbol.short == "main":
            source = self.tree.view.source(node.path)[symbol.start : symbol.end]
            return "starts a Spring Boot application" * any(s.encode() in source for s in _STARTS)
        is_ours = symbol.kind == "method" and self.is_type(holder) and self.extends(holder)
        return "overrides a method that Spring calls" * (is_ours and self._overrides_outside(node))

    @remembered("")
    def role(self, node: Node) -> str:
        """A project's annotation gives the role of those that it carries."""
        return next(filter(None, map(self._role_of, self.notes_on(node, _ROLE))), "")

    def _role_of(self, note: Fact) -> str:
        for annotation in self.tree.definitions(note.path, note.record.evidence):
            return self.role(annotation)
        role = (_TYPES.get(note.key) if self.is_type(note.node) else "") or _METHODS.get(note.key)
        return role if role and self.confirms(note) else ""

    def _overrides_outside(self, node: Node) -> bool:
        symbol, holder = self.tree.symbol(node), self.parent(node)
        if any(self.members_named(each, symbol.short) for each in self.lineage(holder)[1:]):
            return False
        heading = self.tree.view.source(node.path)[symbol.start : symbol.signature[1]]
        known = (_INTERFACES.get(name, ()) for name in self.outside_bases(holder))
        is_marked = re.search(rb"@Override\b|\boverride\s", heading)
        return bool(is_marked) or any(symbol.short in members for members in known)

    def member(self, owner: Value, name: str) -> Values:
        if type(owner) is not Instance and type(owner) is not Definition:
            return ()
        known = [_INTERFACES.get(base) for base in self.outside_bases(owner.node)]
        if name in OBJECT_METHODS or any(each is None or name in each for each in known):
            return ()
        return () if self.may_generate(owner.node) else (MISSING,)


def _may_be_run(call: Call, file: Recorder) -> bool:
    kind = file.symbols[call.subject].kind
    if kind in ("method", "function"):
        return call.name in _METHODS or call.name.endswith(("Listener", "Job"))
    return kind in ("class", "object", "interface")


FRAMEWORK = Beans
