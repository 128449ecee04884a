"""Django's URL patterns, their names, and the test client's requests."""

import re
from bisect import bisect_left
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from itertools import product
from typing import cast

from graft.frameworks.core.base import URL, Targets, remembered
from graft.frameworks.core.routing import ANY, ROUTE, Chain, Routing, declare_route
from graft.frameworks.core.tree import Fact, Invocation
from graft.frameworks.core.urls import path_of
from graft.frameworks.core.values import MISSING, UNKNOWN
from graft.frameworks.django import supplied
from graft.frameworks.django.project import Part, nodes_in
from graft.frameworks.django.queries import Queries
from graft.frameworks.django.templates import Templates
from graft.languages.plain.django import ROUTE_NAME, TEMPLATES
from graft.languages.recorder import MOUNTED, Details, Recorder
from graft.languages.rules import closeness
from graft.model.calls import ASSIGNMENT, Argument, Call
from graft.model.facts import FILE, Args
from graft.model.graph import Node
from graft.model.records import DECLARATION, HOLE, MOUNT, NOTE, Label, written
from graft.model.roles import TEST, role_of

VIEW = "django view"
_PATTERNS, _APP_NAME = "urlpatterns", "app name"
_DECLARING = ("path", "re_path", "url")
_REVERSING = ("reverse", "reverse_lazy", "redirect", "resolve_url")
_VERBS = ("get", "post", "put", "patch", "delete", "head", "options")
_PARAMETER = r"(?<!\?)<(?:\w+:)?(\w+)>"
_WRAPPING = rb"(?m)^(\w++) = .{0,99}?(?:\n[ \t].{0,99}?){0,4}?include\(\s*\(?\1\b"
_LISTS = r"""#.*|"[^"\n]*"|'[^'\n]*'|(?<![\w.])([A-Za-z_][\w.]*+)(?!\s*[(=])"""
"""Its group is a name that may be a list of patterns."""


