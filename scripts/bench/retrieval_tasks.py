#!/usr/bin/env python3
"""Write the tasks that retrieval.py scores, as JSON lines on stdout.

    retrieval_tasks.py swebench FILE.jsonl...     the issues listed in retrieval_ids.json
    retrieval_tasks.py history CLONE --base REV   the commits after REV, by their messages

A task has the text to ask (`query`, and its first line as `title`), the `corpus` to ask it of, the
`files` that the real fix changed, and the `spans` of the functions that it changed. A corpus is a
source release or one commit's tree, without later history that could give the answer away.
"""

import argparse
import json
import re
import subprocess
from difflib import SequenceMatcher
from pathlib import Path

from corpora import add_cache_option, materialise

from graft.api.execute import execute
from graft.languages import SCRIPT, dialect_of
from graft.model.facts import CALLABLE_KINDS
from graft.model.roles import PRODUCTION, role_of

CHORE = re.compile(
    r"^(chore|docs?|ci|build|style|tests?|release|revert|merge)\b"
    r"|\b(typos?|bump|lint\w*|javadocs?|comments?|changelog|spelling|copyright)\b",
    re.IGNORECASE,
)
FEWEST_WORDS, MOST_FILES = 4, 2


def hunks(patch):
    """For each file that a patch edits, its hunks as lists of marked lines."""
    found = {}
    for section in re.split(r"^diff --git .*\n", patch, flags=re.MULTILINE):
        if path := re.search(r"^--- a/(.+?)\t?$", section, flags=re.MULTILINE):
            bodies = re.split(r"^@@.*\n", section, flags=re.MULTILINE)[1:]
            found[path[1]] = [body.splitlines() for body in bodies]
    return found


def changed_lines(hunk, lines):
    """Where a hunk's edits fall in a file that may be older than the one it was made for."""
    before, touched = [], set()
    for line in hunk:
        if line[:1] in (" ", "-"):
            before.append(line[1:])
        if line[:1] in ("+", "-") and line[1:].strip():
            touched.add(len(before) - 1)
    match = SequenceMatcher(None, before, lines, autojunk=False).find_longest_match()
    if match.size < 3:
        return []
    return [match.b - match.a + offset + 1 for offset in touched]


def changed_functions(root, edits):
    spans = {}
    for path, file_hunks in edits.items():
        lines = (root / path).read_text(errors="replace").split("\n")
        changed = [line for hunk in file_hunks for line in changed_lines(hunk, lines)]
        options = {"file": path, "budget": 10**7}
        for row in execute("skeleton", str(root), options, "api").result["symbols"]:
            span = [row["line"], row["end_line"]]
            inside = [line for line in changed if span[0] <= line <= span[1]]
            if inside and row["kind"] in CALLABLE_KINDS:
                spans.setdefault(f"{path}:{row['name']}", []).append(span)
                changed = [line for line in changed if line not in inside]
    return spans


def production_edits(patch):
    return {
        p: h
        for p, h in hunks(patch).items()
        if dialect_of(p) not in ("", SCRIPT) and role_of(p) == PRODUCTION
    }


def task(identifier, corpus, root, text, edits):
    spans = changed_functions(root, edits)
    return {
        "id": identifier,
        "corpus": corpus,
        "query": text.strip(),
        "title": text.strip().partition("\n")[0],
        "files": sorted(edits),
        "symbols": sorted(spans),
        "spans": spans,
    }


def from_swebench(args):
    listed = json.loads(Path(__file__).with_name("retrieval_ids.json").read_text())
    corpus_of = {identifier: corpus for corpus, ids in listed.items() for identifier in ids}
    for file in args.files:
        for line in file.read_text(encoding="utf-8").split("\n"):
            row = json.loads(line) if line.strip() else {}
            if corpus := corpus_of.pop(row.get("instance_id"), None):
                root = materialise(corpus, args.cache)
                edits = {p: h for p, h in hunks(row["patch"]).items() if (root / p).is_file()}
                yield task(row["instance_id"], corpus, root, row["problem_statement"], edits)
    if corpus_of:
        raise SystemExit(f"{len(corpus_of)} issues are missing; pass SWE-bench Lite and Verified")


def from_history(args):
    def git(*words):
        command = ["git", "-C", args.clone, *words]
        return subprocess.check_output(command).decode(errors="replace")

    base = git("rev-parse", "--verify", args.base + "^{commit}").strip()
    corpus = f"git:{args.name or args.clone.resolve().name}@{base}"
    root = materialise(corpus, args.cache, args.clone)
    left = args.count
    for commit in git("rev-list", "--reverse", "--no-merges", f"{base}..HEAD").split():
        message = git("log", "-1", "--format=%B", commit)
        subject = message.partition("\n")[0]
        if CHORE.search(subject) or len(subject.split()) < FEWEST_WORDS:
            continue
        edits = production_edits(git("diff-tree", "-p", commit))
        if 0 < len(edits) <= MOST_FILES and all((root / path).is_file() for path in edits):
            text = re.sub(r"(?im)^[\w-]+-by: .*$", "", message)
            yield task(commit[:12], corpus, root, text, edits)
            left -= 1
            if not left:
                return


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add_cache_option(parser)
    sources = parser.add_subparsers(required=True)
    swebench = sources.add_parser("swebench")
    swebench.add_argument("files", type=Path, nargs="+", help="SWE-bench as JSON lines")
    swebench.set_defaults(tasks=from_swebench)
    history = sources.add_parser("history")
    history.add_argument("clone", type=Path)
    history.add_argument("--base", required=True, help="the commit to search")
    history.add_argument("--name", help="the corpus's name; default: the clone's folder")
    history.add_argument("--count", type=int, default=100, help="default: %(default)s")
    history.set_defaults(tasks=from_history)
    args = parser.parse_args()
    for row in args.tasks(args):
        print(json.dumps(row))


if __name__ == "__main__":
    main()
