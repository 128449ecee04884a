"""Concepts as Markdown files. Only the marked block is ours; the rest is a person's notes."""

import os
import re

from graft.llm.records import digest
from graft.model.text import normalise
from graft.store.files import publish

_BEGIN = "<!-- graft:concept 1 {}: model-written and regenerated; write your notes below it -->"
_END = "<!-- graft:end -->"
_BLOCK = r"(?ms)^<!-- graft:concept (\d+) (\w+):[^\n]*\n(.*?)^<!-- graft:end -->[ \t]*$\n?"
_FORMAT = 1


class Pages:
    def __init__(self, folder: str) -> None:
        self.folder = folder

    def path(self, name: str) -> str:
        return os.path.join(self.folder, name + ".md")

    def names(self) -> list[str]:
        entries = os.listdir(self.folder) if os.path.isdir(self.folder) else []
        return sorted(entry[:-3] for entry in entries if entry.endswith(".md") and entry[0] != ".")

    def notes(self, name: str) -> str:
        before, _, after = _split(self._read(name))
        return "\n\n".join(filter(None, (before.strip(), after.strip())))

    def update(self, name: str, block: str) -> None:
        """Put a new generated block in a page, and keep everything that a person wrote."""
        text = self._read(name)
        before, old, after = _split(text)
        if old and (old[3] == block or int(old[1]) > _FORMAT):
            return
        if old and _edited(old):
            fresh = set(block.split("\n"))
            kept = "\n".join(line for line in old[3].split("\n") if line and line not in fresh)
            after += f"\nKept from a generated block that was edited:\n\n{kept}\n" if kept else ""
        opening = _BEGIN.format(_seal(block))
        self._write(name, before + f"{opening}\n{block}{_END}\n" + (after or "\n"))

    def retire(self, name: str) -> None:
        """Remove the page of a concept that is gone, unless a person has written in it."""
        before, old, after = _split(self._read(name))
        if old and int(old[1]) <= _FORMAT and not (_edited(old) or (before + after).strip()):
            os.unlink(self.path(name))

    def append(self, name: str, note: str) -> None:
        self._write(name, f"{self._read(name).rstrip()}\n\n{note.strip()}\n")

    def _read(self, name: str) -> str:
        try:
            with open(self.path(name), "rb") as file:
                return normalise(file.read()).decode()
        except (FileNotFoundError, IsADirectoryError):
            return ""

    def _write(self, name: str, text: str) -> None:
        # A page may be a link into a folder of notes that is kept elsewhere.
        path = os.path.realpath(self.path(name))
        has_notes = not text.endswith(f"{_END}\n\n")
        publish(path, text.encode(errors="backslashreplace"), durable=has_notes)


def _split(text: str) -> tuple[str, re.Match[str] | None, str]:
    """Without both markers, the whole of a file counts as notes."""
    block = re.search(_BLOCK, text)
    return (text[: block.start()], block, text[block.end() :]) if block else ("", None, text)


def _seal(block: str) -> str:
    # Editors strip and add white space on saving.
    return digest(*block.split())[:8]


def _edited(block: re.Match[str]) -> bool:
    return _seal(block[3]) != block[2]
