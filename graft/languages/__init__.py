"""Which files are source, and in which language. A language's code is imported only when used."""

import re
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, Any

from graft.model.tuples import NamedTuple

if TYPE_CHECKING:
    from graft.languages.rules import Rules
    from graft.languages.walker import Walker


class Dialect(NamedTuple):
    """One way to read a blob. Its folder holds `walk.py` with `WALKER`, `rules.py` with `RULES`."""

    language: str
    folder: str
    grammar: str
    version: int
    """Raise it whenever the same bytes would give other facts."""
    extensions: str
    interpreters: str = ""
    """The programs that a shebang line names, without their version."""
    formats: str = ""
    """The modules of `graft.formats` that read it too. With the folder `plain`, they alone do."""
    paths: str = ""
    """A pattern that its paths must also hold. It then wins over a dialect without one."""
    masked_as: str = ""
    """For a file of settings: a name that tells `credentials.mask` which values to keep out."""


SCRIPT = "script"
"""The dialect of a file without an extension, until its first line has been read."""
CASELESS_LANGUAGES = frozenset({"php"})
"""Their functions, methods and types may be named in any case; see `facts.folded`."""

_ENGLISH = "en(?:[-_]US)?"
_CATALOGUE = (
    r"(?:^|/)_?(?:locales?|langs?|languages|i18n|l10n|intl|translations?|messages|dictionaries"
    r"|(?:international|local)i[sz]ations?)/"
    rf"(?:[^/]+/)*?(?:{_ENGLISH}/.+|(?:[^/]+\.)?{_ENGLISH}\.\w+)$"
)
"""Messages in the language that others fall back on. Translations of them are plain text."""
_ENV_SAMPLE = (
    r"(?:^|[/.])env(?:\.\w+)?[._-](?:example|sample|template|dist)(?:\.\w+)?$"
    r"|(?:^|[/.])(?:example|sample|template)\.env$"
)
_BUNDLE = (
    r"(?i)(?:^|/)(?:(?:i18n|messages|lang|locales?|templates)/(?:[^/]+/)*"
    r"|[a-z-]*?(?:message|labels|strings|texts|errors|bundle|i18n))[a-z-]*(?:_en(?:_US)?)?\.\w+$"
)
_RESOURCES = r"^(?!.*\.(?!en[.-])[a-z]{2,3}(?:-\w+)*\.resx$)"
"""Those of no culture, or in English."""
_BOOT_SETTINGS = r"(?:^|/)resources/(?:[^/]+/)*(?:application|bootstrap)(?:-[\w.-]+)?\.\w+$"

