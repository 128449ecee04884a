"""A plain folder that holds repositories, standing where one repository would."""

import os
from collections.abc import Callable, Mapping, Sequence
from typing import NoReturn

from graft.git.process import NOWHERE, Output, run_git
from graft.git.repo import Repo
from graft.model.errors import GraftError, NotARepository

MOST_MEMBERS = 100
_DEEPEST, _MOST_FOLDERS = 3, 200
"""The levels that are searched for checkouts, and the plain folders entered on each."""


class Folder(Repo):
    """It has the user's own git configuration, no history, and nowhere to write."""

    def __init__(
        self, root: str, members: dict[str, Repo], refused: dict[str, str], is_chosen: bool
    ) -> None:
        self.root, self.members = root, members
        self.is_chosen = is_chosen
        """The members were named, so whatever else is in the folder is none of its business."""
        self.refused = refused
        """Git's reason for not opening each of the others."""
        self.object_format, self.bare, self.head = "sha1", False, ""
        self.git_dir = self.common_dir = os.path.join(os.devnull, "git")
        self.graft_dir = os.path.join(self.common_dir, "graft")

    def refuse(self) -> NoReturn:
        raise NotARepository(
            f"{self.root} is a folder of git repositories, and this needs just one; "
            f"name it, as in graft -C {next(iter(self.members))}"
        )

    def attempt(
        self,
        *args: str,
        stdin: bytes = b"",
        env: Mapping[str, str | None] | None = None,
        meanwhile: Callable[[], object] = tuple,
    ) -> Output:
        if args[0] != "config" or "--local" in args:
            self.refuse()
        return run_git(self.root, args, env=NOWHERE)

    def start(self, *args: str, env: Mapping[str, str] | None = None) -> NoReturn:
        self.refuse()


def member_names(root: str) -> list[str]:
    """The checkouts in a folder, or a little further down."""
    found: list[str] = []
    level = [""]
    for _ in range(_DEEPEST):
        below = [above + name for above in level for name in subfolders(f"{root}/{above}")]
        checkouts = {name for name in below if os.path.exists(f"{root}/{name}/.git")}
        found += checkouts
        level = [name + "/" for name in below if name not in checkouts][:_MOST_FOLDERS]
    return sorted(found)


def subfolders(folder: str) -> list[str]:
    """Links, hidden folders and installed packages are passed over."""
    try:
        with os.scandir(folder) as entries:
            names = [entry.name for entry in entries if entry.is_dir(follow_symlinks=False)]
    except OSError:
        return []
    return sorted(name for name in names if name[0] != "." and name != "node_modules")


def open_folder(cwd: str, chosen: Sequence[str] = ()) -> Folder | None:
    """With the checkouts that are named, or else with all that are found there."""
    root = os.path.realpath(cwd)
    names = chosen or member_names(root)
    if len(names) > MOST_MEMBERS:
        raise GraftError(f"{root} holds over {MOST_MEMBERS} repositories; run graft inside one")
    members, refused = {}, {}
    for name in names:
        try:
            repo = Repo(os.path.join(root, name), nested=True)
        except GraftError as error:
            refused[name] = str(error)
        else:
            if not repo.bare and os.path.samefile(repo.root, os.path.join(root, name)):
                members[name] = repo
    if refused and not members:
        raise GraftError(next(iter(refused.values())))
    return Folder(root, members, refused, bool(chosen)) if members else None
