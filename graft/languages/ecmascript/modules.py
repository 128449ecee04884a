"""Finding the file that a specifier names: relative paths, tsconfig paths, workspace packages."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

from graft.languages.ecmascript.bundlers import Patterns, aliases_of
from graft.languages.manifests import dig, read_json
from graft.languages.rules import Rules, ancestors, closeness, folder_of, join
from graft.model.tuples import NamedTuple

_SUFFIXES = (
    ".ts",
    ".tsx",
    ".js",
    ".jsx",
    ".mts",
    ".mjs",
    ".cts",
    ".cjs",
    ".d.ts",
    ".vue",
    ".svelte",
)
_EMITTED = (".d.ts", ".d.mts", ".d.cts", ".js", ".jsx", ".mjs", ".cjs")
_BUILD_FOLDERS = frozenset({"dist", "build", "lib", "out", "esm", "cjs", "es", "types", "commonjs"})
_ENTRY_FIELDS = ("source", "types", "typings", "module", "main")
_DEPENDENCY_FIELDS = ("dependencies", "devDependencies", "peerDependencies", "optionalDependencies")
_LOCAL_VERSIONS = ("workspace:", "file:", "link:", ".")
_CONFIG_DIR = "${configDir}"
"""Stands for the folder of the tsconfig in use, whichever one that it extends has it."""
_LONGEST_EXTENDS = 16


class Aliases(NamedTuple):
    """What a tsconfig says, with what it extends. Folders are from the root."""

    base_url: str | None = None
    paths: dict[str, Any] | None = None
    paths_folder: str = ""


class Modules:
    def __init__(self, rules: Rules) -> None:
        self._rules, self._files = rules, rules.view.files
        self._json: dict[str, dict[str, Any]] = {}
        self._aliases: dict[str, Aliases] = {}
        self._bundled: dict[str, Patterns] = {}

    def json(self, path: str) -> dict[str, Any]:
        if path not in self._json:
            self._json[path] = {} if path.startswith("..") else read_json(self._rules.text(path))
        return self._json[path]

    def file(self, stem: str, entries: bool = True) -> str | None:
        """The source that a path means, with or without its suffix or `index`."""
        files = self._files
        bare = next((stem[: -len(end)] for end in _EMITTED if stem.endswith(end)), None)
        if bare is not None:
            typed = {"mjs": (".mts",), "cjs": (".cts",)}.get(stem[-3:], (".ts", ".tsx"))
            options = [*(bare + end for end in typed), stem, *(bare + end for end in _SUFFIXES)]
        else:
            options = [
                stem + end for end in ("", *_SUFFIXES) if end or "." in stem.rpartition("/")[2]
            ]
        found = next((option for option in options if option in files), None)
        if found is None and entries and stem in self._package_folders:
            found = self._in_package(stem, ".")
        indexes = (join(stem, "index" + end) for end in _SUFFIXES)
        return found or next((option for option in indexes if option in files), None)

    def bare(self, path: str, specifier: str) -> str | None:
        """The source behind a specifier that is not relative."""
        for config in self._configs(path):
            base_url, paths, base = self.aliases(config)
            base = base if base_url is None else _placed(config, "", base_url)
            stems = [_placed(config, base, each) for each in _mapped(paths or {}, specifier)]
            stems += [] if base_url is None else [join(base, specifier)]
            if found := next(filter(None, map(self.file, stems)), None):
                return found
        home = next((each for each in ancestors(path) if each in self._package_folders), "")
        if specifier.startswith("#"):
            imports = dig(self.json(join(home, "package.json")), "imports", kind=dict)
            if found := self._built(home, _mapped(imports, specifier)):
                return found
        elif inside := self._package(path, specifier):
            return self._in_package(*inside)
        stems = [join(home, target) for target in _mapped(self._bundler(home), specifier)]
        return next(filter(None, map(self.file, stems)), None)

    def _bundler(self, home: str) -> Patterns:
        if home not in self._bundled:
            self._bundled[home] = aliases_of(self._rules.view, home)
        return self._bundled[home]

    def specifiers(self) -> Iterator[str]:
        """The specifiers that can name a file without ending in its name."""
        for name, folders in self._packages.items():
            yield name
            for manifest in (self.json(join(folder, "package.json")) for folder in folders):
                yield from (
                    *dig(manifest, "exports", kind=dict),
                    *dig(manifest, "imports", kind=dict),
                )
        yield from self._package_folders
        for configs in self._config_folders.values():
            for config in configs:
                yield from self.aliases(config).paths or ()
        for home in {"", *self._package_folders}:
            yield from self._bundler(home)

    # --- tsconfig ---

    @cached_property
    def _config_folders(self) -> dict[str, list[str]]:
        folders: dict[str, list[str]] = {}
        for path in sorted(self._rules.view.manifests, key=len):
            if path.rpartition("/")[2].startswith(("tsconfig", "jsconfig")):
                folders.setdefault(folder_of(path), []).append(path)
        return folders

    def _configs(self, path: str) -> list[str]:
        """All in the nearest folder, since tsconfig.json may leave `paths` to its siblings."""
        return next(filter(None, map(self._config_folders.get, ancestors(path))), [])

    def aliases(self, config: str, depth: int = 0) -> Aliases:
        if config in self._aliases:
            return self._aliases[config]
        data, folder, found = self.json(config), folder_of(config), Aliases()
        parents = data.get("extends", [])
        for parent in parents if isinstance(parents, list) else [parents]:
            if isinstance(parent, str) and depth < _LONGEST_EXTENDS:
                above = self.aliases(self._extended(config, parent), depth + 1)
                found = (
                    found._replace(base_url=above.base_url) if above.base_url is not None else found
                )
                found = (
                    found._replace(paths=above.paths, paths_folder=above.paths_folder)
                    if above.paths
                    else found
                )
        options = dig(data, "compilerOptions", kind=dict)
        if isinstance(url := options.get("baseUrl"), str):
            found = found._replace(base_url=url if _CONFIG_DIR in url else _placed("", folder, url))
        if isinstance(options.get("paths"), dict):
            found = found._replace(paths=options["paths"], paths_folder=folder)
        self._aliases[config] = found
        return found

    def _extended(self, config: str, name: str) -> str:
        name = name.replace("\\", "/")
        inside = None if name.startswith(".") else self._package(config, name)
        stem = join(*inside) if inside else join(folder_of(config), name)
        options = (stem, stem + ".json", join(stem, "tsconfig.json"))
        return next((each for each in options if each.endswith(".json") and self.json(each)), "..")

    # --- Packages ---

    @cached_property
    def _package_folders(self) -> set[str]:
        manifests = self._rules.view.manifests
        return {folder_of(path) for path in manifests if path.rpartition("/")[2] == "package.json"}

    @cached_property
    def _packages(self) -> dict[str, list[str]]:
        packages: dict[str, list[str]] = {}
        for folder in sorted(self._package_folders):
            if name := dig(self.json(join(folder, "package.json")), "name"):
                packages.setdefault(name, []).append(folder)
        return packages

    def _package(self, path: str, specifier: str) -> tuple[str, str] | None:
        """The folder of the package that a specifier names, and the subpath in it."""
        parts = specifier.split("/")
        size = 2 if specifier.startswith("@") else 1
        folders = self._packages.get("/".join(parts[:size]))
        if not folders:
            return None
        nearest = max(folders, key=lambda folder: closeness(path, folder + "/"))
        return nearest, "/".join([".", *parts[size:]])

    def is_dependency(self, path: str, specifier: str) -> bool:
        """Whether a specifier names a package that is declared, and is not in the repository."""
        name = "/".join(specifier.split("/")[: 2 if specifier.startswith("@") else 1])
        folders = (folder for folder in ancestors(path) if folder in self._package_folders)
        for manifest in (self.json(join(folder, "package.json")) for folder in folders):
            for field in _DEPENDENCY_FIELDS:
                if version := dig(manifest, field, name):
                    return name not in self._packages and not version.startswith(_LOCAL_VERSIONS)
        return False

    def _in_package(self, folder: str, subpath: str) -> str | None:
        manifest = self.json(join(folder, "package.json"))
        exports = manifest.get("exports")
        if not (isinstance(exports, dict) and any(key.startswith(".") for key in exports)):
            exports = {".": exports}
        targets = _mapped(exports, subpath)
        if subpath == ".":
            targets += [entry for field in _ENTRY_FIELDS if (entry := dig(manifest, field))]
        return self._built(folder, [*targets, subpath, join("src", subpath)])

    def _built(self, folder: str, targets: list[str]) -> str | None:
        """The first target that is a source, or that a build makes from one."""
        for target in targets:
            parts = join("", target).split("/")
            options = ["/".join(parts)]
            while len(parts) > 1 and parts[0] in _BUILD_FOLDERS:
                parts = parts[1:]
            inner = "/".join(parts)
            options = (
                [join("src", inner), *options, inner]
                if inner != options[0]
                else [inner, join("src", inner)]
            )
            stems = (join(folder, option) for option in options)
            if found := next(
                filter(None, (self.file(stem, entries=False) for stem in stems)), None
            ):
                return found
        return None


def _placed(config: str, base: str, target: str) -> str:
    """A path that a tsconfig gives, from the root. It may be written with backslashes."""
    home = folder_of(config) if target.startswith(_CONFIG_DIR) else base
    return join(home, target.removeprefix(_CONFIG_DIR).replace("\\", "/"))


def _mapped(patterns: dict[str, Any], specifier: str) -> list[str]:
    """The targets of the pattern that matches best, with its `*` filled in."""
    if specifier in patterns:
        return _strings(patterns[specifier])
    for pattern in sorted(patterns, key=lambda each: -each.find("*")):
        start, star, end = pattern.partition("*")
        if star and specifier.startswith(start) and specifier[len(start) :].endswith(end):
            middle = specifier[len(start) : len(specifier) - len(end)]
            return [target.replace("*", middle) for target in _strings(patterns[pattern])]
    return []


def _strings(value: Any) -> list[str]:
    """Every target in a list or a tree of conditions."""
    if isinstance(value, str):
        return [value]
    inner = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return [target for each in inner for target in _strings(each)]