DIALECTS = {
    "python": Dialect("python", "python", "python", 5, ".py .pyi .pyw", "python pypy uv"),
    "javascript": Dialect(
        "javascript", "ecmascript", "javascript", 4, ".js .jsx .mjs .cjs", "node nodejs bun"
    ),
    "typescript": Dialect(
        "typescript", "ecmascript", "typescript", 4, ".ts .mts .cts", "deno tsx ts-node"
    ),
    "tsx": Dialect("typescript", "ecmascript", "tsx", 4, ".tsx"),
    "vue": Dialect("vue", "components", "typescript", 5, ".vue", formats="links"),
    "svelte": Dialect("svelte", "components", "typescript", 5, ".svelte", formats="links"),
    # Languages with packages or namespaces.
    "go": Dialect("go", "go", "go", 2, ".go"),
    "java": Dialect("java", "java", "java", 3, ".java"),
    "r": Dialect("r", "r", "r", 1, ".R .r", "Rscript"),
    "kotlin": Dialect("kotlin", "kotlin", "kotlin", 4, ".kt .kts", "kotlin"),
    "csharp": Dialect("csharp", "csharp", "csharp", 3, ".cs .csx"),
    "razor": Dialect("csharp", "razor", "csharp", 1, ".cshtml", formats="razor links handlers"),
    "blazor": Dialect("csharp", "razor", "csharp", 1, ".razor", formats="razor links handlers"),
    "scala": Dialect("scala", "scala", "scala", 2, ".scala .sc", "scala scala-cli amm"),
    "dart": Dialect("dart", "dart", "dart", 1, ".dart", "dart"),
    "swift": Dialect("swift", "swift", "swift", 1, ".swift", "swift"),
    # Systems and scripting languages.
    "c": Dialect("c", "c", "c", 2, ".c"),
    "cpp": Dialect("cpp", "cpp", "cpp", 2, ".cc .cpp .cxx .c++ .cppm .ixx .cu .ino"),
    # A .h file may turn out to be C++, so its version follows both languages.
    "c-header": Dialect("c", "c", "c", 2, ".h"),
    "cpp-header": Dialect("cpp", "cpp", "cpp", 2, ".hh .hpp .hxx .h++ .inl .ipp .tpp .tcc .cuh"),
    "rust": Dialect("rust", "rust", "rust", 3, ".rs", "rust-script"),
    "ruby": Dialect("ruby", "ruby", "ruby", 5, ".rb .rake .gemspec .ru", "ruby jruby"),
    "php": Dialect("php", "php", "php", 4, ".php .phtml", "php"),
    "blade": Dialect(
        "php", "php", "php_only", 1, ".php", formats="blade links handlers", paths=r"\.blade\.php$"
    ),
    # Settings, and messages in English. The keys of the array that such a file returns are symbols.
    "php-array": Dialect(
        "php", "php", "php", 1, ".php", paths=r"(?i)(^|/)(conf\w*|settings|lang/(\S+/)?en(_US)?)/"
    ),
    "elixir": Dialect("elixir", "elixir", "elixir", 1, ".ex .exs", "elixir"),
    "lua": Dialect("lua", "lua", "lua", 2, ".lua", "lua luajit resty"),
    "bash": Dialect(
        "bash", "bash", "bash", 1, ".sh .bash .bats .ksh .zsh", "sh bash ash bats dash ksh zsh"
    ),
    "solidity": Dialect("solidity", "solidity", "solidity", 1, ".sol"),
    "zig": Dialect("zig", "zig", "zig", 2, ".zig"),
    "ocaml": Dialect("ocaml", "ocaml", "ocaml", 1, ".ml", "ocaml"),
    "ocaml-interface": Dialect("ocaml", "ocaml", "ocaml_interface", 1, ".mli"),
    "clojure": Dialect("clojure", "clojure", "clojure", 1, ".clj .cljs .cljc .bb", "bb clojure"),
    # Templates, schemas and catalogues.
    "sql": Dialect("sql", "plain", "json", 1, ".sql", formats="sql"),
    "proto": Dialect("proto", "plain", "json", 1, ".proto", formats="proto"),
    "prisma": Dialect("prisma", "plain", "json", 1, ".prisma", formats="prisma"),
    "env": Dialect(
        "env",
        "plain",
        "json",
        1,
        ".example .sample .template .dist .complete .local .development .production .test .env"
        " .env-example .env-sample .env_example .env_sample",
        formats="env",
        paths=_ENV_SAMPLE,
        masked_as=".env",
    ),
    "compose": Dialect(
        "yaml",
        "plain",
        "yaml",
        1,
        ".yml .yaml",
        formats="compose",
        paths=r"(?:^|/)(?:[\w.]+[-_])?compose(?:[._-][^/]*)?\.ya?ml$",
        masked_as=".yml",
    ),
    "json-messages": Dialect(
        "json", "plain", "json", 1, ".json", formats="catalogue", paths=_CATALOGUE
    ),
    "yaml-messages": Dialect(
        "yaml", "plain", "yaml", 1, ".yml .yaml", formats="catalogue", paths=_CATALOGUE
    ),
    "appsettings": Dialect(
        "json",
        "plain",
        "json",
        1,
        ".json",
        formats="appsettings",
        paths=r"(?:^|/)appsettings(?:\.[\w.-]+)?\.json$",
        masked_as=".json",
    ),
    "bundle": Dialect(
        "properties", "plain", "json", 1, ".properties", formats="properties", paths=_BUNDLE
    ),
    "properties": Dialect(
        "properties",
        "plain",
        "json",
        1,
        ".properties",
        formats="properties",
        paths=rf"{_BOOT_SETTINGS}|(?:^|/)resources/(?:[^/]+/)?[^/_]+$",
        masked_as=".properties",
    ),
    "yaml-settings": Dialect(
        "yaml",
        "plain",
        "yaml",
        1,
        ".yml .yaml",
        formats="properties",
        paths=_BOOT_SETTINGS,
        masked_as=".yml",
    ),
    "xliff-messages": Dialect(
        "xliff", "plain", "json", 1, ".xlf .xliff", formats="xliff", paths=_CATALOGUE
    ),
    "resx": Dialect("resx", "plain", "json", 1, ".resx", formats="resx", paths=_RESOURCES),
    "symfony-config": Dialect(
        "yaml",
        "plain",
        "yaml",
        1,
        ".yml .yaml",
        formats="symfony",
        paths=r"(?:^|/)config/(?:rout(?:es|ing)[\w/-]*|services\w*|packages/[\w/]+)\.ya?ml$",
        masked_as=".yml",
    ),
    "twig": Dialect("twig", "plain", "json", 1, ".twig", formats="twig links handlers"),
    "jsp": Dialect(
        "jsp",
        "plain",
        "json",
        1,
        ".jsp .jspf .ftl .ftlh .mustache",
        formats="jsp links handlers",
        paths="(?:^|/)(?:resources|webapp)/",
    ),
    "ejs": Dialect("ejs", "plain", "json", 1, ".ejs", formats="includes links handlers"),
    "erb": Dialect("ruby", "ruby", "ruby", 1, ".erb", formats="erb links handlers"),
    "haml": Dialect("ruby", "ruby", "ruby", 1, ".haml", formats="haml"),
    "slim": Dialect("ruby", "ruby", "ruby", 1, ".slim", formats="slim"),
    "builder": Dialect("ruby", "ruby", "ruby", 1, ".builder .jbuilder"),
    "pug": Dialect("pug", "plain", "json", 1, ".pug .jade", formats="includes"),
    "gotemplate": Dialect(
        "gotemplate",
        "plain",
        "json",
        1,
        ".tmpl .gotmpl .gohtml .gotxt .tpl",
        formats="gotemplate links handlers",
    ),
    "handlebars": Dialect(
        "handlebars", "plain", "json", 1, ".hbs .handlebars", formats="handlebars links handlers"
    ),
    "html": Dialect(
        "html",
        "plain",
        "json",
        1,
        ".html .htm",
        formats="links handlers thymeleaf django jinja gotemplate",
    ),
    "template": Dialect(
        "template",
        "plain",
        "json",
        1,
        ".txt .xml .svg .ics .vcf .eml .email",
        formats="django jinja gotemplate",
        paths="(^|/)templates/",
    ),
    "jinja": Dialect(
        "jinja", "plain", "json", 1, ".jinja .jinja2 .j2", formats="jinja links handlers"
    ),
}
EXTENSIONS = {
    end: name
    for name, each in DIALECTS.items()
    if not each.paths
    for end in each.extensions.split()
}
_BY_PATH: dict[str, list[str]] = {}
for _name, _dialect in DIALECTS.items():
    for _end in _dialect.extensions.split() if _dialect.paths else ():
        _BY_PATH.setdefault(_end, []).append(_name)

