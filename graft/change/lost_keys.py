"""Keys that an edit removes from a file, found in its text without knowing its format.

A key is a name that other files spell in a string: a message, a setting, a model of a schema.
"""

import re
from collections.abc import Container, Iterator, Sequence

from graft.model.text_files import DATA, background_kind
from graft.model.tuples import NamedTuple

_NAME = r"[A-Za-z_][\w-]*(?:\.[\w-]+)*"
_QUOTED_KEY = rf"""\s*(["'])(?P<key>{_NAME})\1\s*(?:=>|:)"""
_BARE_KEY = r"\s+(?P<key>[A-Za-z_]\w*)\s*:(?![:=])"
_ASSIGNED = rf"""\s*(?:export )?(["']?)(?P<key>{_NAME})\1\s*(?::(?![\w/])|=)"""
_DECLARED = rf"\s*[a-z]+ (?P<key>{_NAME}) ?[({{]"
_RESOURCE = rf'\s*<data name="(?P<key>{_NAME})"'
_STRING = rf"""(?<=["']){_NAME}(?=["'])"""
_LONGEST_LINE = 2000
_KEYED = "json jsonc json5 yml yaml toml ini cfg conf env properties ftl arb strings tf"
_SCHEMAS = (".prisma", ".proto", ".graphql", ".gql", ".thrift")


class LostKey(NamedTuple):
    name: str
    section: str
    """The key that it was nested in, if any."""
    successor: str = ""
    """What stands in its place on an otherwise equal line."""
    is_declared: bool = True
    """False for a string that was only respelled, which may as well be a use of the name."""
    is_bare: bool = False
    """An unquoted key of a literal in source: a field of a schema, or only a library's option."""
    line: int = 0
    """Of a bare one, in the older text."""
    has_namesake: bool = False
    """Another literal of its file has that key too."""


def may_hold_keys(path: str) -> bool:
    """Whether a file that is not source is configuration, a schema or a translation."""
    *folders, name = path.split("/")
    if any(folder.startswith(".") for folder in folders):
        return False  # The keys there belong to tools.
    is_keyed = name.rpartition(".")[2] in _KEYED.split() and background_kind(path) != DATA
    return is_keyed or is_schema(path) or name.startswith(".env")


def is_schema(path: str) -> bool:
    """Code is generated from such a file, so its keys are also names in code."""
    return path.endswith(_SCHEMAS)


def key_of(line: str, is_source: bool) -> str:
    """The key that a line defines, if it looks as if it does."""
    patterns = (_QUOTED_KEY,) if is_source else (_ASSIGNED, _DECLARED, _RESOURCE)
    matches = (re.match(pattern, line[:_LONGEST_LINE]) for pattern in patterns)
    return next((match["key"] for match in matches if match), "")


def lost_keys(
    before: bytes, after: bytes, is_source: bool, bodies: Container[int] = ()
) -> list[LostKey]:
    """`bodies` are the older text's lines that are inside a function, and so define no key."""
    old, new = (text.decode(errors="replace").split("\n") for text in (before, after))
    old_lines, new_lines = set(old), set(new)
    added = [line for line in new if line not in old_lines and len(line) <= _LONGEST_LINE]
    kept = {key_of(line, is_source) for line in added}
    kept.update(name for line in added for _, name in _blanks(line, is_source))
    # A flat `label.save` and a nested `save` are one key.
    kept = {name.rpartition(".")[2] for name in kept}
    respelled = {blanked: name for line in added for blanked, name in _blanks(line, is_source)}
    found: dict[tuple[str, str], LostKey] = {}
    for number, (line, above) in enumerate(zip(old, _enclosing(old), strict=True), 1):
        if line in new_lines or len(line) > _LONGEST_LINE or number in bodies:
            continue
        key, section = key_of(line, is_source), key_of(above, is_source)
        for blanked, name in _blanks(line, is_source):
            successor = respelled.get(blanked, "")
            if name.rpartition(".")[2] not in kept and (name == key or successor):
                found[name, section] = LostKey(name, section, successor, name == key)
    return list(found.values())


def lost_bare_keys(before: bytes, after: bytes, bodies: Container[int]) -> list[LostKey]:
    """The unquoted keys that the literals outside a source file's functions have lost."""
    old, new = (text.decode(errors="replace").split("\n") for text in (before, after))
    old_lines, new_lines = set(old), set(new)
    added = [line for line in new if line not in old_lines]
    respelled = {line.replace(key, "", 1): key for line in added if (key := _bare_key(line))}
    keys = [
        (key, line, above, number)
        for number, (line, above) in enumerate(zip(old, _enclosing(old), strict=True), 1)
        if number not in bodies and (key := _bare_key(line))
    ]
    # Two literals may have the same line, so each is known with the line that opens it.
    remaining = set(zip(new, _enclosing(new), strict=True))
    kept = {key for key, line, above, _ in keys if (line, above) in remaining}
    rewritten = set(map(_bare_key, added))
    found = []
    for key, line, above, number in keys:
        is_gone = line not in new_lines or (above in new_lines and (line, above) not in remaining)
        if is_gone and key not in rewritten:
            successor = respelled.get(line.replace(key, "", 1), "")
            found.append(LostKey(key, _bare_key(above), successor, True, True, number, key in kept))
    return found


def _bare_key(line: str) -> str:
    match = re.match(_BARE_KEY, line[:_LONGEST_LINE])
    return match["key"] if match else ""


def _blanks(line: str, is_source: bool) -> Iterator[tuple[tuple[str, str], str]]:
    """A line's key, and in source its quoted names, each with the text before and after it."""
    key = key_of(line, is_source)
    spans = [match.span() for match in re.finditer(_STRING, line)] if is_source else []
    if key and not is_source:
        start = re.search(rf"(?<![\w-]){re.escape(key)}(?![\w-])", line)
        spans += [start.span()] if start else []
    for low, high in spans:
        yield (line[:low], line[high:]), line[low:high]


def _enclosing(lines: Sequence[str]) -> Iterator[str]:
    """For each line, the nearest line above that is indented less."""
    above: list[tuple[int, str]] = []
    for line in lines:
        indent = len(line) - len(line.lstrip())
        while line.strip() and above and above[-1][0] >= indent:
            above.pop()
        yield above[-1][1] if above else ""
        if line.strip():
            above.append((indent, line))
