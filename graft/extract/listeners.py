"""Which of a language's frameworks a text concerns, what they watch for, and who hears a call."""

import re
from collections.abc import Collection, Iterable, Iterator
from functools import cache

from graft.extract.word_keys import words_of
from graft.frameworks import framework_type, frameworks_of
from graft.frameworks.core.base import Framework
from graft.frameworks.markers import MARKERS
from graft.languages.passed import passing_pattern
from graft.languages.triggers import NEVER, NO_TRIGGERS, Names, Triggers
from graft.model.calls import CALL, DECORATOR, RETURN, STRING, Call

_QUOTE = "[\"']"
_NAMED = ("decorators", "assignments", "results", "supplied", "injected")


class Listeners:
    """The frameworks of one language. A set of them is a number, with a bit for each."""

    def __init__(self, language: str) -> None:
        self.language = language
        self.registered = {1 << at: name for at, name in enumerate(frameworks_of(language))}
        self.names = {field: Names() for field in (*_NAMED, "read_whole", "calls")}
        self._unmarked = 0
        markers: dict[bytes, int] = {}
        for bit, name in self.registered.items():
            self._unmarked |= 0 if name in MARKERS else bit
            for marker in map(str.encode, MARKERS.get(name, ())):
                markers[marker] = markers.get(marker, 0) | bit
        self._markers = [(_longest_word(each), each, bits) for each, bits in markers.items()]
        self._audiences: dict[int, Audience] = {}

    def of(self, text: bytes) -> "Audience":
        """Those with no markers, and those with a marker that is in a text."""
        bits = self._unmarked
        # The distinct words are a fraction of the text, and rule most markers out.
        words = b" ".join(words_of(text)) if self._markers else b""
        for word, marker, marked in self._markers:
            if marked & ~bits and word in words and marker in text:
                bits |= marked
        if bits not in self._audiences:
            self._audiences[bits] = Audience(self, bits)
        return self._audiences[bits]

    def load(self, bit: int) -> tuple[str, type[Framework]]:
        framework = framework_type(self.registered[bit])
        for field in _NAMED:
            self.names[field].sources[bit] = getattr(framework, field)
        self.names["read_whole"].sources[bit] = framework.calls
        self.names["calls"].sources[bit] = _either((framework.calls, framework.keyword_calls))
        return self.registered[bit], framework


class Audience:
    """The frameworks that one text concerns."""

    def __init__(self, listeners: Listeners, bits: int) -> None:
        self._frameworks = {bit: listeners.load(bit) for bit in listeners.registered if bit & bits}
        self._arguments, self._returned = self._patterns("arguments"), self._patterns("returned")
        self._strings = {
            bit: each.strings
            for bit, (_, each) in self._frameworks.items()
            if each.strings and listeners.language not in each.without_strings
        }
        self._returns = sum(bit for bit, (_, each) in self._frameworks.items() if each.returns)
        types = [each for _, each in self._frameworks.values()]
        self.triggers = NO_TRIGGERS
        if listeners.registered:
            self.triggers = Triggers(
                **{field: names.among(bits) for field, names in listeners.names.items()},
                returns=bool(self._returns),
                strings=_searches(self._strings.values()),
                passing=_compiled(passing_pattern(_either(each.parameters for each in types))),
                arguments=_compiled(_either(self._arguments.values()))
                if self._arguments
                else NEVER,
                returned=_compiled(_either(self._returned.values())) if self._returned else None,
                blocks={name: role for each in types for name, role in each.blocks.items()},
            )

    def _patterns(self, field: str) -> dict[int, str]:
        return {
            bit: p for bit, (_, each) in self._frameworks.items() if (p := getattr(each, field))
        }

    def shares(
        self, calls: list[Call], text: bytes, characters: str
    ) -> Iterator[tuple[str, type[Framework], list[Call]]]:
        """Each framework, with those of some calls that it watches."""
        heard: dict[int, list[Call]] = {bit: [] for bit in self._frameworks}
        for call in calls:
            bits = self._hearers(call, text, characters)
            while bits:
                heard[bits & -bits].append(call)
                bits &= bits - 1
        for bit, (name, framework) in self._frameworks.items():
            yield name, framework, heard[bit]

    def _hearers(self, call: Call, text: bytes, characters: str) -> int:
        triggers = self.triggers
        if call.form == CALL:
            bits = triggers.calls[call.name]
            if triggers.arguments.match(characters, call.name_end):
                bits |= _starting(self._arguments, characters, call.name_end)
            return bits
        if call.form == STRING:
            start, end = call.span[:2]
            patterns = self._strings.items()
            return sum([bit for bit, p in patterns if _for_bytes(p).search(text, start, end)])
        if call.form == RETURN:
            return self._returns | _starting(self._returned, characters, call.args[0].span.start)
        return (triggers.decorators if call.form == DECORATOR else triggers.assignments)[call.name]


listeners_of = cache(Listeners)
_compiled = cache(re.compile)


@cache
def _for_bytes(pattern: str) -> re.Pattern[bytes]:
    return re.compile(pattern.encode())


def _longest_word(marker: bytes) -> bytes:
    return max(sorted(words_of(marker)), key=len, default=b"")


def _either(patterns: Iterable[str]) -> str:
    return "|".join(filter(None, patterns))


def _starting(patterns: dict[int, str], characters: str, offset: int) -> int:
    return sum([bit for bit, p in patterns.items() if _compiled(p).match(characters, offset)])


def _searches(patterns: Collection[str]) -> tuple[re.Pattern[bytes], ...]:
    """Each is a pass over the text. A choice is slow to search for, unless it follows a quote."""
    quoted = _either(each.removeprefix(_QUOTE) for each in patterns if each.startswith(_QUOTE))
    others = [each for each in patterns if not each.startswith(_QUOTE)]
    return tuple(map(_for_bytes, [*others, f"{_QUOTE}(?:{quoted})"] if quoted else others))
