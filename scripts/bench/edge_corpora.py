"""Fetching the code that a truth file judges, from a package registry or a clone."""

import gzip
import hashlib
import json
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

from corpora import commit_all, file_name, sdist


def load_truth(path: Path) -> dict:
    data = path.read_bytes()
    return json.loads(gzip.decompress(data) if path.suffix == ".gz" else data)


def run(command: str | list, cwd: Path) -> bytes:
    """Return a command's output, or exit with its error. A string goes to the shell."""
    done = subprocess.run(command, cwd=cwd, shell=isinstance(command, str), capture_output=True)
    if done.returncode:
        sys.exit(f"{command} exited {done.returncode}:\n{done.stderr.decode(errors='replace')}")
    return done.stdout


def apt_source(package: str, work: Path) -> None:
    """Download a Debian source package without changing the system's apt state."""
    fields = "deb-src $(REPO_URI) $(RELEASE) $(COMPONENT)"
    targets = run(["apt-get", "indextargets", "--format", fields, "Identifier: Packages"], work)
    (work / "sources.list").write_bytes(b"\n".join(sorted(set(targets.splitlines()))) + b"\n")
    (work / "lists/partial").mkdir(parents=True)
    apt = ["apt-get", "-o", f"Dir::Etc::sourcelist={work}/sources.list"]
    apt += ["-o", "Dir::Etc::sourceparts=-", "-o", f"Dir::State::lists={work}/lists"]
    apt += ["-o", f"Dir::Cache={work}"]
    run([*apt, "update"], work)
    run([*apt, "source", "--download-only", package], work)


def download(corpus: str, work: Path, mirror: Path | None) -> Path:
    """Put the corpus in `work` as a tar archive and return that archive."""
    scheme, _, package = corpus.partition(":")
    if scheme == "pypi":
        (work / "corpus.tar").write_bytes(sdist(package))
        return work / "corpus.tar"
    if scheme == "npm":
        run(["npm", "pack", "--ignore-scripts", package], work)
        return next(work.glob("*.tgz"))
    if scheme == "debsrc":
        apt_source(package, work)
        return next(p for p in work.glob("*.orig.tar.*") if p.suffix != ".asc")
    if scheme == "deb":
        run(["apt-get", "download", package], work)
        data = run(["dpkg-deb", "--fsys-tarfile", next(work.glob("*.deb"))], work)
    elif scheme == "git":
        slug, _, commit = package.partition("@")
        names = [slug, slug.partition("/")[2]]
        clones = [mirror / name for name in names if mirror and (mirror / name).is_dir()]
        if not clones:
            sys.exit(f"{corpus}: pass --mirror DIR, where DIR holds one of {', '.join(names)}")
        # Many projects mark their tests `export-ignore`, which only `info/attributes` overrules.
        run(["git", "clone", "--bare", "--shared", clones[0].resolve(), "bare"], work)
        (work / "bare/info").mkdir(exist_ok=True)
        (work / "bare/info/attributes").write_text("* -export-ignore\n")
        data = run(["git", "archive", "--prefix=repo/", commit], work / "bare")
    else:
        sys.exit(f"unknown kind of corpus: {corpus}")
    (work / "corpus.tar").write_bytes(data)
    return work / "corpus.tar"


def read_corpus(corpus: str, root: str, cache: Path, mirror: Path | None) -> dict[str, bytes]:
    """Return the corpus's files under `root`, downloading it on first use."""
    archive = cache / "archives" / file_name(corpus)
    if not archive.exists():
        archive.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=cache) as work:
            download(corpus, Path(work), mirror).replace(archive)
    prefix = f"{root}/" if root else ""
    with tarfile.open(archive) as tar:
        members = ((m.name.partition("/")[2], m) for m in tar if m.isfile())
        return {
            name.removeprefix(prefix): tar.extractfile(member).read()
            for name, member in members
            if name.startswith(prefix)
        }


def digest(files: dict[str, bytes]) -> str:
    return hashlib.sha256(b"\0".join(files[path] for path in sorted(files))).hexdigest()


def materialise(truth: dict, cache: Path, mirror: Path | None) -> Path:
    """Return a new git repository of the corpus, free of any earlier run's index."""
    available = read_corpus(truth["corpus"], truth["root"], cache, mirror)
    files = {path: available.get(path, b"") for path in truth["files"] + truth["support"]}
    if digest(files) != truth["sha256"]:
        sys.exit(f"{truth['corpus']} differs from the code the truth was built from")
    return repository(files, cache)


def repository(files: dict[str, bytes], cache: Path) -> Path:
    repo = Path(tempfile.mkdtemp(prefix="repo-", dir=cache))
    for path, content in files.items():
        (repo / path).parent.mkdir(parents=True, exist_ok=True)
        (repo / path).write_bytes(content)
    commit_all(repo, "corpus")
    return repo
