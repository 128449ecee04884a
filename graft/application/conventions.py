"""The names by which a language, its standard library or a tool finds code to run."""

import re

from graft.model.patterns import lazy_pattern
from graft.model.text_files import MIGRATION, background_kind

_JVM = (
    "toString|equals|hashCode|finalize|clone|compareTo|close|readObject|writeObject|readResolve"
    "|writeReplace|readObjectNoData"
)
_SCRIPTS = r"toString|toJSON|valueOf|then|handleEvent|\[Symbol\.\w+\]|\[.*inspect.*\]"
_SPECIAL = {
    "python": r"__\w+__|_(missing|generate_next_value|repr_\w+)_",
    "php": r"__\w+|jsonSerialize|getIterator|offset(Get|Set|Exists|Unset)",
    "ruby": r"to_(s|str|a|ary|h|hash|i|int|f|proc|sym|json|path)|inspect|hash|eql\?|each|coerce"
    r"|method_(missing|added)|respond_to(_missing)?\?|const_missing|inherited|included|extended"
    r"|prepended|initialize_(copy|dup|clone)|marshal_(dump|load)|deconstruct(_keys)?|\W+",
    **dict.fromkeys(("javascript", "typescript", "vue", "svelte"), _SCRIPTS),
    "java": _JVM,
    "kotlin": _JVM + r"|invoke|iterator|component\d+|[gs]etValue|provideDelegate",
    "scala": _JVM + r"|apply|unapply(Seq)?|update",
    "csharp": r"ToString|Equals|GetHashCode|Dispose(Async)?|Get(Async)?Enumerator|GetAwaiter"
    r"|Deconstruct|CompareTo|operator\b.*|this\b.*|~\w+",
    "go": r"(Go)?String|Error|Unwrap|Is|As|Format|(Unm|M)arshal[A-Z]\w*|Gob(En|De)code|ServeHTTP"
    r"|RoundTrip|Read(From|At)?|Write(To|At|Header)?|Close|Seek|Flush|Hijack|Len|Less|Swap|Push|Pop"
    r"|Scan|Value|LogValue|Timeout|Temporary",
    "cpp": r"operator\b.*|~\w+|c?r?begin|c?r?end",
    "dart": r"toString|hashCode|noSuchMethod|toJson|call|\W+|operator\b.*",
    "swift": r"deinit|subscript|callAsFunction|\W+",
    "lua": r"__\w+",
    "solidity": "receive|fallback",
    "zig": "format",
}
"""The methods that the language or its standard library calls."""
_SPECIAL_FUNCTIONS = {
    "python": "__getattr__|__dir__",
    "go": "init",
    "r": r"\.on(Load|Attach|Unload|Detach)",
    "cpp": r"operator\b.*|swap",
}
_TOOL_FILES = lazy_pattern(
    r"(?:[\w.-]+\.conf(?:ig)?(?:\.\w+)?|\.\w+rc|(?i:gulpfile|gruntfile|dangerfile))\.[cm]?[jt]s"
    r"|gatsby-\w+\.[jt]sx?|(?:setup|conf|noxfile|fabfile|hatch_build|dodo|gunicorn[\w.]*)\.py"
    r"|build\.(?:rs|zig)|.+\.gradle\.kts|mix\.exs|Package\.swift|config\.ru|.+\.(?:rake|gemspec)"
    r"|magefile\.go"
)
_STORY = lazy_pattern(r".+\.stor(?:y|ies)\.\w+")
_SERVERS = ("wsgi.py", "asgi.py")
TYPESCRIPT_DECLARATIONS, PYTHON_STUB = (".d.ts", ".d.mts", ".d.cts"), ".pyi"
DECLARATIONS = (*TYPESCRIPT_DECLARATIONS, PYTHON_STUB)
MIGRATION_STEPS = lazy_pattern(r"(?i)(up|down)(grade)?|change|migrate|default|Build\w*Model")
GORM_METHODS = lazy_pattern(
    r"(Before|After)(Save|Create|Update|Delete)|AfterFind|TableName|Gorm(DB)?DataType|GormValue"
)


def is_special(language: str, name: str, is_member: bool) -> bool:
    pattern = (_SPECIAL if is_member else _SPECIAL_FUNCTIONS).get(language)
    return bool(pattern and re.fullmatch(pattern, name))


def is_migration(path: str) -> bool:
    is_alembic = re.search(r"(^|/)(alembic|migrations?)/versions/[^/]+\.py$", path)
    return bool(is_alembic) or background_kind(path.lower()) == MIGRATION


def reader_of(path: str) -> str:
    """Why a tool loads a file and looks its top-level names up, if one does."""
    name = path.rpartition("/")[2]
    if _TOOL_FILES.fullmatch(name) or "/.storybook/" in f"/{path}":
        return "a tool's configuration"
    if _STORY.fullmatch(name):
        return "a Storybook story"
    return "a web server loads it" if name in _SERVERS else ""
