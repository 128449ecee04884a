"""Reading the attributes and associations that queries, forms and strong parameters name."""

import re

from graft.frameworks.rails.macros import ASSOCIATIONS, ATTRIBUTE
from graft.frameworks.rails.supplied import words
from graft.languages.recorder import Details, Recorder
from graft.model import facts as f
from graft.model.calls import Argument, Call
from graft.model.patterns import lazy_pattern
from graft.model.records import HOLE, written

FRAGMENT = "sql fragment"

_CONDITIONS = (
    r"where|rewhere|not|find_by!?|find_sole_by|exists\?|delete_by|destroy_by|having|update_all"
    r"|update_columns|insert!?|upsert|order|reorder|increment_counter|decrement_counter"
)
_ASSIGNING = (
    r"new|build|create!?|update!?|assign_attributes|find_or_(?:create|initialize)_by!?"
    r"|create_or_find_by!?|first_or_(?:create!?|initialize)|create_with"
)
_LISTING = r"select|reselect|pluck|pick|group|order|reorder|sum|average|minimum|maximum|count|touch"
_FIRST = (
    r"update_column|update_attribute|(?:increment|decrement|toggle)!|(?:read|write)_attribute"
    r"|(?:in|de)crement_counter|in_order_of"
)
_JOINING = r"includes|preload|eager_load|joins|left_(?:outer_)?joins|missing|associated"
_FIELDS = (
    r"(?:text|password|email|hidden|number|url|date|time|datetime|file|search|phone|color)_field"
    r"|text_?area|check_?box|radio_button|collection_(?:select|check_?boxes)|rich_text_?area|input"
)
_FORMS = r"form_with|form_for|simple_form_for"
QUERY_CALLS = "|".join(
    (_CONDITIONS, _ASSIGNING, _LISTING, _FIRST, _JOINING, _FIELDS, _FORMS, "permit|expect")
)

_SQL_STRING = lazy_pattern(r"'[^']*'")
_SQL_NAME = lazy_pattern(
    r"(?<![\w:.@])[`\"]?(?:([a-z_]\w*)[`\"]?\.[`\"]?)?([a-z_]\w*)\b(?!\s*\(|\.)"
)
_SQL_WORDS = frozenset(
    words("""and or not null is in like ilike between asc desc as on distinct true false case when
    then else end nulls first last join inner left right outer cross full exists interval""")
)


def read_query(call: Call, file: Recorder) -> None:
    name = call.name
    if not (call.args or call.pairs):
        return
    if name in ("permit", "expect"):
        _permitted(call, file)
        return
    if (form := _form_of(call)) is not None:
        _use_all(file, call.args[:1], {"receiver": form.expr, "read": "yes"})
        return
    if not (receiver := _receiver(call, file)):
        return
    if re.fullmatch(_JOINING, name):
        _associations(file, receiver, "", call.args, call.pairs)
    elif re.fullmatch(_ASSIGNING, name):
        if not call.args:
            use_assigned(call, file, receiver["receiver"])
    elif re.fullmatch(_CONDITIONS, name):
        _conditions(file, receiver, call.pairs)
    if re.fullmatch(_LISTING, name):
        _use_all(file, call.args, receiver)
    elif re.fullmatch(_FIRST, name):
        _use_all(file, call.args[:1], receiver)
    if re.fullmatch(f"where|not|having|joins|update_all|find_by!?|{_LISTING}", name):
        _fragments(call, file, receiver)


def use_assigned(call: Call, file: Recorder, model: int) -> None:
    """The keywords of a call that gives a record its attributes."""
    _use_all(file, [key for key, _ in call.pairs], {"receiver": model, "assigned": "yes"})


