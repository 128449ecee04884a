"""The two ends of a change, and the files that differ between them."""

from graft.git.process import fields
from graft.git.repo import Repo
from graft.model.errors import GraftError

_UNSHALLOW = "run git fetch --unshallow (in actions/checkout, set fetch-depth: 0)"
_NAMES = ("-z", "--name-only", "--no-renames", "--ignore-submodules=none")
_EMPTY_TREES = {
    "sha1": "4b825dc642cb6eb9a060e54bf8d69288fbee4904",
    "sha256": "6ef19b41225c5369f1c104d45d8d85efa9b057b53b14b4b9b939dd74decc5321",
}


def empty_tree(repo: Repo) -> str:
    return _EMPTY_TREES[repo.object_format]


def is_shallow(repo: Repo) -> bool:
    return repo.line("rev-parse", "--is-shallow-repository") == "true"


def commit(repo: Repo, rev: str) -> str:
    """The commit that a revision names. The error gives the command that would bring it."""
    if found := repo.find(rev):
        return found
    import shlex

    remotes = repo.remotes()
    advice = "check its spelling with git branch --all" + (", or run git fetch" if remotes else "")
    if is_shallow(repo):
        advice = f"this clone is shallow, so check its spelling or {_UNSHALLOW}"
    for remote in remotes:
        branch = rev.removeprefix(remote + "/")
        if branch == rev and repo.find(f"refs/remotes/{remote}/{rev}"):
            advice = f"did you mean {remote}/{rev}?"
        elif branch != rev and not set(branch) & set("~^@:"):
            # A clone of one branch fetches no other unless it is told where to put it.
            words = [remote, f"+refs/heads/{branch}:refs/remotes/{rev}"]
            options = ["--unshallow"] if is_shallow(repo) else []
            advice = f"check its spelling, or run git fetch {shlex.join([*options, *words])}"
    raise GraftError(f"unknown revision '{rev}'; {advice}")


def merge_base(repo: Repo, ours: tuple[str, str], theirs: tuple[str, str], instead: str) -> str:
    """Each side is a name and its commit. `instead` is the way out for unrelated histories."""
    if ours[1] == theirs[1]:
        return ours[1]
    done = repo.attempt("merge-base", ours[1], theirs[1])
    if done.status == 0:
        return done.stdout.decode().strip()
    if done.status > 1:
        raise GraftError(f"git merge-base failed: {done.complaint}")
    problem = f"no merge base of {ours[0]} and {theirs[0]}"
    if is_shallow(repo):
        raise GraftError(f"{problem} in this shallow clone; {_UNSHALLOW}")
    raise GraftError(f"{problem}: their histories are unrelated; {instead}")


def first_parent(repo: Repo, name: str, oid: str) -> str | None:
    if parent := repo.find(oid + "^"):
        return parent
    if b"\nparent " in repo.git("cat-file", "commit", oid).partition(b"\n\n")[0]:
        raise GraftError(f"this shallow clone lacks the parent of {name}; {_UNSHALLOW}")
    return None


def paths_between(repo: Repo, old: str, new: str) -> list[str]:
    return [] if old == new else fields(repo.git("diff-tree", "-r", *_NAMES, old, new))


def paths_staged(repo: Repo, old: str) -> list[str]:
    return fields(repo.git("diff-index", "--cached", "--ita-invisible-in-index", *_NAMES, old))


def paths_dirty(repo: Repo) -> list[str]:
    """What differs between HEAD and the work tree or the index, untracked files included."""
    options = ("--porcelain", "-z", "--no-renames", "--untracked-files=all", "--no-branch")
    records = fields(repo.git("status", *options, "--ignore-submodules=dirty"))
    return [record[3:].removesuffix("/") for record in records if record[:2] != "AD"]
