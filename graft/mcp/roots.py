"""Which repositories to serve, from the folders that an editor has open."""

import os
from contextlib import suppress

from graft import system
from graft.git.folder import MOST_MEMBERS, member_names
from graft.git.repo import Repo
from graft.model.errors import GraftError
from graft.model.tuples import NamedTuple


class Place(NamedTuple):
    folder: str
    members: tuple[str, ...] = ()
    """If it has any, only these repositories below the folder are served."""


def is_in_repository(folder: str) -> bool:
    return bool(_root_above(folder))


def place_of(listed: object, otherwise: str) -> Place:
    """From the result of `roots/list`. Several repositories are served as one folder."""
    folders = _folders(listed)
    if len(folders) < 2:
        return Place(folders[0] if folders else otherwise)
    roots = sorted({root for folder in folders for root in _repositories(folder)})
    # One that is inside another is that one's submodule, or its nested checkout.
    roots = [root for root in roots if not any(root.startswith(o + os.sep) for o in roots)]
    if len(roots) < 2:
        return Place(roots[0] if roots else folders[0])
    if len({os.path.splitdrive(root)[0] for root in roots}) > 1:
        raise GraftError("the open folders are on several drives; give the server a --root")
    common = os.path.commonpath(roots)
    return Place(common, tuple(system.relative(r, common) for r in roots))


def _folders(listed: object) -> list[str]:
    from urllib.parse import urlsplit

    roots = listed.get("roots") if isinstance(listed, dict) else None
    found = []
    for root in roots[:MOST_MEMBERS] if isinstance(roots, list) else ():
        with suppress(ValueError, KeyError, TypeError, AttributeError, OSError):
            address = urlsplit(root["uri"])
            if address.scheme == "file" and address.netloc in ("", "localhost"):
                found.append(os.path.realpath(system.path_of_uri(root["uri"])))
    return list(filter(os.path.isdir, dict.fromkeys(found)))


def _repositories(folder: str) -> list[str]:
    if root := _root_above(folder):
        return [root]
    return [os.path.normpath(os.path.join(folder, name)) for name in member_names(folder)]


def _root_above(folder: str) -> str:
    try:
        return Repo(folder).root
    except GraftError:
        return ""
