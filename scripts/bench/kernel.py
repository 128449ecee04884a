#!/usr/bin/env python3
"""graft on a very large repository: a cold build, then warm queries beside `git status`.

The cache of each repository that is named is deleted first. To make one of Linux:

    apt-get download linux-source-6.1 && dpkg-deb -x linux-source-6.1_*.deb deb
    tar xf deb/usr/src/linux-source-6.1.tar.xz && cd linux-source-6.1
    sed -i '/^\\/\\*$/d' .gitignore && git init && git add -A && git commit -qm Linux
"""

import argparse
import json
from pathlib import Path

from processes import measure, measure_hook, typical

from graft.index.context import Context


def cold_build(repository):
    """Prints its figures, and returns the seconds for each megabyte of source."""
    for path in repository.glob(".git/graft/cache.sqlite*"):
        path.unlink()
    cost = measure(repository, "graft", "build", "--json", watch_memory=True)
    with Context(str(repository)) as context:
        view = context.view
        parsed = view.files.keys() - view.skipped().keys()
        source_mb = sum((repository / path).stat().st_size for path in parsed) / 1e6
        disk_mb = context.index.store.size() / 1e6
    print(f"{repository.name}: {len(parsed):,} files, {source_mb:,.0f} MB of source")
    print(f"  cold build  {cost.wall:.1f} s wall, {cost.cpu:.1f} s CPU")
    print(f"  per MB      {cost.wall / source_mb:.3f} s wall, {cost.cpu / source_mb:.3f} s CPU")
    print(f"  memory      {cost.peak_mb:,.0f} MB at the peak, over all processes")
    print(f"  cache       {disk_mb:,.0f} MB; {len(json.loads(cost.output)['skipped'])} skipped")
    return cost.wall / source_mb


def warm_queries(repository, question):
    steps = {
        "git status": lambda: measure(repository, "git", "status"),
        "ask": lambda: measure(repository, "graft", "ask", question),
        "prompt hook": lambda: measure_hook(repository, "UserPromptSubmit", prompt=question),
    }
    base = None
    for name, step in steps.items():
        wall, cpu, _, output = typical(step, 7)
        base = base or wall
        silent = "" if output.strip() else "; it said nothing"
        print(
            f"  {name:12}{wall:.3f} s wall, {cpu:.3f} s CPU, {wall / base:.2f}x git status{silent}"
        )


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("repository", type=Path)
    parser.add_argument("--beside", type=Path, help="a smaller repository, such as Django")
    parser.add_argument("--question", default="where is the TCP retransmission timer reset")
    parser.add_argument("--warm-only", action="store_true", help="keep the cache that is there")
    args = parser.parse_args()
    repository = args.repository.resolve()
    if not args.warm_only:
        smaller = cold_build(args.beside.resolve()) if args.beside else None
        larger = cold_build(repository)
        if smaller:
            print(f"  time per MB {larger / smaller:.2f}x that of {args.beside.name}")
    warm_queries(repository, args.question)


if __name__ == "__main__":
    main()
