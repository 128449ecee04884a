"""The packages of a Cargo workspace, and the crates that each can name."""

from typing import Any

from graft.languages.manifests import dig, read_toml
from graft.languages.rules import Rules, ancestors, folder_of, join

_TABLES = ("dependencies", "dev-dependencies", "build-dependencies")


class Crates:
    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        self._folders = {
            folder_of(path) for path in rules.view.manifests if path.endswith("Cargo.toml")
        }
        self._manifests: dict[str, dict[str, Any]] = {}
        self._nameable: dict[str, dict[str, str]] = {}

    def package(self, path: str) -> str:
        """The folder of the package that holds a file."""
        return next((folder for folder in ancestors(path) if folder in self._folders), "")

    def _manifest(self, folder: str) -> dict[str, Any]:
        if folder not in self._manifests:
            text = self._rules.text(join(folder, "Cargo.toml")) if folder in self._folders else ""
            self._manifests[folder] = read_toml(text)
        return self._manifests[folder]

    def library(self, folder: str) -> tuple[str, str]:
        """The name and root file of a package's library. The file is empty if it has none."""
        manifest = self._manifest(folder)
        name = dig(manifest, "lib", "name") or dig(manifest, "package", "name")
        root = join(folder, dig(manifest, "lib", "path") or "src/lib.rs")
        return name.replace("-", "_"), root if root in self._rules.view.files else ""

    def nameable(self, path: str) -> dict[str, str]:
        """The root file of each crate that a file can name, or nothing for an outside one."""
        folder = self.package(path)
        if folder not in self._nameable:
            manifest, own = self._manifest(folder), self.library(folder)
            found = self._nameable[folder] = dict([own] if own[1] else [])
            for holder in (manifest, *dig(manifest, "target", kind=dict).values()):
                for table in _TABLES:
                    for key, entry in dig(holder, table, kind=dict).items():
                        found.update([self._dependency(folder, key, entry)])
        return self._nameable[folder]

    def _dependency(self, folder: str, key: str, entry: Any) -> tuple[str, str]:
        home = folder
        for each in ancestors(join(folder, "Cargo.toml")):
            manifest = self._manifest(each)
            shared = dig(manifest, "workspace", "dependencies", key, kind=dict)
            if shared and dig(entry, "workspace", kind=bool):
                home, entry = each, shared
            patch = dig(manifest, "patch", "crates-io", key, kind=dict)
            if patch and not dig(entry, "path"):
                home, entry = each, patch
        name, root = self.library(join(home, path)) if (path := dig(entry, "path")) else ("", "")
        return name if name and not dig(entry, "package") else key.replace("-", "_"), root