_TRANSLATION = r"(^|/)lang/(vendor/[^/]+/)?(?!en(_US)?/)[a-z]{2}([_-]\w+)?/[a-z\d_/-]+\.php$"
"""A PHP catalogue in another language holds no code, so it is read as text."""

_MANIFESTS = frozenset(
    {
        "Cargo.toml",
        "DESCRIPTION",
        "Gemfile",
        "NAMESPACE",
        "Package.swift",
        "build.gradle",
        "build.gradle.kts",
        "build.sbt",
        "composer.json",
        "dune",
        "go.mod",
        "go.work",
        "mix.exs",
        "package.json",
        "pom.xml",
        "pubspec.yaml",
        "pyproject.toml",
        "setup.cfg",
    }
)


def dialect_of(path: str) -> str:
    """The dialect that a file's name calls for. Empty if it is not source."""
    name = path[path.rfind("/") + 1 :]
    dot = name.rfind(".")
    if dot < 0:
        return "" if name.isupper() else SCRIPT
    if "lang/" in path and re.search(_TRANSLATION, path):
        return ""
    for dialect in _BY_PATH.get(name[dot:], ()):
        if re.search(DIALECTS[dialect].paths, path):
            return dialect
    return EXTENSIONS.get(name[dot:]) or EXTENSIONS.get(name[dot:].lower(), "")


def dialect_of_script(text: bytes) -> str:
    """The dialect that a shebang line calls for. Empty without one."""
    if not text.startswith(b"#!"):
        return ""
    for word in text[2:200].partition(b"\n")[0].decode(errors="replace").split():
        program = word.rpartition("/")[2].rstrip("0123456789.")
        for name, dialect in DIALECTS.items():
            if program in dialect.interpreters.split():
                return name
    return ""


def version(dialect: str) -> int:
    if dialect == SCRIPT:
        return sum(each.version for each in DIALECTS.values() if each.interpreters)
    return DIALECTS[dialect].version


def is_manifest(path: str) -> bool:
    """Whether a file can change how imports resolve, or declares a package."""
    name = path[path.rfind("/") + 1 :]
    if name.endswith(".json") and ("tsconfig" in path or "typescript-config" in path):
        return True
    return name in _MANIFESTS or name == "jsconfig.json" or name.endswith(".csproj")


def package_name(path: str, text: bytes | str) -> str | None:
    """The name of the package that a manifest declares, if it declares one."""
    from graft.languages.manifests import declared_package

    return declared_package(path, text if isinstance(text, str) else text.decode(errors="replace"))


def formats_of(dialect: str) -> list[Any]:
    return [import_module(f"graft.formats.{name}") for name in DIALECTS[dialect].formats.split()]


@cache
def walker_of(dialect: str) -> "type[Walker]":
    walker: type[Walker] = import_module(f"{__name__}.{DIALECTS[dialect].folder}.walk").WALKER
    for module in formats_of(dialect):
        walker = walker.embedded(module.code) if hasattr(module, "code") else walker
    return walker


def dialect_of_text(dialect: str, text: bytes) -> str:
    """Once its text is seen, a script or a C header may turn out to be another, or none."""
    if dialect == SCRIPT:
        dialect = dialect_of_script(text)
    return dialect and walker_of(dialect).refine(text, dialect)


@cache
def rules_of(language: str) -> "type[Rules]":
    folder = next(each.folder for each in DIALECTS.values() if each.language == language)
    rules: type[Rules] = import_module(f"{__name__}.{folder}.rules").RULES
    return rules
