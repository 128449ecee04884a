"""Symfony's YAML: routes and their imports, Twig's folders, and the classes and templates named."""

import re

from graft.formats.entries import Entry, entries
from graft.formats.twig import vocabulary as v
from graft.languages.recorder import Details, Recorder
from graft.model.patterns import lazy_pattern

FRAMEWORK = v.ROUTES

_CLASS = lazy_pattern(rb"(?<![\w\\])[A-Z]\w*+(?:\\{1,2}[A-Z]\w*+)++(?:::\w++)?(?![\\*])")
_TEMPLATE = lazy_pattern(rb"""(?<=[\s'"\[])[\w@][\w/:.-]{0,200}\.twig\b""")
_COMMENT = lazy_pattern(rb"(?m)(?:^|(?<=\s))#.*")


def read(file: Recorder) -> None:
    routes = []
    for entry in entries(file.parse("yaml"), file.text):
        is_conditional = entry.key.startswith("when@")
        for each in entries(entry.value, file.text) if is_conditional else [entry]:
            if (owner := _read_entry(file, each)) is not None:
                routes.append((each, owner))
    text = _COMMENT.sub(lambda match: b" " * len(match[0]), file.text)
    owners = {
        line: owner
        for entry, owner in routes
        for line in range(file.line_at(entry.start), file.line_at(entry.end) + 1)
    }
    outside = file.code.owner
    for framework, kind, pattern in (
        (v.SERVICES, v.CLASS, _CLASS),
        (v.TEMPLATES, v.TEMPLATE, _TEMPLATE),
    ):
        for match in pattern.finditer(text):
            line = file.line_at(match.start())
            file.framework, file.code.owner = framework, owners.get(line, outside)
            file.use_key(kind, match[0].decode().replace("\\\\", "\\"), line=line)
    file.code.owner = outside


def _read_entry(file: Recorder, entry: Entry) -> int | None:
    """The symbol of the route that it declares, if it does."""
    parts = {each.key: each for each in entries(entry.value, file.text)}
    span = file.span(entry.start, entry.end)

    def value(name: str) -> str:
        return _scalar(file, parts[name]) if name in parts else ""

    if entry.key == "twig":
        file.framework = v.TEMPLATES
        stated = entries(parts["paths"].value, file.text) if "paths" in parts else []
        folders = [(each.key, _scalar(file, each)) for each in stated]
        for folder, namespace in [*folders, (value("default_path"), "")]:
            if folder := re.sub(r"^%kernel\.project_dir%/", "", folder):
                namespace = "" if namespace in ("~", "null") else namespace
                file.note(v.FOLDER, namespace, line=span.line, details={"path": folder})
        return None
    file.framework = v.ROUTES
    if "resource" in parts:
        details: Details = {"file": value("resource"), "name": value("name_prefix")}
        file.mount(None, None, value("prefix"), details, span.line)
    elif (path := value("path")).startswith("/"):
        method = "|".join(re.findall("[A-Z]+", value("methods").upper())) or "ANY"
        defaults = entries(parts["defaults"].value, file.text) if "defaults" in parts else []
        details = {"method": method, "name": entry.key}
        details = {**details, "defaults": " ".join(each.key for each in defaults)}
        return file.declare("route", entry.key, key=path, span=span, details=details).index
    return None


def _scalar(file: Recorder, entry: Entry) -> str:
    """Of a mapping, such as a path for each language, the value of `path` or of its first entry."""
    if inner := entries(entry.value, file.text):
        entry = next((each for each in inner if each.key == "path"), inner[0])
    text = file.text[entry.value.start_byte : entry.value.end_byte] if entry.value else b""
    return text.decode(errors="replace").strip().strip("'\"")
