"""Reading the calls in a class's body: associations, scopes, attributes, callbacks and the like."""

import re
from collections.abc import Callable, Iterable

from graft.frameworks.rails import supplied
from graft.frameworks.rails.project import MACRO
from graft.languages.builder import Draft
from graft.languages.recorder import Details, Recorder
from graft.model import facts as f
from graft.model.calls import Argument, Call
from graft.model.patterns import lazy_pattern
from graft.model.records import HOLE, written

RELATION = "rails:Relation"
ASSOCIATION, ATTRIBUTE, CLASS = "association", "attribute", "class"
CURRENT_ATTRIBUTE = "current attribute"
SETTING, HELPER_METHOD, HELPER = "class setting", "helper method", "helper"
ASSOCIATIONS = ("belongs_to", "has_one", "has_many", "has_and_belongs_to_many")

_BODIES = frozenset({"included", "prepended", "with_options", "concerning", "class_methods"})
"""Their blocks are part of the class's body."""
_INERT = lazy_pattern(r"test|setup|teardown|describe|context|it|should|(caches|skip|verify)_\w+")
"""Other libraries' macros that define nothing."""
_CALLBACK = lazy_pattern(
    r"((skip|prepend|append)_)?(before|after|around)_\w+|validate|set_callback"
)
_SINGLE = {"attribute", "has_one_attached", "has_many_attached", "has_rich_text", "composed_of"}
_SEVERAL = lazy_pattern(r"class_attribute|(thread_)?[cm]attr_\w+|store_accessor|config_accessor")
_OF_ATTRIBUTES = {"encrypts", "normalizes", "serialize", "attr_readonly", "has_secure_token"}
_ENUM_OPTIONS = {"prefix", "suffix", "scopes", "default", "validate", "instance_methods"}
_CONDITIONS = frozenset({"only", "except", "on", "if", "unless"})
_SYMBOL = lazy_pattern(rb"(?<![\w:]):([a-z]\w*)")
_LONGEST_WORDS = 1500


def read_macro(call: Call, file: Recorder) -> None:
    if any(each.name not in _BODIES for each in call.around()):
        return
    for each in call.around():
        if each.name == "with_options":
            call.keywords = {**each.keywords, **call.keywords}
    name = call.name
    if reader := _READERS.get(name):
        reader(call, file)
    elif _CALLBACK.fullmatch(name):
        _refer(call, file, call.args[name == "set_callback" :][-1 if "set_" in name else 0 :])
    elif name.startswith("validates") or name in _OF_ATTRIBUTES:
        _validation(call, file)
    elif name in _SINGLE or _SEVERAL.fullmatch(name):
        _attributes(call, file)
    elif name in supplied.MACROS or not _defines_nothing(name):
        _unknown(call, file)


def _defines_nothing(name: str) -> bool:
    if name in _BODIES or _INERT.fullmatch(name):
        return True
    roles = (supplied.RECORD, supplied.CONTROLLER, supplied.MAILER, supplied.JOB)
    return any(supplied.supplies(role, name, on_class=True) for role in roles)


def _own(call: Call, file: Recorder) -> int:
    return file.code.this(file.code.definition(file.symbols[call.subject]))


def _named(arguments: Iterable[Argument | None]) -> list[tuple[str, Argument]]:
    items = (item for given in arguments if given for item in given.each)
    return [(name, item) for item in items if (name := item.string)]


def _refer(call: Call, file: Recorder, arguments: Iterable[Argument | None]) -> None:
    """Symbols that name the object's methods. Conditions always do."""
    conditions = [call.keywords.get(each) for each in ("if", "unless")]
    for name, item in _named([*arguments, *conditions]):
        if not item.spelling.startswith(("'", '"')):
            file.code.read_member(_own(call, file), name, item.line)


def _unknown(call: Call, file: Recorder) -> None:
    words = []
    for given in call.args:
        for item in given.each:
            words += [written(text) for text, _ in item.texts if item.is_text]
    if call.name.startswith(("attr_", "define_")) and not words:
        words = [HOLE]
    options = [value for key, value in call.keywords.items() if key not in _CONDITIONS]
    for start, end, *_ in (each.span for each in (*call.args, *options, call.block) if each):
        words += [word.decode() for word in _SYMBOL.findall(file.text, start, end)]
    words += [key for key in call.keywords if key not in _CONDITIONS]
    joined = " ".join(dict.fromkeys(word for word in words if " " not in word))
    if joined or call.name in supplied.MACROS or call.name.startswith(("acts_as", "has_")):
        file.note(MACRO, call.name, details={"words": (joined[_LONGEST_WORDS:] and HOLE) or joined})


