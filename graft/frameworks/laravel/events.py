"""Events and their listeners, and the jobs, mails and notifications that are sent off."""

import re
from collections.abc import Iterable, Mapping, Sequence

from graft.frameworks.core.base import Targets, remembered
from graft.frameworks.core.tree import Fact
from graft.frameworks.core.values import UNKNOWN
from graft.frameworks.laravel.project import Part, is_helper
from graft.frameworks.php.base import first_of, holder, is_class
from graft.languages.recorder import Recorder
from graft.model import facts as f
from graft.model.calls import ASSIGNMENT, Argument, Call, Span
from graft.model.graph import Node
from graft.model.patterns import lazy_pattern
from graft.model.records import DECLARATION, NOTE

EVENT, _SENT, _NAMED, _DISCOVERED = "event", "dispatched class", "Laravel event", "listener"
_DISPATCHES = lazy_pattern(r"dispatch(?:_?[A-Za-z]+)?|event|broadcast|until")
_SENDS = lazy_pattern("notify(?:Now)?|send(?:Now)?|queue|later|push|job|chain|batch|withChain")
_SENDERS = lazy_pattern(
    r"Event|Bus|Mail|Notification|Queue|Schedule|\$(?:this->)?(?:schedule|events|dispatcher|bus|mailer)"
)
_RUN = lazy_pattern(r"handle|__invoke|via|to[A-Z]\w*|build|envelope|content|broadcast[A-Z]\w*")
"""The methods that Laravel calls on what it is given."""


class Events(Part):
    calls = "|".join((_DISPATCHES.pattern, _SENDS.pattern, "listen"))
    assignments = "listen"

    # --- For each blob ---

    @classmethod
    def extract(cls, call: Call, file: Recorder) -> None:
        on = holder(first_of(call))
        if call.form == ASSIGNMENT:
            for event, listeners in call.args[0].pairs:
                _listen(
                    file,
                    event,
                    listeners.each,
                    event.span._replace(end=listeners.span.end, end_line=listeners.span.end_line),
                )
        elif call.name == "listen":
            if _SENDERS.fullmatch(on) and len(call.args) > 1:
                for event in call.args[0].each:
                    _listen(file, event, call.args[1:2], call.span)
        elif (
            call.receiver
            and re.match("dispatch|withChain", call.name)
            and on[:1].isupper()
            and not _SENDERS.fullmatch(on)
        ):
            file.use_key(_SENT, on, details={"class": call.receiver.expr})
        elif (
            is_helper(call, file)
            or _SENDERS.fullmatch(on)
            or call.name.startswith(("notify", "dispatch"))
        ):
            for each in (each for given in call.args[:2] for each in given.each):
                if each.call and file.text.startswith(b"new", each.call.span.start):
                    file.use_key(_SENT, each.call.name, details={"class": each.expr})
                elif (
                    each is call.args[0]
                    and each.texts
                    and call.name in ("event", "dispatch", "until")
                    and (call.name == "event" or on in ("Event", "$events"))
                ):
                    file.use_key(_NAMED, each)
                elif each is call.args[0] and _is_sent_value(call, each):
                    made = each.call.name if each.call else each.spelling
                    file.use_key(_SENT, made, details={"class": each.expr})

    @classmethod
    def extract_file(cls, file: Recorder) -> None:
        """Laravel finds the listeners in their folder by the type of their first parameter."""
        for symbol in file.symbols if file.holds(b"\\Listeners") else ():
            is_named = symbol.short.startswith("handle") or symbol.short == "__invoke"
            if is_named and ".Listeners" in symbol.namespace and symbol.params:
                file.code.owner = symbol.index
                file.note(_DISCOVERED, "", line=symbol.line, details={"class": symbol.params[0][2]})

    # --- For each tree ---

    @remembered({})
    def _listeners(self) -> Mapping[Node, Sequence[Node]]:
        found: dict[Node, list[Node]] = {}
        for fact in (*self.find(DECLARATION, EVENT), *self.find(NOTE, _DISCOVERED)):
            for event in self.classes(fact):
                found.setdefault(event, []).append(fact.node)
        return found

    def targets(self, use: Fact) -> Targets:
        """Nothing fails for want of a listener."""
        if use.kind == _NAMED:
            listeners = self.named(use.path, EVENT, use.key, DECLARATION)
            return [each.node for each in listeners] or UNKNOWN
        found: list[Node] = []
        for sent in self.classes(use):
            lineage = self.tree.supertypes(sent)
            heard = [sent, *(each for each in lineage if self.kind_of(each) == "interface")]
            found += [each for event in heard for each in self._listeners().get(event, ())]
            names = {name for each in lineage for name, _ in self.members_of(each)}
            found += [
                m
                for name in sorted(filter(_RUN.fullmatch, names))
                for m in self.declared_member(sent, name)
            ]
        return list(dict.fromkeys(found))

    def keys(self, node: Node) -> Iterable[tuple[str, str]]:
        for each in self.declarations_of(node):
            yield from ((_NAMED, each.key), (_SENT, ""))
        name = self.tree.symbol(node).short if self.kind_of(node) == "method" else ""
        if node.path.endswith(".php") and (_RUN.fullmatch(name) or name.startswith("handle")):
            yield _SENT, ""

    def entry(self, node: Node) -> str:
        notes = self.tree.facts(node.path, NOTE, self.name) if node.index != f.FILE else ()
        is_found = any(node in (each.node, self.owner_of(each.node)) for each in notes)
        return "a Laravel event listener" if is_found else ""


def _is_sent_value(call: Call, given: Argument) -> bool:
    """A variable or a factory's result. Other senders are given the recipients first."""
    is_value = given.expr > f.NOTHING and not (given.is_text or given.is_function)
    return is_value and call.name.startswith(("dispatch", "event", "notify"))


def _listen(file: Recorder, event: Argument, listeners: list[Argument], span: Span) -> None:
    name = (
        event.spelling.removesuffix("::class").rpartition("\\")[2]
        if is_class(event)
        else event.string
    )
    if name:
        symbol = file.declare(
            EVENT, name, span=span, details={"class": event.expr if is_class(event) else 0}
        )
        file.give_lines(symbol, span)
        for each in filter(is_class, listeners):
            choices = [file.code.member(each.expr, method) for method in ("__invoke", "handle")]
            file.code.use_from(symbol.index, f.REFERENCES, file.code.first(choices), each.line)


FRAMEWORK = Events
