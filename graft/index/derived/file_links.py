"""Which production files use which, as the last full pass found. Any view may borrow it."""

import marshal
from collections.abc import Iterable

from graft.index.sources import Sources
from graft.model.roles import PRODUCTION
from graft.store.derived import DerivedCache

_KIND, _VERSION = "file links", "1"


class FileLinks:
    """It may name files that a view lacks. A list of files is stored as a character for each."""

    def __init__(self, data: bytes | None) -> None:
        self._paths: list[str] = []
        self._users: dict[str, str] = {}
        self._used: dict[str, str] = {}
        if data:
            self._paths, self._users, self._used = marshal.loads(data)

    def __bool__(self) -> bool:
        return bool(self._paths)

    def users(self, path: str) -> list[str]:
        return [self._paths[ord(code)] for code in self._users.get(path, "")]

    def used(self, path: str) -> list[str]:
        return [self._paths[ord(code)] for code in self._used.get(path, "")]

    def count(self, path: str) -> int:
        return len(self._users.get(path, "")) + len(self._used.get(path, ""))


def keep_links(cache: DerivedCache, sources: Sources, parts: Iterable[dict[str, bytes]]) -> None:
    """From a snapshot's edges, by their target."""
    from graft.index.derived.edges import using_files

    every = list(sources.files)
    paths = [path for path in every if sources.role(path) == PRODUCTION]
    codes = {path: chr(number) for number, path in enumerate(paths)}
    users: dict[str, str] = {}
    for path, edges in (entry for part in parts for entry in part.items() if entry[0] in codes):
        using = (every[number] for number in using_files(edges))
        if found := "".join([codes.get(user, "") for user in using if user != path]):
            users[path] = found
    used: dict[str, str] = {}
    for path in paths:
        for user in (paths[ord(code)] for code in users.get(path, "")):
            used[user] = used.get(user, "") + codes[path]
    cache.put(_KIND, _VERSION, marshal.dumps((paths, users, used)), 1)


def stored_links(cache: DerivedCache) -> FileLinks:
    return FileLinks(cache.get(_KIND, _VERSION))
