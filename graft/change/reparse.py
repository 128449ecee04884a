"""The syntax tree of one side of an edit, from that of the other side."""

from tree_sitter import Tree

from graft.extract.parse import parse_after, parse_with


def reparse(text: bytes, grammar: str, known_text: bytes, known: Tree) -> Tree:
    """What `parse_with` gives, at the cost of the stretch in which the two texts differ."""
    start = _shared_prefix(text, known_text)
    suffix = _shared_prefix(text[start:][::-1], known_text[start:][::-1])
    old_end, new_end = len(known_text) - suffix, len(text) - suffix
    edited = known.copy()
    edited.edit(
        start_byte=start,
        old_end_byte=old_end,
        new_end_byte=new_end,
        start_point=_point(text, start),
        old_end_point=_point(known_text, old_end),
        new_end_point=_point(text, new_end),
    )
    tree = parse_after(text, grammar, edited)
    # How the parser recovers from an error depends on what it could reuse.
    return parse_with(text, grammar) if tree.root_node.has_error else tree


def _shared_prefix(ours: bytes, theirs: bytes) -> int:
    low, high = 0, min(len(ours), len(theirs))
    while low < high:
        middle = (low + high + 1) // 2
        low, high = (middle, high) if ours[low:middle] == theirs[low:middle] else (low, middle - 1)
    return low


def _point(text: bytes, offset: int) -> tuple[int, int]:
    return text.count(b"\n", 0, offset), offset - text.rfind(b"\n", 0, offset) - 1
