"""The keys that one file asks a translating function for."""

import re

from graft.formats.catalogue import MESSAGE
from graft.languages.arguments import joined
from graft.languages.recorder import Details, Recorder
from graft.model import facts as f
from graft.model.calls import CALL, STRING, Argument, Call
from graft.model.patterns import lazy_pattern
from graft.model.tuples import NamedTuple

ENTRY, LITERAL = "message entry", "message literal"
"""The uses `t(labels.save)`, by the entry's name; and a dotted string that is given to no call."""

SCOPING = "useTranslations?|getTranslations|getFixedT|createTranslator|useI18n|useScopedI18n"
TRANSLATING = r"\$?(?:t|tc|te|tm|translate)|T|Tr|tr|t!|\$_|__|\$?formatMessage"
DESCRIBING = r"defineMessages?|<(?:Formatted(?:HTML)?Message|Trans|i18n-t|I18nT)>"
VARIANTS = r"t[A-Z]\w*|rich|markup|raw|has|exists|instant|getMessage"
"""These count only on, or as, a function that is known to translate."""

_TESTS = frozenset({"te", "$te", "has", "exists"})
_HOLDER = lazy_pattern(r"(?i)(?:^|\.)[$_]*(?:i18n\w*|intl|translat\w+|locale\w*|t)(?:\(\))?$")
_BOUND = lazy_pattern(
    rb"(?:(\w+)|\[\s*(\w+)[^][]*\]|\{(?:[^{}]*,)?\s*t\s*(?::\s*(\w+)\s*)?(?:,[^{}]*)?\})"
    rb"\s*=\s*(?:await\s+)?(?:[\w.]+\.)?$"
)
_PROPERTY = lazy_pattern(rb"""([\w$]+)["']?\s*(?::|(?<=Key)=)\s*$""")
_DOTTED = lazy_pattern(r"[\w.:-]+(?<!\.js)(?<!\.css)(?<!\.json)(?<!\.html)(?<!\.png)(?<!\.svg)")
_LOOK_BACK = 120


class _Scope(NamedTuple):
    """What a translating function adds to each key."""

    namespaces: tuple[str, ...] = ()
    prefix: Argument | None = None


class Reader:
    def __init__(self, file: Recorder) -> None:
        self._file = file
        self._scopes: dict[tuple[int, str], _Scope] = {}
        self._read: set[int] = set()
        """Where the strings start that were given to a call."""
        self._entries: set[str] = set()

    def read(self) -> None:
        file = self._file
        for call in sorted(file.calls, key=lambda call: call.form == STRING):
            file.call, file.code.owner = call, call.owner
            if call.form != CALL:
                self._literal(call)
            elif re.fullmatch(SCOPING, call.name):
                self._scope(call)
            elif re.fullmatch(DESCRIBING, call.name):
                self._descriptors(call)
            else:
                self._translation(call)
        file.call, file.code.owner = None, f.FILE

    def _before(self, call: Call, pattern: re.Pattern[bytes]) -> re.Match[bytes] | None:
        start = call.span.start
        return pattern.search(self._file.text, max(start - _LOOK_BACK, 0), start)

    def _scope(self, call: Call) -> None:
        if not (bound := self._before(call, _BOUND)):
            return
        first = call.argument(0)
        options = {name: each for given in call.args for name, each in given.entries.items()}
        if call.name == "useTranslation":
            scope = _Scope(tuple(first.strings if first else ()), options.get("keyPrefix"))
        elif call.name == "getFixedT":
            listed = call.argument(1)
            scope = _Scope(tuple(listed.strings if listed else ()), call.argument(2))
        else:
            scope = _Scope((), options.get("namespace") or (first if not options else None))
        name = next(filter(None, bound.groups()), b"t").decode()
        self._scopes[call.owner, name] = scope

    def _scope_of(self, name: str) -> _Scope | None:
        owners = [*(each.index for each in self._file.code.around()), f.FILE]
        return next((self._scopes[o, name] for o in owners if (o, name) in self._scopes), None)

    def _translation(self, call: Call) -> None:
        holder = call.receiver.spelling if call.receiver else ""
        scope = self._scope_of(holder or call.name)
        is_held = bool(scope or _HOLDER.search(holder))
        is_vague = not re.fullmatch(TRANSLATING, call.name)
        if not call.args or (is_vague and not is_held):
            return
        key = call.args[0].entries.get("id") or call.args[0]
        options = {name: each for given in call.args[1:] for name, each in given.entries.items()}
        self._use(key, scope or _Scope(), options, call.name in _TESTS)

    def _descriptors(self, call: Call) -> None:
        described = [call.keywords]
        for given in call.args[:1]:
            is_table = call.name == "defineMessages"
            described = [each.entries for _, each in given.pairs] if is_table else [given.entries]
        for options in described:
            name = "i18nKey" if call.name == "<Trans>" else "id"
            if key := options.get("keypath") or options.get(name):
                given_t = options["t"].spelling.strip("{}") if "t" in options else ""
                self._use(key, self._scope_of(given_t) or _Scope(), options, False)

    def _use(self, key: Argument, scope: _Scope, options: dict[str, Argument], asks: bool) -> None:
        file, exprs = self._file, self._file.code.exprs
        namespaces = options["ns"].strings if "ns" in options else scope.namespaces
        is_optional = asks or "context" in options
        details: Details = {"namespaces": " ".join(namespaces), "optional": "yes" * is_optional}
        prefix = (*scope.prefix.text, ".") if scope.prefix and scope.prefix.string != "" else ()
        for each in key.each:
            self._read.add(each.span.start)
            if exprs[each.expr][f.OP] == f.MEMBER and not each.is_text and not prefix:
                _, table, name = exprs[each.expr]
                self._entries.add(name)
                file.use_key(ENTRY, name, line=each.line, details={"table": table})
            for text, line in each.texts:
                file.use_key(MESSAGE, joined(prefix, text), line=line, details=details)

    def _literal(self, call: Call) -> None:
        key = call.args[0].string
        if key and _DOTTED.fullmatch(key) and call.span.start not in self._read:
            named = self._before(call, _PROPERTY)
            name = named[1].decode() if named else ""
            details = {"entry": name, "translated": "yes" * (name in self._entries)}
            self._file.use_key(LITERAL, key, details=details)
