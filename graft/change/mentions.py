"""The lines that still name what a change removed, renamed or moved, but are bound to nothing."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator
from functools import cached_property

from graft.change.compare import Difference
from graft.change.lost_keys import LostKey, is_schema, key_of, may_hold_keys
from graft.change.lost_names import FIELD, KEY, SYMBOL, LostName, lost_names
from graft.change.mention_ranks import (
    IN_A_COMMENT,
    LIKELY,
    QUALIFIED,
    is_compound,
    is_member,
    is_wordy,
    rank_of,
)
from graft.change.occurrences import CODE, COMMENT, USE, Occurrence, Occurrences
from graft.change.path_mentions import FileName, file_names
from graft.change.removals import binds
from graft.change.siblings import is_generated
from graft.change.uses import Uses
from graft.index.mentions.bound import stem_of
from graft.index.mentions.search import background_of
from graft.index.mentions.words import files_with
from graft.model.command import Row
from graft.model.roles import PRODUCTION
from graft.model.text_files import MIGRATION, background_kind
from graft.model.tuples import NamedTuple

MOST_NAMES = 400
_MOST_NAMESAKES = 8
"""Each override of a renamed method would read the same files again."""
MOST_FILES = 150
"""That are read for one name. A plain word that more files hold is a common one."""
MOST_ROWS, ROWS_FROM_ONE_FILE = 60, 3
"""For one name."""
_FILES_OF_A_PLAIN_WORD = 8


class _Mention(NamedTuple):
    rank: int
    is_outside_production: bool
    occurrence: Occurrence
    lost: LostName

    @property
    def order(self) -> tuple[int, bool, str, int]:
        return self.rank, self.is_outside_production, *self.occurrence.place


class Mentions:
    def __init__(
        self,
        difference: Difference,
        uses: Uses,
        listed: Collection[tuple[str, int]],
        wanted: Callable[[str, int], bool] = lambda path, line: True,
    ) -> None:
        """`listed` are the paths and lines that the report shows already."""
        self.rows: list[Row] = []
        """Best first, and every file's best row before any file's second."""
        self.omitted = 0
        """Those past the bounds or in background files, and an ambiguous name's unresolved uses."""
        self.is_complete = True
        self._difference, self._view = difference, difference.after
        self._occurrences = Occurrences(difference.after)
        self._background: dict[str, bool] = {}
        names = lost_names(difference)
        names.sort(
            key=lambda lost: (difference.before.role(lost.home) != PRODUCTION, lost.needs_qualifier)
        )
        listed_files = {path for path, _ in listed}
        found: dict[tuple[str, int], tuple[tuple[object, ...], _Mention]] = {}
        searches: Counter[str] = Counter()
        for lost in names:
            if searches.total() == MOST_NAMES or uses.is_late():
                self.is_complete = False
                break
            if searches[lost.name] == _MOST_NAMESAKES:
                self.is_complete = False
                continue
            searches[lost.name] += 1
            mentions = _without_flood(lost, _without_options(lost, list(self._of(lost, uses))))
            self._count_unresolved(
                lost, uses, {each.occurrence.path for each in mentions} | listed_files
            )
            mentions = [
                m
                for m in mentions
                if m.occurrence.place not in listed and wanted(*m.occurrence.place)
            ]
            for turn, mention in self._bounded(mentions):
                order = (mention.rank == IN_A_COMMENT, turn, *mention.order)
                found.setdefault(mention.occurrence.place, (order, mention))
        self.rows += [self._row(mention) for _, mention in sorted(found.values())]

    def _count_unresolved(self, lost: LostName, uses: Uses, shown: set[str]) -> None:
        """Those of an ambiguous name get no row, but may still be uses of it."""
        if lost.node and not lost.needs_qualifier:
            sites = uses.unresolved_uses(self._difference.before, lost.node)
            elsewhere = shown | self._difference.differing
            self.omitted += sum(site.source.path not in elsewhere for site in sites)

    def _bounded(self, mentions: list[_Mention]) -> list[tuple[int, _Mention]]:
        """The best of them, each with the number of better ones in its file."""
        shown: Counter[str] = Counter()
        kept = []
        for mention in sorted(mentions, key=lambda each: each.order):
            path = mention.occurrence.path
            if shown[path] < ROWS_FROM_ONE_FILE and not self._is_background(path):
                kept.append((shown[path], mention))
                shown[path] += 1
        kept = sorted(kept, key=lambda entry: entry[0])[:MOST_ROWS]
        self.omitted += len(mentions) - len(kept)
        return kept

    def _is_background(self, path: str) -> bool:
        if path not in self._background:
            view = self._view
            self._background[path] = bool(background_of(view, path)) or is_generated(view, path)
        return self._background[path]

    def _row(self, mention: _Mention) -> Row:
        view, (path, line, *_) = self._view, mention.occurrence
        name = view.name_at(path, line)
        verb = "may use" if mention.occurrence.role == USE else "mentions"
        reason = f"{verb} {mention.lost.name}; {mention.lost.reason}"
        return {"path": path, "name": name, "line": line, "reason": reason}

    def _of(self, lost: LostName, uses: Uses) -> Iterator[_Mention]:
        if lost.key and not lost.key.is_declared and not self._is_a_rename(lost.key):
            return
        paths, is_ambiguous = self._candidates(lost, uses)
        if len(paths) > MOST_FILES and not background_of(self._view, paths[MOST_FILES]):
            self.is_complete = False
        for path in paths[:MOST_FILES]:
            if uses.is_late():
                self.is_complete = False
                return
            for each in self._occurrences.of(
                path, lost.name, lost.file is not None, is_schema(lost.home)
            ):
                if (rank := self._rank(lost, each, is_ambiguous)) is not None:
                    yield _Mention(rank, self._view.role(path) != PRODUCTION, each, lost)

    def _candidates(self, lost: LostName, uses: Uses) -> tuple[list[str], bool]:
        """The files to read, best first, and whether the name counts only where it is qualified."""
        view, paths, qualifiers = self._view, files_with(self._view, lost.name), lost.qualifiers
        is_ambiguous = len(paths) > MOST_FILES and not is_compound(lost.name)
        if lost.file:
            paths |= files_with(view, "_" + lost.name) if "/_" in "/" + lost.home else set()
            qualifiers = (*lost.file.folders[-1:], lost.file.ending.rpartition(".")[2])
        else:
            has_namesake = self._is_still_defined(lost, paths) and not _is_unbound(lost, uses)
            is_ambiguous = is_ambiguous or lost.needs_qualifier or has_namesake
        if lost.kind == KEY and background_kind(lost.home) == MIGRATION:
            paths = {path for path in paths if background_kind(path) != MIGRATION}
        if is_ambiguous:
            paths &= {path for each in qualifiers if each for path in files_with(view, each)}
        order = {p: (bool(background_of(view, p)), view.role(p) != PRODUCTION, p) for p in paths}
        return sorted(paths, key=order.__getitem__), is_ambiguous

    def _is_a_rename(self, key: LostKey) -> bool:
        """A string that is replaced by one which no other file holds was a name's definition."""
        changed = {*self._difference.paths, *self._difference.others()}
        others = sorted(files_with(self._view, key.successor) - changed)[:MOST_FILES]
        is_a_name = is_compound(key.name) and is_wordy(key.name) and is_wordy(key.successor)
        return is_a_name and not any(
            self._occurrences.holds(path, key.successor) for path in others
        )

    def _is_still_defined(self, lost: LostName, paths: set[str]) -> bool:
        outlines = self._view.outlines
        if is_schema(lost.home) and lost.kind != FIELD and is_compound(lost.name):
            return False  # Its namesakes in code are generated from it, or implement it.
        if lost.key is None or lost.key.is_bare:
            return bool(outlines.named(lost.name) or outlines.fields_named(lost.name))
        ending = lost.home.rpartition(".")[2]
        return any(
            key_of(each.text, not may_hold_keys(path)) == lost.name
            for path in sorted(paths)[:MOST_FILES]
            if path.endswith(ending) and _are_alike(path, lost.home)
            for each in self._occurrences.of(path, lost.name)
        )

    def _rank(self, lost: LostName, each: Occurrence, is_ambiguous: bool) -> int | None:
        if lost.file:
            return self._path_rank(lost.file, each)
        if each.role == USE and not is_member(each) and binds(self._view, each.path, lost.name):
            return None  # The file imports it from somewhere, and that import has been checked.
        rank = rank_of(lost, each, is_ambiguous)
        # A call on a value of unknown type is likelier to be of a type that its file names.
        if rank is None and each.role == USE and is_member(each) and lost.kind != KEY:
            is_near = not lost.needs_qualifier and self._occurrences.holds(
                each.path, lost.qualifiers[0]
            )
            return LIKELY if is_near else None
        return rank

    def _path_rank(self, file: FileName, each: Occurrence) -> int | None:
        if each.role == CODE and not each.before.endswith("/"):
            return None
        rivals = self._files_by_stem.get(file.stem, ())
        if not file.is_named(each.text, each.column, each.path, rivals):
            return None
        return IN_A_COMMENT if each.role == COMMENT else QUALIFIED

    @cached_property
    def _files_by_stem(self) -> dict[str, list[FileName]]:
        found: dict[str, list[FileName]] = {}
        view, touched = self._view, self._difference.others()
        present = [path for path in touched if view.read(path) is not None]
        for path in {*view.files, *view.texts.files, *present}:
            for each in file_names(path):
                found.setdefault(each.stem, []).append(each)
        return found


