"""Turn a corpus's name, `pypi:NAME==VERSION` or `git:NAME@COMMIT`, into a one-commit repository."""

import io
import re
import shutil
import subprocess
import sys
import tarfile
import tempfile
import urllib.request
from pathlib import Path


def add_cache_option(parser):
    default = Path.home() / ".cache/graft-bench"
    parser.add_argument("--cache", type=Path, default=default, help="where corpora are kept")


def git(root, *args):
    identity = ["-c", "user.name=bench", "-c", "user.email=bench@example.invalid"]
    return subprocess.check_output(["git", "-C", root, *identity, "-c", "gc.auto=0", *args])


def commit_all(folder, message):
    git(folder, "init", "-q")
    git(folder, "add", "-Af")
    git(folder, "commit", "--no-gpg-sign", "-qm", message)


def file_name(corpus):
    return re.sub(r"[^\w.]+", "-", corpus)


def sdist(requirement):
    """Follow the link that pip lists, since `pip download` would run an old setup.py."""
    name, version = requirement.split("==")
    command = [sys.executable, "-m", "pip", "index", "versions", "-vv", "--no-binary=:all:", name]
    log = subprocess.run(command, capture_output=True, text=True).stdout
    link = re.search(rf"Found link (\S+-{re.escape(version)}\.tar\.gz)\b", log)
    if not link:
        sys.exit(f"pip lists no sdist for {requirement}; is pip installed and online?")
    with urllib.request.urlopen(link[1], timeout=300) as response:
        return response.read()


def materialise(corpus, cache, clone=None):
    root = cache.resolve() / file_name(corpus)
    if root.exists():
        return root
    kind, _, spec = corpus.partition(":")
    if kind == "pypi":
        archive = sdist(spec)
    elif clone:
        archive = git(clone, "archive", "--prefix=tree/", spec.rpartition("@")[2])
    else:
        sys.exit(f"{corpus} is not in {cache}; `retrieval_tasks.py history` puts it there")
    cache.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=cache) as scratch:
        with tarfile.open(fileobj=io.BytesIO(archive)) as tar:
            tar.extractall(scratch, filter="data")
        (tree,) = Path(scratch).iterdir()
        commit_all(tree, corpus)
        shutil.move(tree, root)
    return root
