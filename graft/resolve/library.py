"""Reading a language's table of foreign generic types (see `graft.languages.rules.Library`)."""

import re
from functools import cache
from typing import TYPE_CHECKING

from graft.frameworks import FRAMEWORKS, framework_type
from graft.languages.rules import Rules
from graft.model.facts import SELF
from graft.model.tuples import NamedTuple
from graft.resolve.generics import substitute
from graft.resolve.values import UNKNOWN, Env, Foreign, Method, Signature, TypeVar, Values

if TYPE_CHECKING:
    from graft.frameworks.core.base import Framework


class Member(NamedTuple):
    signature: Signature
    is_field: bool

    def result(self) -> Values:
        """What a field holds or a method returns, with the receiver's type arguments."""
        declared = self.signature.result
        return UNKNOWN if isinstance(declared, int) else substitute(declared, self.signature.env)


@cache
def _entries(rules: "type[Rules | Framework]") -> dict[str, tuple[list[str], dict[str, str]]]:
    entries: dict[str, tuple[list[str], dict[str, str]]] = {}
    for names, (params, members) in rules.library.items():
        spread = {name: spec for key, spec in members.items() for name in key.split()}
        for name in names.split() or ["<functions>"]:
            entries.setdefault(name, (params.split(), {}))[1].update(spread)
    return entries


@cache
def _supertypes(rules: type[Rules]) -> dict[str, list[str]]:
    table: dict[str, list[str]] = {}
    for names, wider in rules.supertypes.items():
        for name in names.split():
            table.setdefault(name, []).extend(wider.split())
    return table


def _language(rules: Rules) -> type:
    """The tables belong to the class, so every view shares what is read from them."""
    return type(rules)


def supertypes(rules: Rules, name: str) -> list[str]:
    return _supertypes(_language(rules)).get(name, [])


def is_supplied(name: str) -> bool:
    """Whether a type is one of a framework's, which are called `framework:Type`."""
    return ":" in name and name.partition(":")[0] in FRAMEWORKS


def _describer(rules: Rules, name: str) -> type:
    return framework_type(name.partition(":")[0]) if is_supplied(name) else type(rules)


def knows(rules: Rules, name: str) -> bool:
    return name in _entries(_describer(rules, name))


def has_member(rules: Rules, name: str) -> bool:
    """Whether any of the language's types has a member of a name."""
    return any(name in members for _, members in _entries(_language(rules)).values())


def function(rules: Rules, name: str) -> Signature | None:
    found = member(rules, Foreign("<functions>"), name)
    return found.signature if found and not found.is_field else None


def lists(rules: Rules, method: Method) -> bool:
    return member(rules, method.receiver, method.name) is not None


def member(rules: Rules, receiver: Foreign, name: str) -> Member | None:
    params, members = _entries(_describer(rules, receiver.name)).get(receiver.name, ((), {}))
    spec = members.get(name)
    if spec is None:
        return None
    env: Env = dict.fromkeys(params, UNKNOWN)
    env.update(zip(params, receiver.args, strict=False))
    env[SELF] = (receiver,)
    parsed = _parsed(spec.removeprefix("="))
    (first,) = parsed
    if type(first) is Signature and spec.startswith("("):
        return Member(first._replace(env=env), False)
    return Member(Signature(None, None, parsed, env), spec.startswith("="))


@cache
def _parsed(spec: str) -> Values:
    return _type(re.findall(r"->|<\w+>|[\w.:$]+|\S", spec)[::-1])


def _type(tokens: list[str]) -> Values:
    word = tokens.pop()
    if word == "(":
        params = tuple(("", 0, param) for param in _list(tokens, ")"))
        tokens.pop()
        return (Signature(None, params, _type(tokens), {}),)
    if word == SELF or (len(word) == 1 and word.isupper()):
        return (TypeVar(word, ()),)
    if tokens and tokens[-1] == "[":
        tokens.pop()
        return (Foreign(word, _list(tokens, "]")),)
    return (Foreign(word),)


def _list(tokens: list[str], end: str) -> tuple[Values, ...]:
    items = []
    while tokens[-1] != end:
        items.append(_type(tokens))
        if tokens[-1] == ",":
            tokens.pop()
    tokens.pop()
    return tuple(items)
