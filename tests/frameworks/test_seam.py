"""What the seam does for any framework, shown with one that exists only here."""

import re
import sys
from types import SimpleNamespace

import pytest
from support.applications import broken
from support.graphs import check, graph_of

from graft import frameworks, languages
from graft.extract import listeners
from graft.extract.facts import extract
from graft.frameworks.core.base import URL, Framework
from graft.frameworks.core.values import MISSING, Definition, Instance, Outside, Typed
from graft.frameworks.markers import MARKERS
from graft.languages.triggers import names_matching
from graft.model.records import KEY_USE


class Bus(Framework):
    packages = ("bus",)
    calls = "on|emit|fetch|model|page"
    results = "model"
    library = {"bus:Query": ("T", {"first": "T"})}  # noqa: RUF012

    @classmethod
    def extract(cls, call, file):
        key = call.argument(0)
        if call.name == "on":
            file.declare("event", key.string, uses=call.args[1:])
        elif call.name == "model":
            file.result("model", key)
        elif call.name == "page":
            context = {f"context.{name}": each.expr for name, each in call.args[1].entries.items()}
            file.use_key("page", key, details=context)
        else:
            file.use_key(URL if call.name == "fetch" else "event", key)

    def targets(self, use):
        return () if use.kind == "page" else super().targets(use)

    def value(self, result):
        found = self.tree.dotted(result.path, result.key)
        return (Typed("bus:Query", (tuple(Instance(each.node) for each in found),)),)

    def member(self, owner, name):
        if owner == Outside("bus.settings"):
            return self.tree.top_level("settings.py", name)
        return (MISSING,) if isinstance(owner, Instance | Definition) and name != "save" else ()

    def lookup(self, path, name):
        uses = [use for use in self.find(KEY_USE, "page") if use.key == path]
        return tuple(v for u in uses for v in self.tree.values(u.path, u.expr("context." + name)))


def read_page(file):
    for line, text in enumerate(file.text.decode().split(), 1):
        name, member = text.split(".")
        file.code.read_member(file.code.read(name, line), member, line)


@pytest.fixture(autouse=True)
def bus(monkeypatch):
    page = languages.Dialect("page", "plain", "json", 1, ".page", formats="page")
    monkeypatch.setitem(languages.DIALECTS, "page", page)
    monkeypatch.setitem(languages.EXTENSIONS, ".page", "page")
    monkeypatch.setitem(frameworks.FRAMEWORKS, "bus", frameworks.Entry(1, "python page"))
    modules = {
        "frameworks.bus": SimpleNamespace(FRAMEWORK=Bus),
        "formats.page": SimpleNamespace(FRAMEWORK="bus", read=read_page),
    }
    for name, module in modules.items():
        monkeypatch.setitem(sys.modules, "graft." + name, module)
    caches = (frameworks.frameworks_of, listeners.listeners_of)
    for each in caches:
        each.cache_clear()
    yield
    for each in caches:
        each.cache_clear()


EVENTS = """
    #- events.py
    import bus
    PAID = "order.paid"
    def thank(): ...
    bus.on("order.paid", thank)           #> references thank
    bus.on("order.lost", lambda: thank()) #> thank
    def send(name):
        bus.emit("order." + name)
    def send_later(key):
        send(key)                         #> send
    #- shop.py
    import bus, other
    from events import PAID, send, send_later
    def pay(late):
        bus.emit("order.paid")            #> references order.paid
        bus.emit(PAID)                    #> references order.paid
        send("paid")                      #> send, references order.paid
        send_later("lost")                #> send_later, references order.lost
        name = "order.paid"               #> references order.paid
        if late:
            name = "order.lost"           #> references order.lost
        bus.emit(name)
        other.emit("order.paid")
"""


def test_a_key_is_followed_through_locals_constants_and_wrappers():
    graph = check(EVENTS)
    sources = {(graph.name(e.source), e.line) for e in graph.callers(graph.named("thank")).edges}
    assert sources == {("order.paid", 4), ("order.lost", 5)}
    lines = {edge.line for edge in graph.callers(graph.named("order.paid")).edges}
    assert lines == {4, 5, 6, 8}


def test_renaming_a_key_breaks_its_uses(folder):
    found = broken(folder, EVENTS, "events.py", 'on("order.paid"', 'on("order.settled"')
    assert found == ["shop.py:4", "shop.py:5", "shop.py:6", "shop.py:8"]


def test_a_prefix_in_a_third_file_breaks_a_request(folder):
    sample = """
        #- hens.py
        from fastapi import APIRouter
        router = APIRouter(prefix="/hens")
        @router.post("/{id}/feed")
        def feed(id): ...
        #- main.py
        import fastapi, hens
        fastapi.FastAPI().include_router(hens.router, prefix="/api")
        #- client.py
        import bus
        def feed(id):
            bus.fetch(f"/api/hens/{id}/feed?x=1")  #> references POST /api/hens/{id}/feed
            bus.fetch("/api/cows")
    """
    check(sample)
    assert broken(folder, sample, "main.py", "/api", "/v2") == ["client.py:3"]


def test_a_framework_supplies_values_members_and_a_templates_names():
    sample = """
        #- settings.py
        OPEN = True
        #- hens.py
        import bus
        class Hen(bus.Model):
            def lay(self): ...
        def show(hen: Hen):
            bus.model("hens.Hen").first().lay()  #> Hen.lay
            bus.page("hen.page", {"hen": hen})
            hen.save(), hen.fly()
            return bus.settings.OPEN             #> references OPEN
        #- hen.page
        hen.lay #> references Hen.lay
        cow.lay
    """
    graph = check(sample)
    assert [o.site.name for o in graph.outcomes("hens.py") if o.missing] == ["fly"]
    (site,) = graph_of(sample).callers(graph.named("lay")).unresolved
    assert (site.source.path, site.line) == ("hen.page", 2)


def test_a_credential_is_in_no_record():
    value = "sk_" + "live_" + "a1B2" * 6
    source = f'import bus\nKEY = "{value}"\nPATH = "/pay"\nbus.emit(KEY)\nconnect("{value}")\n'
    stored = repr(extract("python", source.encode()).records)
    assert "/pay" in stored and value not in stored


def test_markers_are_of_registered_frameworks():
    assert MARKERS.keys() <= frameworks.FRAMEWORKS.keys() and all(MARKERS.values())
    types = map(frameworks.framework_type, frameworks.FRAMEWORKS)
    assert not [each for each in types if hasattr(each, "markers")]  # Nothing would read them.


def test_names_match_as_their_patterns_do():
    patterns = [r"a[|(]b|c\|d|(?:e|f)g|h", "(?i)get|put", "get|get", "get|"]
    for each in map(frameworks.framework_type, frameworks.FRAMEWORKS):
        patterns += [each.calls, each.keyword_calls, each.decorators, each.assignments]
    for pattern in filter(None, patterns):
        names, words = names_matching(pattern), re.findall(r"\w+", pattern)
        for name in [*words, *map(str.upper, words), "a|b", "c|d", "fg", ""]:
            assert names[name] == bool(re.fullmatch(pattern, name)), (pattern, name)
