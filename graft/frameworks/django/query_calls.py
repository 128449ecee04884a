"""Where a file names fields: in queries, and in the classes that describe a model."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence

from graft.frameworks.django.project import class_around
from graft.languages.builder import Draft
from graft.languages.plain.django import words
from graft.languages.recorder import Details, Recorder
from graft.model import facts as f
from graft.model.calls import ASSIGNMENT, DECORATOR, STRING, Argument, Call
from graft.model.facts import FILE

FIELD, ADMIN = "field", "admin"
_BY_KEYWORD = words(
    "filter exclude get create update get_or_create update_or_create aget acreate aupdate "
    "aget_or_create aupdate_or_create get_object_or_404 aget_object_or_404 get_list_or_404"
)
_BY_STRING = words(
    "order_by values values_list only defer select_related prefetch_related distinct latest "
    "earliest"
)
_BY_LIST = {"save": "update_fields", "asave": "update_fields"} | dict.fromkeys(
    ("bulk_update", "refresh_from_db"), "fields"
)
_QUERIES = _BY_KEYWORD | _BY_STRING | {"annotate", "alias", "aggregate", "aaggregate"}
_EXPRESSIONS = words(
    """F OuterRef Prefetch Count Sum Avg Min Max Coalesce Concat Lower Upper Length Cast Greatest
    Least ArrayAgg TruncDate TruncDay TruncWeek TruncMonth TruncYear"""
)
_CONSTRAINTS = words("Index UniqueConstraint CheckConstraint")
_OPTIONS = words(
    """fields exclude fieldsets add_fieldsets ordering unique_together get_latest_by
    order_with_respect_to list_display list_display_links list_editable list_filter
    list_select_related search_fields readonly_fields raw_id_fields autocomplete_fields
    filter_horizontal filter_vertical date_hierarchy prepopulated_fields actions read_only_fields
    filterset_fields ordering_fields lookup_field slug_field USERNAME_FIELD REQUIRED_FIELDS"""
)
_NO_FIELDS = words("pk defaults create_defaults then output_field")
_COMPARISONS = words(
    """exact iexact contains icontains in gt gte lt lte startswith istartswith endswith iendswith
    range isnull regex iregex"""
)
_MOST_STEPS = 8
_HINTS = words("extra_kwargs widgets labels help_texts error_messages field_classes")
"""Options of a `Meta` in which a name that means nothing raises no error."""
_CHECKS = {"clean": b"Form", "validate": b"Serializer"}

KEYWORD_CALLS = "|".join(sorted({*_QUERIES, *_BY_LIST, *_EXPRESSIONS, *_CONSTRAINTS, "Q", "When"}))
ASSIGNMENTS = "|".join(sorted(_OPTIONS | _HINTS))


def read(file: Recorder) -> None:
    holders: dict[tuple[int, str], Call] = {}
    for call in reversed(file.calls):
        file.call, file.code.owner = call, call.owner
        if call.form == ASSIGNMENT:
            _option(call, file)
        elif call.form == STRING:
            _form_entry(call, file)
        elif call.name == "register":
            _register(call, file)
        elif call.name == "SerializerMethodField":
            method = call.string(0, "method_name") or f"get_{call.assigned}"
            if owner := class_around(file):
                _use(method, call.line, _on_class(owner, file), file)
        elif call.name in _QUERIES or call.name in _BY_LIST:
            names = re.findall(r"\w+", " ".join(each.spelling for each in call.args))
            holders.update({(call.owner, name): call for name in names})
            _query(call, file)
        elif call.name in (*_EXPRESSIONS, *_CONSTRAINTS, "Q", "When"):
            _expression(call, holders, file)
        else:
            _declared_field(call, file)
    file.call = None
    for symbol in file.symbols[:]:
        if symbol.parent != FILE and file.symbols[symbol.parent].kind == "class":
            _member(symbol, file.symbols[symbol.parent], file)


def _use(lookup: str, line: int, on: Details, file: Recorder) -> None:
    """One use for each step of a lookup such as `coop__name__in`."""
    steps = lookup.lstrip("-^=@$").split("__")
    if len(steps) <= _MOST_STEPS and all(step.isidentifier() for step in steps):
        for position, step in enumerate(steps):
            if step not in _NO_FIELDS and not (position and step in _COMPARISONS):
                before = " ".join(steps[:position])
                file.use_key(FIELD, step, line=line, details={**on, "before": before})


def _use_all(given: Iterable[Argument], on: Details, file: Recorder) -> None:
    for each in given:
        for text, line in each.texts:
            if len(text) == 1 and isinstance(text[0], str):
                _use(text[0], line, on, file)


def _subject(query: Call) -> Details | None:
    given = query.argument(0, "klass") if query.name.endswith("_404") else query.receiver
    is_lenient = query.name.endswith(("create", "prefetch_related"))
    return {"on": given.expr, "any": "yes" * is_lenient} if given else None


def _is_no_condition(given: Argument) -> bool:
    return given.is_text or bool(re.search(r"(?i)url|path|key|\.", given.spelling))


def _query(call: Call, file: Recorder) -> None:
    if (on := _subject(call)) is None:
        return
    if call.name in _BY_KEYWORD:
        # A client's or a dictionary's method of that name takes other arguments than `Q`.
        if call.name in ("get", "update", "create") and any(map(_is_no_condition, call.args)):
            return
        defaults = [call.keywords[k] for k in ("defaults", "create_defaults") if k in call.keywords]
        pairs = [*call.pairs, *(pair for each in defaults for pair in each.pairs)]
        _use_all((key for key, _ in pairs), on, file)
    elif call.name in _BY_STRING:
        _use_all(call.args, on, file)
    elif call.name in _BY_LIST:
        listed = call.argument(1 if call.name == "bulk_update" else None, _BY_LIST[call.name])
        _use_all(listed.items if listed else (), on, file)


def _expression(call: Call, holders: Mapping[tuple[int, str], Call], file: Recorder) -> None:
    """`Q`, `F` and the like belong to the query around them, or to the one that is given them."""
    queries = [each for each in call.around() if each.name in _QUERIES]
    if not queries:
        before = file.text[max(call.span.start - 600, 0) : call.span.start].rpartition(b"\n\n")[2]
        variables = re.findall(rb"(?m)^ *(?:(\w+) [|&]?= |return\b)", before)
        holder = holders.get((call.owner, variables[-1].decode())) if variables else None
        queries = [holder] if holder else []
    queries = queries[call.name == "OuterRef" :]
    owner = class_around(file)
    if owner and owner.short == "Meta":
        on: Details | None = _on_class(owner, file)
    else:
        on = _subject(queries[0]) if queries else {} if file.holds(b"django") else None
    if on is None:
        return
    if call.name in ("Q", "When"):
        _use_all((key for key, _ in call.pairs if key.spelling[:1] != "_"), on, file)
    elif call.name in _CONSTRAINTS:
        _use_all(call.keywords["fields"].items if "fields" in call.keywords else (), on, file)
    else:
        _use_all(call.args[:1] if call.name == "Prefetch" else call.args, on, file)


def _on_class(owner: Draft, file: Recorder) -> Details:
    return {"class": file.code.definition(owner), "any": "yes"}


def _option(call: Call, file: Recorder) -> None:
    if (owner := class_around(file)) and not call.receiver:
        value = call.args[0]
        named: Iterable[Argument] = _strings(value)
        if call.name.endswith("fieldsets"):
            sections = (part.entries for section in value.items for part in section.items)
            named = (s for each in sections if "fields" in each for s in _strings(each["fields"]))
        if call.name not in _HINTS:
            _use_all(named, _on_class(owner, file), file)
        elif owner.short == "Meta":
            _use_all(named, {**_on_class(owner, file), "is_hint": "yes"}, file)


def _strings(value: Argument) -> Iterator[Argument]:
    yield from [value] * (value.string not in (None, "delete_selected"))
    parts: Sequence[Argument] = [*value.items, *(key for key, _ in value.pairs)]
    for part in parts:
        yield from _strings(part)


def _register(call: Call, file: Recorder) -> None:
    if call.form == DECORATOR:
        admin, models = file.code.definition(file.symbols[call.subject]), call.args
    else:
        given = call.argument(1, "admin_class")
        admin, models = given.expr if given else 0, call.args[0].each if call.args else []
    for model in models if admin and file.holds(b"admin") else ():
        file.note(ADMIN, "", details={"model": model.expr, "class": admin})


def _declared_field(call: Call, file: Recorder) -> None:
    """A serializer's field or a filter, which may stand for another member than its namesake."""
    if not (owner := class_around(file)):
        return
    on = _on_class(owner, file)
    if given := call.argument(None, "source", "field_name"):
        lookup = (given.string or "").replace(".", "__")
        _use(lookup, given.line, {**on, "is_models": "yes"}, file)
        if lookup and (slug := call.string(None, "slug_field")):
            _use(f"{lookup}__{slug}", given.line, {**on, "is_models": "yes"}, file)
    if call.name.endswith("Filter") and (method := call.argument(None, "method")):
        _use_all([method], on, file)


def _form_entry(call: Call, file: Recorder) -> None:
    """`self.fields["name"]`. A form may add fields when it is made, so it is never missing."""
    parent = FILE if call.owner == FILE else file.symbols[call.owner].parent
    if parent != FILE and file.symbols[parent].kind == "class":
        _use_all(call.args, {**_on_class(file.symbols[parent], file), "is_hint": "yes"}, file)


def _member(symbol: Draft, owner: Draft, file: Recorder) -> None:
    """`clean_name` runs only for a field `name`, and a factory's attributes are its model's."""
    prefix, _, name = symbol.short.partition("_")
    is_check = symbol.kind == "method" and prefix in _CHECKS
    if is_check and file.text.find(_CHECKS[prefix], *owner.signature) >= 0:
        file.code.owner = symbol.index
        _use(name, symbol.line, {**_on_class(owner, file), "is_hint": "yes"}, file)
    elif (
        symbol.kind == f.FIELD and owner.short.endswith("Factory") and not symbol.flags & f.ASSIGNED
    ):
        file.code.owner = owner.index
        _use(symbol.short, symbol.line, {**_on_class(owner, file), "is_models": "yes"}, file)
