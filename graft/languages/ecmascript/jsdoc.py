"""The types that JSDoc comments give to plain JavaScript."""

import re

from graft.languages.walker import Walker
from graft.model import facts as f

_TAG = r"@(param|returns?|type)\s*\{([^{}\n]{1,200})\}[ \t]*\[?([\w$]*)"
_NAMED = r"(?:import\(['\"]([^'\"]+)['\"]\)\.)?([\w$.]+?)\.?(?:<(.+)>)?"
_PRIMITIVES = frozenset({"string", "number", "boolean", "bigint", "symbol"})
RESULT = "<result>"


def documented_types(walker: Walker, span: tuple[int, int]) -> dict[str, int]:
    """Each parameter's type by its name. `@returns` and `@type` are under RESULT."""
    if walker.text.find(b"} ", *span) < 0 and walker.text.find(b"}\n", *span) < 0:
        return {}
    text = walker.text[span[0] : span[1]].decode(errors="replace").rpartition("/**")[2]
    found: dict[str, int] = {}
    for tag, spelling, name in re.findall(_TAG, text):
        found.setdefault(name if tag == "param" else RESULT, _type(walker, spelling))
    return found


def _type(walker: Walker, spelling: str) -> int:
    spelling = spelling.strip(" ?!=")
    if "|" in spelling and "<" not in spelling and "(" not in spelling:
        return walker.union([_type(walker, option) for option in spelling.split("|")])
    if spelling.endswith("[]"):
        return walker.foreign("Array", _type(walker, spelling[:-2]))
    if spelling in ("null", "undefined", "void"):
        return f.NOTHING
    if spelling in _PRIMITIVES:
        return f.OPAQUE
    match = re.fullmatch(_NAMED, spelling)
    if not match or match[2] in ("any", "unknown", "object", "Object", "Function", "T"):
        return 0
    first, *rest = match[2].split(".")
    named = (
        walker.member(walker.expr(f.MODULE, match[1]), first) if match[1] else walker.name(first)
    )
    for name in rest:
        named = walker.member(named, name)
    return walker.instance(
        named, *[_type(walker, part) for part in (match[3] or "").split(",") if part]
    )
