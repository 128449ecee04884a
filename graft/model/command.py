"""How a command describes itself. The CLI, the MCP schemas and the manual derive from this."""

from collections.abc import Callable, Mapping
from typing import Any

from graft.model.errors import GraftError
from graft.model.tuples import NamedTuple

Options = Mapping[str, Any]
Row = dict[str, Any]
"""A part of a result. One that is a place has `path`, `name` and `line`."""


class Param(NamedTuple):
    """One argument of a command's `run`."""

    name: str
    type: type
    """`str`, `int`, `float`, `bool` (a flag), or `list` (of strings: repeated, or all the rest)."""
    help: str
    default: Any = None
    positional: bool = False
    required: bool = False
    flags: tuple[str, ...] = ()
    """Spellings on the command line, when they are not just `--name`."""
    choices: tuple[str, ...] = ()
    metavar: str = ""
    minimum: int | None = None
    stdin: bool = False
    """On the command line, `-` stands for the text of standard input."""

    @property
    def spellings(self) -> tuple[str, ...]:
        return self.flags or ("--" + self.name.replace("_", "-"),)

    @property
    def placeholder(self) -> str:
        return self.metavar or "|".join(self.choices) or self.name.upper()


JSON = Param("json", bool, "Print the result as JSON.", False)
UNTRACKED = Param("untracked", bool, "Also put untracked files in the exported page.", False)
VIEW_PARAMS = (
    Param(
        "scope",
        str,
        "Only results under this path, or in this package.",
        flags=("--in",),
        metavar="PATH",
    ),
    Param("rev", str, "Answer for this commit, without a checkout."),
    Param("no_refresh", bool, "Answer from the stored view, even if files have changed.", False),
)


def file_row(path: str, **more: Any) -> Row:
    """The row for a whole file."""
    return {"path": path, "name": path, "line": 1, **more}


def limit_param(default: int, noun: str) -> Param:
    return Param("limit", int, f"The most {noun} to list.", default, metavar="N", minimum=1)


def depth_param(help: str, default: str) -> Param:
    return Param("depth", str, help, default, flags=("-d", "--depth"), metavar="N|all")


def read_depth(text: str) -> int | None:
    """The value of a `depth_param`. None stands for all."""
    if text == "all":
        return None
    if not (text.isascii() and text.isdigit() and len(text) < 10 and int(text)):
        raise GraftError(f"--depth must be a number from 1 up, or all, not {text[:40]!r}")
    return int(text)


class Command(NamedTuple):
    """A command's module ends with `COMMAND = Command(...)`, and has a line in `graft.commands`."""

    run: Callable[..., Any]
    """`run(context, **params)` returns plain data, which `--json` prints."""
    render: Callable[[Any, Options], str] | None
    """The result as uncoloured text. None for a command that does its own output."""
    params: tuple[Param, ...] = ()
    description: str = ""
    """What help says after the registry's one-line summary."""
    examples: tuple[str, ...] = ()
    status: Callable[[Any, Options], int] | None = None
    """The exit status for a result, when it may be other than 0."""
    query: bool = False
    """It reads a view, and so takes `--in`, `--rev` and `--no-refresh` through its context."""
    folders: bool = False
    """Like every query, it also runs in a plain folder of repositories."""

    @property
    def all_params(self) -> tuple[Param, ...]:
        shared = VIEW_PARAMS if self.query else ()
        return (*self.params, *shared, *((JSON,) if self.render else ()))
