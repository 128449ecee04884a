"""The places of one view that write or read a key, and that no rule binds to a definition."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from typing import TYPE_CHECKING

from graft.application.templates import is_template
from graft.change.data.roles import READ, UNRELATED, role_of
from graft.change.mention_ranks import is_wordy
from graft.change.occurrences import COMMENT, TEXT, Occurrences
from graft.change.siblings import is_generated
from graft.index.mentions.search import background_of
from graft.index.mentions.words import encoded, files_with
from graft.languages import rules_of
from graft.languages.rules import EVERY_FAMILY
from graft.model import facts as f
from graft.model.command import Row
from graft.model.roles import EXAMPLE, PRODUCTION
from graft.model.tuples import NamedTuple

if TYPE_CHECKING:
    from graft.index.view import View

MARKUP, SCRIPTS = "markup", "ecmascript"
CLIENTS = (MARKUP, SCRIPTS)
AUTHORED = (PRODUCTION, EXAMPLE)
"""The roles of the files that can supply a key. A test's data only copies it."""
MOST_FILES = 40
"""A key that more files hold is too common to tell its writers and readers by their text."""
MOST_ROWS = 10
"""For one key."""
Search = Callable[[], Iterable[Row]]
"""For the lines that are left with one name."""


class Site(NamedTuple):
    path: str
    line: int
    role: int
    before: str = ""
    after: str = ""
    """The line around the key. It is not masked, so it is never shown."""
    is_text: bool = False
    """It is in a string, in markup or in a file that is not source."""

    @property
    def is_an_input(self) -> bool:
        return self.before.endswith((' name="', " name='"))


class Sites:
    def __init__(self, view: "View") -> None:
        self._view, self._occurrences = view, Occurrences(view)
        self.holding = cache(self._holding)

    def side(self, path: str) -> str:
        """Equal for files that can share a definition. Between the others only data passes.

        Empty for a file without code, such as a catalogue, a schema or settings.
        """
        view = self._view
        if path not in view.files or view.failure(path):
            return ""
        if view.dialect(path) == "html" or is_template(view, path):
            return MARKUP
        family = rules_of(view.language(path)).family or view.language(path)
        return "" if family == EVERY_FAMILY else family

    def _holding(self, key: str) -> Sequence[str]:
        """The files that may hold it, without documents, data and old migrations."""
        paths = sorted(files_with(self._view, key))
        return [path for path in paths if not background_of(self._view, path)]

    def of(self, path: str, key: str) -> list[Site]:
        found = [
            Site(path, each.line, role_of(*rest, each.role != TEXT), *rest, each.role == TEXT)
            for each in self._occurrences.of(path, key, with_bound=True)
            for rest in [(each.before, each.text[each.column + len(key) :])]
            if each.role != COMMENT
        ]
        # Where a compiler checks members, data is reached only by strings.
        is_checked = bool(found) and self._checks_members(path)
        found = [site for site in found if site.role != UNRELATED]
        found = [site for site in found if site.is_text or not (is_checked and site.role == READ)]
        bound = self._bound(path, key, {site.line for site in found}) if found else ()
        return [site for site in found if site.line not in bound]

    def may_quote(self, key: str) -> bool:
        """False for what may be a credential: it looks random, or some file has it masked."""
        view, text = self._view, encoded(key)
        return is_wordy(key) and all(
            view.source(path).count(text) == view.shown(path).count(text)
            for path in self.holding(key)
        )

    def _checks_members(self, path: str) -> bool:
        is_server = self.side(path) not in ("", *CLIENTS)
        return is_server and not rules_of(self._view.language(path)).duck_typed

    def _bound(self, path: str, key: str, lines: set[int]) -> set[int]:
        view = self._view
        if path not in view.files or view.failure(path):
            return set()
        bound = {symbol.line for symbol in view.outline(path) if symbol.short == key}
        if path in view.having(f.USES + key):
            bound.update(
                each.site.line for each in view.graph.outcomes(path, {key}) if each.targets
            )
        uses = view.graph.key_uses(path, lines) if view.graph.has_frameworks else ()
        # A URL is bound by its path alone.
        spelling = (use for use in uses if key in use.site.name.partition("?")[0])
        return bound | {use.site.line for use in spelling if use.targets}

    def rows(self, sites: Iterable[Site], reason: str) -> Iterator[Row]:
        """The first site of each file."""
        view, first = self._view, dict[str, int]()
        for site in sites:
            first.setdefault(site.path, site.line)
        kept = [path for path in first if not is_generated(view, path)]
        for path in sorted(kept, key=lambda path: view.role(path) != PRODUCTION)[:MOST_ROWS]:
            line = first[path]
            name = view.name_at(path, line)
            yield {"path": path, "name": name, "line": line, "reason": reason}
