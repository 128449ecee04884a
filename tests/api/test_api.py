from typing import get_args, get_type_hints

import pytest
from support.repos import CART, QUESTION, TAX, names

from graft.api import Graft, GraftError, NotFound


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
