"""Which of the files that git lists are read, and as what."""

import os
import re
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from itertools import compress
from typing import Any

from graft.git.attributes import ENCODING, linguist_marks
from graft.git.listing import attribute_files
from graft.git.repo import Repo
from graft.index.files.table import STAGED, Table
from graft.index.scan.globs import Globs
from graft.languages import DIALECTS, SCRIPT, dialect_of, is_manifest
from graft.model.credentials import is_env_file, is_key_file
from graft.model.hosts import IGNORE_FILES, OWN_FILES
from graft.model.roles import EXAMPLE, GENERATED, PRODUCTION, TEMPLATE_FOLDER, VENDORED, role_of
from graft.model.text import is_binary, normalise
from graft.model.text_files import (
    DATA,
    ENV,
    KEY,
    TEXT,
    TRANSLATION,
    WORDS,
    background_kind,
    is_binary_name,
    locale_of,
)

SETTINGS_FILE, ATTRIBUTES_FILE = ".graft.toml", ".gitattributes"
CONTROL_NAMES = (".gitignore", ATTRIBUTES_FILE, SETTINGS_FILE, *IGNORE_FILES)
"""Files that decide which others are listed, and how they are read."""
NOT_FOLLOWED = "is a submodule; graft build --follow-submodules reads it"
NOT_CHECKED_OUT = "is a submodule that is not checked out; run git submodule update --init"
_DEFAULT_LOCALES = ("en", "en-US", "en_US")
_ROLES = {"vendored": VENDORED, "generated": GENERATED, "documentation": EXAMPLE}
_LINGUIST_NAMES = {"c++": "cpp", "c#": "csharp", "shell": "bash", "sh": "bash", "js": "javascript"}
_SUPERSETS = {"c": "cpp", "javascript": "typescript"}
_NO_SOURCE = (".css", ".scss", ".sass", ".less", ".json", ".ipynb", ".xml", ".yml", ".yaml", ".txt")

Marks = Mapping[str, Mapping[str, str]]


def extension_list(texts: Iterable[str]) -> list[str]:
    words = " ".join(texts).replace(",", " ").split()
    return sorted({"." + word.lstrip("*.") for word in words})


def personal_settings(repo: Repo) -> dict[str, Any]:
    """What `git config` and the environment put in place of the team's settings."""
    settings: dict[str, Any] = {}
    if extensions := repo.setting("extensions"):
        settings["extensions"] = [] if extensions == "all" else extension_list([extensions])
    if repo.setting("follow-submodules"):
        settings["submodules"] = repo.enabled("follow-submodules", False)
    return settings


def personal_attributes(repo: Repo) -> bytes:
    """The text of the attribute files that no commit holds."""
    texts = []
    for path in filter(os.path.isfile, attribute_files(repo)):
        with suppress(OSError), open(path, "rb") as file:
            texts.append(file.read())
    return b"\n".join(texts)


def marks_of(
    repo: Repo, paths: list[str], origin: str, read: Callable[[str], bytes | None]
) -> Marks:
    """Git is asked about every path only when some attribute file uses the marks."""
    texts = [read(path) or b"" for path in paths if path.endswith(ATTRIBUTES_FILE)]
    text = b"\n".join([*texts, personal_attributes(repo)])
    if b"linguist-" not in text and (origin or ENCODING.encode() not in text):
        return {}
    return linguist_marks(repo, paths, "" if origin == STAGED else origin, origin == STAGED)


def _may_be(marked: str, path: str, by_name: str) -> bool:
    """Many repositories mark `*.html` or `*.js` as their main language, for a host's statistics."""
    if by_name in ("", SCRIPT):
        return not (path.endswith(_NO_SOURCE) or is_binary_name(path) or background_kind(path))
    return _SUPERSETS.get(DIALECTS[by_name].language) == marked