class Urls(Part, Routing):
    calls = "|".join((*_DECLARING, *_REVERSING, "include|as_view|assertRedirects"))
    assignments = r"\w*(patterns|urls)\w*|app_name|pattern_name|LOG(IN|OUT)(_REDIRECT)?_URL"
    arguments = (
        r"""(?<=patterns\.(?:append|extend|insert))|(?<=registry\.extend)|\(\s*+f?["']/"""
        r"|(?<=Field)\([^()]{0,200}?\bview_name="
        r"|(?<=ient\.(?:get|put))|(?<=ient\.(?:post|head))|(?<=nt\.patch|t\.delete|\.options)"
    )

    # --- For each blob ---

    @classmethod
    def extract(cls, call: Call, file: Recorder) -> None:
        if call.name == "assertRedirects":
            # It fetches the page that is redirected to.
            file.use_key(URL, call.argument(1, "expected_url") or (0,), details={"method": "GET"})
        elif call.name in _VERBS:
            _request(call, file)
        elif call.name in _DECLARING:
            _pattern(call, file)
        elif call.name == "as_view" and call.receiver:
            actions = [each.string or "" for given in call.args for _, each in given.pairs]
            details: Details = {"class": call.receiver.expr, "actions": " ".join(actions)}
            file.use_key(VIEW, "", details=details)
            _reverse(call.argument(None, "pattern_name"), file)
        elif call.name == "app_name":
            if call.owner == FILE and call.args[0].is_text and file.holds(_PATTERNS.encode()):
                file.note(_APP_NAME, call.args[0])
        elif call.form == ASSIGNMENT and (call.name.isupper() or call.name == "pattern_name"):
            _reverse(call.args[0] if call.args[0].string else None, file)
        elif call.name in _REVERSING or "view_name" in call.keywords:
            _reverse(call.argument(0, "viewname", "to", "view_name"), file)
        elif call.receiver and call.receiver.spelling.endswith(".registry") and call.args:
            into, other = (
                e.spelling.removesuffix(".registry") for e in (call.receiver, call.args[0])
            )
            joined: Details = {"list": into, "holder": file.code.named(other), "is_joined": "yes"}
            file.mount(None, None, "", {**joined, "is_registry": "yes"})
        elif _is_joining(call) and file.holds(_PATTERNS.encode()) and call.args:
            _mount_lists(call.args[-1], _list_of(call, file), "", {}, file)

    # --- Routers: a list of patterns is its file and its variable ---

    def confirms(self, fact: Fact) -> bool:
        if not fact.path.endswith(".py"):
            return cast(Templates, self.tree.framework(TEMPLATES)).owns(fact.path)
        if fact.kind == VIEW or fact.text("is_joined"):
            return True
        if fact.kind == URL and role_of(fact.site) == TEST:
            # pytest's `client` fixture has no type.
            return Routing.confirms(self, fact)
        return super().confirms(fact)

    def routers(self, fact: Fact) -> Iterable[Hashable]:
        return [(fact.path, fact.text("list"))]

    def mounted(self, mount: Fact) -> Iterable[Hashable]:
        if inline := mount.text("inline"):
            return [(mount.path, inline)]
        module = mount.text("module")
        found = nodes_in(self.tree.dotted(mount.path, module)) if module else []
        for detail in ("child", "holder"):
            named = () if found else self.tree.definitions(mount.path, mount.expr(detail))
            # A router's class may override `urls`, which still gives that router's routes.
            found += [n for n in named if detail == "holder" or not self._is_a_routers(n, mount)]
        return [self.list_at(node) for node in found]

    def _is_a_routers(self, urls: Node, mount: Fact) -> bool:
        return bool(mount.expr("holder")) and self.is_class(self.parent(urls))

    def list_at(self, node: Node) -> tuple[str, str]:
        return node.path, _PATTERNS if node.index == FILE else self.tree.symbol(node).short

    def path_and_name(self, chain: Chain, declaration: Fact) -> tuple[str, str]:
        path = "".join(_piece(fact) for fact in (*chain, declaration))
        return "/" + path, next(self.qualified(chain, self.own_name(declaration)), "")

    def label(self, declaration: Fact) -> Label | None:
        return super().label(declaration) if self.routes_of(declaration) else None

    # --- Names ---

    def own_name(self, declaration: Fact) -> str:
        return declaration.text("name")

    def names_of(self, declaration: Fact) -> Iterator[str]:
        for chain in self.chains(self.routers(declaration)):
            yield from self.qualified(chain, self.own_name(declaration))
            if all(mount.text("is_joined") for mount in chain):
                # Whoever includes a reusable app gives it the namespace that it asks for.
                app = self._app_name(chain[0].path if chain else declaration.path)
                yield from [f"{app}:{self.own_name(declaration)}"] * bool(app)

    def qualified(self, chain: Chain, name: str) -> Iterator[str]:
        """A namespace goes by the name of its instance, and by that of its application."""
        choices = list(filter(None, map(self._namespaces, chain)))
        for spaces in product(*choices[:6]) if name else ():
            yield ":".join((*spaces, name))

    def _namespaces(self, mount: Fact) -> list[str]:
        apps = [mount.text("app")]
        for path, name in cast("list[tuple[str, str]]", self.mounted(mount)):
            if name == _PATTERNS and not mount.text("is_joined") and not apps[0]:
                is_module = not mount.expr("child") or Node(path, FILE) in self.tree.definitions(
                    mount.path, mount.expr("child")
                )
                apps += [self._app_name(path)] * is_module
        return list(dict.fromkeys(filter(None, (mount.text("namespace"), *apps))))

    def _app_name(self, path: str) -> str:
        notes = self.tree.facts(path, NOTE, "django.urls")
        return next((fact.key for fact in notes if fact.kind == _APP_NAME), "")

    @remembered({})
    def _named(self) -> Mapping[str, Sequence[Node]]:
        found: dict[str, list[Node]] = {}
        for part in (self, cast(Urls, self.tree.framework("django.rest"))):
            for fact in part.find(DECLARATION, ROUTE):
                for name in dict.fromkeys(part.names_of(fact)):
                    found.setdefault(name, []).append(fact.node)
        return found

    @remembered(frozenset())
    def _unseen(self) -> frozenset[str]:
        """How the names may start that patterns from outside, or with computed names, have."""
        found = {"admin:", "auth:"}
        for mount in self._outside_mounts():
            origins = self.tree.origins(mount.path, mount.expr("child"))
            for top in (each.partition(".")[0] for each in (mount.text("module"), *origins)):
                found.update(supplied.ROUTE_NAMES.get(top, top).split())
            found.update(space + ":" for space in self._namespaces(mount))
        return frozenset(
            found | {name.partition(HOLE)[0] for name in self._named() if HOLE in name}
        )

    def targets(self, use: Fact) -> Targets:
        if use.kind == VIEW:
            views = self.classes(use, "class")
            return [hook for view in views for hook in self.hooks(view, use.text("actions"))]
        if use.kind != ROUTE_NAME:
            if path_of(use.key) is None:
                return ()
            found = super().targets(use)
            return self._beyond_routes(use.key) if found is MISSING else found
        return self._reversed(use)

    def _beyond_routes(self, url: str) -> Targets:
        """The admin, or patterns from outside, may serve a URL that none of ours takes."""
        for mount in self._outside_mounts():
            for chain in self.chains(self.routers(mount)):
                prefix = self.path_and_name(chain, mount)[0]
                if url.startswith(prefix) and (prefix != "/" or mount.text("module")):
                    app, model, *_ = f"{url.removeprefix(prefix)}/".split("/")
                    return self._queries.admins_at(app, model) if "admin" in prefix else UNKNOWN
        return MISSING

    @property
    def _queries(self) -> Queries:
        return cast(Queries, self.tree.framework("django.queries"))

    @remembered(())
    def _outside_mounts(self) -> Sequence[Fact]:
        mounts = self.find(MOUNT, MOUNTED)
        return [m for m in mounts if not m.text("is_joined") and not self.mounted(m)]

    def _reversed(self, use: Fact) -> Targets:
        name, named = use.key, self._named()
        if "/" in name or not name:
            return ()
        project = self.project_around(use.site)
        found = [n for n in named.get(name, ()) if self.project_around(n.path) in (project, None)]
        if found := found if project else list(named.get(name, ())):
            # A reusable app's tests, or another site of one project, have patterns of their own.
            nearest = max(closeness(use.site, node.path) for node in found)
            return [node for node in found if closeness(use.site, node.path) == nearest]
        if page := re.fullmatch(r"admin:(\w+)_([^\W_]+)_[a-z]+", name):
            return self._queries.admins_at(page[1], page[2])
        is_open = HOLE in name or any(name.startswith(start) for start in self._unseen() if start)
        return UNKNOWN if is_open or not named else MISSING

    def hooks(self, view: Node, actions: str) -> list[Node]:
        """The methods that Django calls on a view's class, for some of its actions or for all."""
        names = supplied.VIEW | supplied.REST_VIEW | set(_VERBS)
        names = (names - supplied.ACTIONS | set(actions.split())) if actions else names
        return [
            method
            for owner in self.tree.supertypes(view)
            if not owner.path.startswith("django/")
            for name, method in self.tree.children(owner, ["method"]).items()
            if name in names and self.declared_in(view, name) == method
        ]

    def invocations(self, path: str) -> Iterator[Invocation]:
        """A view is given the request, and each parameter of its whole path by name."""
        for route in self.tree.facts(path, DECLARATION, "django.urls"):
            for chain in self.chains(self.routers(route)) if self.confirms(route) else ():
                whole = self.path_and_name(chain, route)[0]
                is_open = any(
                    each.text("has_extras") or "(" in each.key or HOLE in each.key
                    for each in (*chain, route)
                )
                args = Args(1, is_open, tuple(re.findall(_PARAMETER, whole)), ())
                for view in self._handlers(route):
                    yield Invocation(route.node, route.line, view, args, not route.text("wrapped"))

    def _handlers(self, route: Fact) -> Iterator[Node]:
        for view in self.tree.definitions(route.path, route.expr("view")):
            if not self.is_class(view):
                yield from [view] * (view.index != FILE)
            elif not self.declared_in(view, "dispatch"):
                yield from filter(None, (self.declared_in(view, verb) for verb in _VERBS))

    def keys(self, node: Node) -> Iterable[tuple[str, str]]:
        yield from super().keys(node)
        for declaration in self.declarations_of(node):
            yield from ((ROUTE_NAME, name) for name in self.names_of(declaration))
        if node.index != FILE and self.tree.symbol(node).kind == "method":
            yield VIEW, ""


