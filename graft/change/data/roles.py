"""Whether a line writes or reads a key. Languages spell both in much the same ways."""

import re

from graft.model.patterns import lazy_pattern

WRITE, ARGUMENT, READ, LOOKUP, OTHER, UNRELATED = range(6)
"""A literal's key, an entry that is set or an element's name; a keyword argument or an attribute
that is set; a member or a selector; a read by a string; what may be either; and what is neither."""
WRITES, READS = (WRITE, ARGUMENT), (READ, LOOKUP)

_REACH = 120
_STARTS_AN_ENTRY = lazy_pattern(r"(?:^|[{,(\[])\s*$")
_SUBSCRIPT = lazy_pattern(r"[\w)\]](?:\?\.)?\[$")
_ASSIGNMENT = lazy_pattern(r"\s*(?:\|\||\?\?)?=(?![=>~])")
_GETTER = lazy_pattern(
    r"(?i)\b(?:get(?!text|logger)\w*|fetch|dig|pop|has|input|cookie|header|(?:post)?form(?:value)?"
    r"|query(?:param)?|param|requestparam)\(\s*$"
)
_SETTER = lazy_pattern(r"(?i)\b(?:set(?:item|attribute|header|default)?|put|append|add)\(\s*$")
_NAMING_ATTRIBUTE = lazy_pattern(r"(?<![\w:-])(?:name|id)=$")
_CLASSES = lazy_pattern(r"""(?<![\w:-])class(?:Name)?=["'](?:[^"']* )?$""")


def role_of(before: str, after: str, is_code: bool) -> int:
    """From the rest of the line around a name. `is_code`: it is in no string and no markup."""
    before, after = before[-_REACH:], after[:_REACH]
    if re.search(r"\w-$", before) or re.match(r"-\w", after):
        return UNRELATED
    if is_a_class(before):
        return WRITE
    if before[-1:] in ("'", '"') and after[:1] == before[-1]:
        return _of_a_string(before[:-1], after[1:])
    if re.search(r"[\[( ]:$", before):
        return _of_a_string(before[:-1], after)
    if before.endswith((".", "->")) or (before.endswith("#") and not is_code):
        if after.startswith("("):
            return UNRELATED
        return ARGUMENT if _ASSIGNMENT.match(after) else READ
    if re.search(r"(?i)\sas $", before) and not is_code:
        return WRITE
    if _STARTS_AN_ENTRY.search(before):
        if re.match(r"\??:(?![:=])", after):
            return WRITE
        if re.match(r"=[^=]", after):
            return ARGUMENT
        if re.match(r"\s*(?:[,}]|$)", after):
            return OTHER  # `{ name }` is a literal or a pattern.
    return UNRELATED if is_code and not before.endswith(" --") else OTHER


def is_a_class(before: str) -> bool:
    """Whether a name stands among an element's classes."""
    return _CLASSES.search(before[-_REACH:]) is not None


def _of_a_string(before: str, after: str) -> int:
    if _SUBSCRIPT.search(before) and after.startswith("]"):
        return WRITE if _ASSIGNMENT.match(after, 1) else LOOKUP
    if _STARTS_AN_ENTRY.search(before) and re.match(r"\s*(?::(?!:)|=>)", after):
        return WRITE
    if _NAMING_ATTRIBUTE.search(before) or (_SETTER.search(before) and after.startswith(",")):
        return WRITE
    return LOOKUP if _GETTER.search(before) or after.startswith(" in ") else OTHER
