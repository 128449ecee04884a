"""What `init` and `uninstall` do: hosts' files, git hooks and git settings, in one plan."""

import os
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from graft.git.repo import Repo
from graft.install import files, githooks, settings
from graft.install.edit import Edit
from graft.install.githooks import Shim
from graft.install.hosts import HOSTS, Setup
from graft.install.launcher import Launcher, installed_program
from graft.install.plan import Plan
from graft.install.record import Record
from graft.model.errors import GraftError

_HOOK_LABELS = ("hooks", "status line")


class Request(NamedTuple):
    agents: Sequence[str]
    mcp: bool = True
    hooks: bool = True
    git_hooks: bool = True
    allow_tools: bool = False
    portable: bool = False
    user_level: bool = False
    strict: bool = False
    settings: Sequence[tuple[str, str]] = ()
    """For the repository's own git configuration."""


class Wiring:
    """`repo` is None outside a repository, where only user-level files can be wired."""

    def __init__(self, repo: Repo | None) -> None:
        self._repo = repo
        self._root = os.path.realpath(repo.root) if repo and not repo.bare else None
        self._record = Record.of_work_tree(repo) if repo else None
        self._user_record = Record.of_user()
        self._folder = os.path.dirname(installed_program())
        self.plan = Plan(self._root)

    def install(self, request: Request, dry_run: bool) -> None:
        for path, edits in self._grouped(self._requested(request)).items():
            self.plan.add(path, edits, self._record_of(path))
        if self._repo and request.git_hooks:
            self._install_git_hooks(self._repo, request)
        steps = self._planned_settings(self._repo, request.settings)
        if request.strict:
            owner = None if request.user_level else self._repo
            steps += self._planned_settings(owner, [("graft.steering", "strict")])
        if not dry_run:
            files.apply([*self._saved(), *self.plan.changes])
            settings.apply(self._repo, steps)

    def uninstall(self, user_level: bool, dry_run: bool) -> None:
        for path, edits in self._grouped(self.possible(user_level)).items():
            self.plan.remove(path, edits, self._record_of(path), shared=True)
        records = [self._user_record] if user_level else []
        steps = settings.undo(None, self._user_record, self.plan) if user_level else []
        if self._repo and self._record:
            self._remove_git_hooks(self._repo, user_level)
            steps += settings.undo(self._repo, self._record, self.plan)
            records.append(self._record)
        if self._user_record.exists and not user_level:
            self.plan.notes.append("Your user-level wiring is kept; --global removes it too.")
        if not dry_run:
            settings.apply(self._repo, steps)
            files.apply([*self.plan.changes, *(c for r in records for c in r.erased())])
            emptied = [folder for record in records for folder in record.folders]
            for path, _, after in self.plan.changes:
                if after is None and not self._record_of(path).knows(path):
                    emptied += self._folders_above(path)
            files.remove_if_empty(emptied)

    def possible(self, user_level: bool) -> Iterator[tuple[str, Edit]]:
        """Every entry that any `init` may have written here, with its file."""
        setup = Setup(self._root, Launcher(self._folder), allow_tools=True)
        for host in HOSTS.values():
            for edit, project, user in host.parts(setup):
                if project and self._root:
                    path = os.path.realpath(os.path.join(self._root, project))
                    if user_level or self._is_inside(path):
                        yield path, edit
                if user and user_level:
                    yield os.path.realpath(os.path.expanduser(user)), edit

    def _requested(self, request: Request) -> Iterator[tuple[str, Edit]]:
        for name in request.agents:
            own = Setup(self._root, Launcher(self._folder), request.allow_tools)
            shared = own._replace(launcher=Launcher("", portable=True)) if request.portable else own
            parts = zip(HOSTS[name].parts(shared), HOSTS[name].parts(own), strict=True)
            for (edit, project, user), personal in parts:
                if (edit.label == "MCP" and not request.mcp) or (
                    edit.label in _HOOK_LABELS and not request.hooks
                ):
                    continue
                if user and request.user_level:
                    path, edit = os.path.expanduser(user), personal.edit
                elif project and self._root:
                    path = os.path.join(self._root, project)
                else:
                    if not request.user_level:
                        self.plan.notes.append(
                            f"{HOSTS[name].title} takes its {edit.label} from {user}; "
                            "add --global to write there."
                        )
                    continue
                if real := self._writable(path, request.user_level):
                    yield real, edit

    def _planned_settings(
        self, repo: Repo | None, wanted: Sequence[tuple[str, str]]
    ) -> list[settings.Step]:
        record = self._record if repo and self._record else self._user_record
        return settings.plan(repo, wanted, record, self.plan)

    def _writable(self, path: str, user_level: bool) -> str | None:
        """The file behind any links, unless it is one that we must leave alone."""
        real, shown = os.path.realpath(path), self.plan.shown(path)
        if os.path.islink(real):
            raise GraftError(f"{shown} is a loop of links; mend it and try again")
        if os.path.basename(real) == "CLAUDE.md":
            note = f"{shown} is a link to CLAUDE.md, which graft never edits."
        elif self._repo and files.within(real, os.path.realpath(self._repo.common_dir)):
            note = f"{shown} leads into git's own folder, and is left alone."
        elif not user_level and not self._is_inside(real):
            note = f"{shown} leads out of the repository, and is left alone; see --global."
        else:
            return real
        if note not in self.plan.notes:
            self.plan.notes.append(note)
        return None

    def _install_git_hooks(self, repo: Repo, request: Request) -> None:
        place = githooks.folder(repo)
        if os.path.exists(place.path) and not os.path.isdir(place.path):
            self.plan.notes.append(f"No git hooks added: core.hooksPath is {place.path}.")
            return
        if not (request.user_level or self._owns_hooks(repo, place.path)):
            self.plan.notes.append(
                f"No git hooks added: {place.path} is outside the repository and may serve "
                "others; add --global to write there. Answers are fresh without them."
            )
            return
        committed = self._is_in_work_tree(place.path)
        portable = request.portable and committed
        launcher = Launcher("" if portable else self._folder, portable)
        aside = set()
        for name in githooks.NAMES:
            path, shim = os.path.join(place.path, name), Shim(name, launcher)
            theirs = files.read(path)
            if theirs is None or githooks.takes_block(theirs, place):
                shim = shim._replace(chained=os.path.lexists(path + githooks.ASIDE))
                self.plan.add(path, [shim], self._record_of(place.path, repo), 0o777)
            elif os.path.lexists(path + githooks.ASIDE):
                raise GraftError(
                    f"both {self.plan.shown(path)} and its {githooks.ASIDE} copy are hooks of "
                    "yours; delete the one that you do not need, or use --no-git-hooks"
                )
            else:
                self.plan.changes += githooks.chain(place, shim, theirs)
                self.plan.report(path, "update", ["git hook, which runs yours"])
                aside.add(name)
            if os.path.lexists(path + githooks.ASIDE):
                aside.add(name)
        self.plan.changes += githooks.mirror(place, aside)

    def _remove_git_hooks(self, repo: Repo, user_level: bool) -> None:
        places = {githooks.standard_folder(repo), githooks.folder(repo)}
        record = self._record_of("", repo)
        # core.hooksPath may have changed since.
        earlier = {
            os.path.dirname(p) for p in record.paths if os.path.basename(p) in githooks.NAMES
        }
        places |= {githooks.Folder(p, False, None) for p in earlier - {p.path for p in places}}
        for place in sorted(places, key=lambda place: place.path):
            ours = user_level or place.path in earlier or self._owns_hooks(repo, place.path)
            if not ours or not os.path.isdir(place.path):
                continue
            aside = set()
            for name in githooks.NAMES:
                path, shim = os.path.join(place.path, name), Shim(name, Launcher(""))
                if restored := githooks.unchain(place, shim):
                    self.plan.changes += restored
                    self.plan.report(path, "update", ["git hook"])
                    continue
                if os.path.lexists(path + githooks.ASIDE):
                    aside.add(name)
                for file in (path, *(path + suffix for suffix in githooks.DISPLACED)):
                    if not os.path.islink(file):
                        self.plan.remove(file, [shim], record, self._is_in_work_tree(file))
            self.plan.changes += githooks.mirror(place, aside)
        marker = os.path.join(repo.git_dir, githooks.QUEUED)
        if queued := files.read(marker):
            self.plan.changes.append(files.Change(marker, queued, None))

    def _owns_hooks(self, repo: Repo, path: str) -> bool:
        """Whether a hooks folder is in this repository, or is named by its own configuration."""
        named = repo.attempt("config", "--local", "--get", "core.hooksPath").status == 0
        return named or self._is_inside(path)

    def _is_inside(self, path: str) -> bool:
        folders = (self._root, self._repo and os.path.realpath(self._repo.common_dir))
        return any(folder and files.within(path, folder) for folder in folders)

    def _is_in_work_tree(self, path: str) -> bool:
        assert self._repo
        in_git = files.within(path, os.path.realpath(self._repo.common_dir))
        return self._is_inside(path) and not in_git

    def _record_of(self, path: str, repo: Repo | None = None) -> Record:
        """The record for a file. Hooks, wherever they are, belong to their repository's."""
        ours = repo is not None or self._is_inside(path)
        return self._record if self._record and ours else self._user_record

    def _saved(self) -> list[files.Change]:
        return [c for record in (self._record, self._user_record) if record for c in record.saved()]

    def _folders_above(self, path: str) -> Iterator[str]:
        path = os.path.dirname(path)
        while self._is_inside(path) and path != self._root and os.path.basename(path) != "hooks":
            yield path
            path = os.path.dirname(path)

    @staticmethod
    def _grouped(entries: Iterator[tuple[str, Edit]]) -> dict[str, list[Edit]]:
        by_file: dict[str, list[Edit]] = {}
        for path, edit in entries:
            by_file.setdefault(path, []).append(edit)
        return by_file
