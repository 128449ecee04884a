"""Working out, after the event, what each recorded answer would have cost without graft."""

import hashlib
from typing import Any

from graft.git.objects import Objects
from graft.index.context import Context, is_under
from graft.index.view import View
from graft.model.errors import DamagedCache, GraftError
from graft.model.text import CHARACTERS_PER_TOKEN, normalise, tokens
from graft.savings.grep import LONGEST_READ, Grep, keywords

_LONGEST_BLOB = 4 * CHARACTERS_PER_TOKEN * LONGEST_READ
"""Enough bytes for the longest read, in any encoding."""


class Baselines:
    def __init__(self, context: Context, objects: Objects) -> None:
        self._context, self._objects = context, objects
        self._grep = Grep()
        self._latest: tuple[str, View] | None = None

    def steps(self, entry: dict[str, Any]) -> dict[str, int]:
        """The tokens of each grep and read that an answer stood in for, by a key for that step.

        One whose baseline cannot be worked out earns nothing, and does not hold up the others.
        """
        try:
            if "files" in entry:
                return {oid: self._file(oid, size) for oid, size in entry["files"]}
            return self._search(entry)
        except DamagedCache:
            raise
        except (GraftError, KeyError):
            return {}

    def _search(self, entry: dict[str, Any]) -> dict[str, int]:
        view = self._view(entry["rev"])
        scope = entry.get("in", "")
        paths = [path for path in view.files if is_under(path, scope)]
        if "name" in entry:
            sought, search = [entry["name"]], self._grep.name(view, paths, entry["name"])
        else:
            sought = sorted(keywords(entry["question"]))
            search = self._grep.question(view, paths, sought)
        grep_key = hashlib.sha256(ascii((scope, sought)).encode()).hexdigest()[:20]
        reads = {view.oid(reading.path): reading.tokens for reading in search.readings}
        return {grep_key: search.grep_tokens, **reads}

    def _file(self, oid: str, size: int) -> int:
        """Git lacks a blob that was never staged, so the journal has the file's size too."""
        data = self._objects.read(oid, _LONGEST_BLOB)
        if data is None:
            return min(LONGEST_READ, size // CHARACTERS_PER_TOKEN)
        return min(LONGEST_READ, tokens(normalise(data).decode(errors="replace")))

    def _view(self, rev: str) -> View:
        """The work tree stands in for a commit that is gone, or that had not been made yet."""
        if self._latest is None or self._latest[0] != rev:
            try:
                view = self._context.index.revision(rev) if rev else self._context.view
            except DamagedCache:
                raise
            except GraftError:
                view = self._context.view
            self._latest = rev, view
        return self._latest[1]
