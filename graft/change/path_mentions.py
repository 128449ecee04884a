"""Whether a piece of text names a file, as paths, module names and template names do."""

import posixpath
import re
from collections.abc import Iterable

from graft.model.tuples import NamedTuple

_FOLDER_STEMS = frozenset({"index", "__init__", "mod", "route", "page", "+page", "+server"})
"""Such a file is known by the name of its folder."""


class FileName(NamedTuple):
    """One way to refer to a file: by its stem, or by its folder's name."""

    path: str
    folders: tuple[str, ...]
    stem: str
    ending: str
    """With its dot. For a name by the folder, the file's whole name after a slash."""

    def is_named(self, line: str, start: int, user: str, rivals: Iterable["FileName"]) -> bool:
        """Whether the stem at a position of a line means this file and none of the `rivals`."""
        prefix = _token_before(line, start).removesuffix("_")
        rest = line[start + len(self.stem) :]
        has_ending = bool(self.ending and re.match(re.escape(self.ending) + r"(?![\w-])", rest))
        # After a module's name may come a member's. After a path, nothing but its own ending.
        goes_on = re.match(r"[\w/-]" + (r"|\.\w" if "/" in prefix or not prefix else ""), rest)
        if re.search(r"[\w-]$", prefix[-1:]) or (goes_on and not has_ending):
            return False
        rivals = [
            r
            for r in rivals
            if r.ending == self.ending or (not has_ending and r.folders == self.folders)
        ]
        # Without an ending, a path from the root is a URL, which only a routed file answers to.
        is_routed = self.ending.startswith("/") or "pages" in self.folders
        is_url = prefix.startswith("/") and not has_ending
        if (is_url and not is_routed) or any(rival.folders == self.folders for rival in rivals):
            return False
        beside = posixpath.normpath(posixpath.join(posixpath.dirname(user), prefix, self.stem))
        is_relative = prefix.startswith(("./", "../"))
        if beside == posixpath.join(*self.folders, self.stem) and (has_ending or is_relative):
            return True
        written = [part for part in re.split(r"[./\\:]+", prefix) if part]
        shared = _shared(written, self.folders)
        if prefix.startswith("/"):
            # A path from some root means the file that is nearest to the root.
            rivals = [
                rival
                for rival in rivals
                if len(rival.folders) <= len(self.folders)
                or _shared(written, rival.folders) > shared
            ]
        if (is_relative and not has_ending) or any(
            _shared(written, rival.folders) >= shared for rival in rivals
        ):
            return False
        if has_ending or shared:
            return True
        quote = line[: start - len(prefix)][-1:]
        is_whole = not written and quote in ("'", '"', "`") and rest[:1] in (quote, "?")
        return is_whole and (prefix == "/" or bool(re.search(r"[a-z][_A-Z-]", self.stem)))


def file_names(path: str) -> list[FileName]:
    *folders, name = path.split("/")
    stem = name[0] + name[1:].partition(".")[0]
    # A partial template is named without its underscore.
    short = stem[1:] if re.match("_[^_]", stem) else stem
    names = [FileName(path, tuple(folders), short, name[len(stem) :])]
    if stem in _FOLDER_STEMS and folders:
        names.append(FileName(path, tuple(folders[:-1]), folders[-1], "/" + name))
    return names


def _token_before(line: str, end: int) -> str:
    match = re.match(r"[\w./\\:@~-]*", line[:end][::-1])
    return match[0][::-1] if match else ""


def _shared(written: list[str], folders: tuple[str, ...]) -> int:
    """How many of the innermost folders a text spells out."""
    parts = [part for folder in folders for part in folder.split(".") if part]
    pairs = list(zip(reversed(written), reversed(parts), strict=False))
    return next((n for n, (ours, theirs) in enumerate(pairs) if ours != theirs), len(pairs))
