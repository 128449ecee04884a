"""How likely an occurrence of a lost name is to mean it, judged by the text around it."""

import re
from collections.abc import Collection

from graft.change.lost_keys import is_schema
from graft.change.lost_names import KEY, SYMBOL, LostName
from graft.change.occurrences import CODE, COMMENT, UNPARSED, USE, Occurrence

QUALIFIED, LIKELY, IN_A_COMMENT = range(3)
_QUALIFIER = r"""(?<![\w-])([\w-]+)(?:::class, ?["']|[.#@/]|::|->|\?\.)$"""
"""As in `check.name`, `stories#show` and `[StoryController::class, 'show']`."""
_FORM = r"""["'](\w+)\[$"""
"""As in `"post[summary]"`, the name of a form's input."""
_BEFORE_A_NAME = r"(\S[.|#@]|:|\{[{%] ?|[#$%]\{)$"


def is_compound(name: str) -> bool:
    """Whether a name has several words. One of a single word is also English."""
    return bool(re.search(r"[^\W_][_./-]+[^\W_]|[a-z\d][A-Z]", name))


def is_wordy(name: str) -> bool:
    """False for text that changes between digits and cases as often as a password does."""
    return 4 * len(re.findall(r"[a-z](?=[A-Z])|\d(?=[A-Za-z])", name)) <= len(name)


def is_member(each: Occurrence) -> bool:
    return each.before.endswith((".", "->", "::"))


def rank_of(lost: LostName, each: Occurrence, is_ambiguous: bool) -> int | None:
    """None for an occurrence that probably means something else."""
    before, after = each.before, each.text[each.column + len(lost.name) :]
    if lost.kind == KEY and (re.search(r"\w-$", before[-2:]) or re.match(r"-\w", after)):
        return None
    if _ends_in_a_qualifier(before, lost.qualifiers):
        return IN_A_COMMENT if each.role == COMMENT else QUALIFIED
    if is_ambiguous:
        return None
    if not is_compound(lost.name):
        is_use = each.role in (USE, UNPARSED) and lost.key is None
        is_text = each.role not in (USE, CODE, COMMENT) and _stands_as_a_name(before, after)
        return LIKELY if is_use or is_text else None
    if each.role == CODE:
        # Such a name is a local's, unless it is a key of a literal or what a schema declared.
        is_key = is_member(each) or re.match(r"=[^=]|\??:[^:=]", after)
        return LIKELY if (is_key and lost.kind != SYMBOL) or is_schema(lost.home) else None
    return IN_A_COMMENT if each.role == COMMENT else LIKELY


def _ends_in_a_qualifier(before: str, qualifiers: Collection[str]) -> bool:
    match = re.search(_QUALIFIER, before) or re.search(_FORM, before)
    return match is not None and match[1].lower() in map(str.lower, qualifiers)


def _stands_as_a_name(before: str, after: str) -> bool:
    """Whether a plain word is a whole string, a value, a member or a call, and not prose."""
    is_whole_string = before[-1:] in ("'", '"', "`") and after[:1] == before[-1:]
    is_value = not after.strip() and before.rstrip().endswith(("=", ":"))
    is_member_or_call = after[:1] == "(" or bool(re.search(_BEFORE_A_NAME, before[-3:]))
    return is_whole_string or is_value or is_member_or_call
