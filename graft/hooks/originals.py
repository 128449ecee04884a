"""The text that files had before an edit, as far as the host's payload tells."""

from collections.abc import Callable, Iterator
from typing import Any

from graft.hooks import events
from graft.hooks.events import Event, mapping, string
from graft.model.tuples import NamedTuple


class Unknown(Exception):
    """The payload does not tell."""


class Touched(NamedTuple):
    name: str
    """The file, as the host spelled it."""
    earlier: Callable[[str], str | None]
    """From the present text of `now`, the earlier text of this file; None if there was no file."""
    now: str


def touched(event: Event) -> list[Touched]:
    if event.tool == events.PATCH:
        given = event.payload.get("tool_input")
        patch = event.argument("command") or event.argument("input") or event.argument("patch")
        return list(_from_patch(patch or string(given)))
    return [Touched(event.file, lambda now: _from_edit(event, now), event.file)]


def _from_edit(event: Event, now: str) -> str | None:
    display = mapping(event.response.get("returnDisplay"))
    if event.response.get("type") == "create" or display.get("isNewFile") is True:
        return None
    for original in (event.response.get("originalFile"), display.get("originalContent")):
        if original and isinstance(original, str):
            return original
    hunks, edits = event.response.get("structuredPatch"), event.input.get("edits")
    if hunks and isinstance(hunks, list):
        try:
            return _reversed([_Hunk("", _numbered(mapping(hunk))) for hunk in hunks], now)
        except Unknown:
            pass
    for edit in reversed(edits) if isinstance(edits, list) else [event.input]:
        old, new = (string(mapping(edit).get(key)) for key in ("old_string", "new_string"))
        # Where the new text stands twice, one of the two may have been there already.
        if not new or now.count(new) != 1:
            raise Unknown
        now = now.replace(new, old)
    return now


def _numbered(hunk: dict[str, Any]) -> list[str]:
    lines = hunk.get("lines")
    return [string(line) for line in lines] if isinstance(lines, list) else []


class _Hunk(NamedTuple):
    anchor: str
    """A line that comes somewhere before it."""
    lines: list[str]


def _from_patch(patch: str) -> Iterator[Touched]:
    """Codex's format: files under `***` headings, and hunks without line numbers."""
    lines = patch.replace("\r\n", "\n").partition("\n*** End Patch")[0].split("\n")
    for header, moved, hunks in _sections(lines):
        action, _, name = header.partition(" File: ")
        if action == "Update":
            yield Touched(name, _reverser(hunks), moved or name)
        if action != "Update" or moved not in ("", name):
            # A file that is added may replace one, and a deleted one's text is not sent.
            yield Touched(moved or name, _untold, moved or name)


def _sections(lines: list[str]) -> list[tuple[str, str, list[_Hunk]]]:
    sections: list[tuple[str, str, list[_Hunk]]] = []
    for line in lines:
        if line.startswith(("*** Update File: ", "*** Add File: ", "*** Delete File: ")):
            sections.append((line[4:].strip(), "", [_Hunk("", [])]))
        elif sections and line.startswith("*** Move to: "):
            sections[-1] = (sections[-1][0], line.partition(": ")[2].strip(), sections[-1][2])
        elif sections and line.startswith("@@"):
            sections[-1][2].append(_Hunk(line[2:].strip(), []))
        elif sections and not line.startswith("***"):
            sections[-1][2][-1].lines.append(line or " ")
    return sections


def _reverser(hunks: list[_Hunk]) -> Callable[[str], str]:
    return lambda now: _reversed(hunks, now)


def _untold(now: str) -> None:
    raise Unknown


def _reversed(hunks: list[_Hunk], now: str) -> str:
    lines = now.split("\n")
    bare = [line.strip() for line in lines]
    result: list[str] = []
    done = start = 0
    for anchor, hunk in hunks:
        if anchor and anchor in bare[start:]:
            start = bare.index(anchor, start) + 1
        if not hunk:
            continue
        new = [line[1:].strip() for line in hunk if line[:1] in " +"]
        places = [
            at
            for at in range(start, len(lines))
            if new and bare[at] == new[0] and bare[at : at + len(new)] == new
        ]
        # The host took the first place that had the old lines, which the new lines cannot reveal.
        if len(places) != 1:
            raise Unknown
        result += lines[done : places[0]]
        done = places[0]
        for line in hunk:
            if line[:1] in " -":
                result.append(line[1:] if line[:1] == "-" else lines[done])
            done += line[:1] in " +"
        start = done
    return "\n".join(result + lines[done:])