def _piece(fact: Fact) -> str:
    """What a pattern adds to a path."""
    # A computed start, as in f"{prefix}admin/", is where a site may be deployed.
    text = re.sub(rf"^{HOLE}(?=\w)", "", fact.key) if not fact.text("is_admin") else fact.key
    if fact.text("is_regex"):
        text = re.sub(r"^\^|(?<=/)\?(?=\$?$)|\$$|\\Z$|\\(?=[-./])", "", text)
    return f"{HOLE}/{text}" if fact.text("is_admin") else text


def _is_joining(call: Call) -> bool:
    return call.form == ASSIGNMENT or call.name in ("append", "extend", "insert")


def _list_of(call: Call, file: Recorder) -> str:
    """The variable that a call's patterns end up in. A list written in place has its offset."""
    for each in (call, *call.around()):
        if each.name in _DECLARING and each is not call:
            return f"@{each.span.start}"
        if each.form == ASSIGNMENT:
            return _generation(each.name, call.span.start, file)
        if each.receiver and _is_joining(each):
            return _generation(each.receiver.spelling, call.span.start, file)
    return "" if call.owner == FILE else file.symbols[call.owner].short


def _generation(name: str, offset: int, file: Recorder) -> str:
    """`urlpatterns = [path("a/", include(urlpatterns))]` has two lists. The earlier gets a mark."""
    return name + "'" * sum(at > offset for at, _ in file.once(_wrappings).get(name, ()))


