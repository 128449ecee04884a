"""Code in another language that still has the name under which a field was serialised."""

from collections.abc import Iterator, Sequence
from functools import partial

from graft.change.compare import Difference
from graft.change.data.fields import Fields, folded
from graft.change.data.roles import LOOKUP, OTHER, READ, WRITE, WRITES
from graft.change.data.sites import AUTHORED, CLIENTS, MOST_FILES, Search, Site, Sites
from graft.change.mention_ranks import is_compound
from graft.change.siblings import is_generated
from graft.model.command import Row
from graft.model.graph import Node

_FEWEST_SHARED = 3
_OF_THE_PLATFORM = ("request", "response", "error", "event", "document", "location")
"""A script's variable of such a name seldom holds the server's type of that name."""


class Mirrors:
    def __init__(self, difference: Difference, sites: Sites) -> None:
        self._difference, self._view, self._sites = difference, difference.after, sites
        self._old, self._new = Fields(difference.before), Fields(difference.after)

    def searches(self) -> Iterator[Search]:
        """One for each name that a field has lost, if its type is still there."""
        difference = self._difference
        paths = (path for path in difference.edited if path not in difference.skipped)
        for path in (each for each in paths if difference.before.role(each) in AUTHORED):
            for field, names in self._old.of_file(path).items():
                owner, now = difference.later(self._old.owner(field)), difference.later(field)
                kept = self._new.of_file(now.path).get(now, ()) if now else ()
                lost = (name for name in names if name not in kept)
                for name in (each for each in lost if owner and not self._has(owner, field, each)):
                    successor = _in_the_style_of(name, [each for each in kept if each not in names])
                    # A client need not know every field.
                    if successor or self._sites.side(path) not in CLIENTS:
                        yield partial(self._rows, field, name, successor)

    def _rows(self, field: Node, lost: str, successor: str) -> Iterator[Row]:
        sites, home = self._sites, self._sites.side(field.path)
        paths = [path for path in sites.holding(lost) if sites.side(path) not in ("", home)]
        paths = [path for path in paths if home in CLIENTS or sites.side(path) in CLIENTS]
        declaring = paths
        if len(paths) > MOST_FILES:
            declaring = sorted({n.path for n in self._view.outlines.fields_named(lost)} & {*paths})
        mirrors = [
            other
            for path in declaring
            for other in self._new.holders(path).get(lost, ())
            if self._are_one_record(field, other)
        ]
        found = [site for mirror in mirrors for site in self._places(mirror)]
        if home not in ("", *CLIENTS):
            is_sent = bool(mirrors) or self._old.states_a_name(field)
            if is_sent or successor:
                found += self._untyped_uses(field, lost, paths[:MOST_FILES], is_sent)
        what = f"is now serialised as {successor}" if successor else "was removed"
        name = self._difference.before.graph.name(field)
        return sites.rows(found, f"has {lost}, but {name} {what}")

    def _has(self, owner: Node, field: Node, name: str) -> bool:
        """A getter stands in for a field that went by its own name, unless that now states one."""
        now = self._difference.later(field)
        is_stated = self._old.states_a_name(field) or bool(now and self._new.states_a_name(now))
        return name in self._new.offered(owner, not is_stated)

    def _are_one_record(self, field: Node, other: Node) -> bool:
        """By the names of their types, or by most of those types' fields."""
        ours = self._old.of_type(self._old.owner(field))
        theirs = self._new.of_type(self._new.owner(other))
        shared = len(ours & theirs)
        is_similar = shared >= _FEWEST_SHARED and 3 * shared >= 2 * len(ours | theirs)
        return is_similar or self._old.subject(field) == self._new.subject(other)

    def _places(self, mirror: Node) -> list[Site]:
        """Itself, or its uses if a tool writes it."""
        graph = self._view.graph
        if not is_generated(self._view, mirror.path):
            return [Site(mirror.path, graph.symbol(mirror).line, WRITE)]
        return [Site(e.source.path, e.line, READ) for e in graph.direct_callers(mirror).edges]

    def _untyped_uses(self, field: Node, name: str, paths: list[str], is_sent: bool) -> list[Site]:
        """A name that may mean more counts only as in `user.email`.

        A client's own literals and variables are told from requests only if the field `is_sent`.
        """
        found = [site for path in paths for site in self._sites.of(path, name)]
        subject = self._old.subject(field)
        owners = () if subject in _OF_THE_PLATFORM else (f"{subject}.", f"{subject}?.")
        is_alone = bool(found) and not self._is_still_on_the_server(name)
        is_clients_own = not is_sent and any(s.role in WRITES and not s.is_an_input for s in found)
        is_telling = is_alone and is_compound(name) and not is_clients_own
        return [
            site
            for site in found
            if (site.role != OTHER and is_telling)
            or (site.is_an_input and is_alone)
            or folded(site.before).endswith(owners)
        ]

    def _is_still_on_the_server(self, name: str) -> bool:
        sites = self._sites
        paths = [p for p in sites.holding(name) if sites.side(p) not in CLIENTS]
        paths = [path for path in paths if self._view.role(path) in AUTHORED]
        if len(paths) > MOST_FILES or any(name in self._new.holders(path) for path in paths):
            return True
        code = filter(sites.side, paths)
        return any(site.role in (WRITE, LOOKUP) for path in code for site in sites.of(path, name))


def _in_the_style_of(name: str, names: Sequence[str]) -> str:
    def difference(other: str) -> tuple[bool, bool]:
        return other[0].isupper() != name[0].isupper(), ("_" in other) != ("_" in name)

    return min(names, key=difference, default="")