def _field(file: Recorder, name: str, place: Argument, details: Details) -> Draft:
    """Its reader is the field itself, unless the class has a method of that name."""
    field = file.declare(
        f.FIELD, name, line=place.line, details=details, is_member=True, is_sure=True
    )
    field.value = file.code.expr(f.FUNCTION, 0)
    if (field.parent, name) in file.once(_written_methods):
        field.flags |= f.LOCAL
    return field


def _written_methods(file: Recorder) -> set[tuple[int, str]]:
    methods = [each for each in file.symbols if each.kind == "method"]
    written = set(re.findall(r"def ([\w?!=]+)", file.text.decode(errors="replace")))
    return {(each.parent, each.short) for each in methods if each.short in written}


def _association(call: Call, file: Recorder) -> None:
    for name, place in _named(call.args[:1]):
        options = {
            key: value.string or value.spelling
            for key, value in call.keywords.items()
            if key in ("class_name", "through", "source", "source_type", "polymorphic")
        }
        details = {"macro": call.name, **options}
        value = file.computed(ASSOCIATION, name, details=details)
        _field(file, name, place, details).value = file.code.expr(f.FUNCTION, value)
        if not options.keys() & {"polymorphic", "through"}:
            spelled = call.keywords.get("class_name", place)
            file.use_key(CLASS, spelled, details={"receiver": value})
        _refer(call, file, map(call.keywords.get, ("through", "before_add", "after_add")))
        _refer(call, file, map(call.keywords.get, ("before_remove", "after_remove")))
        is_own = call.name == "belongs_to"
        holder = _own(call, file) if is_own else value
        for option, receiver in (("inverse_of", value), ("foreign_key", holder)):
            if (given := call.keywords.get(option)) and given.string:
                file.use_key(ATTRIBUTE, given, details={"receiver": receiver})
        if is_own and "foreign_key" not in call.keywords:
            file.use_key(ATTRIBUTE, f"{name}_id", details={"receiver": holder})
        if "source" in call.keywords and (through := options.get("through")):
            path: Details = {"receiver": _own(call, file), "through": through}
            file.use_key(ATTRIBUTE, call.keywords["source"], details=path)
    if not _named(call.args[:1]):
        file.note(MACRO, call.name, details={"words": HOLE})


def _scope(call: Call, file: Recorder) -> None:
    if not (name := call.string(0)):
        _unknown(call, file)
        return
    bodies = [each for each in (*call.args[1:], call.block) if each and each.is_function]
    symbol = file.declare("method", name, uses=bodies, is_member=True, is_sure=True)
    symbol.flags |= f.STATIC
    symbol.value = file.code.foreign(RELATION, _own(call, file))
    if bodies:
        symbol.signature = (symbol.start, min(symbol.signature[1], bodies[0].span.start))


def _delegate(call: Call, file: Recorder) -> None:
    holder, prefix, code = call.keywords.get("to"), call.keywords.get("prefix"), file.code
    names = _named(call.args)
    if holder is None or not names or b"*" in file.text[call.name_end : holder.span.start]:
        file.note(MACRO, call.name, details={"words": HOLE})
    if holder is None:
        return
    named, to = code.definition(file.symbols[call.subject]), holder.string or ""
    is_static = _is_in_singleton(call, file)
    target = code.member(named if is_static else code.this(named), to) if to else holder.expr
    if to == "class" or to[:1].isupper():
        target, to = named if to == "class" else code.named(to.replace("::", ".")), ""
    start = "" if prefix is None or prefix.spelling == "false" else f"{prefix.string or to}_"
    for name, place in names:
        if start:
            symbol = _field(file, name, place, {"macro": call.name, "name": start + name})
            symbol.flags |= f.LOCAL
        else:
            symbol = file.declare("method", name, line=place.line, is_member=True, is_sure=True)
            symbol.flags |= f.STATIC * is_static
        with symbol:
            if to.startswith("@"):
                code.use(f.REFERENCES, target, holder.line)
            value = code.call(target, 0, holder.line) if to.isidentifier() else target
            symbol.value = code.call(code.member(value, name), 0, place.line)


def _is_in_singleton(call: Call, file: Recorder) -> bool:
    """Whether the nearest line above that is less indented opens `class << self`."""
    text, start = file.text, call.span.start
    indent = start - text.rfind(b"\n", 0, start) - 1
    opener = text.rfind(b"class << self", file.symbols[call.subject].start, start)
    depth = opener - text.rfind(b"\n", 0, max(opener, 0)) - 1
    closer = b"\n" + b" " * depth + b"end"
    return opener >= 0 and depth < indent and text.find(closer, opener, start) < 0


