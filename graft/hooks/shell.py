"""What a shell command searches for, prints whole or has git restore. Nothing here runs it."""

import os
import re
from collections.abc import Iterator

from graft.model.tuples import NamedTuple

_SEARCHERS = ("grep", "egrep", "fgrep", "rg", "ag", "ack", "ugrep", "git-grep")
_READERS = ("cat", "nl", "bat", "get-content", "gc")
_PART_OPTIONS = r"(?i)-(totalcount|head|first|tail|last)\b"
_WRAPPERS = ("command", "time", "nice", "env", "xargs", "then", "do", "if", "!", "{")
_RESTORING = frozenset(("checkout", "restore", "--hard", "clean", "cherry-pick", "revert"))
_CREATING = r"add|commit|mv|rm|-q?[bB]"
_TOKEN = r"""(?x)
    [ \t]+ | \\\n | \#[^\n]*
  | (?P<operator> \d*>&\d* | &>>? | \d*>>? | <<-? | < | \|\| | && | [|;&()\n] )
  | (?P<word> (?: [^\s|;&()<>'"\\] | \\. | '[^']*' | "(?:[^"\\]|\\.)*" )+ )
"""
_QUOTED = r"""(?s)\\(.)|'([^']*)'|"((?:[^"\\]|\\.)*)\""""
# Options that take the next word as their value.
_SHORT_VALUES = {"grep": "ABCDdefm", "rg": "ABCEMTdefgjmrt"}
_LONG_VALUES = (
    "regexp file glob iglob type type-not include exclude exclude-dir context after-context "
    "before-context max-count max-depth max-columns max-filesize replace sort threads encoding"
)


class Intent(NamedTuple):
    patterns: list[str]
    files: list[str]
    """From the folder that the command starts in."""
    alone: bool
    """The command line does nothing but read those files."""


class _Step(NamedTuple):
    words: list[str]
    fed: bool
    """It reads another command's output."""
    diverted: bool
    """Its own output goes to another command or to a file."""


def may_matter(command: str) -> bool:
    """A quick test, which spares most commands the parsing."""
    names = ("grep", "rg ", "ag ", "ack ", "at ", "nl ", "t-string ", "sls ", "t-content ", "gc ")
    return any(map(command.lower().__contains__, names))


def with_slashes(command: str) -> str:
    """To PowerShell, a backslash outside quotes is part of a path and escapes nothing."""
    return re.sub(r"""('[^']*'|"[^"]*")|\\""", lambda match: match[1] or "/", command)


def understand(command: str, depth: int = 0) -> Intent:
    patterns: list[str] = []
    files: list[str] = []
    folder, alone = "", True
    for words, fed, diverted in _steps(command):
        while words and (words[0] in _WRAPPERS or re.match(r"\w+=|-", words[0])):
            fed, words = fed and words[0] != "xargs", words[1:]
        if words[:2] == ["git", "grep"]:
            words = ["git-grep", *words[2:]]
        program, arguments = os.path.basename(words[0]) if words else "", words[1:]
        program = program.lower().removesuffix(".exe")
        if program in ("cd", "set-location"):
            folder = os.path.join(folder, arguments[0] if arguments else "~")
        elif program in _READERS and not diverted and not _reads_part(arguments):
            files += [os.path.join(folder, a) for a in arguments if not a.startswith("-")]
        elif program in ("bash", "sh", "zsh") and arguments[:1] in (["-c"], ["-lc"]) and depth < 2:
            inner = understand(" ".join(arguments[1:2]), depth + 1)
            patterns += inner.patterns
            files += [] if diverted else [os.path.join(folder, name) for name in inner.files]
            alone = alone and inner.alone
        else:
            alone = False
            if program in _SEARCHERS and not fed:
                patterns += _patterns(arguments, "rg" if program == "rg" else "grep")
            elif program in ("select-string", "sls"):
                patterns += _powershell_patterns(arguments)
    return Intent(patterns, files, alone)


def restores_files(command: str) -> bool:
    """Whether it has git write files in a way that may leave no trace, and gives git none."""
    steps = _steps(command) if "git" in command else ()
    gits = [step.words for step in steps if not {"git", "git.exe"}.isdisjoint(step.words)]
    words = [word for each in gits for word in each]
    # A stash that the same command pops leaves the files as they were.
    is_restoring = words.count("stash") == 1 or not _RESTORING.isdisjoint(words)
    return is_restoring and not any(re.fullmatch(_CREATING, word) for word in words)


def _steps(command: str) -> Iterator[_Step]:
    words: list[str] = []
    fed = diverted = is_target = False
    for token in re.finditer(_TOKEN, command + "\n"):
        operator, word = token["operator"], token["word"]
        if word and not is_target:
            words.append(re.sub(_QUOTED, lambda part: part[part.lastindex or 0], word))
        elif word:
            is_target = False
        elif operator and operator.startswith("<<"):
            # What follows is a document, not commands.
            yield _Step(["<<"], False, True)
            return
        elif operator and (">" in operator or "<" in operator):
            is_target = ">&" not in operator
            diverted = diverted or operator[0] in ">&1"
        elif operator:
            if words:
                yield _Step(words, fed, diverted or operator in "|)")
            words, fed, diverted = [], operator == "|", False


def _reads_part(arguments: list[str]) -> bool:
    return any(re.match(_PART_OPTIONS, word) for word in arguments)


def _powershell_patterns(arguments: list[str]) -> list[str]:
    lowered = [word.lower() for word in arguments]
    start = lowered.index("-pattern") + 1 if "-pattern" in lowered else 0
    return [word for word in arguments[start : start + 1] if not word.startswith("-")]


def _patterns(arguments: list[str], family: str) -> list[str]:
    named: list[str] = []
    plain: list[str] = []
    rest = iter(arguments)
    for word in rest:
        option = value = ""
        if word == "--":
            plain += rest
        elif word.startswith("--"):
            option, equals, value = word[2:].partition("=")
            value = value if equals or option not in _LONG_VALUES.split() else next(rest, "")
        elif word.startswith("-"):
            for at, letter in enumerate(word[1:], 2):
                if letter in _SHORT_VALUES[family]:
                    option, value = letter, word[at:] or next(rest, "")
                    break
        else:
            plain.append(word)
        if option in ("f", "file", "files", "help"):
            return []
        if option in ("e", "regexp"):
            named.append(value)
    return named or plain[:1]


_NOISE = r"\\[bB<>]|\\s[*+?]?|\(\?i\)|\(\?:|\\?[()]|\[\(\]|[\^$]"
_KEYWORDS = (
    "def class function func fn fun const let var val type interface struct enum trait impl "
    "async export public private static new import from module void"
)


def identifiers(pattern: str) -> list[str]:
    """The names that a search pattern is after. None if it is after any other text."""
    names = []
    for alternative in re.split(r"\\?\|", pattern):
        text = re.sub(_NOISE, " ", alternative).replace("\\.", ".").replace("::", ".")
        words = [word for word in text.strip(" =:.{*+").split() if word not in _KEYWORDS.split()]
        name = words[0].removeprefix("self.").removeprefix("this.") if len(words) == 1 else ""
        if re.fullmatch(r"[^\W\d]\w*(\.[^\W\d]\w*)*", name):
            names.append(name)
    return list(dict.fromkeys(names))
