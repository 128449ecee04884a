"""Reading `db/schema.rb`, and the settings that say which table a model has."""

from graft.frameworks.rails.macros import SETTING
from graft.languages.recorder import Recorder
from graft.model import facts as f
from graft.model.calls import Call
from graft.model.patterns import lazy_pattern
from graft.model.records import HOLE

TABLE, COLUMN = "table", "column"
SCHEMA_CALLS = "define|create_table|create_view"
MODEL_SETTINGS = "table_name|table_name_prefix|abstract_class|primary_key"

_COLUMN = lazy_pattern(rb"""(?m)^[ \t]*\w+\.(\w+)[ (]+(?:["']|:)(\w+).*""")
_NO_COLUMN = lazy_pattern(rb"index|foreign_key|\w+_constraint")
_PREFIX = lazy_pattern(rb"""[\s=]*["'](\w*)["']""")


def read_table(call: Call, file: Recorder) -> None:
    """Rails writes the file, with one column to a line."""
    schema = next((each.receiver for each in call.around() if each.name == "define"), None)
    name = call.string(0)
    if not (name and schema and schema.spelling.lstrip(":").startswith("ActiveRecord::Schema")):
        return
    name = name.rpartition(".")[2]
    details = {"view": "yes" * (call.name == "create_view")}
    table = file.declare(TABLE, name, details=details, is_sure=True)
    start, end, *_ = call.block.span if call.block else (0, 0)
    with table:
        for match in _COLUMN.finditer(file.text, start, end):
            if not _NO_COLUMN.fullmatch(match[1]):
                span = file.span(file.text.rfind(b" ", 0, match.start(1)) + 1, match.end())
                column = match[2].decode()
                symbol = file.declare(COLUMN, column, span=span, is_member=True, is_sure=True)
                symbol.value = f.OPAQUE


def read_setting(call: Call, file: Recorder) -> None:
    """`self.table_name = "flock"`."""
    if call.receiver and call.receiver.spelling == "self" and call.owner != f.FILE:
        given = call.args[0]
        value = given.string or (given.spelling if given.spelling in ("true", "false") else HOLE)
        file.note(SETTING, call.name, details={"value": value})


def read_overrides(file: Recorder) -> None:
    """The same settings as class methods, which is how a namespace gives its prefix."""
    for symbol in file.symbols if file.holds(b"table_name") else ():
        if symbol.flags & f.STATIC and symbol.short in ("table_name", "table_name_prefix"):
            match = _PREFIX.match(file.text, symbol.signature[1], symbol.end)
            file.code.owner = symbol.parent
            value = match[1].decode() if match else HOLE
            file.note(SETTING, symbol.short, line=symbol.line, details={"value": value})
