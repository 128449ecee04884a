"""For each framework that has any, the texts of which a file must hold one to concern it.

They are apart from its class so that a file which holds none does not even import it.
"""

MARKERS = {
    "aspnet.controllers": ("Controller", "[Http", "[Route", "MapRoute", "RouteTokenTransformer"),
    "aspnet.endpoints": (
        ".MapGroup", "RouteBuilder", "RouteGroupBuilder", ".MapOptions", ".MapPut", ".MapHead",
        ".MapPost", ".MapPatch", ".MapDelete", ".MapGet", ".MapMethods", ".MapHub",
        ".MapHealthChecks",
    ),
    "aspnet.entities": ("DbSet<", ": ModelSnapshot"),
    "aspnet.links": ("Redirect", "AtAction", "AtRoute", "Url.", "urlHelper.", "Html."),
    "aspnet.messages": ("ocalizer[",),
    "aspnet.pages": ("@page",),
    "aspnet.requests": ("lient", "Http", "Redirect", "NavigateTo"),
    "aspnet.services": (
        "Handler<", ".Send(", ".Publish(", "ediator.", "WebApplication", "Host",
        "IServiceCollection",
    ),
    "aspnet.settings": ("onfig",),
    "aspnet.views": ("View", "Partial", "Layout", "Section", ".cshtml", "Component"),
    "celery": ("celery", "task", "beat_schedule"),
    "contexts": (
        "django", ".html", "ctx = {", "context = {", "_context", "(request", "_template(",
        "context_processor", ".j2", "jinja",
    ),
    "django.classes": ("django", "rest_framework"),
    "django.context": ("context_object_name",),
    "django.models": ("django", ".objects", "_set.", "models", "rest_framework"),
    "django.parameters": ("django", "rest_framework", "request.user"),
    "django.queries": ("django", ".objects", "_set.", "models", "rest_framework"),
    "django.rest": ("rest_framework", "router.register", "lookup_field"),
    "django.settings": (
        "django", "_APPS", "ROOT_URLCONF", "MIDDLEWARE", "TEMPLATES", "AUTH_USER_MODEL",
        "self.settings(",
    ),
    "django.signals": ("signal", "django.dispatch"),
    "django.tags": ("register.",),
    "django.templates": ("django", "template_name"),
    "django.urls": ("django", "client.", "urlpatterns", "LOGIN_", "reverse(", "view_name="),
    "flask.config": (
        ".config[", ".config.get", ".config.from_", ".config.update", ".config.setdef",
    ),
    "flask.extensions": (
        "flask_login", "flask_security", "flask_wtf", "wtforms", "flask_httpauth",
        "flask_jwt_extended", "flask_babel", "flask_socketio", "flask_admin", "_loader",
    ),
    "flask.globals": ("    g.", "\tg.", "flask.g."),
    "go.requests": ("net/http", "resty", "httpexpect", "imroc/req", ".Redirect("),
    "go.routes": (
        "gin-gonic/gin", "labstack/echo", "go-chi/chi", "gorilla/mux", "gofiber/fiber",
        "httprouter", "ServeMux", "Handle(", "HandleFunc(", '("/', ".GET(", ".POST(",
    ),
    "go.template_data": ("emplate", "ender", ".HTML(", ".html", ".tmpl", ".gohtml"),
    "go.templates": ("emplate", "ender", ".HTML(", ".html", ".tmpl", ".gohtml"),
    "jaxrs": (".ws.rs.",),
    "jinja.names": (
        "template_", "context_processor", ".filters", ".globals", ".tests[", ".tests.up",
    ),
    "jinja.templates": ("flask", "quart", "jinja", "Jinja", "_template(", ".TemplateResponse("),
    "laravel.ziggy": ("route(",),
    "pydantic": ("pydantic", "Settings)", "Settings,"),
    "protobuf.clients": ("grpc", "Grpc", "connectrpc", "@bufbuild", "_pb", "protobuf-ts", "twirp"),
    "protobuf.generated": ("protoc", "protobuf", "grpc", "connectrpc", "Service/", ".v1."),
    "protobuf.go_calls": ("grpc", "connectrpc", "connect-go", "pb.", "proto", "Request{", "Req{"),
    "protobuf.handlers": (
        "grpc", "Grpc", "connectrpc", "connect-go", "@bufbuild", "_pb", "pb.", "proto.",
        "Request) (", "Req) (", "Unimplemented",
    ),
    "python_clients": (
        "httpx", "requests", "aiohttp", "client", "Client", 'return f"', 'return "/',
        "return f'", "return '/", "def test",
    ),
    "rust.actix": ("actix_web", "ntex::", "ServiceConfig"),
    "rust.axum": ("axum", "Router::"),
    "rust.diesel": ("table!", "diesel", "Insertable", "Selectable", "AsChangeset"),
    "rust.requests": ("reqwest", "Request::", "client", "TestServer", "actix_test"),
    "rust.rocket": ("rocket", "routes!", "#[get(", "#[post(", "#[put(", "#[patch(", "#[delete("),
    "spring.beans": (
        "springframework", ".annotation.P", ".inject.", ".enterprise.", ".ejb.", ".servlet.",
        "@UseCase", "Adapter\n", "Service\n", "Controller\n",
    ),
    "spring.entities": (".persistence.", "springframework.data", "org.hibernate"),
    "spring.events": (
        "Listener", "publishEvent", "registerEvent", "multicastEvent", "andEvent",
        "org.springframework.kafka", "org.springframework.amqp", "org.springframework.jms",
    ),
    "spring.messages": ("springframework", ".validation.", "ResourceBundle"),
    "spring.model": ("Model", "Controller", "org.thymeleaf"),
    "spring.names": ("springframework",),
    "spring.payloads": ("springframework.web", "Listener", "Mapping(", ".jackson."),
    "spring.repositories": ("springframework.data", "Repository"),
    "spring.requests": (
        "springframework.test", "springframework.web", ".client", "restassured", "Feign",
    ),
    "spring.routes": ("springframework", "Mapping(", "Controller\n", "Controller("),
    "spring.settings": ("springframework",),
    "spring.tables": (".persistence.",),
    "spring.views": (
        "springframework.web", "springframework.test.web", "Controller", "org.thymeleaf",
    ),
    "sqlalchemy.models": (
        "sqlalchemy", "sqlmodel", "Column(", "relationship(", "Mapped[", "table=True", ".Model",
    ),
    "sqlalchemy.queries": (
        "sqlalchemy", "sqlmodel", ".query(", ".filter_by(", ".query.", "db.session",
        "session.get(", "session.exec", "session.scalar", "db.get(", "db.get_or_404(",
    ),
    "symfony.doctrine": ("repositoryClass", "ServiceEntityRepository", "getRepository("),
    "symfony.events": ("getSubscribedEvents", "AsEventListener", "AsMessageHandler", "->dispatch("),
    "symfony.forms": ("FormBuilderInterface", "data_class"),
    "symfony.messages": ("->trans(", "Translation\\"),
    "symfony.routes": ("Symfony\\", "Sensio\\", "FOS\\", "ToRoute(", "generateUrl(", "->request("),
    "symfony.services": ("Symfony\\", "Doctrine\\"),
    "twig.extensions": ("Twig", "AsLiveComponent"),
    "twig.templates": (".twig", "Twig\\", "Symfony\\Bundle"),
}  # fmt: skip
