"""One version of a file as parts that can be compared, and which of them depend on some names."""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterator
from functools import cached_property
from typing import NamedTuple

from graft.languages import CASELESS_LANGUAGES
from graft.model import facts as f
from graft.model.facts import FILE, Facts
from graft.model.records import RESULT, Record, Text, expressions_in

SYMBOL, BINDING, RECORD, REF = range(4)
_SYMBOL_FIELD = {f.DEF: 1, f.SUPER: 1, f.GIVEN: 1, f.NAME: 2}
"""Where an operator has a symbol's position."""


class Part(NamedTuple):
    sort: int
    position: int
    """Among the file's symbols, bindings, records or refs."""
    roots: tuple[int, ...]
    """The expressions that it is made of."""


class Parts:
    def __init__(self, facts: Facts, forms: dict[Hashable, int]) -> None:
        """Versions that are to be compared share their `forms`."""
        self.facts, self._forms = facts, forms
        self.symbols, (self.exprs, self.bindings, self.refs) = facts.symbols, facts.links
        self.records: list[Record] = list(facts.records)
        self._expr_forms: dict[int, int] = {}
        self._open: dict[int, int] = {}

    @cached_property
    def all(self) -> list[Part]:
        symbols = ((s.value, *[declared for *_, declared in s.params or ()]) for s in self.symbols)
        sorts = (
            symbols,
            ((expr,) for _, _, expr in self.bindings),
            (tuple(expressions_in(record)) for record in self.records),
            ((expr, args) for *_, expr, args in f.raw_refs(self.refs)),
        )
        return [Part(sort, *each) for sort, found in enumerate(sorts) for each in enumerate(found)]

    # --- Comparing. A form is the same in two versions if only lines and positions differ. ---

    def _form(self, value: Hashable) -> int:
        return self._forms.setdefault(value, len(self._forms))

    @cached_property
    def identities(self) -> list[int]:
        """For each symbol. An extension has no name of its own, so it goes by its first member."""
        first = {symbol.parent: symbol.short for symbol in reversed(self.symbols)}
        counts: defaultdict[Hashable, int] = defaultdict(int)
        found = []
        for index, symbol in enumerate(self.symbols):
            holder = index if symbol.kind == f.EXTENSION else symbol.parent
            is_added = holder != FILE and self.symbols[holder].kind == f.EXTENSION
            block = first.get(holder) if is_added else None
            key = (symbol.namespace, symbol.name, symbol.short, symbol.kind, block)
            counts[key] += 1
            found.append(self._form((key, counts[key])))
        return found

    def _owner(self, index: int) -> int:
        return index if index < 0 else self.identities[index]

    def _expr(self, number: int) -> int:
        if (form := self._expr_forms.get(number)) is not None:
            return form
        if number in self._open:
            return self._form(("around", len(self._open) - self._open[number]))
        self._open[number] = len(self._open)
        fields = list(self.exprs[number])
        op = fields[f.OP]
        if where := f.OPERANDS[op]:
            fields[where] = map(self._expr, fields[where])
        if op in _SYMBOL_FIELD:
            fields[_SYMBOL_FIELD[op]] = self._owner(fields[_SYMBOL_FIELD[op]])
        elif op == f.MARKED:
            fields.pop()
        del self._open[number]
        form = self._expr_forms[number] = self._form(tuple(fields))
        return form

    def _text(self, text: Text) -> Text:
        return tuple([self._expr(piece) if isinstance(piece, int) else piece for piece in text])

    def shape(self, index: int) -> Hashable:
        """All of a symbol that decides what a use is bound to, where there are no overloads."""
        symbol = self.symbols[index]
        return self.identities[index], self._owner(symbol.parent), symbol.flags, symbol.type_params

    def parameters(self, index: int) -> Hashable:
        params = self.symbols[index].params
        return params and tuple([(name, how, self._expr(expr)) for name, how, expr in params])

    def form(self, part: Part) -> Hashable:
        sort, at, roots = part
        if sort == SYMBOL:
            return sort, self.shape(at), self.parameters(at), self._expr(roots[0])
        if sort == BINDING:
            owner, name, _ = self.bindings[at]
            return sort, self._owner(owner), name, self._rivals[owner, name]
        if sort == RECORD:
            role, framework, kind, key, _, owner, evidence, details = self.records[at]
            texts = tuple([(name, self._text(text)) for name, text in (("", key), *details)])
            return sort, role, framework, kind, self._owner(owner), self._expr(evidence), texts
        _, owner, used_as, *_ = f.refs_at(self.refs, [at])[0]
        return sort, self._owner(owner), used_as, *map(self._expr, roots)

    @cached_property
    def _rivals(self) -> dict[tuple[int, str], int]:
        """The form of all the bindings of one name, whose order matters."""
        found = defaultdict(list)
        for owner, name, expr in self.bindings:
            found[owner, name].append(self._expr(expr))
        return {key: self._form(tuple(forms)) for key, forms in found.items()}

    # --- Depending ---

    @cached_property
    def _users(self) -> dict[Hashable, list[int]]:
        """The expressions that are made from another, from a name, or from a type around them."""
        found: defaultdict[Hashable, list[int]] = defaultdict(list)
        for number, expr in enumerate(self.exprs):
            for each in (*f.operands(expr), *self._names_in(number)):
                found[each].append(number)
        for record in self.records:
            if record.role == RESULT:
                for each in expressions_in(record):
                    found[each] += self.results(record)
        return found

    def results(self, record: Record) -> list[int]:
        """The calls whose value a framework may supply from a record."""
        return [
            e for name, text in record.details if name == "result" for e in text if type(e) is int
        ]

    def _names_in(self, number: int) -> Iterator[str]:
        expr = self.exprs[number]
        op = expr[f.OP]
        if op in (f.NAME, f.MEMBER, f.INITIALISER, f.MODULE):
            names = f.spelled(self.exprs, self.symbols, number)
            yield from names
            yield from map(f.folded, names if self.facts.language in CASELESS_LANGUAGES else ())
        index = expr[_SYMBOL_FIELD[op]] if op in _SYMBOL_FIELD else FILE
        if op != f.NAME and index != FILE:
            yield self.symbols[index].short
        while index > FILE:
            # A bare name may be a member of a type around it, inherited or not.
            if self.symbols[index].kind not in f.CALLABLE_KINDS:
                yield self.symbols[index].short
            index = self.symbols[index].parent

    def depending(self, seeds: Collection[str | int]) -> list[Part]:
        """The parts that are made from some names or expressions, at any remove."""
        users = self._users
        pending, found = list(seeds), set(seeds)
        for each in pending:
            fresh = [user for user in users.get(each, ()) if user not in found]
            found.update(fresh)
            pending += fresh
        return [part for part in self.all if not found.isdisjoint(part.roots)]