def _wrappings(file: Recorder) -> Mapping[str, Sequence[tuple[int, int]]]:
    """Where each list is given a new value that includes the old, unless under a condition."""
    found: dict[str, list[tuple[int, int]]] = {}
    for match in re.finditer(_WRAPPING, file.text):
        found.setdefault(match[1].decode(), []).append(match.span())
    return found


def _pattern(call: Call, file: Recorder) -> None:
    path, view = call.argument(0, "route", "regex"), call.argument(1, "view")
    if not path or not view or not (path.texts or path.call):
        return
    if path.call and not path.texts and path.call.args:
        path = path.call.args[0]  # A translated pattern.
    details = {"list": _list_of(call, file), "is_regex": "yes" * (call.name != "path")}
    details["has_extras"] = "yes" * (call.argument(2, "kwargs") is not None)
    included = view.call if view.call and view.call.name == "include" else None
    if included and (given := included.argument(0, "arg")):
        more: Details = {**details, "namespace": included.argument(1, "namespace")}
        if file.text.startswith(b"(", given.span.start) and len(given.items) == 2:
            given, more = given.items[0], {**more, "app": given.items[1]}
        if given.is_text and not given.items:
            file.mount(None, None, path, {**more, "module": given})
        else:
            file.mount(None, None, path, {**more, "inline": f"@{call.span.start}"})
            _mount_lists(given, details["list"], path, more, file)
    elif view.spelling.endswith(".urls"):
        _mount_lists(view, details["list"], path, details, file)
    else:
        name, is_admin = call.argument(3, "name"), False
        if is_admin := any(each.short == "get_urls" for each in file.code.around()):
            details["is_admin"] = "yes"
        named = name and (("admin:", *name.text) if is_admin else name.text)
        inner = view
        while inner.call and inner.call.args and inner.call.name != "as_view":
            details["has_extras"] += "yes" * bool(inner.call.keywords)
            inner = inner.call.args[0]  # A decorator is applied in place.
        details["wrapped"] = "yes" * (inner is not view)
        if inner.call and inner.call.name == "as_view" and inner.call.receiver:
            inner = inner.call.receiver
        declare_route(
            file, ANY, path, [view], details={**details, "name": named, "view": inner.expr}
        )


def _mount_lists(
    given: Argument, into: str, prefix: Argument | str, details: Details, file: Recorder
) -> None:
    """Join the lists, modules and routers that an expression names outside its own patterns."""
    start, end = given.span[:2]
    pieces = []
    first, last = (bisect_left(file.calls, at, key=lambda c: c.span.start) for at in (start, end))
    for inner in file.calls[first:last]:
        if inner.name in _DECLARING and start <= inner.span.start and inner.span.end <= end:
            pieces.append(file.text[start : inner.span.start])
            start = inner.span.end
    rest = b" ".join([*pieces, file.text[start:end]]).decode(errors="replace")
    for name in dict.fromkeys(filter(None, re.findall(_LISTS, rest))):
        if name == into.rstrip("'"):
            if details and any(a < start < b for a, b in file.once(_wrappings).get(name, ())):
                file.mount(None, None, prefix, {**details, "inline": into + "'"})
        else:
            holder = name.endswith(".urls") and file.code.named(name.removesuffix(".urls"))
            more = {"list": into, "holder": holder, "is_joined": "yes" * (not details)}
            file.mount(None, file.code.named(name), prefix, {**details, **more})


def _reverse(name: Argument | None, file: Recorder) -> None:
    for text, line in name.texts if name else ():
        if not re.search(r"[/?# ]", written(text)):
            file.use_key(ROUTE_NAME, text, line=line)


def _request(call: Call, file: Recorder) -> None:
    client, url = call.receiver, call.argument(0, "path")
    made = client.call.name if client and client.call else ""
    if client and url and "client" in (made or client.spelling).lower():
        has_query = re.search(r"(?i)(qs|query\w*|params)\W{0,2}$", url.spelling)
        for text, line in url.texts:
            path = text[:-1] if has_query and isinstance(text[-1], int) else text
            file.use_key(URL, path or text, line=line, details={"method": call.name.upper()})


FRAMEWORK = Urls
