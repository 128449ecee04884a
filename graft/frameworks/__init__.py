"""The registry of frameworks. A framework's module is imported only when it is needed."""

from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING

from graft.model.tuples import NamedTuple

if TYPE_CHECKING:
    from graft.frameworks.core.base import Framework


class Entry(NamedTuple):
    version: int
    """Raise it whenever the same bytes would give other records."""
    languages: str
    """Those in whose files it watches calls, and supplies names and members."""
    package: str = ""
    """If its rules are about paths alone: the npm package that shows a tree to use it."""


RESPELLED_METHODS = r"scope[A-Z]\w*|[gs]et\w+Attribute"
"""The only methods that `Framework.names` respells. Asking of others would just cost imports."""

_JVM = "java kotlin scala"
_SCRIPTS = "javascript typescript vue svelte"
_EVERY = f"{_SCRIPTS} python go ruby php {_JVM} csharp rust"

# Each name is that of a module or a package here, which ends with `FRAMEWORK = <its class>`.
FRAMEWORKS = {
    "aspnet.controllers": Entry(1, "csharp"),
    "aspnet.endpoints": Entry(1, "csharp"),
    "aspnet.entities": Entry(1, "csharp"),
    "aspnet.links": Entry(1, "csharp"),
    "aspnet.messages": Entry(1, "csharp"),
    "aspnet.pages": Entry(1, "csharp"),
    "aspnet.requests": Entry(1, "csharp"),
    "aspnet.services": Entry(1, "csharp"),
    "aspnet.settings": Entry(1, "csharp"),
    "aspnet.views": Entry(1, "csharp"),
    "celery": Entry(1, "python"),
    "contexts": Entry(1, "python"),
    "django.classes": Entry(1, "python"),
    "django.context": Entry(1, "python"),
    "django.models": Entry(1, "python"),
    "django.parameters": Entry(1, "python"),
    "django.queries": Entry(1, "python"),
    "django.rest": Entry(1, "python"),
    "django.settings": Entry(1, "python"),
    "django.signals": Entry(1, "python"),
    "django.tags": Entry(1, "python"),
    "django.templates": Entry(1, "python"),
    "django.urls": Entry(1, "python"),
    "emitters": Entry(1, _SCRIPTS),
    "env": Entry(1, _EVERY),
    "express": Entry(1, _SCRIPTS),
    "factory_bot": Entry(1, "ruby"),
    "fastapi": Entry(1, "python"),
    "fetch": Entry(1, _SCRIPTS),
    "flask.config": Entry(1, "python"),
    "flask.extensions": Entry(1, "python"),
    "flask.globals": Entry(1, "python"),
    "flask.routes": Entry(1, "python"),
    "go.requests": Entry(1, "go"),
    "go.routes": Entry(1, "go"),
    "go.template_data": Entry(1, "go"),
    "go.templates": Entry(1, "go"),
    "handlers": Entry(1, ""),
    "import_paths": Entry(1, "python"),
    "jaxrs": Entry(1, _JVM),
    "jinja.context": Entry(1, "python"),
    "jinja.names": Entry(1, "python"),
    "jinja.templates": Entry(1, "python"),
    "knex": Entry(1, "javascript typescript"),
    "laravel.arrays": Entry(1, "php"),
    "laravel.classes": Entry(1, "php"),
    "laravel.container": Entry(1, "php"),
    "laravel.events": Entry(1, "php"),
    "laravel.models": Entry(1, "php"),
    "laravel.queries": Entry(1, "php"),
    "laravel.routes": Entry(1, "php"),
    "laravel.schema": Entry(1, "php"),
    "laravel.views": Entry(1, "php"),
    "laravel.ziggy": Entry(1, _SCRIPTS),
    "messages": Entry(1, f"{_SCRIPTS} go python rust"),
    "nestjs": Entry(1, _SCRIPTS),
    "nextjs": Entry(1, _SCRIPTS, "next"),
    "nuxt": Entry(1, _SCRIPTS, "nuxt"),
    "pinia": Entry(1, _SCRIPTS),
    "prisma": Entry(1, _SCRIPTS),
    "pydantic": Entry(1, "python"),
    "protobuf.clients": Entry(1, f"{_SCRIPTS} python java kotlin csharp"),
    "protobuf.generated": Entry(1, f"{_SCRIPTS} go python java kotlin csharp"),
    "protobuf.go_calls": Entry(1, "go"),
    "protobuf.handlers": Entry(1, f"{_SCRIPTS} go python java kotlin csharp"),
    "protobuf.schema": Entry(1, ""),
    "pytest": Entry(1, "python"),
    "python_clients": Entry(1, "python"),
    "rails": Entry(1, "ruby"),
    "rspec": Entry(1, "ruby"),
    "rust.actix": Entry(1, "rust"),
    "rust.axum": Entry(1, "rust"),
    "rust.diesel": Entry(1, "rust"),
    "rust.requests": Entry(1, "rust"),
    "rust.rocket": Entry(1, "rust"),
    "spring.beans": Entry(1, _JVM),
    "spring.entities": Entry(1, _JVM),
    "spring.events": Entry(1, _JVM),
    "spring.messages": Entry(1, _JVM),
    "spring.model": Entry(1, _JVM),
    "spring.names": Entry(1, _JVM),
    "spring.payloads": Entry(1, _JVM),
    "spring.repositories": Entry(1, _JVM),
    "spring.requests": Entry(1, _JVM),
    "spring.routes": Entry(1, _JVM),
    "spring.settings": Entry(1, _JVM),
    "spring.tables": Entry(1, _JVM),
    "spring.views": Entry(1, _JVM),
    "sql": Entry(1, _EVERY),
    "sqlalchemy.models": Entry(1, "python"),
    "sqlalchemy.queries": Entry(1, "python"),
    "sveltekit": Entry(1, _SCRIPTS, "@sveltejs/kit"),
    "symfony.doctrine": Entry(1, "php"),
    "symfony.events": Entry(1, "php"),
    "symfony.forms": Entry(2, "php"),
    "symfony.messages": Entry(1, "php"),
    "symfony.routes": Entry(1, "php"),
    "symfony.services": Entry(1, "php"),
    "tanstack": Entry(1, _SCRIPTS),
    "twig.context": Entry(1, ""),
    "twig.extensions": Entry(1, "php"),
    "twig.templates": Entry(1, "php"),
    "views": Entry(1, _SCRIPTS),
}


@cache
def frameworks_of(language: str) -> tuple[str, ...]:
    return tuple(name for name, entry in FRAMEWORKS.items() if language in entry.languages.split())


@cache
def framework_type(name: str) -> "type[Framework]":
    found: type[Framework] = import_module(f"{__name__}.{name}").FRAMEWORK
    return found
