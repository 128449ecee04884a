"""Environment variables, from the code that reads one to the samples and services that list it.

A variable may always come from outside the repository, so no read of one is ever missing.
"""

import re
from collections.abc import Iterator, Mapping, Sequence

from graft.formats.env import SETTING, VARIABLE
from graft.frameworks.core.base import Framework, Targets, remembered
from graft.frameworks.core.tree import Fact
from graft.frameworks.core.values import UNKNOWN
from graft.languages.recorder import Recorder
from graft.languages.rules import ancestors, closeness, folder_of
from graft.model import facts as f
from graft.model.calls import STRING, Call
from graft.model.graph import Node
from graft.model.patterns import lazy_pattern
from graft.model.records import DECLARATION, HOLE

_READERS = {
    "getenv": r"|os|System|_os",
    "get": r"(?:\w+\.)?environ|(?:Deno|sys)\.env|(?:\w+\\)*Env|System\.getenv\(\)|dotenv",
    "setdefault|pop": r"(?:\w+\.)?environ",
    "Getenv|LookupEnv": "os|syscall",
    "var|var_os": r"(?:std::)?env|dotenvy?",
    "env|env!|option_env!": r"|sys",
    "fetch|key\\?|include\\?": "(?:::)?ENV",
    "GetEnvironmentVariable": r"(?:System\.)?Environment",
    "str|bool|int|float|list|url|db": "env",
}
"""For each function, how what stands before it is spelled."""
_TABLE = lazy_pattern(rb"(?:environ|(?<![\w$])ENV|\$_ENV|(?:process|meta|Bun)\.env)\[$")
_HOLDERS = lazy_pattern(rb"(?:process|import\.meta|Bun)\??\.env\b|\$env/")
_MODULES = ("process", "node:process")
_NAME = lazy_pattern(rf"[A-Za-z_{HOLE}][\w{HOLE}]*")


class Environment(Framework):
    calls = "getenv|Getenv|LookupEnv|var|var_os|env|env!|option_env!|GetEnvironmentVariable"
    arguments = r"""(?:(?<=environ\.get)|(?<=[eE]nv\.get)|(?<=Env::get)|(?<=ENV\.fetch))[( ]"""
    strings = r"""["'](?:(?<=environ\[.)|(?<=ENV\[.)|(?<=\.env\[.))\w"""
    parameters = "env|var|variable"

    @classmethod
    def extract(cls, call: Call, file: Recorder) -> None:
        key = call.argument(0, "key")
        if key and _reads(call, file) and (key.string is None or _NAME.fullmatch(key.string)):
            file.use_key(VARIABLE, key)

    @classmethod
    def extract_file(cls, file: Recorder) -> None:
        """JavaScript reads a variable as a member."""
        if not file.holds(b"env") or not _HOLDERS.search(file.text):
            return
        code, has_meta = file.code, file.holds(b"import.meta.env")
        for line, owner, _, named, _ in code.uses():
            op, *fields = code.exprs[named]
            if op == f.MEMBER and _is_environment(code.exprs, fields[0], fields[1], has_meta):
                code.owner = owner
                file.use_key(VARIABLE, fields[1], line=line)
        code.owner = f.FILE

    def confirms(self, fact: Fact) -> bool:
        """By its spelling. A project's own `env(...)` is as good as a library's."""
        return True

    @remembered({})
    def _listed(self) -> Mapping[str, Sequence[Fact]]:
        found: dict[str, list[Fact]] = {}
        for fact in self.find(DECLARATION, SETTING):
            found.setdefault(fact.key, []).append(fact)
        return found

    def targets(self, use: Fact) -> Targets:
        if not self._listed():
            return ()
        listed = self._listed().get(use.key, ())
        if use.text("expanded"):
            # Compose fills these from the shell and from `.env`, never from a service.
            listed = [each for each in listed if not each.text("service")]
        return self._nearest(use.site, listed) or UNKNOWN

    def listing(self, path: str, name: str) -> Targets:
        """What a variable means in a file, for a library that reads it in any case."""
        listed = [each for key in {name, name.upper()} for each in self._listed().get(key, ())]
        return (self._nearest(path, listed) or UNKNOWN) if self._listed() else ()

    def _nearest(self, path: str, listed: Sequence[Fact]) -> list[Node]:
        """Those above a file, or in a folder such as `docker`. Another package's are its own."""
        around = set(ancestors(path))
        packages = set(map(folder_of, self.tree.view.manifests)) - around
        seen = [each for each in listed if packages.isdisjoint(ancestors(each.path))]
        samples = [closeness(path, each.path) for each in seen if not each.text("service")]
        return [
            each.node
            for each in seen
            if each.text("service") or closeness(path, each.path) == max(samples)
        ]

    def keys(self, node: Node) -> Iterator[tuple[str, str]]:
        return ((VARIABLE, declaration.key) for declaration in self.declarations_of(node))


def _reads(call: Call, file: Recorder) -> bool:
    if call.form == STRING:
        return bool(_TABLE.search(file.text, max(call.span.start - 20, 0), call.span.start))
    before = call.receiver.spelling or "?" if call.receiver else ""
    return any(re.fullmatch(n, call.name) and re.fullmatch(r, before) for n, r in _READERS.items())


def _is_environment(exprs: list[f.Expr], holder: int, name: str, has_meta: bool) -> bool:
    if specifier := f.specifier_of(exprs[holder]):
        return specifier.startswith("$env/static/")
    op, *fields = exprs[holder]
    if op != f.MEMBER or fields[1] != "env" or not _NAME.fullmatch(name):
        return False
    base = exprs[fields[0]]
    if base[f.OP] == f.NAME:
        return f.Name(*base).name in ("process", "Bun")
    specifier = f.specifier_of(base) or ""
    # `import.meta` has no expression of its own.
    is_meta = has_meta and base[f.OP] in (f.UNKNOWN, f.FOREIGN) and name.isupper()
    return is_meta or specifier in _MODULES or specifier.startswith("$env/")


FRAMEWORK = Environment
