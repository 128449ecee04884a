"""A parser for well-formed command lines, which spares them the time that typer takes to import.

It gives up on anything doubtful. Typer then either parses the line or explains what is wrong.
"""

import os
from typing import Any, NamedTuple

from graft.commands import REGISTRY, load
from graft.model.command import Param


class Invocation(NamedTuple):
    name: str
    cwd: str
    options: dict[str, Any]


def parse_plainly(argv: list[str]) -> Invocation | None:
    cwd = "."
    if len(argv) > 2 and argv[0] == "-C":
        cwd, argv = argv[1], argv[2:]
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
    for word in rest:
        if word == "--":
            words += rest
        elif word == "-" or not word.startswith("-"):
            words.append(word)
        else:
            flag, equals, value = word.partition("=") if word[1] == "-" else (word, "", "")
            param = by_flag[flag]
            if param.type is bool:
                if equals:
                    raise ValueError(word)
                options[param.name] = True
            elif param.type is list:
                options.setdefault(param.name, []).append(value if equals else next(rest))
            else:
                options[param.name] = param.type(value if equals else next(rest))
    for param in params:
        if param.positional and words:
            if param.type is list:
                options[param.name], words = words, []
            else:
                options[param.name] = param.type(words.pop(0))
    if words or any(param.required and param.name not in options for param in params):
        raise ValueError(argv)
    return options
