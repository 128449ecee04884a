"""Celery: tasks, the calls that queue them, and their names in `send_task` and in schedules."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence

from graft.frameworks.core.base import Framework, Targets, remembered
from graft.frameworks.core.tree import Fact, Invocation
from graft.frameworks.core.values import MISSING, UNKNOWN, Definition
from graft.languages.recorder import Recorder
from graft.model import facts as f
from graft.model.calls import DECORATOR, STRING, Call
from graft.model.graph import Node
from graft.model.records import HOLE, KEY_USE, NOTE

_TASK, _QUEUED, _HANDLER = "celery task", "queued task", "celery handler"
_QUEUING = ("delay", "delay_on_commit", "apply_async", "apply_async_on_commit", "s", "si")


class Celery(Framework):
    packages = ("celery",)
    decorators = "task|shared_task|periodic_task|connect"
    calls = "|".join((*_QUEUING, "send_task", "signature"))
    strings = r"""["'](?<=["']task["']: ["'])[\w.-]"""

    @classmethod
    def extract(cls, call: Call, file: Recorder) -> None:
        if call.form == DECORATOR:
            file.code.owner = call.subject
            if call.name != "connect":
                bound = call.argument(None, "bind")
                details = {"is_bound": "yes" * bool(bound and bound.spelling == "True")}
                file.note(_TASK, call.argument(None, "name") or "", details=details)
            elif file.holds(b"celery"):
                file.note(_HANDLER, "")
        elif call.form == STRING:
            if re.search(rb"(?i)beat_?schedule", file.text):
                file.use_key(_TASK, call.args[0])
        elif call.name in _QUEUING:
            if call.receiver and call.receiver.expr:
                file.use_key(
                    _QUEUED, "", details={"task": call.receiver.expr, **_passed(call, file)}
                )
        elif (name := call.argument(0, "name")) and name.is_text:
            file.use_key(_TASK, name)

    def confirms(self, fact: Fact) -> bool:
        return fact.kind == _QUEUED or super().confirms(fact)

    @remembered({})
    def _tasks(self) -> Mapping[Node, str]:
        """Each with the name that it was given, if any."""
        return {fact.node: fact.key for fact in self.find(NOTE, _TASK)}

    @remembered({})
    def _named(self) -> Mapping[str, Sequence[Node]]:
        found: dict[str, list[Node]] = {}
        for node, name in self._tasks().items():
            found.setdefault(name, []).append(node)
        return found

    def targets(self, use: Fact) -> Targets:
        if use.kind == _QUEUED:
            named = self.tree.definitions(use.path, use.expr("task")) if self._tasks() else []
            return [node for node in named if node in self._tasks()]
        name = use.key
        # Without a name of its own, a task has its dotted path.
        found = [each.node for each in self.tree.dotted(use.path, name) if type(each) is Definition]
        found = [*self._named().get(name, ()), *(n for n in found if self._tasks().get(n) == "")]
        if found or HOLE in name:
            return found or UNKNOWN
        # Another service may have the worker, unless the name is in one of these packages.
        top = self.tree.dotted(use.path, name.partition(".")[0])
        is_own = "." in name and (not top or type(top[0]) is Definition)
        return MISSING if is_own or not use.record.evidence else UNKNOWN

    def keys(self, node: Node) -> Iterable[tuple[str, str]]:
        if node in self._tasks():
            yield from ((_QUEUED, ""), (_TASK, self._tasks()[node] or self.tree.symbol(node).short))

    def invocations(self, path: str) -> Iterator[Invocation]:
        """`delay` checks its arguments against the task's, which `bind` starts with the task."""
        for use in self.tree.facts(path, KEY_USE, self.name):
            named = (
                self.tree.definitions(path, use.expr("task"))
                if use.text("count").isdecimal()
                else ()
            )
            for note in self.find(NOTE, _TASK) if named else ():
                if note.node in named:
                    count = int(use.text("count")) + bool(note.text("is_bound"))
                    keywords = tuple(use.text("keywords").split())
                    args = f.Args(count, bool(use.text("has_splat")), keywords, ())
                    yield Invocation(use.node, use.line, note.node, args)

    def entry(self, node: Node) -> str:
        if node in self._tasks():
            return "a Celery task"
        is_handler = any(fact.node == node for fact in self.find(NOTE, _HANDLER))
        return "receives a Celery signal" if is_handler else ""


def _passed(call: Call, file: Recorder) -> dict[str, str]:
    """How `delay` is called. The other ways to queue a task wrap or defer its arguments."""
    made = file.code.exprs[call.result]
    is_plain = call.name.startswith("delay") and made[f.OP] == f.CALL
    if not (args := f.args_of(file.code.exprs[f.operands(made)[1]]) if is_plain else None):
        return {}
    keywords = " ".join(args.keywords)
    return {
        "count": str(args.positional),
        "keywords": keywords,
        "has_splat": "yes" * args.has_splat,
    }


FRAMEWORK = Celery
