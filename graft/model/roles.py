"""What a file is for, judged by the naming conventions that ecosystems share."""

import re
from functools import lru_cache

PRODUCTION, TEST, EXAMPLE, VENDORED, GENERATED = (
    "production",
    "test",
    "example",
    "vendored",
    "generated",
)
TEMPLATE_FOLDER = r"(?i)(?:^|/)(?:\w*templates?|tmpl|views?|layouts?|partials?|jinja2)/"

_FOLDERS = {
    VENDORED: {"vendor", "vendored", "_vendor", "third_party", "third-party", "node_modules"},
    TEST: {"tests", "__tests__", "__mocks__", "testdata", "e2e", "spec", "specs", "js_tests"},
    EXAMPLE: {"example", "examples", "doc", "docs", "benchmarks", "benches", "samples", "demos"}
    | {"_example", "_examples"},
}
_BROWSER_TOOLS = frozenset({"cypress", "playwright", "nightwatch", "testcafe", ".maestro"})
_SOURCE_FOLDERS = frozenset({"src", "lib", "packages"})
_SUITES = frozenset(
    kind + "test"
    for kind in ("e2e", "endtoend", "integration", "acceptance", "functional", "android", "ui")
)
_BUNDLED = ("/public/libs/", "/static/libs/", "/wwwroot/lib/", "/bower_components/")
_TEST_STARTS = ("test.", "tests.", "conftest.", "test_", "test-")
_TEST_ENDS = tuple(mark + word for mark in "._-" for word in ("test", "tests", "spec"))
_TEST_ENDS += (".cy", ".e2e")
_TEST_CLASS_ENDS = ("Test", "Tests", "Spec", "IT")
_RELEASE_FILE = r"-\d+\.\d+\.\d+\."
_GENERATED_FILE = (
    r"\.min\.js$|\.pb\.(\w+\.)?\w+$|_pb2(_grpc)?\.pyi?$|_pb\.(d\.ts|ts|js|rb)$|\.connect\.go$"
    r"|[._](generated|gen|g)\.\w+$"
)
_NOTICE = (
    rb"(?im)^ ?(//|#|/?\*|--|<!--).{0,80}"
    rb"(@generated|auto-?generated|generated(?s:.){0,160}do not (edit|modify)"
    rb"|do not (edit|modify)(?s:.){0,160}generated)"
)
_HEADER_BYTES = 1500


@lru_cache(maxsize=4096)
def _folder_role(folder: str) -> str:
    parts = folder.lower().split("/")
    # Below src/main and src/test the folders spell a package name, such as com/example.
    top = "main" if "main" in parts else "test" if "/src/test/" in f"/{folder}/" else ""
    for role, names in _FOLDERS.items():
        if not names.isdisjoint(parts[: parts.index(top)] if top else parts):
            return role
    if _is_end_to_end(parts):
        return TEST
    if any(each in f"/{folder}/" for each in _BUNDLED):
        return VENDORED
    if "test" in parts or parts[0] == "testing" or any(p.endswith(".tests") for p in parts):
        return TEST
    return PRODUCTION


def _is_end_to_end(parts: list[str]) -> bool:
    """A tool's folder under `src` or `packages` is code that supports the tool, or is the tool."""
    for position, part in enumerate(parts):
        if part in _BROWSER_TOOLS and _SOURCE_FOLDERS.isdisjoint(parts[:position]):
            return True
        words = part.replace("-", "_").replace(".", "_").split("_")
        if "e2e" in words or "".join(words).removesuffix("s") in _SUITES:
            return "main" not in parts[:position]
    return False


def _is_named_as_a_test(name: str) -> bool:
    stem = name.rpartition(".")[0]
    if not stem.endswith(_TEST_CLASS_ENDS):
        return name.startswith(_TEST_STARTS) or stem.endswith(_TEST_ENDS)
    before = next(stem.removesuffix(end) for end in _TEST_CLASS_ENDS if stem.endswith(end))[-1:]
    return before.islower() or before.isdigit() or name.startswith(_TEST_STARTS)


def role_of(path: str) -> str:
    """The role that a path's name suggests. `View.role` also honours `.gitattributes`."""
    folder, _, name = path.rpartition("/")
    package, _, last = folder.removeprefix("src/").partition("/")
    # A Python package ships its test client as `package.test`; its own tests have telling names.
    role = _folder_role(package if last == "test" and name.endswith(".py") else folder)
    if role in (VENDORED, TEST):
        return role
    if _is_named_as_a_test(name):
        return TEST
    # Compiling the patterns takes longer than a warm query's own work, and few names need them.
    if name.endswith(".js") and name.count(".") > 2 and re.search(_RELEASE_FILE, name):
        return VENDORED
    is_marked = name.count(".") > 1 or "_pb" in name or "_g" in name
    return GENERATED if is_marked and re.search(_GENERATED_FILE, name) else role


def says_it_is_generated(text: bytes) -> bool:
    """Whether a file starts with a tool's notice. An indented one is the text of a generator."""
    header = text[:_HEADER_BYTES]
    return b"generated" in header.lower() and bool(re.search(_NOTICE, header))
