"""Asking until there is a valid answer, within limits on patience and on spending.

- 429, 5xx, a time-out or a lost connection: retry with backoff, heeding `Retry-After` on every
  thread.
- A bad key, a spent quota, an unknown model or a long wait: stop at once.
- An empty, cut-off or invalid reply is never kept: ask again with more room, or for schema-bound
  and then plain JSON instead of a tool call.
- A refusal or a block by moderation: skip the request. A refused option: go on without it.
"""

import json
import random
import threading
from collections.abc import Callable
from time import monotonic
from typing import Any, NamedTuple, TypeVar

from graft.deep.providers.answers import Unusable, accept
from graft.deep.providers.base import Failure, Form, Provider, Remedy, Reply, Request, Usage
from graft.deep.providers.settings import Settings
from graft.model.text import tokens

T = TypeVar("T")
FIRST_WAIT_SECONDS = 0.5
_LONGEST_WAIT_SECONDS = 120
_SECOND_CHANCES = 2
"""How often an empty, cut-off or invalid reply is asked for again. Each time is paid for."""
_ROOM_FACTOR, _MOST_ROOM = 4, 16_000


class Question(NamedTuple):
    system: str
    text: str
    schema: dict[str, Any]
    answer_tokens: int
    """The expected length of the answer."""

    @property
    def prompt_tokens(self) -> int:
        return tokens(self.system + self.text + json.dumps(self.schema))

    @property
    def output_limit(self) -> int:
        return 2 * self.answer_tokens + 400


class Halted(Exception):
    """The request was not sent, because the run is ending or its tokens are spent."""


class Meter:
    """Counts tokens. A request first sets aside the most that it should cost."""

    def __init__(self, limit: int | None) -> None:
        self.requests = self.input = self.output = 0
        self.estimated = False
        """Some reply did not say what it used."""
        self.exhausted = False
        self._limit, self._held = limit, 0
        self._underestimate = 1.0
        self._changed = threading.Condition()

    def hold(self, prompt_tokens: int, output_limit: int) -> int:
        with self._changed:
            while True:
                amount = round(prompt_tokens * self._underestimate) + output_limit
                committed = self.input + self.output + self._held
                if self._limit is None or committed + amount <= self._limit:
                    self._held += amount
                    self.requests += 1
                    return amount
                if not self._held:
                    self.exhausted = True
                    raise Halted
                self._changed.wait()

    def settle(self, held: int, prompt_tokens: int, room: int, reply: Reply | None) -> None:
        with self._changed:
            self._held -= held
            if reply:
                written = tokens("".join(str(answer) for answer in reply.answers))
                used = reply.usage or Usage(prompt_tokens, room if reply.cut_off else written)
                self.estimated |= reply.usage is None
                self.input += used.input
                self.output += used.output
                self._underestimate = max(self._underestimate, used.input / prompt_tokens)
            self._changed.notify_all()


class Client:
    """Shared by the threads of a run, so that all of them heed a Retry-After or a stop."""

    def __init__(self, provider: Provider, retries: int, token_limit: int | None = None) -> None:
        self.meter = Meter(token_limit)
        self._provider, self._retries = provider, retries
        self._halted = threading.Event()
        self._not_before = 0.0
        self._extra_room = 0
        """What it took to end a reply that was cut off. Models that reason need it every time."""
        self._first_form = Form.CALL

    def halt(self) -> None:
        self._halted.set()

    def close(self) -> None:
        self.halt()
        self._provider.close()

    def ask(self, question: Question, check: Callable[[dict[str, Any]], T]) -> T:
        """What `check` makes of the answer. Raises `Failure` or `Halted`."""
        room = max(question.output_limit, min(question.output_limit + self._extra_room, _MOST_ROOM))
        request = Request(question.system, question.text, question.schema, room, self._first_form)
        ignored_the_tool = False
        for attempt in range(_SECOND_CHANCES + 1):
            reply = self._deliver(request, question.prompt_tokens)
            if reply.declined:
                raise Failure("the model declines to describe this text", Remedy.SKIP)
            if reply.cut_off:
                problem = "the reply was cut off"
                request = request._replace(output_limit=_widened(request.output_limit))
                # Rambling in place of a tool call would only fill the larger room too.
                if request.form is Form.CALL and len(reply.answers) == 1 and reply.answers[0]:
                    request, ignored_the_tool = request._replace(form=Form.SHAPED), True
                continue
            self._extra_room = max(self._extra_room, request.output_limit - question.output_limit)
            try:
                answer = accept(reply.answers, check)
            except Unusable as error:
                problem = str(error)
            else:
                if ignored_the_tool and request.form is Form.SHAPED:
                    self._first_form = Form.SHAPED
                return answer
            ignored_the_tool |= request.form is Form.CALL and len(reply.answers) == 1
            # Some gateways swallow tool calls, so the next attempt asks for text.
            reminder = f"\n\nLast time {problem}. Reply with the JSON object alone."
            form = Form.TEXT if attempt else Form.SHAPED
            request = request._replace(text=question.text + reminder, form=form)
        raise Failure(problem, Remedy.SKIP)

    def _deliver(self, request: Request, prompt_tokens: int) -> Reply:
        waits = 0
        while True:
            try:
                return self._send(request, prompt_tokens)
            except Failure as failure:
                if failure.remedy is Remedy.RESEND:
                    continue
                if (failure.wait or 0) > _LONGEST_WAIT_SECONDS:
                    self.halt()
                    cause = f"{failure}: the service asks for a wait of {failure.wait:.0f} s"
                    raise Failure(cause, Remedy.STOP) from None
                if failure.remedy is Remedy.STOP:
                    self.halt()
                if failure.remedy is not Remedy.WAIT or waits >= self._retries:
                    raise
                if failure.wait:
                    self._not_before = max(self._not_before, monotonic() + failure.wait)
                backoff = min(FIRST_WAIT_SECONDS * 2**waits, _LONGEST_WAIT_SECONDS)
                waits += 1
                self._halted.wait(backoff * random.uniform(0.75, 1))

    def _send(self, request: Request, prompt_tokens: int) -> Reply:
        while (pause := self._not_before - monotonic()) > 0 and not self._halted.wait(pause):
            pass
        if self._halted.is_set():
            raise Halted
        held = self.meter.hold(prompt_tokens, request.output_limit)
        reply = None
        try:
            reply = self._provider.send(request)
            return reply
        finally:
            self.meter.settle(held, prompt_tokens, request.output_limit, reply)


def _widened(output_limit: int) -> int:
    return max(output_limit, min(output_limit * _ROOM_FACTOR, _MOST_ROOM))


def connect(settings: Settings, cwd: str, token_limit: int | None) -> Client:
    if settings.provider == "command":
        from graft.deep.providers.program import Program

        return Client(Program(settings, cwd), settings.retries, token_limit)
    from graft.deep.providers.endpoint import Endpoint

    return Client(Endpoint(settings), settings.retries, token_limit)
