"""What one file says of SQLAlchemy's models: tables, columns, relations and the names in them."""

import re

from graft.frameworks.core.classes import class_around
from graft.languages.builder import Draft
from graft.languages.recorder import Detail, Recorder
from graft.model import facts as f
from graft.model.calls import DECORATOR, Argument, Call
from graft.model.facts import FILE
from graft.model.patterns import lazy_pattern

MODELS = "sqlalchemy.models"
QUERY = f"{MODELS}:Query"
"""A query, a statement, a result or a collection. Its arguments are its items and its subject."""
CLASS, TABLE_NAME, COLUMN, RELATION, TABLE = "class", "table name", "column", "relation", "table"
BASE, HOOK = "base", "hook"
MODEL_USE, TABLE_USE, COLUMN_USE, ATTRIBUTE_USE = (
    "model",
    "model table",
    "model column",
    "attribute",
)

COLUMNS = ("Column", "mapped_column")
RELATIONS = ("relationship", "Relationship", "relation", "dynamic_loader")
BASES = ("declarative_base", "generate_base", "SQLAlchemy")
CONSTRAINTS = ("UniqueConstraint", "Index", "PrimaryKeyConstraint", "ForeignKeyConstraint")
_EXPRESSIONS = ("primaryjoin", "secondaryjoin", "foreign_keys", "order_by", "remote_side")
_ATTRIBUTE = lazy_pattern(r"\b([A-Z]\w*)\.([A-Za-z_]\w*)")
_MAPPED = lazy_pattern(rb"\w+\s*:\s*[\"']?(?:\w+\.)*(WriteOnly|Dynamic)?Mapped\[")
_COLLECTION = lazy_pattern(rb"(?i)\b(?:list|set|sequence|writeonlymapped|dynamicmapped)\[")
_TYPE_NAME = lazy_pattern(rb"[A-Z]\w*(?=[\"'\]\s|]*(?:\| *None)?[\"'\]\s]*$)")


def read_call(call: Call, file: Recorder) -> None:
    name = call.name
    if name == "__tablename__":
        file.note(TABLE_NAME, call.args[0])
    elif call.form == DECORATOR:
        _decorator(call, file)
    elif name in BASES:
        own = call.argument(None, "cls", "model_class")
        file.result(name)
        file.note(BASE, "", details={"class": own and own.expr})
    elif name == "Table":
        _table(call, file)
    elif name == "ForeignKey":
        _foreign_key(call.argument(0, "column"), file)
    elif name == "Field":
        _foreign_key(call.argument(None, "foreign_key"), file)
    elif name in CONSTRAINTS and class_around(file):
        _constraint(call, file)
    elif name == "association_proxy" and call.args and (owner := class_around(file)):
        file.use_key(ATTRIBUTE_USE, call.args[0], details={"on": file.code.definition(owner)})


def read_classes(file: Recorder) -> None:
    """Once all of a class's attributes are known."""
    calls = {(call.owner, call.assigned): call for call in file.calls if call.assigned}
    for symbol in file.symbols[:]:
        file.call, file.code.owner = None, symbol.index
        if symbol.kind == "class":
            heading = file.text[slice(*symbol.signature)]
            if b"(" in heading or symbol.flags & f.WRAPPED:
                is_table = re.search(rb"\btable ?= ?True", heading)
                file.note(CLASS, "", line=symbol.line, details={"is_table": is_table and "yes"})
        elif (
            symbol.kind in f.VALUE_KINDS and symbol.parent != FILE and not symbol.flags & f.ASSIGNED
        ):
            _attribute(symbol, calls.get((symbol.parent, symbol.short)), file)


def _attribute(field: Draft, call: Call | None, file: Recorder) -> None:
    code, mapped = file.code, _MAPPED.match(file.text, field.start)
    held = code.exprs[field.value]
    if mapped and held[f.OP] == f.INSTANCE and len(held) == 3:
        code.retype(field, held[-1])
    if call and call.name in RELATIONS:
        _relation(field, call, file)
    elif call and call.name in COLUMNS:
        file.note(
            COLUMN, call.string(0, "name") or field.short, line=field.line, details=_keyed(call)
        )
    elif call and call.name == "Field":
        file.note(COLUMN, field.short, line=field.line, details=_keyed(call))
    elif mapped and not re.search(rb"_property\(|synonym\(", file.text[field.start : field.end]):
        file.note(COLUMN, field.short, line=field.line)


