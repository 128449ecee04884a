"""What one file asks of Prisma's client, itself or through a function of the project."""

import re

from graft.formats.prisma import FIELD_USE, ROWS, TYPE_USE
from graft.frameworks.prisma.arguments import (
    ARGUMENTS,
    CLAUSES,
    fields_in,
)
from graft.languages.builder import Draft
from graft.languages.nesting import Nesting
from graft.languages.recorder import Details, Recorder
from graft.model import facts as f
from graft.model.calls import Argument, Call
from graft.model.patterns import lazy_pattern

TAKES = "prisma parameter"
"""A note that a function hands a parameter on to the client."""
FINDERS = "find(?:Unique|First)(?:OrThrow)?|findMany|(?:create|update)ManyAndReturn|upsert"
METHODS = f"{FINDERS}|(?:create|update|delete)(?:Many)?|count|aggregate|groupBy"

_OPTIONS = frozenset({*CLAUSES, "by", "distinct", "take", "skip", "skipDuplicates"})
_DELEGATE = lazy_pattern(r"(?s)(.+?)\s*(?:\??\.\s*([a-z]\w*)|\[(\w+)\])")
_CLIENT = lazy_pattern(r"(?i)prisma|(?:^|\.)_?(?:db|tx|trx|transaction)$")
_ARGUMENTS_TYPE = lazy_pattern(
    rb"\bPrisma\.([A-Z]\w*?)(?:Find|Create|Update|Upsert|Delete|Count|GroupBy|Aggregate|Default)"
    rb"(?:Unique|First|Many)?(?:OrThrow)?Args\b"
)
_PARAMETER = lazy_pattern(rb"(\w+)\??:\s*(?:\w+<)?$")


def read_call(call: Call, file: Recorder) -> None:
    delegate = call.receiver and _DELEGATE.fullmatch(call.receiver.spelling)
    if not (delegate and re.fullmatch(METHODS, call.name)):
        _read_wrapped(call, file)
        return
    given = call.argument(0)
    keys = set(given.entries) if given else set()
    is_telling = re.fullmatch(FINDERS, call.name) or _CLIENT.search(delegate[1])
    if not (is_telling or (keys and keys <= _OPTIONS)):
        return
    if not (model := delegate[2]):
        _note_parameters(call, file, {"model at": _position(file, call.owner, delegate[3])})
        return
    assert call.receiver
    file.use_key(TYPE_USE, model, line=call.receiver.span.end_line)
    if re.fullmatch(FINDERS, call.name):
        file.result(ROWS, model, {"promised": "yes", "many": "yes" * ("Many" in call.name)})
    if given:
        _use_fields(file, given, {"model": model})
        _note_parameters(call, file, {"model": model})


def _use_fields(file: Recorder, given: Argument, details: Details) -> None:
    for path, name, line in fields_in(given, ARGUMENTS):
        file.use_key(FIELD_USE, name, line=line, details={**details, "path": " ".join(path)})


def _read_wrapped(call: Call, file: Recorder) -> None:
    """Arguments that have the client's shape, given to some other function."""
    for position, given in enumerate(call.args[:3]):
        details: Details = {"at": str(position), "first": call.string(0)}
        if not CLAUSES.keys().isdisjoint(given.entries) and set(given.entries) <= _OPTIONS:
            _use_fields(file, given, details)
            if taken := _handed_on(file, call.owner, given):
                file.note(TAKES, taken, details=details)


def _position(file: Recorder, owner: int, name: str) -> str:
    params = (file.symbols[owner].params if owner != f.FILE else None) or ()
    return next((str(at) for at, param in enumerate(params) if param[0] == name), "")


def _handed_on(file: Recorder, owner: int, given: Argument) -> str:
    """The position of the parameter that an argument is, or starts as a copy of."""
    copied = re.compile(rb"\{\s*\.\.\.(\w+)\s*[,}]").match(file.text, given.span.start)
    return _position(file, owner, copied[1].decode() if copied else given.spelling)


def _note_parameters(call: Call, file: Recorder, model: Details) -> None:
    if (given := call.argument(0)) and (taken := _handed_on(file, call.owner, given)):
        file.note(TAKES, taken, details=model)


def read_types(file: Recorder) -> None:
    """A type such as `Prisma.HenFindManyArgs` says which model a parameter is for."""
    nesting = Nesting(file.symbols)
    for found in _ARGUMENTS_TYPE.finditer(file.text) if file.holds(b"Prisma.") else ():
        model, line = found[1].decode(), file.line_at(found.start())
        file.code.owner = owner = nesting.innermost(found.start())
        file.use_key(TYPE_USE, model, line=line)
        named = _PARAMETER.search(file.text, max(found.start() - 80, 0), found.start())
        is_parameter = owner != f.FILE and _is_in_signature(file.symbols[owner], found.start())
        if named and is_parameter and (position := _position(file, owner, named[1].decode())):
            file.note(TAKES, position, line=line, details={"model": model})
    file.code.owner = f.FILE


def _is_in_signature(symbol: Draft, offset: int) -> bool:
    return symbol.signature[0] <= offset < symbol.signature[1]
