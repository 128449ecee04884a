"""The text before an edit is recovered exactly, or else is known to be unknown."""

import contextlib
import difflib
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from graft.hooks.events import Event
from graft.hooks.originals import Unknown, touched


def edits(tool, tool_input, **response):
    payload = {"tool_name": tool, "tool_input": tool_input, "tool_response": response}
    return touched(Event(json.dumps(payload).encode(), "/"))


def patch(*lines):
    return edits(
        "apply_patch", {"command": "\n".join(["*** Begin Patch", *lines, "*** End Patch"])}
    )


LINES = st.lists(st.sampled_from(["a", "b", "c", "d", "e", ""]), max_size=12)


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(LINES, LINES, st.integers(0, 3))
def test_a_reversed_patch_is_never_wrong(old, new, context):
    diff = list(difflib.unified_diff(old, new, n=context, lineterm=""))[2:]
    (file,) = patch("*** Update File: a.py", *("@@" if x[:2] == "@@" else x for x in diff))
    with contextlib.suppress(Unknown):
        assert file.earlier("\n".join([*new, "end"])) == "\n".join([*old, "end"])


def test_an_anchor_tells_equal_lines_apart():
    now = "def f():\n    return 2\ndef g():\n    return 2\n"
    hunk = ("-    return 1", "+    return 2", "*** End of File")
    assert patch("*** Update File: a.py", "@@ def g():", *hunk)[0].earlier(now).endswith("1\n")
    with pytest.raises(Unknown):
        patch("*** Update File: a.py", "@@", *hunk)[0].earlier(now)


def test_a_patch_of_several_files():
    files = patch(
        *("*** Add File: n.py", "+n = 1", "*** Delete File: c.py"),
        *("*** Update File: d.py", "*** Move to: e.py", "@@", "-z = 1", "+z = 2"),
    )
    assert [(f.name, f.now) for f in files] == [
        ("n.py", "n.py"),
        ("c.py", "c.py"),
        ("d.py", "e.py"),
        ("e.py", "e.py"),
    ]
    assert files[2].earlier("z = 2\n") == "z = 1\n"


@pytest.mark.parametrize(
    ("fields", "response", "earlier"),
    [
        ({}, {"originalFile": "x"}, "x"),
        ({}, {"type": "create", "originalFile": None}, None),
        ({}, {"returnDisplay": {"originalContent": "x"}}, "x"),
        ({}, {"structuredPatch": [{"lines": [" a = 2", "-b = 0", "+b = 3"]}]}, "a = 2\nb = 0\n"),
        ({"old_string": "1", "new_string": "2"}, {}, "a = 1\nb = 3\n"),
        (
            {"edits": [{"old_string": o, "new_string": n} for o, n in ("01", "12")]},
            {},
            "a = 0\nb = 3\n",
        ),
    ],
)
def test_each_way_in_which_a_payload_tells(fields, response, earlier):
    (file,) = edits("Edit", {"file_path": "a.py", **fields}, **response)
    assert file.earlier("a = 2\nb = 3\n") == earlier