class Selection:
    def __init__(self, settings: Mapping[str, Any]) -> None:
        self._settings = settings
        self._include = Globs(settings["include"]) if settings.get("include") else None
        self._exclude = Globs(settings["exclude"]) if settings.get("exclude") else None
        self._extensions = tuple(settings.get("extensions", ()))
        self._languages: dict[str, str] = settings.get("languages", {})

    def excludes(self, path: str) -> bool:
        return path in OWN_FILES or (self._exclude is not None and self._exclude.match(path))

    def dialect(self, path: str, marked: str = "") -> str:
        dialect = dialect_of(path)
        for ending, name in self._languages.items():
            if path.endswith(ending):
                dialect = name
        if marked:
            name = _LINGUIST_NAMES.get(marked.lower(), marked.lower())
            dialect = name if name in DIALECTS and _may_be(name, path, dialect) else dialect
        if not dialect or (self._extensions and not path.endswith(self._extensions)):
            return ""
        included = self._include is None or self._include.match(path)
        return dialect if included and not self.excludes(path) else ""

    def is_manifest(self, path: str) -> bool:
        """The imports of what is read need a manifest, so it is left out only with its folder."""
        return is_manifest(path) and not self.excludes(path[: path.rfind("/") + 1] + "\0")

    def apply(self, table: Table, path: str, oid: str | None) -> None:
        """Change one file of a table. No id removes it."""
        row = table.row(path)
        dialect = self.dialect(path) if row is None else table.dialects[row]
        if oid is None:
            table.remove(path)
        elif dialect or self.is_manifest(path):
            table.put(path, oid, dialect)

    def fill(
        self, table: Table, files: Mapping[str, str], marks: Marks, like: Table | None = None
    ) -> None:
        """Give an empty table a row for each source and manifest among the files.

        A table `like` it, of the same kind and version, spares most of the choosing.
        """
        known: dict[str, str] = {}
        if like and like.settings == self._settings and (like.of_texts or not like.any_name):
            known = dict(compress(zip(like.paths, like.dialects, strict=True), like.oids))
        manifests = set(like.manifests) if like else ()
        for path in sorted(files):
            mark = marks.get(path)
            if not mark and known.get(path) and path not in manifests:
                table.append(path, files[path], known[path])
                continue
            dialect = self.dialect(path, mark.get("language", "") if mark else "")
            if self.is_manifest(path):
                table.manifests.append(path)
            elif not dialect:
                continue
            table.append(path, files[path], dialect)
            if mark and dialect and (role := _marked_role(path, dialect, mark)):
                table.roles[path] = role
        table.any_name = bool(marks or self._languages)


class TextSelection(Selection):
    """Every file that may be text and is not sure to be read as source."""

    def dialect(self, path: str, marked: str = "") -> str:
        if is_binary_name(path) or super().dialect(path) not in ("", SCRIPT):
            return ""
        name = path.rpartition("/")[2]
        if is_env_file(name) or is_key_file(name):
            return ENV if is_env_file(name) else KEY
        if self.excludes(path) or role_of(path) in (EXAMPLE, VENDORED, GENERATED):
            return WORDS
        kind = background_kind(path)
        is_foreign = kind == TRANSLATION and locale_of(path) not in _DEFAULT_LOCALES
        return WORDS if is_foreign or kind == DATA else TEXT

    def is_manifest(self, path: str) -> bool:
        return False


def selection_for(table: Table) -> Selection:
    return (TextSelection if table.of_texts else Selection)(table.settings)


def has_shebang(data: bytes) -> bool:
    return b"#" in data[:8] and not is_binary(data) and normalise(data).startswith(b"#!")


def _marked_role(path: str, dialect: str, mark: Mapping[str, str]) -> str:
    """Projects call their own templates vendored, to keep HTML out of a forge's statistics."""
    is_markup = dialect in DIALECTS and "links" in DIALECTS[dialect].formats.split()
    is_template = is_markup and re.search(TEMPLATE_FOLDER, path)
    for name, role in _ROLES.items():
        if mark.get(name, "false") != "false" and not (role == VENDORED and is_template):
            return role
    denied = {role for name, role in _ROLES.items() if mark.get(name) == "false"}
    return PRODUCTION if role_of(path) in denied else ""
