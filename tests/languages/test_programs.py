"""A small program in each language's everyday idiom, with same-named decoys.

`tests/support/graphs.py` has the notation. A `?name` on a typed receiver is a known gap.
"""

from pathlib import Path

import pytest
from support.graphs import check

PROGRAMS = sorted(Path(__file__).with_name("programs").glob("*.txt"))


@pytest.mark.parametrize("program", PROGRAMS, ids=lambda path: path.stem)
def test_edges_are_as_marked_and_every_call_fits(program):
    graph = check(program.read_text(encoding="utf-8"))
    assert [o for path in graph.view.files for o in graph.outcomes(path) if o.misfit] == []
