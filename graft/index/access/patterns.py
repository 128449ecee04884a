"""Lists of patterns for the files that may not be read, matched as hosts match them."""

import re
import unicodedata
from collections.abc import Iterable
from fnmatch import fnmatchcase
from typing import Protocol

from graft.model.tuples import NamedTuple


class Matcher(Protocol):
    def denies(self, path: str) -> bool:
        """For a file's path from the root."""

    def clues(self) -> set[str]:
        """Every denied path holds one of these once it is `folded`."""


class Pattern(NamedTuple):
    parts: tuple[str, ...]
    """From the root of the file system, each `folded`."""
    is_exception: bool
    only_folders: bool


_State = frozenset[tuple[int, int]] | None
"""The live patterns, each with the number of its parts that have matched. None once denied."""


def folded(text: str) -> str:
    """Hosts ignore case, and macOS does not mind how an accented letter is composed."""
    return unicodedata.normalize("NFC", text.lower())


def split(path: str) -> list[str]:
    return [name for name in folded(path).replace("\\", "/").split("/") if name]


def parse(line: str, folder: str) -> Pattern | None:
    """One line of an ignore file that lies in a folder."""
    line = folded(line.rstrip())
    if not line.strip("/!") or line.startswith("#"):
        return None
    text = line.removeprefix("!")
    parts = [re.sub(r"([*?[])", r"[\1]", name) for name in split(folder)]
    parts += ["**"] * ("/" not in text.rstrip("/"))
    for part in text.split("/"):
        if part == "..":
            del parts[-1:]
        elif part not in ("", "."):
            parts.append(re.sub(r"\\(.)", r"[\1]", part.replace("\\!", "!").replace("[^", "[!")))
    return Pattern((*parts, *["*"] * (parts[-1:] == ["**"])), text != line, text.endswith("/"))


class Patterns:
    """As in `.gitignore`: the last that matches decides, and a denied folder has no exception."""

    def __init__(self, patterns: Iterable[Pattern], root: str) -> None:
        self._patterns = [pattern for pattern in patterns if pattern.parts]
        state: _State = self._closed((number, 0) for number in range(len(self._patterns)))
        for name in split(root):
            state = self._step(state, name, is_folder=True)
        self._folders = {"": state}

    def denies(self, path: str) -> bool:
        *names, last = folded(path).split("/")
        folder, state = "", self._folders[""]
        for name in names:
            folder += name + "/"
            if folder not in self._folders:
                self._folders[folder] = self._step(state, name, is_folder=True)
            state = self._folders[folder]
        return self._step(state, last, is_folder=False) is None

    def clues(self) -> set[str]:
        state = self._folders[""]
        if state is None:
            return {""}
        live = (
            self._patterns[n].parts[at:] for n, at in state if not self._patterns[n].is_exception
        )
        return {max(re.split(r"[*?/]|\[.*", "/".join(parts)), key=len) for parts in live}

    def _closed(self, places: Iterable[tuple[int, int]]) -> frozenset[tuple[int, int]]:
        """`**` may match no folder at all."""
        found = set()
        for number, at in places:
            found.add((number, at))
            while self._patterns[number].parts[at] == "**":
                at += 1
                found.add((number, at))
        return frozenset(found)

    def _step(self, state: _State, name: str, is_folder: bool) -> _State:
        if state is None:
            return None
        onward, last = [], -1
        for number, at in state:
            parts, _, only_folders = self._patterns[number]
            if parts[at] == "**":
                onward.append((number, at))
            elif _matches(name, parts[at]):
                if at + 1 < len(parts):
                    onward.append((number, at + 1))
                elif is_folder or not only_folders:
                    last = max(last, number)
        if last >= 0 and not self._patterns[last].is_exception:
            return None
        return self._closed(onward) if is_folder else frozenset()


class Difference(NamedTuple):
    denied: Matcher
    excepted: Matcher

    def denies(self, path: str) -> bool:
        return self.denied.denies(path) and not self.excepted.denies(path)

    def clues(self) -> set[str]:
        return self.denied.clues()


class Wildcards:
    """The last that matches the whole path decides. `*` and `?` match a slash too."""

    def __init__(self, rules: Iterable[tuple[str, bool]], folder: str) -> None:
        """Each rule is a pattern and whether it denies. They hold below `folder`, from the root."""
        self._rules = [(folded(text).replace("[", "[[]"), denies) for text, denies in rules]
        self._prefix = "".join(name + "/" for name in split(folder))

    def denies(self, path: str) -> bool:
        outside, found, rest = f"/{folded(path)}".partition(f"/{self._prefix}")
        verdicts = (denies for text, denies in reversed(self._rules) if _matches(rest, text))
        return bool(found) and not outside and next(verdicts, False)

    def clues(self) -> set[str]:
        denying = (text for text, denies in self._rules if denies)
        return {max(re.split(r"[*?]|\[\[\]", text), key=len) for text in denying}


def _matches(name: str, part: str) -> bool:
    """Most parts are decided without compiling them."""
    if "[" in part or "?" in part:
        return fnmatchcase(name, part)
    if "*" not in part:
        return name == part
    return all(piece in name for piece in part.split("*")) and fnmatchcase(name, part)