def _keyed(column: Call) -> dict[str, Detail]:
    keys = (each.call for each in column.args if each.call and each.call.name == "ForeignKey")
    given = next((each.argument(0, "column") for each in keys), None)
    return {"refers": given.spelling.strip("\"'") if given else None}


def _relation(field: Draft, call: Call, file: Recorder) -> None:
    annotation = file.text[field.start : call.span.start].partition(b":")[2].rstrip(b"= (\n")
    annotation = re.sub(rb"\s*=\s*[\w.]*$", b"", annotation)
    target, named = call.argument(0, "argument"), _TYPE_NAME.search(annotation)
    is_listed = call.argument(None, "uselist")
    if annotation or is_listed:
        is_many = _COLLECTION.search(annotation) or (is_listed and is_listed.spelling == "True")
        shape = "dict" if b"dict[" in annotation.lower() else "many" if is_many else "one"
    else:
        shape = "many" if "secondary" in call.keywords else "one" * ("remote_side" in call.keywords)
    reverse = call.argument(None, "backref")
    made = reverse and reverse.call
    is_single = made and (one := made.argument(None, "uselist")) and one.spelling == "False"
    details: dict[str, Detail] = {
        "to": (target and not target.string and target.expr) or (annotation and field.value) or 0,
        "shape": shape,
        "backref": made.argument(0, "name") if made else reverse,
        "is_shared": "yes" * ("secondary" in call.keywords),
        "is_single": "yes" * bool(is_single or (made and "remote_side" in made.keywords)),
    }
    key = (target and target.string) or (named[0].decode() if named and not target else "")
    file.note(RELATION, key, line=field.line, details=details)
    if shape != "dict":
        file.code.retype(field, file.computed(RELATION, line=field.line, otherwise=field.value))
    if target and target.string:
        file.use_key(MODEL_USE, target)
    if other := call.argument(None, "back_populates"):
        file.use_key(ATTRIBUTE_USE, other, details={"is_far": "yes"})
    if (secondary := call.argument(None, "secondary")) and secondary.string:
        file.use_key(TABLE_USE, secondary)
    for given in filter(None, (call.argument(None, each) for each in _EXPRESSIONS)):
        for text, line in (pair for each in given.each for pair in each.texts):
            for model, name in _ATTRIBUTE.findall(text[0] if isinstance(text[0], str) else ""):
                file.use_key(MODEL_USE, model, line=line)
                file.use_key(ATTRIBUTE_USE, name, line=line, details={"model": model})


def _foreign_key(given: Argument | None, file: Recorder) -> None:
    *_, table, column = ("", "", *((given and given.string) or "").split("."))
    if given and table:
        file.use_key(TABLE_USE, table, line=given.line)
        file.use_key(COLUMN_USE, column, line=given.line, details={"table": table})


def _constraint(call: Call, file: Recorder) -> None:
    on = {"on": file.code.definition(file.symbols[call.owner])}
    if call.name == "ForeignKeyConstraint":
        own = call.args[0].items if call.args else []
        for far in call.args[1].items if len(call.args) > 1 else ():
            _foreign_key(far, file)
    else:
        own = call.args[call.name == "Index" :]
    for given in own:
        if given.string and given.string.isidentifier():
            file.use_key(COLUMN_USE, given, details=on)


def _table(call: Call, file: Recorder) -> None:
    if not (name := call.string(0, "name")):
        return
    is_reflected = any(keyword.startswith("autoload") for keyword in call.keywords)
    table = file.declare(TABLE, name, details={"is_open": "yes" * is_reflected})
    file.result(TABLE, details={"table": file.code.definition(table)})
    file.code.owner = table.index
    for given in call.args[1:]:
        if given.call and given.call.name == "Column" and (own := given.call.string(0, "name")):
            file.declare(COLUMN, own, span=given.span, is_member=True)


def _decorator(call: Call, file: Recorder) -> None:
    subject = file.symbols[call.subject]
    file.code.owner = subject.index
    if call.name == "as_declarative":
        file.note(BASE, "", details={"is_subject": "yes"})
        return
    file.note(HOOK, call.name)
    if call.name == "validates" and subject.parent != FILE:
        on = {"on": file.code.definition(file.symbols[subject.parent])}
        for given in call.args:
            file.use_key(ATTRIBUTE_USE, given, details=on)
