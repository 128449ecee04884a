"""Views that are too large for a query to wait for their full pass, or for it to stay in memory."""

import pytest
from support.graphs import MemoryView
from support.repos import caller
from support.views import callers, many, opened

from graft.git.repo import Repo
from graft.index.full_pass import run as full_pass
from graft.index.full_pass import worker
from graft.resolve.graph import Graph
from graft.resolve.values import AS_VALUE, UNKNOWN
from graft.share.upkeep import refresh_now
from graft.store import shelf


@pytest.fixture
def large(shop, monkeypatch):
    monkeypatch.setattr(full_pass, "MOST_FILES", 3)
    return shop


def state(repo):
    with opened(repo) as context:
        snapshot = context.view.snapshot
        return snapshot.exact, snapshot.has_edges, snapshot.rank("shop/tax.py", "tax_rate") > 0


def test_build_makes_a_snapshot_and_a_query_does_not(large):
    large.ask("unused")
    assert state(large) == (False, False, False)
    large.ask("build")
    assert state(large) == (True, True, True)


def test_a_refresh_makes_a_new_one_only_when_no_patch_will_do(large):
    large.ask("build")
    large.commit({"shop/mail.py": caller("send_receipt")})
    refresh_now(Repo(str(large.root)))
    assert state(large) == (False, True, True)
    assert "shop/mail.py:send_receipt" in callers(large)
    large.git("rm", "-q", "shop/checkout.py")
    refresh_now(Repo(str(large.root)))
    assert state(large) == (True, True, True)


def test_freeing_facts_and_compressing_rows_changes_no_edge(shop, monkeypatch):
    def edges():
        with opened(shop) as context:
            full_pass.make(context.view)
            return [context.view.snapshot.edges.into(path) for path in context.view.files]

    shop.commit(many(20))
    expected = edges()
    for name in ("_MOST_DECODED", "_FILES_PER_JOB", "_FILES_PER_GRAPH"):
        monkeypatch.setattr(worker, name, 3)
    monkeypatch.setattr(shelf, "_PENDING_BYTES", 0)
    assert edges() == expected
    assert sum(map(len, expected)) > 40


def test_a_name_that_the_parser_made_up_is_not_looked_for_among_anonymous_types():
    headers = {f"chips/c{n}.h": f"enum {{ ON{n} }};\n" for n in range(9)}
    graph = Graph(MemoryView({**headers, "main.c": "int main(void);\n"}))
    resolver = graph._resolver
    assert resolver.names.in_namespace(resolver.unit("main.c"), "", "", AS_VALUE) == UNKNOWN
    assert graph.visited() == ["main.c"]


def test_a_name_that_many_headers_define_is_read_from_the_included_one_alone():
    headers = {f"chips/c{n}.h": "#define MASK 1\n" for n in range(9)}
    source = '#include "chips/c7.h"\nint mask(void) { return MASK; }\n'
    graph = Graph(MemoryView({**headers, "main.c": source}))
    assert {edge.target.path for edge in graph.edges("main.c")} == {"chips/c7.h"}
    assert sorted(graph.visited()) == ["chips/c7.h", "main.c"]
