"""Where a benchmark's tasks come from: the history, the docstrings, or a file."""

import json
import os
import random
import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from graft.change.review import changes_between
from graft.git.process import fields
from graft.index.context import Context
from graft.index.view import View
from graft.languages import SCRIPT, dialect_of
from graft.model.errors import GraftError
from graft.model.facts import CALLABLE_KINDS, TYPE_KINDS
from graft.model.graph import Node
from graft.model.roles import PRODUCTION, role_of
from graft.model.text import normalise
from graft.queries.lookup import find_symbols

RECENT_COMMITS = 500
FEWEST_WORDS = 3
MOST_FILES = MOST_SYMBOLS = 5
_KINDS = CALLABLE_KINDS | TYPE_KINDS
_CHORE = re.compile(
    r"(?i)^\W*(revert|bump|release|merge|wip|fixup|squash|chore|docs?|style|ci)\b"
    r"|\b(typos?|lint(ers?|ing)?|reformat\w*)\b"
)


class Task(NamedTuple):
    question: str
    context: Context
    """Where the question is asked."""
    expected: list[Node]
    commit: str | None = None
    """The commit that the task was made from."""


def _at(context: Context, rev: str | None) -> Context:
    """What `--rev` would give, over the cache that is already open."""
    other = Context(context.cwd, rev)
    other.repo, other.index = context.repo, context.index
    return other


def history_rule(seed: int) -> str:
    return (
        f"The latest {RECENT_COMMITS} commits that are not merges were shuffled with seed {seed}. "
        f"One became a task if its subject has {FEWEST_WORDS} words or more and names no chore, "
        f"and it altered 1 to {MOST_SYMBOLS} existing functions or types in at most {MOST_FILES} "
        "production files. The subject is the question, asked at the commit's parent."
    )


def from_history(context: Context, seed: int) -> Iterator[Task]:
    if not context.repo.head:
        return
    commits = _recent_commits(context)
    random.Random(seed).shuffle(commits)
    for commit, parent, subject in commits:
        if len(subject.split()) < FEWEST_WORDS or _CHORE.search(subject):
            continue
        names = context.repo.git("diff-tree", "-r", "-z", "--name-only", parent, commit)
        sources = [path for path in fields(names) if dialect_of(path) not in ("", SCRIPT)]
        if not 0 < sum(role_of(path) == PRODUCTION for path in sources) <= MOST_FILES:
            continue
        before = _at(context, parent)
        expected = _altered(before.view, context.index.revision(commit))
        if 0 < len(expected) <= MOST_SYMBOLS:
            yield Task(subject, before, expected, commit)


def _recent_commits(context: Context) -> list[list[str]]:
    """Each one's id, parent and subject. The first of a shallow clone has no parent."""
    listing = context.repo.git(
        *("rev-list", "--no-merges", f"--max-count={RECENT_COMMITS}", "--no-commit-header"),
        *("--encoding=UTF-8", "--format=%H%x00%P%x00%s", context.repo.head, "--"),
    )
    commits = (line.split("\0", 2) for line in listing.decode(errors="replace").split("\n"))
    return [commit for commit in commits if len(commit) == 3 and commit[1]]


def _altered(before: View, after: View) -> list[Node]:
    found: dict[Node, None] = {}
    for row in changes_between(before, after):
        was = row.get("was", row)
        path = was["path"]
        if row["change"] == "added" or row["kind"] not in _KINDS or path not in before.files:
            continue
        graph = before.graph
        namesakes = [node for node in graph.nodes(path) if graph.name(node) == was["name"]]
        if namesakes and before.role(path) == PRODUCTION:
            found[min(namesakes, key=lambda n: abs(graph.symbol(n).line - was["line"]))] = None
    return list(found)


def description_rule(seed: int) -> str:
    return (
        f"No commit made a task, so production symbols were shuffled with seed {seed}, documented "
        "ones first. The question is the first line of a symbol's documentation, or else the words "
        "of its name. Those words are in the source, so these tasks are easier than real ones."
    )


def from_descriptions(context: Context, seed: int, most: int) -> list[Task]:
    view, shuffler = context.view, random.Random(seed)
    paths = [path for path in view.files if view.role(path) == PRODUCTION]
    shuffler.shuffle(paths)
    symbols = (n for p in paths for n in view.graph.nodes(p) if view.graph.symbol(n).kind in _KINDS)
    nodes = list(islice(symbols, 500 * most))
    shuffler.shuffle(nodes)
    documented: dict[str, Task] = {}
    named: dict[str, Task] = {}
    for node in nodes:
        words = view.graph.doc(node).strip().partition("\n")[0].split()
        chosen = documented if len(words) >= FEWEST_WORDS else named
        if chosen is named:
            words = re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[^\W_A-Z]+", view.graph.name(node))
        if question := " ".join(words):
            chosen.setdefault(question, Task(question, context, [node]))
    return [*documented.values(), *named.values()][:most]


class _Written(BaseModel):
    model_config = ConfigDict(extra="forbid", str_strip_whitespace=True)

    question: str = Field(min_length=1)
    expected: list[str] | str = Field(min_length=1)
    rev: str | None = None


def from_file(context: Context, path: str) -> Iterator[Task]:
    for number, record in enumerate(_records(os.path.join(context.cwd, path)), 1):
        try:
            task = _Written.model_validate(record)
            at = _at(context, task.rev)
            names = [task.expected] if isinstance(task.expected, str) else task.expected
            expected = [node for name in names for node in find_symbols(at, name)]
        except ValidationError as error:
            fault = error.errors()[0]
            field = next(iter(fault["loc"]), "it")
            raise GraftError(
                f"{path}, task {number}: {field}: {fault['msg']}; a task looks like "
                '{"question": "...", "expected": ["path:name"]}'
            ) from None
        except GraftError as error:
            raise GraftError(f"{path}, task {number}: {error}") from None
        yield Task(task.question, at, list(dict.fromkeys(expected)))


def _records(path: str) -> list[object]:
    """A JSON array, or objects one after another."""
    try:
        with open(path, "rb") as file:
            text = normalise(file.read()).decode()
    except OSError as error:
        raise GraftError(f"cannot read {path}: {error.strerror}; check --tasks") from None
    records: list[object] = []
    position = 0
    while start := re.compile(r"\S").search(text, position):
        try:
            value, position = json.JSONDecoder().raw_decode(text, start.start())
        except json.JSONDecodeError as error:
            raise GraftError(
                f"{path}, line {error.lineno}: {error.msg}; tasks are JSON objects, one to a line"
            ) from None
        records += value if isinstance(value, list) else [value]
    if not records:
        raise GraftError(f"{path} holds no task; graft bench -h shows the format")
    return records
