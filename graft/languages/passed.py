"""The arguments of any call that could be keys or routers, in case its callee is a wrapper."""

import re
from collections.abc import Callable, Mapping

from tree_sitter import Node

from graft.languages.arguments import Arguments
from graft.languages.builder import Builder
from graft.languages.literals import Given, Syntax
from graft.languages.triggers import Triggers, names_matching
from graft.model.records import OPTION, Text, written

_LARGEST_PASSED, LARGEST_NAME = 60, 8
"""In nodes."""
_KEY_LIKE = re.compile(r"(?=.*[^\W\d])\S{2,200}|/")
_KEY_NAMES = "url|uri|path|route|endpoint|key|template|view|event|topic"
_KEY_NAME = names_matching(rf"(?i)\w*(?:{_KEY_NAMES})(?:_?name)?")
_KEY_WORD = re.compile(rf"(?i)(?:{_KEY_NAMES})\b")
_PASSING = r"""(?x: (?:<[^()\n]{1,80}>)? [( ] \s{0,40}+ (?:[\w.$"']{1,40}+ , \s{0,40}+)?
    (?: [fr$@:]? ["'`] (?: [^\s"'`]{1,200}+ ["'`] | [^\s"'`]{0,200} \{ )
      | [\w.!]{1,40}+ \s{1,40}+ \? \s{1,40}+ ["'`]/
      | (?:\$?\w{1,30}+ (?:\.|->))? [$@&]? \w{0,30} (?:%s) (?:_?name)? \b ))"""

never_wraps = names_matching(
    r"(?i)(assert|expect|require|to(be|equal|have|match|contain))\w*|(starts|ends)_?with|[rl]?split"
    r"|[rl]?strip|join|replace|append|push|pop|print\w*|[gs]etattr|hasattr|encode|decode|it|describe"
)
"""Calls that are very common with a string, and never wrap a framework's."""


def passing_pattern(parameters: str) -> str:
    """For the text after a callee's name, in lower case: an early argument may be a key."""
    return _PASSING % "|".join(filter(None, (_KEY_NAMES, parameters)))


class Passed:
    def __init__(
        self,
        builder: Builder,
        syntax: Syntax,
        spell: Callable[[Node | None], str],
        arguments: Arguments,
        values: Mapping[int, int],
        triggers: Triggers,
    ) -> None:
        """`values` has the expression of each call that was reported, by its node's id."""
        self._builder, self._syntax, self._spell = builder, syntax, spell
        self._arguments = arguments
        self._read, self._values, self._passing = arguments.read, values, triggers.passing

    def details(self, arguments: list[Given]) -> tuple[tuple[str, Text], ...]:
        """For a `PASSED` record: each text after its position or keyword."""
        found: list[tuple[str, Text]] = []
        for position, (keyword, given) in enumerate(arguments):
            slot = self._spell(keyword).strip(":") if keyword else str(position)
            if _KEY_NAME[slot] if keyword else position < self._syntax.passed:
                for text in self._worth_passing(given):
                    found.append((slot, text))
        return (*found, *self._options(arguments)) if found else ()

    def _options(self, arguments: list[Given]) -> list[tuple[str, Text]]:
        """What a call's last argument says of each option. A variable may say anything."""
        syntax = self._syntax
        given = arguments[1:] if syntax.options else []
        if not given or (last := given[-1][1]).type in syntax.strings:
            return []
        stated = {self._spell(key): value for key, value in syntax.elements(last)}
        is_open = last.type not in syntax.lists or any(
            each.type in syntax.spreads for each in stated.values()
        )
        return [
            (OPTION + name, self._read(stated[name]).text if name in stated else (0,))
            for name in sorted(syntax.options)
            if name in stated or is_open
        ]

    def keys_or_routers(self, node: Node) -> list[Text]:
        kind, syntax = node.type, self._syntax
        if kind in syntax.lists or kind in syntax.functions:
            return []
        if kind in syntax.calls and self._builder.is_marked(value := self._values.get(node.id, 0)):
            return [(value,)]
        if node.descendant_count > _LARGEST_PASSED:
            return []
        if self._is_plain_call(node):
            value = self._arguments.value(node) if self._builder.marks else 0
            return [(value,)] if self._builder.is_marked(value) else []
        given = self._read(node)
        if given.is_text:
            return [text for text, _ in given.texts if _KEY_LIKE.fullmatch(written(text))]
        return [(given.source,)] if self._builder.is_marked(given.source) else []

    def _is_plain_call(self, node: Node) -> bool:
        """Reading it would present it with all of its arguments, and find no string."""
        return node.type in self._syntax.calls and not self._arguments.may_give_text(node)

    def _worth_passing(self, node: Node) -> list[Text]:
        if (found := self.keys_or_routers(node)) or node.descendant_count > _LARGEST_PASSED:
            return found
        if node.type in self._syntax.lists or self._is_plain_call(node):
            return []
        if self._may_build(node) and len(text := self._read(node).text) > 1:
            return [text]
        if node.descendant_count > LARGEST_NAME:
            return []
        given = self._read(node)
        is_telling = given.spelling.isupper() or self._passing.match(f"({given.spelling.lower()})")
        return [given.text] if given.texts and is_telling and not given.is_text else []

    def _may_build(self, node: Node) -> bool:
        """Whether an argument may make a key out of variables alone, as `base + path` does."""
        syntax, kind = self._syntax, node.type
        is_joined = kind in syntax.strings or kind in syntax.sums or kind in syntax.calls
        return (is_joined or kind in syntax.names) and bool(_KEY_WORD.search(self._spell(node)))
