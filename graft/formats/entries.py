"""JSON and YAML as nested entries with their places, for the formats that are written in them."""

import json

from tree_sitter import Node

from graft.model.tuples import NamedTuple

_MAPPINGS = frozenset({"object", "block_mapping", "flow_mapping"})
_SEQUENCES = frozenset({"array", "block_sequence", "flow_sequence"})
_PAIRS = frozenset({"pair", "block_mapping_pair", "flow_pair"})
_WRAPPERS = frozenset({"stream", "document", "block_node", "flow_node", "block_sequence_item"})
_DECORATIONS = frozenset({"comment", "anchor", "tag", "yaml_directive"})


class Entry(NamedTuple):
    key: str
    spelling: str
    """The key between its quotes, with its escapes."""
    start: int
    end: int
    value: Node | None


def _contents(node: Node | None) -> list[Node]:
    """What a node holds, without what only wraps that. The parser's errors wrap too."""
    if node is None or node.type in _DECORATIONS:
        return []
    if node.type not in _WRAPPERS and not node.is_error:
        return [node]
    return [each for child in node.named_children for each in _contents(child)]


def entries(node: Node | None, text: bytes) -> list[Entry]:
    """Those of a mapping, or of each in a stream of documents. Anything else has none."""
    found = []
    for held in _contents(node):
        parts = held.named_children if held.type in _MAPPINGS else [held]
        for pair in (each for part in parts for each in _contents(part) if each.type in _PAIRS):
            if key := pair.child_by_field_name("key"):
                end = pair.start_byte + len(text[pair.start_byte : pair.end_byte].rstrip())
                place = (pair.start_byte, end)
                found.append(Entry(*_scalar(key, text), *place, pair.child_by_field_name("value")))
    return found


def items(node: Node | None, text: bytes) -> list[Entry]:
    """Those of a sequence, each as a key without a value."""
    sequences = (held for held in _contents(node) if held.type in _SEQUENCES)
    return [
        Entry(*_scalar(item, text), item.start_byte, item.end_byte, None)
        for sequence in sequences
        for child in sequence.named_children
        for item in _contents(child)
    ]


def is_alias(node: Node | None) -> bool:
    """Whether a YAML value repeats another."""
    return any(held.type == "alias" for held in _contents(node))


def _scalar(node: Node, text: bytes) -> tuple[str, str]:
    source = text[node.start_byte : node.end_byte].decode(errors="replace")
    if not source.startswith(("'", '"')):
        return source, source
    spelling = source[1:-1]
    if source.startswith("'") or "\\" not in source:
        return spelling.replace("''", "'") if source.startswith("'") else spelling, spelling
    try:
        return json.loads(source).encode(errors="replace").decode(), spelling
    except ValueError:
        return spelling, spelling
