import os
import resource
from contextlib import ExitStack
from typing import get_args, get_type_hints

import pytest
from support.repos import CART, QUESTION, TAX, names
from support.views import many

from graft.api import Graft, GraftError, NotFound
from graft.index.view import View
from graft.store.database import Unavailable
from graft.store.store import Store


def test_results_have_their_promised_fields(shop):
    shop.write({"shop/tax.py": TAX.replace("(country)", "(country, year)"), "bad.py": b"\0"})
    graft = Graft(shop.root)
    calls = {
        "build": (),
        "ask": (QUESTION,),
        "grep": ("tax_",),
        "skeleton": ("shop/tax.py",),
        "callers": ("tax_rate",),
        "callees": ("cart_total",),
        "blast": (),
        "export": (),
    }
    for name, arguments in calls.items():
        method = getattr(graft, name)
        result = method(*arguments)
        for field, kind in get_type_hints(get_type_hints(method)["return"]).items():
            assert isinstance(result[field], list if get_args(kind) else kind), (name, field)
            for row in result[field] if get_args(kind) else ():
                for key, wanted in get_type_hints(get_args(kind)[0]).items():
                    assert isinstance(row[key], wanted), (name, field, key)
    assert names(graft.blast()["broken"]) == {CART}
    assert "def tax_rate" in graft.pack(QUESTION) and "shop" in graft.map()


def test_a_revision_and_a_scope(shop):
    (shop.root / "shop/checkout.py").unlink()
    assert names(Graft(shop.root, scope="shop").callers("cart_total")["callers"]) == set()
    committed = Graft(shop.root, rev="HEAD", scope="shop").callers("cart_total")
    assert names(committed["callers"]) == {"shop/checkout.py:checkout"}


def test_refusals_are_exceptions(shop):
    with pytest.raises(NotFound) as caught:
        Graft(shop.root).callers("tax_rat")
    assert caught.value.suggestions[0] == "shop/tax.py:tax_rate"
    with pytest.raises(GraftError, match="nowhere"):
        Graft(shop.root, rev="nowhere").export()


def test_it_works_in_a_program_that_has_many_files_open(shop):
    shop.write(many(40))
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    with ExitStack() as stack:
        stack.callback(resource.setrlimit, resource.RLIMIT_NOFILE, (soft, hard))
        resource.setrlimit(resource.RLIMIT_NOFILE, (2048, hard))
        for _ in range(1100):
            stack.enter_context(open(os.devnull, "rb"))
        assert len(Graft(shop.root).callers("tax_rate")["callers"]) == 41


@pytest.mark.parametrize(
    ("command", "options", "sign"),
    [("callers", {"symbol": "tax_rate"}, "cart_total"), ("doctor", {}, "cache: up to date")],
)
def test_a_cache_that_is_busy_during_a_read_is_kept(shop, monkeypatch, command, options, sign):
    Graft(shop.root).build()
    outline, faults = View.outline, [Unavailable("database is locked", busy=True)]

    def once_busy(view, path):
        if faults:
            raise faults.pop()
        return outline(view, path)

    monkeypatch.setattr(View, "outline", once_busy)
    monkeypatch.delattr(Store, "discard")
    assert sign in shop.text(command, **options)
    assert not faults