def _is_unbound(lost: LostName, uses: Uses) -> bool:
    """Whether no code was bound to a top-level function, so that a string may be its only use."""
    if lost.node is None or lost.kind != SYMBOL or not is_compound(lost.name):
        return False
    return lost.qualifiers == (stem_of(lost.home),) and not any(uses.former(lost.node))


def _without_options(lost: LostName, mentions: list[_Mention]) -> list[_Mention]:
    """A literal's key is a field if some code reads it as a member. Otherwise it is an option."""
    if lost.key is None or not lost.key.is_bare:
        return mentions
    read = [each for each in mentions if each.rank != IN_A_COMMENT and is_member(each.occurrence)]
    if not is_compound(lost.name):
        return [each for each in read if each.rank == QUALIFIED]
    return mentions if read else []


def _without_flood(lost: LostName, mentions: list[_Mention]) -> list[_Mention]:
    """A plain word that many files hold has other meanings, so it counts only where qualified."""
    paths = {each.occurrence.path for each in mentions if each.rank == LIKELY}
    if is_compound(lost.name) or len(paths) <= _FILES_OF_A_PLAIN_WORD:
        return mentions
    return [each for each in mentions if each.rank != LIKELY]


def _are_alike(path: str, other: str) -> bool:
    """Whether two files may be variants, as translations are: they share a folder or a name."""
    ours, theirs = path.rpartition("/"), other.rpartition("/")
    return ours[0] == theirs[0] or ours[2] == theirs[2]
