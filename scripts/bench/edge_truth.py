#!/usr/bin/env python3
"""Make a truth file by asking a compiler about every call in a corpus.

    edge_truth.py python pypi:httpx==0.28.1 '(httpx|tests)/.*\\.py' out.json.gz --tools DIR

DIR holds node_modules with typescript@5.9.3, pyright and @types/node@20; venv with the Python
corpus's dependencies; and go-oracle, built from oracles/oracle.go (Go 1.25+, GOROOT set). Java
needs JDK 17 on PATH; C# needs .NET 10 and cs-oracle, built from oracles/csharp; C and C++ need
Debian's python3-clang; Kotlin needs kotlinc, the folder of the compiler 2.3.20. Rust needs cargo
and rust-analyzer on PATH, and the folders library and crates that oracles/oracle_rust.py describes.
Each oracle prints definitions and sites that refer to each other by key,
and this script turns the keys into indexes.

A tracer runs the corpus's own tests, in a copy of the whole corpus, and also prints `ran`:

    edge_truth.py ruby git:ruby/rake@SHA '(lib|test)/.*\\.rb' out.json.gz --mirror DIR \\
        --tests 'test/test_*.rb'
"""

import argparse
import gzip
import json
import re
import shutil
import sys
from pathlib import Path

from edge_corpora import digest, materialise, read_corpus, repository, run

HERE = Path(__file__).resolve().parent / "oracles"
SUPPORT = r"pyproject\.toml|package\.json|tsconfig(\.base|\.build)?\.json|go\.mod|pom\.xml"
SUPPORT += r"|(.*/)?Cargo\.toml|composer\.json"


def oracles(tools):
    pyright = tools / "node_modules/.bin/pyright-langserver"
    return {
        "python": [sys.executable, HERE / "oracle.py", pyright, tools / "venv/bin/python"],
        "typescript": ["node", HERE / "oracle.js", tools / "node_modules"],
        "go": [tools / "go-oracle"],
        "java": ["java", HERE / "Oracle.java"],
        "csharp": ["dotnet", tools / "cs-oracle/Oracle.dll"],
        "clang": ["/usr/bin/python3", HERE / "oracle_clang.py"],
        "kotlin": [sys.executable, HERE / "oracle_kotlin.py", tools / "kotlinc"],
        "php": ["php", HERE / "php/oracle.php"],
        "ruby": ["ruby", HERE / "oracle.rb"],
        "rust": [sys.executable, HERE / "oracle_rust.py", tools / "library", tools / "crates"],
    }


def build(language, corpus, root, pattern, output, tests, tools, cache, mirror):
    available = read_corpus(corpus, root, cache, mirror)
    truth = {
        "corpus": corpus,
        "root": root,
        "support": sorted(p for p in available if re.fullmatch(SUPPORT, p)),
    }

    def set_files(files):
        truth["files"] = sorted(files)
        truth["sha256"] = digest({p: available[p] for p in truth["files"] + truth["support"]})

    set_files(p for p in available if re.fullmatch(pattern, p))
    repo = repository(available, cache) if tests else materialise(truth, cache, mirror)
    options = ["--tests", tests] if tests else []
    raw = json.loads(run(oracles(tools)[language] + options + truth["files"], repo))
    shutil.rmtree(repo)
    if not raw["calls"]:
        sys.exit(f"the compiler resolved no call in {corpus}, so there is nothing to score")
    truth["support"] += raw.get("support", [])
    set_files(raw.get("files", truth["files"]))  # Go drops files excluded by build tags

    used = {site["to"] for site in raw["calls"] + raw["neutral"]}
    used |= {k for d in raw["definitions"] for k in d.get("overrides") or []}
    defs = {d["key"]: d for d in raw["definitions"] if d["kind"] != "value" or d["key"] in used}
    defs = sorted(defs.values(), key=lambda d: (d["path"], d["line"], d["key"]))
    index, groups = {d["key"]: i for i, d in enumerate(defs)}, {}
    truth["oracle"], truth["definitions"] = raw["oracle"], []
    for i, d in enumerate(defs):
        out = {k: d[k] for k in ("path", "name", "kind", "line", "start", "end")}
        if (first := groups.setdefault(d.get("group") or d["key"], i)) != i:
            out["same"] = first
        if d.get("constructs") in index:
            out["constructs"] = index[d["constructs"]]
        if overrides := sorted({index[k] for k in d.get("overrides") or [] if k in index} - {i}):
            out["overrides"] = overrides
        truth["definitions"].append(out)
    if "ran" in raw:
        truth["tests"] = tests
        truth["ran"] = {path: sorted(set(lines)) for path, lines in sorted(raw["ran"].items())}
        overridden = {d["key"]: d.get("overrides") or [] for d in defs}
        for call in raw["calls"]:  # A call that does not dispatch, as `super`, has an empty `or`.
            call.setdefault("or", [key for key in overridden[call["to"]] if key in index])
    for section in ("calls", "neutral", "unknown"):
        sites = {}
        for site in raw[section]:
            out = {k: site[k] for k in ("path", "line", "name", "shape") if k in site}
            out |= {k: index[site[k]] for k in ("from", "to") if site.get(k)}
            if site.get("or"):
                out["or"] = sorted({index[k] for k in site["or"]})
            sites[json.dumps(out)] = out
        truth[section] = sorted(sites.values(), key=lambda s: (s["path"], s["line"], json.dumps(s)))
    data = gzip.compress(json.dumps(truth, separators=(",", ":")).encode(), mtime=0)
    output.write_bytes(data)
    print({k: len(truth[k]) for k in ("files", "definitions", "calls", "neutral", "unknown")})


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("language", choices=oracles(Path()))
    parser.add_argument("corpus", help="as in edge_judge.py")
    parser.add_argument("pattern", help="a regular expression for the paths to judge")
    parser.add_argument("output", type=Path)
    parser.add_argument("--root", default="", help="the folder of the corpus that paths start in")
    parser.add_argument("--tests", help="for a tracer: which of the corpus's tests to run")
    parser.add_argument("--tools", type=lambda text: Path(text).resolve(), default=".")
    parser.add_argument("--cache", type=Path, default=Path.home() / ".cache/graft-edges")
    parser.add_argument("--mirror", type=Path, help="a folder of clones, for git: corpora")
    build(**vars(parser.parse_args()))


if __name__ == "__main__":
    main()
