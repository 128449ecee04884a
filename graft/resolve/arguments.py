"""Whether a call's arguments fit a list of parameters."""

from collections.abc import Sequence
from typing import Any

from graft.model.facts import (
    ABBREVIATED,
    KEYWORD_ONLY,
    KEYWORDS,
    OPTIONAL,
    POSITIONAL_ONLY,
    TRAILING,
    VARIADIC,
    Expr,
)

Params = Sequence[tuple[str, int, Any]]


def misfit(params: Params | None, args: Expr) -> str:
    """Why an ARGS expression surely does not fit. Empty if it may."""
    if params is None or len(args) < 4:
        return ""
    _, count, splat, keywords = args[:4]
    positional = [p for p in params if not p[1] & (VARIADIC | KEYWORDS | KEYWORD_ONLY)]
    if count > len(positional) and not any(p[1] & VARIADIC for p in params):
        noun = "argument" if len(positional) == 1 else "arguments"
        return f"takes at most {len(positional)} {noun}, but is given {count}"
    if TRAILING in keywords:
        # Where languages differ in which parameter that is, any that is left will do.
        rest = (*args[:3], tuple(keyword for keyword in keywords if keyword != TRAILING))
        reasons = [misfit([*params[:at], *params[at + 1 :]], rest) for at in range(len(params))]
        if any(p[1] & VARIADIC for p in params):
            reasons.append(misfit(params, rest))
        return (reasons[-1] if all(reasons) else "") if params else "takes no arguments"
    if keywords and any(p[1] & ABBREVIATED for p in params):
        takes_any = any(p[1] & KEYWORDS for p in params)
        unknown = [k for k in keywords if not any(p[0].startswith(k) for p in params)]
        return f"has no parameter '{unknown[0]}'" if unknown and not takes_any else ""
    if keywords:
        named = {p[0] for p in params if not p[1] & (VARIADIC | KEYWORDS | POSITIONAL_ONLY)}
        filled = {p[0] for p in positional[:count]} & named
        for keyword in keywords:
            if keyword in filled:
                return f"is given '{keyword}' twice"
            if keyword not in named and not any(p[1] & KEYWORDS for p in params):
                return f"has no parameter '{keyword}'"
    if not splat:
        for name, flags, _ in (*positional[count:], *(p for p in params if p[1] & KEYWORD_ONLY)):
            if not flags & (OPTIONAL | VARIADIC | KEYWORDS) and name not in keywords:
                return f"needs an argument for '{name}'" if name else "needs more arguments"
    return ""


def parameter_for(params: Params, slot: int | str) -> Any:
    """The type of the parameter that takes a position or a keyword, if one does."""
    if slot == TRAILING:
        return params[-1][2] if params else None
    if isinstance(slot, str):
        return next((p[2] for p in params if p[0] == slot), None)
    by_position = (p for p in params if p[1] & VARIADIC or not p[1] & (KEYWORDS | KEYWORD_ONLY))
    for position, (_, flags, declared) in enumerate(by_position):
        if position == slot or flags & VARIADIC:
            return declared
    return None


def given(args: Expr) -> list[tuple[int | str, int]]:
    """Each argument's position or keyword, with its expression, where values were kept."""
    if len(args) <= 4:
        return []
    slots: list[int | str] = [*range(args[1]), *args[3]]
    return list(zip(slots, args[4:], strict=False))
