"""The other ways in which a user spells a route, a template, a field or a key."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from graft.application.overview import Overview
from graft.application.templates import is_template
from graft.frameworks.core.routing import VERBS
from graft.frameworks.core.url_patterns import DIGITS, ONE, REST, SOME, forms_of
from graft.frameworks.core.urls import RouteTable
from graft.frameworks.core.values import Definition, Instance
from graft.model.facts import FILE, TYPE_KINDS
from graft.model.graph import Node
from graft.model.patterns import lazy_pattern
from graft.model.records import HOLE

if TYPE_CHECKING:
    from graft.index.view import View

_LONGEST = 500
_VARIABLE = lazy_pattern(r"(?:process\.env\.|import\.meta\.env\.|env\.|\$\{?)([A-Z]\w*)\}?")
_MEMBER = lazy_pattern(r"([\w.:\\]+?)(?:\.|#|@|::\$?|->)(\w+[?!]?)")
_PARAMETER = lazy_pattern(f"[{ONE}{DIGITS}{SOME}{REST}]")


def find_by_key(view: "View", text: str) -> list[Node]:
    if len(text) > _LONGEST:
        return []
    if variable := _VARIABLE.fullmatch(text):
        return view.outlines.named(variable[1])
    for find in (_templates, _routes, _members, _tables, _commands):
        if found := list(dict.fromkeys(find(view, text))):
            return found
    return []


def _templates(view: "View", text: str) -> Iterator[Node]:
    """`hens/perch` for `hens/_perch.html.erb`, and `hens.show` for `hens/show.blade.php`."""
    name = text.rpartition("::")[2].removeprefix("x-")
    wanted = {"/" + name, "/" + name.replace(".", "/")} if text[0] != "/" else set()
    for path in view.files:
        folder, _, file = f"/{path}".rpartition("/")
        parts = file.split(".")
        stems = [".".join(parts[:end]) for end in range(1, len(parts) + 1)]
        spellings = (f"{folder}/{each}" for stem in stems for each in (stem, stem.lstrip("_")))
        if any(each.endswith(tuple(wanted)) for each in spellings) and is_template(view, path):
            yield Node(path, FILE)


def _routes(view: "View", text: str) -> Iterator[Node]:
    """By a URL that reaches it, or by its path with the parameters in any notation."""
    method, _, url = text.partition(" ")
    method, url = (method.upper(), url.strip()) if url else ("", method)
    if "/" not in url or (method and method not in (*VERBS, "ANY")):
        return
    url = "/" + re.sub(r"^\w+://[^/]*", "", url).lstrip("/")
    routes = view.graph.tree.routes() if view.graph.has_frameworks else ()
    method = "" if method == "ANY" else method
    same = [route for route in routes if route.path.rstrip("/") == url.rstrip("/")]
    found = [each for each in same if not method or each.method in (method, "ANY")]
    if not found:
        table, path = RouteTable(routes), re.split(r"\?\w+=|#", url.replace("${", "{"))[0]
        for form in forms_of(path)[:1]:
            plain = _PARAMETER.sub(HOLE, "/" + "/".join(form.segments)) + "/" * form.ends_in_slash
            found = table.match(method, plain if form.segments else "/")
    # A mistyped path would otherwise be taken for a wide route such as `/:page`.
    spelled = {segment.lower() for segment in url.split("/")}
    for route in found:
        forms = forms_of(route.pattern or route.path)
        if route in same or any(not spelled.isdisjoint(form.segments) for form in forms):
            yield route.node


def _members(view: "View", text: str) -> Iterator[Node]:
    """What a framework gives a class, such as a column or a relation's other side; an action."""
    if not (parts := _MEMBER.fullmatch(text)) and not re.fullmatch(r"[\w/]+#\w+", text):
        return
    owner, name = parts.groups() if parts else text.split("#")
    graph, short = view.graph, re.split(r"[.:\\/]", owner)[-1]
    controller = "".join(word.capitalize() for word in short.split("_")) + "Controller"
    for each in graph.named(controller if "#" in text and short.islower() else short):
        is_there = "/" not in owner or f"/{owner}_controller." in each.path
        if graph.symbol(each).kind in TYPE_KINDS and is_there:
            for value in (Instance(each), Definition(each)):
                found = graph.tree.member(each.path, value, name)
                yield from (member.node for member in found if type(member) is Definition)
            yield from graph.member(each, name)


def _tables(view: "View", text: str) -> Iterator[Node]:
    """A model, or its field, by the name that the database has for it."""
    name, _, column = text.partition(".")
    for table in Overview(view).models.values():
        if table.name == name and (not column or column in table.columns):
            yield table.columns[column] if column else table.node


def _commands(view: "View", text: str) -> Iterator[Node]:
    """A command that is known by its file."""
    for path in view.files:
        if path.rpartition(".")[0].endswith(f"/commands/{text}"):
            classes = (n for n in view.graph.nodes(path) if view.graph.symbol(n).kind == "class")
            yield from filter(view.graph.entry, classes)