def _attributes(call: Call, file: Recorder) -> None:
    given = call.args[:1] if call.name in _SINGLE else call.args[call.name == "store_accessor" :]
    if call.name == "attribute":
        given = call.args if len(call.args) > 2 or not _is_type(call.string(1)) else given
    if call.name == "store_accessor":
        _refer(call, file, call.args[:1])
    if not _named(given) or call.keywords.keys() & {"prefix", "suffix"}:
        _unknown(call, file)
        return
    for name, place in _named(given):
        field = _field(file, name, place, {"macro": call.name})
        if file.holds(b"< ActiveSupport::CurrentAttributes"):
            field.value = file.code.expr(f.FUNCTION, file.computed(CURRENT_ATTRIBUTE, name))


def _is_type(name: str | None) -> bool:
    types = "string|text|(big_)?integer|float|decimal|boolean|date|(date)?time|jsonb?|binary"
    return name is None or re.fullmatch(types, name) is not None


def _store(call: Call, file: Recorder) -> None:
    _refer(call, file, call.args[:1])
    for name, place in _named([call.keywords.get("accessors")]):
        _field(file, name, place, {"macro": "store_accessor"})


def _alias(call: Call, file: Recorder) -> None:
    _refer(call, file, call.args[1:])
    for name, place in _named(call.args[:1]):
        _field(file, name, place, {"macro": "attribute"})


def _enum(call: Call, file: Recorder) -> None:
    options = {key.lstrip("_"): value for key, value in call.keywords.items()}
    pairs = [(k, v) for k, v in call.pairs if (k.string or "").lstrip("_") not in _ENUM_OPTIONS]
    enums = [(name, _values(values)) for name, values in pairs]
    if call.args:
        listed = _values(call.args[1]) if call.args[1:] else [key for key, _ in pairs]
        enums = [(call.args[0], listed)]
    for column, values in enums:
        if not (name := column.string):
            continue
        file.code.read_member(_own(call, file), name, column.line)
        file.note(SETTING, "enum", details={"value": name})
        prefix, suffix = (
            given.string or name if given and given.spelling != "false" else ""
            for given in map(options.get, ("prefix", "suffix"))
        )
        if not values:
            file.note(MACRO, call.name, details={"words": f"{HOLE}? {HOLE}! {prefix or HOLE}"})
        for value, place in _named(values):
            method = "_".join(filter(None, (prefix, re.sub(r"\W+", "_", value), suffix)))
            _field(file, value, place, {"macro": "enum", "name": method}).flags |= f.LOCAL


def _values(given: Argument) -> list[Argument]:
    return given.items or [key for key, _ in given.pairs]


def _validation(call: Call, file: Recorder) -> None:
    inner = [
        value
        for option in call.keywords.values()
        for key, value in option.entries.items()
        if key in ("scope", "if", "unless")
    ]
    is_virtual = "acceptance" in call.name or "acceptance" in call.keywords
    if is_virtual or "confirmation" in call.name or "confirmation" in call.keywords:
        words = " ".join(name + "_confirmation" * (not is_virtual) for name, _ in _named(call.args))
        file.note(MACRO, call.name, details={"words": words})
    _refer(call, file, [*call.args, call.keywords.get("scope"), *inner])
    for key, _ in call.pairs if call.name == "validates" else ():
        if key.string and not supplied.supplies("validation", key.string):
            file.use_key(CLASS, f"{key.string}_validator", line=key.line)


def _nested_attributes(call: Call, file: Recorder) -> None:
    _refer(call, file, [*call.args, call.keywords.get("reject_if")])


def _helper_method(call: Call, file: Recorder) -> None:
    _refer(call, file, call.args)
    for name, item in _named(call.args):
        file.note(HELPER_METHOD, name, line=item.line)


def _helper(call: Call, file: Recorder) -> None:
    for given in call.args:
        file.note(HELPER, given.string or "", details={"module": given.expr})


def _delegated_type(call: Call, file: Recorder) -> None:
    types = [name.rpartition("::")[2] for name, _ in _named([call.keywords.get("types")])]
    words = [call.string(0) or HOLE, *(re.sub(r"\B([A-Z])", r"_\1", t).lower() for t in types)]
    file.note(MACRO, call.name, details={"words": " ".join(words)})


_READERS: dict[str, Callable[[Call, Recorder], None]] = {
    **dict.fromkeys(ASSOCIATIONS, _association),
    "accepts_nested_attributes_for": _nested_attributes,
    "alias_attribute": _alias,
    "delegate": _delegate,
    "delegated_type": _delegated_type,
    "enum": _enum,
    "helper": _helper,
    "helper_method": _helper_method,
    "rescue_from": lambda call, file: _refer(call, file, [call.keywords.get("with")]),
    "scope": _scope,
    "store": _store,
}
