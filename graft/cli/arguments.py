"""A parser for well-formed command lines, which spares them the time that typer takes to import.

It gives up on anything doubtful. Typer then either parses the line or explains what is wrong.
"""

import os
from typing import Any

from graft.commands import REGISTRY, load
from graft.model.command import VIEW_PARAMS, Param
from graft.model.errors import GraftError
from graft.model.tuples import NamedTuple


class Invocation(NamedTuple):
    name: str
    cwd: str
    options: dict[str, Any]


def split_folder(argv: list[str]) -> tuple[str, list[str]]:
    """The folder that leading -C options name, each from the last as in git, and what follows."""
    cwd = "."
    while len(argv) > 2 and argv[0] == "-C":
        cwd, argv = os.path.join(cwd, argv[1]), argv[2:]
    return cwd, argv


def parse_plainly(argv: list[str]) -> Invocation | None:
    cwd, argv = split_folder(argv)
    if not argv or argv[0] not in REGISTRY:
        return None
    try:
        options = _options(load(argv[0]).all_params, argv[1:])
    except (ValueError, LookupError, StopIteration):
        return None
    return Invocation(argv[0], os.path.abspath(cwd), options)


def _options(params: tuple[Param, ...], argv: list[str]) -> dict[str, Any]:
    by_flag = {flag: param for param in params if not param.positional for flag in param.spellings}
    options: dict[str, Any] = {}
    words: list[str] = []
    rest = iter(argv)
    wraps_a_command = any(param.type is list and param.required for param in params)
    for word in rest:
        if word == "--":
            words += rest
        elif word.partition("=")[0] not in by_flag and not _looks_like_option(word):
            words.append(word)
            if wraps_a_command:
                words += rest
        else:
            flag, equals, value = word.partition("=") if word[1] == "-" else (word, "", "")
            if flag == "-C":
                raise GraftError("-C goes before the command, as in git: graft -C DIR COMMAND")
            param = by_flag[flag]
            if param.type is bool:
                if equals:
                    raise ValueError(word)
                options[param.name] = True
            elif param.type is list:
                options.setdefault(param.name, []).append(value if equals else next(rest))
            elif param.name == "scope" and param.name in options:
                raise GraftError("--in takes one path; name a folder that holds them all")
            else:
                options[param.name] = param.type(value if equals else next(rest))
    for param in params:
        if param.positional and words:
            if param.type is list:
                options[param.name], words = words, []
            elif param.stdin:
                options[param.name], words = " ".join(words), []
            else:
                options[param.name] = param.type(words.pop(0))
    if words and by_flag.get("--in") in VIEW_PARAMS:
        raise GraftError(
            f"unexpected argument '{words[0][:80]}'; put text with spaces in quotes, "
            "and a path to keep to after --in"
        )
    if words or any(param.required and param.name not in options for param in params):
        raise ValueError(argv)
    return options


def _looks_like_option(word: str) -> bool:
    """Text such as `->next` or `--force is ignored` starts with a dash too."""
    flag = word.partition("=")[0]
    return flag[:1] == "-" and flag.replace("-", "").isalnum() and len(word.split()) == 1