def _receiver(call: Call, file: Recorder) -> dict[str, int]:
    code = file.code
    if call.receiver:
        if call.receiver.expr in (f.OPAQUE, f.NOTHING) or call.receiver.items:
            return {}
        chain = [call.receiver.call, *call.earlier()]
        first = next((each for each in reversed(chain) if each), None)
        if not (first and first.receiver is None and _association_of(call)):
            return {"receiver": call.receiver.expr}
    owner = next((each for each in code.around() if each.kind in ("class", "module")), None)
    if owner is None:
        return {}
    own = code.this(code.definition(owner))
    if association := _association_of(call):
        return {"receiver": code.expr(f.CALL, code.member(own, association), 0)}
    return {"receiver": own}


def _association_of(call: Call) -> str | None:
    """The lambda of an association is a query of its records."""
    return call.parent.string(0) if call.parent and call.parent.name in ASSOCIATIONS else None


def _use_all(file: Recorder, arguments: list[Argument], details: Details) -> None:
    for item in (item for given in arguments for item in given.each):
        table, _, name = (item.string or "").rpartition(".")
        if name.isidentifier() and (not table or table.isidentifier()):
            file.use_key(ATTRIBUTE, name, line=item.line, details={**details, "table": table})


def _conditions(file: Recorder, details: Details, pairs: list[tuple[Argument, Argument]]) -> None:
    for key, value in pairs:
        if value.pairs and key.string:
            inner = [each for each, _ in value.pairs]
            _use_all(file, inner, {**details, "through": key.string})
        else:
            _use_all(file, [key], details)


def _associations(
    file: Recorder,
    details: Details,
    through: str,
    items: list[Argument],
    pairs: list[tuple[Argument, Argument]],
) -> None:
    """`includes(:user, taggings: :tag)`."""
    _use_all(file, [*items, *(key for key, _ in pairs)], {**details, "through": through})
    for item in items:
        if item.pairs or item.items:
            _associations(file, details, through, [e for e in item.items if e.pairs], item.pairs)
    for key, value in pairs:
        if key.string:
            _associations(file, details, f"{through} {key.string}".strip(), [value], [])


def _fragments(call: Call, file: Recorder, details: Details) -> None:
    """A piece of SQL is no statement. Its names are columns if the table is sure."""
    for given in call.args if re.fullmatch(_LISTING, call.name) else call.args[:1]:
        text = _SQL_STRING.sub("", written(given.text)) if given.is_text else ""
        if re.fullmatch(r"[\w.]*", text):
            continue
        has_others = re.search(r"(?i)\b(select|join)\b", text)
        start, end, *_ = given.span
        for table, name in dict.fromkeys(_SQL_NAME.findall(text.replace(HOLE, "@"))):
            if name not in _SQL_WORDS and (table or not has_others):
                spelled = re.compile(rb"\b%s\b" % name.encode()).search(file.text, start, end)
                if spelled:
                    line = file.line_at(spelled.start())
                    file.use_key(FRAGMENT, name, line=line, details={**details, "table": table})


def _form_of(call: Call) -> Argument | None:
    """The record of the form whose builder a field's helper is called on."""
    if not (call.receiver and re.fullmatch(f"{_FIELDS}|select", call.name)):
        return None
    form = next((each for each in call.around() if re.fullmatch(_FORMS, each.name)), None)
    if form is None or form.block is None or not _is_parameter(call.receiver):
        return None
    model = form.argument(0, "model")
    return model and model.each[-1]


def _is_parameter(builder: Argument) -> bool:
    """By custom. A nested builder has another name, and another record."""
    return builder.spelling in ("f", "form")


def _permitted(call: Call, file: Recorder) -> None:
    """The model is the one that the parameters are named after."""
    earlier = call.receiver and call.receiver.call
    if earlier and earlier.name in ("require", "fetch") and earlier.receiver:
        if earlier.receiver.spelling == "params":
            listed = [*call.args, *(key for key, _ in call.pairs)]
            _use_all(file, listed, {"model": earlier.string(0) or HOLE, "assigned": "yes"})
    elif call.name == "expect" and call.receiver and call.receiver.spelling == "params":
        for model, names in call.keywords.items():
            _use_all(file, names.items, {"model": model, "assigned": "yes"})
