"""How a command's arguments are written down, in help and in the manual alike."""

from collections.abc import Iterable

from graft.model.command import Command, Param


def synopsis(command: Command) -> list[str]:
    """The words of a usage line that follow the command's name."""
    positional = [param for param in command.params if param.positional and param.help]
    words = [_label(param) if param.required else f"[{_label(param)}]" for param in positional]
    has_options = any(not param.positional for param in command.all_params)
    return ["[OPTIONS]", *words] if has_options else words


def explained(params: Iterable[Param]) -> list[tuple[str, str]]:
    """Each argument and its meaning. One with no help only serves another, and is not listed."""
    return [(_label(param), _meaning(param)) for param in params if param.help]


def _label(param: Param) -> str:
    if param.positional:
        return param.placeholder + ("..." if param.type is list else "")
    spellings = ", ".join(sorted(param.spellings, key=len))
    return spellings if param.type is bool else f"{spellings} {param.placeholder}"


def _meaning(param: Param) -> str:
    has_default = param.type is not bool and param.default not in (None, "")
    return f"{param.help} Default: {param.default}." if has_default else param.help
