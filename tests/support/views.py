"""Looking at views and caches from inside the test's own process."""

from contextlib import contextmanager

from graft.index.context import Context
from support.repos import caller, names


@contextmanager
def opened(repo, **options):
    with Context(str(repo.root), folders=True, **options) as context:
        yield context


def files(repo, **options):
    with opened(repo, **options) as context:
        return list(context.view.files)


def parsed(repo, **options):
    return repo.ask("build", **options)["parsed"]


def callers(repo, symbol="tax_rate", **options):
    return names(repo.ask("callers", symbol=symbol, **options)["callers"])


def skipped(repo):
    return {row["path"]: row["reason"] for row in repo.ask("build")["skipped"]}


def contents(view):
    """All that a view knows, without the numbers that differ from one cache to another."""
    return {
        "fingerprint": view.fingerprint,
        "manifests": {path: view.read(path) for path in view.manifests},
        "skipped": view.skipped(),
        "index": {term: view.postings(term) for term in view.keys("")},
        "files": {
            path: (view.source(path), view.outline(path), view.links(path), view.terms(path))
            for path in view.files
        },
        "edges": {path: view.graph.edges(path) for path in view.files},
    }


def state(repo, **options):
    with opened(repo, **options) as context:
        return contents(context.view)


def many(count, start=0):
    """Modules that each call `tax_rate`: enough of them make a build use the pool."""
    return {f"shop/m{n}.py": caller(f"f{n}") for n in range(start, start + count)}
