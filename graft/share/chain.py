"""A shared ref: a chain of commits whose tree holds named blobs, and which anyone may extend.

A commit under a local ref would show in `git log --all`. So unless the user has chosen to fetch
the chain with every `git fetch`, only its tree keeps a ref here, to spare the next download.
"""

import random
import re
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import NamedTuple

from graft.git.objects import AS_STORED, Objects, absent, fetch_objects, promisor
from graft.git.packs import Pack
from graft.git.process import request
from graft.git.reachable import present
from graft.git.repo import Repo
from graft.model.errors import GraftError
from graft.share.remote import SHARED, Remote
from graft.store.lock import Lock

_MOST_ENTRIES = 2_000_000
_NAME = r"[\w-][\w.-]{0,99}"
_ENTRY = rf"(100644 blob|040000 tree) ([0-9a-f]+)\t({_NAME}(?:/{_NAME}){{0,5}})\n"
_ATTEMPTS = 12
_LOCK_PATIENCE_SECONDS = 600.0


class State(NamedTuple):
    tip: str | None
    """None while nobody has pushed."""
    entries: dict[str, str]
    """The id of the blob under each name."""
    trees: frozenset[str] = frozenset()


class Edit(NamedTuple):
    add: Iterable[tuple[str, bytes]] = ()
    """Names, of letters, digits and `._-/`, with their contents."""
    remove: frozenset[str] = frozenset()
    reroot: bool = False
    """Start a new chain, so that the remote can let go of what was removed."""


class Published(NamedTuple):
    added: int
    removed: int
    total: int


def read_state(repo: Repo, tip: str) -> State:
    """Entries that graft would not have written are passed over."""
    entries: dict[str, str] = {}
    trees = {repo.resolve(tip, "tree")}
    pattern = re.compile(_ENTRY, re.ASCII)
    with repo.start("ls-tree", "-r", "-t", "--full-tree", tip, env=AS_STORED) as child:
        for count, line in enumerate(child.stdout or ()):
            if count > _MOST_ENTRIES:
                child.kill()
                raise GraftError(f"the shared ref at {tip} is absurdly large; delete it")
            if match := pattern.fullmatch(line.decode("latin-1")):
                if match[1].endswith("tree"):
                    trees.add(match[2])
                else:
                    entries[match[3]] = match[2]
    if child.returncode:
        raise GraftError(f"the shared ref at {tip} cannot be read; try git fsck")
    return State(tip, entries, frozenset(trees))


def read_entries(
    repo: Repo, entries: Mapping[str, str], limit: int
) -> Iterator[tuple[str, bytes | None]]:
    """Each name with its contents, or with None if they are missing or longer than the limit."""
    if entries and (remote := promisor(repo)) and (lacking := absent(repo, set(entries.values()))):
        fetch_objects(repo, remote, lacking)
    with Objects(repo) as objects:
        for name, oid in entries.items():
            data = objects.read(oid, limit)
            yield name, data if data is not None and len(data) <= limit else None


class Chain:
    def __init__(self, remote: Remote, ref: str) -> None:
        self.remote, self.ref, self._repo = remote, ref, remote.repo
        self._kept = f"{SHARED}kept/{remote.key}/{ref.removeprefix(SHARED)}"

    def fetched(self) -> str | None:
        """The tip that an ordinary `git fetch` brought. The remote is not asked."""
        return self._repo.find(self.remote.tracking(self.ref))

    def fetch(self) -> State:
        tip = self.remote.refs.get(self.ref)
        if tip is None:
            return State(None, {})
        with Lock(self._repo.graft_dir, "share") as lock:
            lock.wait(_LOCK_PATIENCE_SECONDS)
            known = self._known()
            if tip not in known:
                tracking = self.remote.tracking(self.ref)
                haves = [f"--negotiation-tip={commit}" for commit in known]
                self.remote.fetch([f"+{self.ref}:{tracking}"], "--no-filter", *haves)
                tip = self._repo.find(tracking)
                if tip is None:
                    self._repo.git("update-ref", "-d", tracking)
                    raise GraftError(f"{self.ref} on {self.remote.label} is no commit; delete it")
            self._keep(tip)
        return read_state(self._repo, tip)

    def tidy(self) -> None:
        """Take a chain that `git fetch` no longer brings out of the log. Its entries stay."""
        if tip := self.fetched():
            self._keep(tip)

    def _kept_refs(self) -> list[str]:
        return self._repo.line("for-each-ref", "--format=%(refname)", self._kept).split()

    def _known(self) -> set[str]:
        """Earlier tips that are still here, whole. Git may have pruned those that have no ref."""
        kept = present(self._repo, [name.rpartition("/")[2] for name in self._kept_refs()])
        check = ("rev-list", "--quiet", "--objects", "--missing=allow-promisor")
        whole = {tip for tip in kept if not self._repo.attempt(*check, tip).status}
        return whole | {tip for tip in [self.fetched()] if tip}

    def _keep(self, tip: str) -> None:
        tracking, kept = self.remote.tracking(self.ref), f"{self._kept}/{tip}"
        if self.remote.is_automatic(self.ref):
            ours, orders = tracking, [f"update {tracking} {tip}"]
        else:
            ours, orders = kept, [f"update {kept} {tip}^{{tree}}", f"delete {tracking}"]
        orders += [f"delete {name}" for name in self._kept_refs() if name != ours]
        self._repo.git("update-ref", "--stdin", stdin=request(orders))

    def length(self, tip: str) -> int:
        return int(self._repo.line("rev-list", "--count", tip))

    def publish(self, plan: Callable[[State], Edit]) -> Published:
        """Apply an edit to the remote's newest state. After losing a race, plan it again."""
        for attempt in range(_ATTEMPTS):
            state = self.fetch()
            commit, outcome = self._commit(state, edit := plan(state))
            if commit is None:
                return outcome
            done = self.remote.push(commit, self.ref, state.tip if edit.reroot else None)
            self.remote.look_again()
            if done.status == 0:
                with Lock(self._repo.graft_dir, "share") as lock:
                    lock.wait(_LOCK_PATIENCE_SECONDS)
                    self._keep(commit)
                return outcome
            time.sleep(random.uniform(0, 0.1 * (attempt + 1)))
            said = f"{done.complaint}\n{done.stdout.decode(errors='replace')}".strip()
            # A rival may hold the ref's lock and not have moved it yet.
            if self.remote.refs.get(self.ref) == state.tip and "lock ref" not in said:
                break
        said = said.replace(self.remote.address, self.remote.label)
        raise GraftError(
            f"{self.remote.label} did not take {self.ref}; "
            f"check that you may push refs under {SHARED}, and try again:\n{said}"
        )

    def _commit(self, state: State, edit: Edit) -> tuple[str | None, Published]:
        entries = {name: oid for name, oid in state.entries.items() if name not in edit.remove}
        removed, added = len(state.entries) - len(entries), 0
        with Pack(self._repo) as pack:
            for name, data in edit.add:
                oid = pack.blob(data)
                added += entries.get(name) != oid
                entries[name] = oid
            outcome = Published(added, removed, len(entries))
            shortens = edit.reroot and state.tip is not None and self.length(state.tip) > 1
            if not (added or removed or shortens):
                return None, outcome
            message = f"Add {added} and remove {removed} of graft's entries"
            tree = pack.tree(entries, state.trees)
            commit = pack.commit(tree, None if edit.reroot else state.tip, message)
            pack.write()
        return commit, outcome
