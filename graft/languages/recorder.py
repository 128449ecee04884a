"""How a framework or a format adds to one blob's facts."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import accumulate
from operator import itemgetter
from typing import TypeVar, cast

from tree_sitter import Node

from graft.languages.builder import Builder, Draft
from graft.model import facts as f
from graft.model.calls import Argument, Call, Span
from graft.model.records import (
    APPLIED,
    APPLY,
    CONSTANT,
    DECLARATION,
    HOLE,
    KEY_USE,
    MOUNT,
    NEXT_ARGUMENT,
    NOTE,
    PASSED,
    RESULT,
    RETURNED,
    Record,
    Text,
    written,
)

Detail = str | int | Text | Argument | None
"""A string, an expression, or what an argument says as a string. None is left out."""
Details = Mapping[str, Detail]

T = TypeVar("T")

GROUP, MOUNTED = "group", "mount"
_LONGEST_KEY, _LONGEST_NAME = 2000, 200


class Recorder:
    """While a framework handles a call, the place, the owner and the evidence are that call's."""

    def __init__(
        self, code: Builder, text: bytes, dialect: str, parse: Callable[[str], Node]
    ) -> None:
        self.code = code
        """For expressions, and for uses and bindings like those of the language itself."""
        self.symbols = code.symbols
        self.text, self.dialect = text, dialect
        self.parse = parse
        """For a format: the text's syntax tree in a grammar of the pack."""
        self.framework = ""
        """The one that will say what the records mean."""
        self.calls: list[Call] = []
        """Those that this framework watches, in source order."""
        self.call: Call | None = None
        self.records: list[Record] = []
        self._worked: dict[object, object] = {}
        self._words: dict[bytes, bool] = {}
        self._children: dict[int, list[Draft]] = {}
        self._listed = 0
        self._repeats: dict[int, set[int]] = {}
        self._bodies: dict[int, list[tuple[int, int, int]]] = {}

    # --- The whole file. Going over it for each call would take quadratic time. ---

    def once(self, work: Callable[["Recorder"], T]) -> T:
        """What a function gave when it was first asked about this file."""
        if work not in self._worked:
            self._worked[work] = work(self)
        return cast(T, self._worked[work])

    def holds(self, word: bytes) -> bool:
        if word not in self._words:
            self._words[word] = word in self.text
        return self._words[word]

    def children(self, parent: int) -> Sequence[Draft]:
        for symbol in self.symbols[self._listed :]:
            self._children.setdefault(symbol.parent, []).append(symbol)
        self._listed = len(self.symbols)
        return self._children.get(parent, ())

    def uses_on(self, first: int, last: int) -> list[f.RawRef]:
        """Those that the code has on some lines."""
        uses = self._uses_by_line
        line = itemgetter(0)
        return uses[bisect_left(uses, first, key=line) : bisect_right(uses, last, key=line)]

    @cached_property
    def _uses_by_line(self) -> list[f.RawRef]:
        return sorted(self.code.uses(), key=itemgetter(0))

    # --- Records ---

    def declare(
        self,
        kind: str,
        name: str,
        *,
        key: Detail = None,
        span: Span | None = None,
        line: int = 0,
        details: Details | None = None,
        uses: Iterable[Argument | int] = (),
        is_member: bool = False,
        is_sure: bool = False,
    ) -> Draft:
        """A symbol of the current owner. It shows only if `Framework.label` says so, or `is_sure`.

        `uses` are what it runs, such as its handlers; the uses inside a function that is written
        in place become the symbol's. A member is named after its owner, and can be looked up there.
        """
        span = span or self._here().span
        flags = (0 if is_member else f.LOCAL) | (0 if is_sure else f.TENTATIVE)
        flags |= f.HIDDEN * (kind == f.FIELD)
        short = name.replace(HOLE, "{…}")[:_LONGEST_NAME]
        symbol = self.code.draft(short, kind, flags)
        symbol.name = symbol.name if is_member else short
        symbol.start, symbol.end, symbol.start_line, symbol.end_line = span
        symbol.line = line or span.line
        first_line = self.text.find(b"\n", span.start, span.end)
        symbol.signature = (span.start, span.end if first_line < 0 else first_line)
        self._add(
            DECLARATION, kind, name if key is None else key, symbol.line, details, symbol.index
        )
        for used in uses:
            self._hand_over(symbol, used)
        return symbol

    def use_key(
        self, kind: str, key: Detail, *, line: int = 0, details: Details | None = None
    ) -> None:
        """A use by a string. An argument gives one for each string that it may be."""
        if not isinstance(key, Argument):
            self._add(KEY_USE, kind, key, line, details)
        for text, written_at in key.texts if isinstance(key, Argument) else ():
            self._add(KEY_USE, kind, text, line or written_at, details)

    def mount(
        self,
        parent: Detail,
        child: Detail,
        prefix: Detail,
        details: Details | None = None,
        line: int = 0,
    ) -> None:
        """Join two routers, given as expressions such as `Argument.source`."""
        routers = {"parent": parent, "child": child}
        self._add(MOUNT, MOUNTED, prefix, line, {**routers, **(details or {})})

    def group(self, parent: Detail, prefix: Detail, details: Details | None = None) -> None:
        """The call makes a router with a prefix of its own, perhaps out of another router."""
        routers = {"parent": parent, "child": self._here().result}
        self._add(MOUNT, GROUP, prefix, 0, {**routers, **(details or {})})

    def note(
        self, kind: str, key: Detail, *, line: int = 0, details: Details | None = None
    ) -> None:
        """Anything else that `Tree.find` should give back. It makes no symbol and no edge."""
        self._add(NOTE, kind, key, line, details)

    def result(self, kind: str, key: Detail = "", details: Details | None = None) -> None:
        """Have `Framework.value` say what the call gives. Its name must be in `results`."""
        self._add(RESULT, kind, key, 0, {"result": self._here().result, **(details or {})})

    def computed(
        self,
        kind: str,
        key: Detail = "",
        *,
        line: int = 0,
        details: Details | None = None,
        otherwise: int = 0,
    ) -> int:
        """An expression whose value `Framework.value` will give."""
        expr = self.code.marked(otherwise)
        self._add(RESULT, kind, key, line, {"result": expr, **(details or {})})
        return expr

    def supply(self, marked: int, kind: str, key: Detail, line: int) -> None:
        """The same for an expression that the walker marked, such as a test's parameter."""
        self._add(RESULT, kind, key, line, {"result": marked})

    def builds(self, given: Argument) -> None:
        """The current owner returns a string, which `applied` follows from its calls."""
        for text, line in given.texts:
            self.records.append(Record(CONSTANT, "", RETURNED, text, line, self.code.owner, 0, ()))

    def applied(self, call: Call) -> Text:
        """The string that a call gives, if its function `builds` one."""
        foreign = self.code.foreign
        pieces = [p for each in call.args[:3] for p in (foreign(NEXT_ARGUMENT), *each.text)]
        return (foreign(APPLY, call.callee), *pieces[1:], foreign(APPLIED))

    def repeat(self, callee: int) -> None:
        """The current owner also uses the keys that a function around it passed to a callee."""
        self._repeats.setdefault(callee, set()).add(self.code.owner)

    def _repeated(self, records: list[Record]) -> Iterator[Record]:
        passed: dict[tuple[int, int], list[Record]] = {}
        for record in records:
            if record.role == PASSED and record.evidence in self._repeats:
                passed.setdefault((record.evidence, record.owner), []).append(record)
        for callee, owners in self._repeats.items():
            for owner in sorted(owners):
                above = owner
                while above != f.FILE and (callee, above) not in passed:
                    above = self.symbols[above].parent
                if len(found := passed.get((callee, above), [])) == 1:
                    yield found[0]._replace(owner=owner)

    def _here(self) -> Call:
        assert self.call is not None, "outside a call, a record needs its place"
        return self.call

    def _add(
        self,
        role: int,
        kind: str,
        key: Detail,
        line: int,
        details: Details | None,
        owner: int | None = None,
    ) -> None:
        text = _text(key)
        longest, texts = len(written(text)), []
        for name, each in details.items() if details else ():
            if each:
                texts.append((name, detail := _text(each)))
                longest = max(longest, len(written(detail)))
        if longest <= _LONGEST_KEY:
            owner = self.code.owner if owner is None else owner
            evidence = self.call.callee if self.call else 0
            place = (line or self._here().line, owner, evidence)
            self.records.append(Record(role, self.framework, kind, text, *place, tuple(texts)))

    def give_lines(self, symbol: Draft, span: Span) -> None:
        """The uses that a declared symbol's parent has on some lines become the symbol's."""
        self._bodies.setdefault(symbol.parent, []).append((span.line, span.end_line, symbol.index))

    def _hand_over(self, symbol: Draft, used: Argument | int) -> None:
        if isinstance(used, int):
            self.code.use_from(symbol.index, f.REFERENCES, used, symbol.line)
        elif used.is_function or used.call or used.items or used.pairs:
            self.give_lines(symbol, used.span)
        else:
            self.code.forget(used.expr, used.span.end_line)
            self.code.use_from(symbol.index, f.REFERENCES, used.expr, used.span.end_line)

    def finish(self, others: list[Record]) -> list[Record]:
        """Give each symbol the uses in the functions that it was handed."""
        heirs: dict[tuple[int, int], list[int]] = {}
        for owner, bodies in self._bodies.items():
            widths: dict[int, int] = {}
            for first, last, index in sorted(bodies, key=lambda body: body[0] - body[1]):
                for line in range(first, last + 1):
                    if widths.get(line) != last - first:
                        widths[line], heirs[owner, line] = last - first, []
                    heirs[owner, line].append(index)
        self.code.reassign_uses(heirs)
        return [
            record._replace(owner=heirs[record.owner, record.line][0])
            if record.role in (KEY_USE, PASSED) and (record.owner, record.line) in heirs
            else record
            for record in dict.fromkeys([*self.records, *others, *self._repeated(others)])
        ]

    # --- Places ---

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *accumulate(len(line) + 1 for line in self.text.split(b"\n"))]

    def line_at(self, offset: int) -> int:
        return bisect_right(self._line_starts, offset)

    def span(self, start: int, end: int) -> Span:
        """Of a range of bytes."""
        return Span(start, end, self.line_at(start), self.line_at(max(start, end - 1)))

    def span_of(self, symbol: Draft) -> Span:
        return Span(symbol.start, symbol.end, symbol.start_line, symbol.end_line)


def _text(detail: Detail) -> Text:
    if isinstance(detail, Argument):
        return detail.text
    return detail if isinstance(detail, tuple) else (detail or "",)
