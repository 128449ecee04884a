"""Ranking: which symbols answer a question.

1. `files`: BM25 on the question's weightiest terms, plus paths and the files and frames that it
   names. Statistics come from the view that is asked, so other branches change nothing.
2. `symbols`: only the best files are opened. A symbol is scored on its text, phrases, name and
   owners, and gains when one of the best hits calls it.
3. `past`, `likely`: a file gains when its commits' subjects have the question's words. For a task,
   it also gains when it was edited lately, or changes with, uses or is used by the best files.
4. `passages`: runs of a few lines gain from the task's words, from other files' best names, and
   from lines that a recent commit, or one with a like subject, added.

`weights` has every number; scripts/bench/fit_ranking.py fits those of tasks and passages.
"""
