"""Which files git sees: in the index, in a tree, and untracked."""

import os
from collections.abc import Callable, Collection, Iterable

from graft import system
from graft.git.process import fields
from graft.git.repo import Repo
from graft.model.tuples import NamedTuple

_GITLINK, _SYMLINK = "160000", "120000"
_PATHSPECS = 50
# An ignore file can ignore itself, and must be watched all the same.
_OTHERS = ("ls-files", "-z", "--others", "--exclude-standard", "--exclude=!.gitignore")
_LITERAL = {"GIT_LITERAL_PATHSPECS": "1"}


class Listing(NamedTuple):
    files: dict[str, str]
    """The blob id of each regular file."""
    symlinks: list[str]
    submodules: dict[str, str]
    """The commit of each."""
    sparse: set[str]
    """Files that the index has and that the work tree is allowed to lack."""


def parse_index(output: bytes) -> Listing:
    """`ls-files -s -t -z`. Of a conflict's sides, ours is taken."""
    listing = Listing({}, [], {}, set())
    files = listing.files
    for line in fields(output):
        head, _, path = line.partition("\t")
        mode = head[2:8]
        if mode == _GITLINK:
            listing.submodules[path] = head[9:-2]
        elif mode == _SYMLINK:
            listing.symlinks.append(path)
        elif head[-1] != "3" or path not in files:
            files[path] = head[9:-2]
            if head[0] == "S":
                listing.sparse.add(path)
    return listing


def parse_tree(output: bytes) -> Listing:
    """`ls-tree -r -z`."""
    listing = Listing({}, [], {}, set())
    for line in fields(output):
        head, _, path = line.partition("\t")
        mode, _, oid = head.split(" ")
        if mode == _GITLINK:
            listing.submodules[path] = oid
        elif mode == _SYMLINK:
            listing.symlinks.append(path)
        else:
            listing.files[path] = oid
    return listing


def parse_difference(output: bytes) -> dict[str, str | None] | None:
    """`diff-tree -r -z`: each file's new blob, or None if it has gone.

    None for all of it if a link or a submodule is involved.
    """
    records = fields(output)
    changes: dict[str, str | None] = {}
    for head, path in zip(records[::2], records[1::2], strict=True):
        old_mode, mode, _, oid, status = head[1:].split(" ")
        if not {old_mode, mode}.isdisjoint((_GITLINK, _SYMLINK)):
            return None
        changes[path] = None if status == "D" else oid
    return changes


def read_index(repo: Repo) -> bytes:
    return repo.git("ls-files", "-s", "-t", "-z")


def list_index(repo: Repo) -> Listing:
    return parse_index(read_index(repo))


def tree_difference(repo: Repo, old: str, new: str) -> dict[str, str | None] | None:
    """Git passes over equal subtrees, so this is far quicker than listing a tree."""
    options = ("-r", "-z", "--no-renames", "--no-abbrev", "--ignore-submodules=none")
    done = repo.attempt("diff-tree", *options, old, new)
    return None if done.status else parse_difference(done.stdout)


def list_tree(repo: Repo, tree: str) -> Listing:
    return parse_tree(repo.git("ls-tree", "-r", "-z", "--full-tree", tree))


class Untracked(NamedTuple):
    files: list[str]
    folders: list[str]
    """Every untracked folder that is not ignored, even an empty one: a file may appear there."""
    repositories: list[str]


def list_untracked(repo: Repo, meanwhile: Callable[[], object] = tuple) -> Untracked:
    """Git has to read every folder, which leaves time for other work."""
    found = fields(repo.git(*_OTHERS, "--directory", meanwhile=meanwhile))
    tops = [path for path in found if path.endswith("/")]
    if len(tops) > _PATHSPECS:
        found = fields(repo.git(*_OTHERS))
    elif tops:
        found = [path for path in found if not path.endswith("/")]
        found += fields(repo.git(*_OTHERS, "--", *tops, env=_LITERAL))
    files = [path for path in found if not path.endswith("/")]
    repositories = [path[:-1] for path in found if path.endswith("/")]
    occupied = parents(files)
    folders: list[str] = []
    level = [top[:-1] for top in tops]
    while level := [folder for folder in level if folder not in repositories]:
        folders += level
        below = [path for folder in level for path in _subfolders(repo.root, folder)]
        hidden = ignored(repo, [path for path in below if path not in occupied])
        level = [path for path in below if path not in hidden]
    return Untracked(files, folders, repositories)


def _subfolders(root: str, folder: str) -> list[str]:
    try:
        with os.scandir(os.path.join(root, folder)) as entries:
            names = [entry.name for entry in entries if entry.is_dir(follow_symlinks=False)]
    except OSError:
        return []
    return [f"{folder}/{name}" for name in names if name != ".git"]


def parents(paths: Iterable[str]) -> set[str]:
    """Every folder above any of the paths, but for the root."""
    folders: set[str] = set()
    level = {path.rpartition("/")[0] for path in paths}
    while level := level - folders - {""}:
        folders |= level
        level = {folder.rpartition("/")[0] for folder in level}
    return folders


def ignored(repo: Repo, paths: Collection[str]) -> set[str]:
    """Those that are ignored and untracked."""
    if not paths:
        return set()
    # The dot keeps a name that starts with a colon from being read as magic.
    request = system.encode("".join(f"./{path}\0" for path in paths))
    done = repo.attempt("check-ignore", "-z", "--stdin", stdin=request)
    return {path[2:] for path in fields(done.stdout)}


def modified(repo: Repo) -> set[str]:
    """The tracked files that may differ from the index."""
    return set(fields(repo.git("diff-files", "-z", "--name-only", "--ignore-submodules")))


def _personal_file(name: str) -> str:
    home = os.environ.get("HOME") or os.path.expanduser("~")
    return os.path.join(os.environ.get("XDG_CONFIG_HOME") or f"{home}/.config", "git", name)


def attribute_files(repo: Repo) -> list[str]:
    """Those outside the work tree, whether they exist or not."""
    personal = os.path.expanduser(repo.config.get("core.attributesfile", ""))
    return [
        f"{repo.common_dir}/info/attributes",
        os.path.join(repo.root, personal or _personal_file("attributes")),
        "/etc/gitattributes",
    ]


def control_files(repo: Repo) -> list[str]:
    """The files outside the work tree that decide what git lists, whether they exist or not."""
    named = [
        os.environ.get("GIT_CONFIG_SYSTEM") or "/etc/gitconfig",
        os.environ.get("GIT_CONFIG_GLOBAL") or os.path.expanduser("~/.gitconfig"),
        *map(_personal_file, ("config", "ignore")),
        *attribute_files(repo),
        *(f"{repo.common_dir}/{name}" for name in ("config", "info/exclude")),
        f"{repo.git_dir}/config.worktree",
        repo.index_file,
    ]
    records = fields(repo.git("config", "-z", "--list", "--show-origin"))
    for origin, record in zip(records[::2], records[1::2], strict=True):
        key, _, value = record.partition("\n")
        file = origin.removeprefix("file:") if origin.startswith("file:") else ""
        named += [file] * bool(file)
        if key == "core.excludesfile" and value:
            named.append(os.path.expanduser(value))
        elif key.startswith(("include.", "includeif.")) and key.endswith(".path") and value:
            named.append(os.path.join(os.path.dirname(file), os.path.expanduser(value)))
            if key.startswith("includeif.onbranch:"):
                named.append(f"{repo.git_dir}/HEAD")
    return sorted({os.path.join(repo.root, path) for path in named})
