"""Scripts that read an element's `data-check-url` as `checkUrl`, once no markup has it."""

from collections.abc import Iterable, Iterator
from functools import partial

from graft.change.compare import Difference
from graft.change.data.fields import camel_case
from graft.change.data.lines import replacements
from graft.change.data.roles import WRITES
from graft.change.data.sites import AUTHORED, CLIENTS, MOST_FILES, Search, Sites
from graft.model.command import Row
from graft.model.patterns import lazy_pattern

_ATTRIBUTE = lazy_pattern(r"(?<![\w\[-])data(?:-[a-z\d]{1,30}+){1,6}+(?==)")
_READERS = ("dataset.", '.data("', ".data('")


def searches(difference: Difference, sites: Sites) -> Iterator[Search]:
    before, after = difference.before, difference.after
    edited = (path for path in difference.edited if after.role(path) in AUTHORED)
    for path in (p for p in edited if sites.side(p) in CLIENTS and b"data-" in before.source(p)):
        lost = replacements(before.lines(path), after.lines(path), _ATTRIBUTE)
        for name in dict.fromkeys(each.name for each in lost):
            yield partial(_rows, sites, path, name)


def _rows(sites: Sites, home: str, attribute: str) -> Iterable[Row]:
    key = attribute.removeprefix("data-")
    holders = sites.holding(attribute)
    others = (site for path in holders for site in sites.of(path, attribute))
    if len(holders) > MOST_FILES or any(not site.before.endswith("[") for site in others):
        return ()
    found = [
        site
        for name in dict.fromkeys((key, camel_case(key.replace("-", "_"))))
        for path in [p for p in sites.holding(name) if sites.side(p) in CLIENTS][:MOST_FILES]
        for site in sites.of(path, name)
        if site.before.endswith(_READERS)
    ]
    if any(site.role in WRITES or site.after[1:2] == "," for site in found):
        return ()
    return sites.rows(found, f"reads {attribute}, which {home} no longer sets")
