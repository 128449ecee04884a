"""Running frameworks and formats over one blob."""

from tree_sitter import Node

from graft.extract.listeners import Audience
from graft.extract.parse import parse_with
from graft.extract.word_keys import words_of
from graft.languages import formats_of
from graft.languages.recorder import Recorder
from graft.languages.walker import Walker
from graft.model.credentials import mask
from graft.model.facts import FILE
from graft.model.records import Record, Text, expressions_in


def records_of(code: Walker, root: Node, audience: Audience) -> list[Record]:
    """After the walk. It also adds the symbols and uses that frameworks and formats declare."""
    text, dialect = code.text, code.dialect
    calls = code.sites.finish(root, text)
    file = Recorder(code, text, dialect, lambda grammar: parse_with(text, grammar).root_node)
    for name, framework, heard in audience.shares(calls, text, code.characters):
        file.framework, file.calls = name, heard
        for call in heard:
            file.call, code.owner = call, call.owner
            framework.extract(call, file)
        file.call, code.owner = None, FILE
        framework.extract_file(file)
    for module in formats_of(dialect):
        file.framework, file.calls, code.owner = module.FRAMEWORK, [], FILE
        module.read(file)
    records = file.finish(code.sites.records)
    code.needed.update(*map(expressions_in, records))
    return records


def without_credentials(records: list[Record], text: bytes) -> list[Record]:
    """Records are shared, so a string with a masked word becomes a piece that is not known."""
    secret = words_of(text) - words_of(mask(text))

    def cleaned(parts: Text) -> Text:
        return tuple(
            part if isinstance(part, int) or secret.isdisjoint(words_of(part.encode())) else 0
            for part in parts
        )

    return [
        record._replace(
            key=cleaned(record.key),
            details=tuple((name, cleaned(parts)) for name, parts in record.details),
        )
        for record in records
    ]
