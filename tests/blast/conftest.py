from textwrap import dedent

import pytest

from graft.change.review import Bounds, Review
from graft.index.context import Context


@pytest.fixture
def views(folder):
    """Two views: some files, and those with edits. An edit is a text, None or (old, new)."""
    folder.git("init", "-q")
    with Context(str(folder.root)) as context:

        def make(files, edits):
            old = {path: dedent(text).lstrip("\n") for path, text in files.items()}
            new = {path: _edited(old.get(path), edit) for path, edit in edits.items()}
            before = context.view.replacing({path: text.encode() for path, text in old.items()})
            after = before.replacing({p: None if t is None else t.encode() for p, t in new.items()})
            return before, after

        yield make


@pytest.fixture
def blast(views):
    return lambda files, edits, bounds=None: Review(
        *views(files, edits), bounds or Bounds()
    ).report()


def _edited(text, edit):
    if isinstance(edit, tuple):
        assert edit[0] in text
        return text.replace(*edit)
    return edit and dedent(edit).lstrip("\n")
