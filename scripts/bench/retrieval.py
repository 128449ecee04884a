#!/usr/bin/env python3
"""Score `graft ask` and `graft pack` on the tasks that retrieval_tasks.py writes.

Acc@k   the share of tasks with every changed file among the first k files of the hits
Sym@10  the mean share of the changed functions among the first 10 hits
Pack    the share of tasks whose pack holds source from a changed function

Sym@10 and Pack count only the tasks that name a function. Each task is asked twice: with its whole
text, and with its first line. The baselines are BM25 (k1 1.2, b 0.75) over whole files, with
identifiers split, with and without test files.
"""

import argparse
import json
import re
from collections import Counter, defaultdict
from math import log
from pathlib import Path
from statistics import fmean

from corpora import add_cache_option, materialise

from graft.api.execute import execute
from graft.index.context import Context
from graft.model.roles import TEST

COLUMNS = ("Acc@1", "Acc@5", "Sym@10", "Pack")


def file_metrics(task, paths):
    files = list(dict.fromkeys(paths))
    return {f"Acc@{k}": set(task["files"]) <= set(files[:k]) for k in (1, 5)}


def touches(task, symbol, path, first, last):
    spans = task["spans"].get(symbol, [])
    return symbol.startswith(path + ":") and any(a <= last and first <= b for a, b in spans)


def hit_metrics(task, hits):
    metrics = file_metrics(task, [hit["path"] for hit in hits])
    if task["symbols"]:
        metrics["Sym@10"] = fmean(
            any(
                symbol == f"{hit['path']}:{hit['name']}"
                or touches(task, symbol, hit["path"], hit["line"], hit["line"])
                for hit in hits[:10]
            )
            for symbol in task["symbols"]
        )
    return metrics


def graft_metrics(root, task, text):
    hits = execute("ask", str(root), {"text": text, "limit": 50}, "api").result["hits"]
    metrics = hit_metrics(task, hits)
    if task["symbols"]:
        # A function's heading alone, in the outline of its class, is not its source.
        metrics["Pack"] = any(
            touches(task, symbol, hit["path"], run["line"], run["line"] + run["text"].count("\n"))
            for hit in execute("pack", str(root), {"text": text}, "api").result["hits"]
            for symbol in task["symbols"]
            if touches(task, symbol, hit["path"], hit["line"], hit["line"])
            for run in hit["source"]
        )
    return metrics


def plain_terms(text):
    counts = Counter()
    for word, times in Counter(re.findall(r"[A-Za-z_]\w*", text)).items():
        parts = re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+", word)
        for term in [*parts, word] if len(parts) > 1 else parts:
            if len(term) > 1:
                counts[term.lower()] += times
    return counts


class Bm25:
    def __init__(self, documents):
        self.size, self.postings = len(documents), defaultdict(list)
        mean = fmean(terms.total() for terms in documents.values())
        for path, terms in documents.items():
            damping = 1.2 * (0.25 + 0.75 * terms.total() / mean)
            for term, times in terms.items():
                self.postings[term].append((path, times / (times + damping)))

    def metrics(self, root, task, text):
        scores = Counter()
        for term, times in plain_terms(text).items():
            found = self.postings.get(term, ())
            rarity = log(1 + (self.size - len(found) + 0.5) / (len(found) + 0.5))
            for path, weight in found:
                scores[path] += times * rarity * weight
        return file_metrics(task, [path for path, _ in scores.most_common(5)])


def baselines(root):
    with Context(str(root)) as context:
        view = context.view
        documents = {p: plain_terms(view.source(p).decode(errors="replace")) for p in view.files}
        without_tests = {p: terms for p, terms in documents.items() if view.role(p) != TEST}
    return {"BM25": Bm25(documents).metrics, "BM25, no tests": Bm25(without_tests).metrics}


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("tasks", type=Path, nargs="+", help="each file gets its own rows")
    parser.add_argument(
        "--modes", nargs="+", choices=["query", "title"], default=["query", "title"]
    )
    parser.add_argument("--baselines", action="store_true", help="score BM25 as well")
    add_cache_option(parser)
    args = parser.parse_args()
    print(f"{'tasks':16}{'method':16}{'text':7}{'n':>4}", *(f"{name:>7}" for name in COLUMNS))
    for file in args.tasks:
        by_corpus, results = defaultdict(list), defaultdict(list)
        for line in filter(None, file.read_text(encoding="utf-8").split("\n")):
            task = json.loads(line)
            by_corpus[task["corpus"]].append(task)
        for corpus, tasks in by_corpus.items():
            root = materialise(corpus, args.cache)
            execute("build", str(root), {}, "api")
            methods = {"graft": graft_metrics, **(baselines(root) if args.baselines else {})}
            for method, measure in methods.items():
                for mode in args.modes:
                    results[method, mode] += [measure(root, task, task[mode]) for task in tasks]
        for (method, mode), rows in results.items():
            values = ([row[name] for row in rows if name in row] for name in COLUMNS)
            cells = (f"{100 * fmean(each):7.1f}" if each else f"{'-':>7}" for each in values)
            print(f"{file.stem:16}{method:16}{mode:7}{len(rows):4}", *cells, flush=True)


if __name__ == "__main__":
    main()
