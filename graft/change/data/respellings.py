"""Renames that stop halfway: a name in a string gives way to a new one, and few files keep the old.

Such a name may be a value, a path, a script, a flag or a class, so no format is known here.
"""

import re
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain
from typing import TYPE_CHECKING

from graft.change.compare import Difference
from graft.change.data.lines import WORD, Replacement, replacements
from graft.change.data.roles import OTHER, READS, is_a_class
from graft.change.data.sites import AUTHORED, MARKUP, MOST_FILES, Search, Site, Sites
from graft.change.data.standards import STYLE_SHEETS, is_foreign, is_standard
from graft.change.mention_ranks import is_compound
from graft.change.siblings import is_generated
from graft.index.mentions.search import background_of
from graft.model.command import Row
from graft.model.facts import CALLABLE_KINDS, FILE
from graft.model.patterns import lazy_pattern
from graft.model.text_files import is_binary_name

if TYPE_CHECKING:
    from graft.index.view import View

_STRING = lazy_pattern(r"""(?<=["'])(?=[^"']{0,4}[A-Za-z])[\w./:{}$-]{4,80}+(?=["'])""")
_AROUND_A_WORD = ("''", '""', "@=")
_MOST_HOLDERS = 6
"""A name that more files keep is rather one of a library's, or one of several values."""


class Respellings:
    def __init__(self, difference: Difference, earlier: Sites, sites: Sites) -> None:
        self._difference, self._view = difference, difference.after
        self._earlier, self._sites = earlier, sites

    def searches(self) -> Iterator[Search]:
        difference, view = self._difference, self._view
        for path in (*difference.edited, *difference.others()):
            if _may_define_names(view, path):
                old, new = difference.before.lines(path), view.lines(path)
                words = (each for each in replacements(old, new, WORD) if is_compound(each.name))
                every = chain(replacements(old, new, _STRING), words)
                found = {each.name: each for each in every if self._is_a_rename(path, each)}
                for name, line, _, successor in found.values():
                    yield partial(self._rows, path, line, name, successor)

    def _is_a_rename(self, path: str, replacement: Replacement) -> bool:
        name, line, (before, _), successor = replacement
        if not successor or re.sub(r"\d+", "", name) == re.sub(r"\d+", "", successor):
            return False
        if is_standard(name) or is_foreign(path, before):
            return False
        view = self._difference.before
        if not name.isalnum() or is_compound(name) or path not in view.files:
            return True
        # In a function, a plain word is rather an option of a library.
        owner = view.outlines.at(path, line)
        return owner.index == FILE or view.graph.symbol(owner).kind not in CALLABLE_KINDS

    def _rows(self, home: str, line: int, name: str, successor: str) -> Iterable[Row]:
        sites, earlier, outlines = self._sites, self._earlier, self._view.outlines
        paths = sites.holding(name)
        if not 0 < len(paths) <= MOST_FILES or outlines.named(name) or outlines.fields_named(name):
            return ()
        lost = [s for s in _whole(earlier, home, name) if s.line == line and _is_in_data(s)]
        left = [site for path in paths for site in _whole(sites, path, name)] if lost else []
        holders = {site.path for site in left}
        if home in holders or not 0 < len(holders) <= _MOST_HOLDERS:
            return ()
        if {_context(site) for site in left} == {_context(lost[0])}:
            return ()  # They only use the same value, as with an option of a library.
        others = earlier.holding(successor)
        if len(others) > MOST_FILES or any(_whole(earlier, path, successor) for path in others):
            return ()
        if not (sites.may_quote(name) and sites.may_quote(successor)):
            return ()
        styles = (p for p in sites.holding(successor) if p != home and p.endswith(STYLE_SHEETS))
        if any(sites.of(path, successor) for path in styles):
            # The new name has a style of its own, and the old one's is at worst unused.
            left = [site for site in left if not site.path.endswith(STYLE_SHEETS)]
        return sites.rows(left, f"has {name}, which became {successor} in {home}")


def _may_define_names(view: "View", path: str) -> bool:
    """Those in a folder such as `.github` belong to tools."""
    if is_binary_name(path) or re.search(r"(?:^|/)\.[^/]+/", path) or background_of(view, path):
        return False
    return view.role(path) in AUTHORED and not is_generated(view, path)


def _whole(sites: Sites, path: str, name: str) -> list[Site]:
    """A plain word must be a whole string, or an event in a component's markup."""
    if is_compound(name) or re.search(r"\w:\w", name):
        found = [site for site in sites.of(path, name) if _is_in_data(site) or site.role in READS]
        has_prose = sites.side(path) not in ("", "bash", MARKUP)
        return [site for site in found if not (has_prose and _is_in_a_sentence(site))]
    return [s for s in sites.of(path, name) if s.before[-1:] + s.after[:1] in _AROUND_A_WORD]


def _is_in_data(site: Site) -> bool:
    return site.is_text or site.before.endswith((" :", "(:", "[:", ".env.", " --"))


def _is_in_a_sentence(site: Site) -> bool:
    return site.role == OTHER and re.search(r"\w $", site.before[-2:]) is not None


def _context(site: Site) -> str:
    """The word and the marks before it, such as `variant="`, and the mark after it."""
    before = re.search(r"""\w*\W*(?:f["'])?$""", site.before.strip()[-40:])
    return "class" if is_a_class(site.before) or not before else before[0] + site.after[:1]
