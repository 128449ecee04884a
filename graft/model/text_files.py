"""What a text file is for, judged by its path."""

import re

from graft.model.roles import TEMPLATE_FOLDER

TEXT, WORDS, ENV, KEY = TEXT_DIALECTS = ("text", "text-words", "text-env", "text-key")
"""How a file that is no source is indexed: for search; for whole words only; by the names of its
settings; and not at all. `TEXT` is also the language of all four."""

DOCUMENT, TRANSLATION, MIGRATION, DATA = "document", "translation", "migration", "data"

_BINARY = """
    7z a avi avif bmp bz2 class dll dylib eot exe flac gif gz icns ico jar jpeg jpg mo mov mp3 mp4
    npy npz o ogg otf parquet pdf png psd pyc so tgz tif tiff ttf wasm wav webm webp whl woff woff2
    xz zip zst
"""
_BINARY_ENDINGS = frozenset(_BINARY.split())
_DOCUMENTS = frozenset({"md", "markdown", "rst", "adoc", "asciidoc", "org", "rdoc", "tex"})
_NOTICES = ("change", "history", "news", "readme", "licen", "copying", "authors", "contribut")
_CATALOGUES = frozenset({"po", "pot", "xlf", "xliff", "arb", "ftl", "strings", "stringsdict"})
_MESSAGES = frozenset({"json", "yml", "yaml", "php", "js", "ts", "properties", "toml", "xml"})
_LOCALE_FOLDERS = frozenset(
    {"locale", "locales", "lang", "langs", "i18n", "l10n", "translations"}
    | {"internationalization", "localization"}
)
_LOCALE = r"[a-z]{2}([-_][A-Za-z]{2,8})*|[a-z]{3}[-_][A-Z]\w+"
_MIGRATION_FOLDERS = ("migrations", "migration", "migrate")
_DATA = frozenset({"csv", "tsv", "jsonl", "ndjson", "geojson", "svg", "map", "log", "lock", "sum"})
_RENDERED = _DOCUMENTS | {"csv", "tsv", "svg"}
_LOCK_FILES = ("-lock.json", "-lock.yaml", ".lock.json", "npm-shrinkwrap.json")


def _ending(name: str) -> str:
    return name.rpartition(".")[2].lower() if "." in name else ""


def is_binary_name(path: str) -> bool:
    _, dot, ending = path.rpartition(".")
    return bool(dot) and ending.lower() in _BINARY_ENDINGS


def background_kind(path: str) -> str:
    """The kind of a file whose lines seldom need to change with the code. Empty for any other."""
    *folders, name = path.split("/")
    ending = _ending(name)
    if ending in _CATALOGUES or locale_of(path):
        return TRANSLATION
    if ending in _RENDERED and _is_a_template(folders, name):
        return ""
    if ending in _DATA or name.endswith(_LOCK_FILES) or ".egg-info/" in path:
        return DATA
    if ending in _DOCUMENTS or (ending in ("", "txt") and name.lower().startswith(_NOTICES)):
        return DOCUMENT
    if ending == "txt" and "templates" not in folders and {"doc", "docs"}.intersection(folders):
        return DOCUMENT
    # Migrations are numbered or dated, unlike the code that runs them.
    if any(folder.lower().endswith(_MIGRATION_FOLDERS) for folder in folders):
        numbered = (
            part.removeprefix("Version").lstrip("Vvm_")[:1].isdigit()
            for part in (name, folders[-1])
        )
        return MIGRATION if any(numbered) else ""
    return ""


def _is_a_template(folders: list[str], name: str) -> bool:
    """Documentation has pages about templates, and `.github` has templates for people."""
    is_prose = any(each in ("doc", "docs") or each.startswith(".") for each in folders)
    if is_prose or name.lower().startswith(("readme.", "changelog.", "license.")):
        return False
    return bool(re.search(TEMPLATE_FOLDER, "/".join(folders) + "/"))


def locale_of(path: str) -> str:
    """The language that a file of messages is in, if its path tells."""
    *folders, name = path.split("/")
    stem, ending = name.rpartition(".")[0], _ending(name)
    if ending == "properties":
        bundle = re.fullmatch(rf"[A-Za-z]*(?i:messages|labels|strings)_({_LOCALE})", stem)
        return bundle[1] if bundle else ""
    if (ending in _MESSAGES or ending in _CATALOGUES) and not _LOCALE_FOLDERS.isdisjoint(folders):
        first = next(at for at, folder in enumerate(folders) if folder in _LOCALE_FOLDERS)
        parts = (*folders[first + 1 :], stem.rpartition(".")[2])
        return next((part for part in parts if re.fullmatch(_LOCALE, part)), "")
    return ""
