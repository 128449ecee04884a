"""Both wire formats against a loopback server, through every kind of failure."""

import json
import threading
from contextlib import closing
from email.utils import formatdate
from time import time

import pytest
from pydantic import BaseModel
from support.models import DROP, HANG, KEY, Raw, Say, envelope, refusal
from support.systems import IS_WINE

from graft.deep.providers.base import Failure, Remedy
from graft.deep.providers.client import Halted, Question, connect
from graft.deep.providers.endpoint import retry_after
from graft.deep.providers.settings import ENDPOINTS, Flags, Settings
from graft.git.repo import Repo
from graft.model.errors import GraftError

SCHEMA = {"type": "object", "properties": {"summary": {"type": "string"}}, "required": ["summary"]}
QUESTION = Question("Be brief.", "Describe it.", SCHEMA, 50)
ANSWER = {"summary": "It adds tax."}
JSON = json.dumps(ANSWER)


class Answer(BaseModel):
    summary: str


@pytest.fixture
def settings(folder):
    folder.git("init", "-q")
    return lambda **flags: Settings(Repo(str(folder.root)), Flags(**flags))


@pytest.fixture
def ask(settings, folder):
    def ask(limit=None, times=1):
        with closing(connect(settings(), str(folder.root), limit)) as client:
            ask.meter = client.meter
            return [client.ask(QUESTION, Answer.model_validate).summary for _ in range(times)][-1]

    return ask


def official_call(wire, model):
    if wire == "openai":
        import openai

        client = openai.OpenAI(
            base_url=model.url + "/v1", api_key=KEY, max_retries=0, _strict_response_validation=True
        )
        return openai, client.chat.completions.create
    if IS_WINE:
        pytest.skip("wine lacks the keep-alive options that Anthropic's package sets on a socket")
    import anthropic

    client = anthropic.Anthropic(
        base_url=model.url, api_key=KEY, max_retries=0, _strict_response_validation=True
    )
    return anthropic, client.messages.create


def exhaust(value):
    """The packages declare lists as iterables, which pydantic checks only when they are read."""
    if isinstance(value, dict):
        return {key: exhaust(item) for key, item in value.items()}
    return value if isinstance(value, str | int) else [exhaust(item) for item in value]


def test_requests_are_those_of_the_official_package(wire, model, ask):
    from pydantic import TypeAdapter

    model.respond = lambda seen: Say(ANSWER)
    ask()
    package, create = official_call(wire, model)
    create(**model.seen[0].body)
    ours, theirs = model.seen
    assert (ours.path, ours.body) == (theirs.path, theirs.body)
    needed = {"authorization", "x-api-key", "anthropic-version", "content-type"}
    assert {item for item in theirs.headers.items() if item[0] in needed} <= ours.headers.items()
    if wire == "openai":
        declared = package.types.chat.completion_create_params.CompletionCreateParamsNonStreaming
    else:
        declared = package.types.message_create_params.MessageCreateParamsNonStreaming
    adapter = TypeAdapter(declared)
    assert exhaust(adapter.validate_python(ours.body)) == ours.body


def test_the_official_package_reads_the_servers_replies(wire, model):
    package, create = official_call(wire, model)
    request = {"model": "m", "max_tokens": 9, "messages": [{"role": "user", "content": "x"}]}
    model.script = [Say(ANSWER), Say(JSON), Say("cut", cut_off=True)]
    call, text, cut = (create(**request) for _ in range(3))
    if wire == "openai":
        assert json.loads(call.choices[0].message.tool_calls[0].function.arguments) == ANSWER
        assert (text.choices[0].message.content, cut.choices[0].finish_reason) == (JSON, "length")
    else:
        assert call.content[0].input == ANSWER
        assert (text.content[0].text, cut.stop_reason) == (JSON, "max_tokens")
    errors = {401: "AuthenticationError", 429: "RateLimitError", 500: "InternalServerError"}
    for status, name in errors.items():
        model.script = [refusal(wire, status, "api_error", "Why.")]
        with pytest.raises(getattr(package, name)) as caught:
            create(**request)
        if wire == "openai":
            assert package.types.ErrorObject.model_validate(caught.value.body).message == "Why."
        else:
            parsed = package.types.ErrorResponse.model_validate(caught.value.body)
            assert parsed.error.message == "Why."


@pytest.mark.parametrize(
    "reply",
    [
        ANSWER,
        JSON,
        f"```json\n{JSON}\n```",
        f"Sure! Here is {{the}} answer:\n```\n{JSON}\n```\nAnything else?",
        f'<think>{{"summary": "a draft"}}</think>{JSON}',
        f'<tool_call>{{"name": "record", "arguments": {JSON}}}</tool_call>',
        {"input": JSON},
    ],
)
def test_forms_of_an_answer(wire, model, ask, reply):
    model.script = [Say(reply)]
    assert ask() == "It adds tax."
    assert (ask.meter.requests, ask.meter.input, ask.meter.output) == (1, 100, 20)


def test_passing_faults_are_retried(wire, model, ask, configure):
    configure(GRAFT_DEEP_TIMEOUT="1", GRAFT_DEEP_RETRIES="7")
    model.script = [
        refusal(wire, 429, "rate_limit_error", "Slow down."),
        refusal(wire, 529, "overloaded_error", "Overloaded."),
        Raw(502, "<html>Bad gateway</html>"),
        Raw(200, {"error": {"code": 503, "message": "No upstream."}}),
        Raw(200, "<html>Sign in</html>"),
        DROP,
        HANG,
        Say(ANSWER),
    ]
    assert ask() == "It adds tax."
    assert not model.script


def test_waits_double_and_heed_retry_after(wire, model, settings, folder, monkeypatch):
    client = connect(settings(), str(folder.root), None)
    clock, waits = [0.0], []

    class Sleeper(threading.Event):
        def wait(self, seconds):
            waits.append(seconds)
            clock[0] += seconds

    monkeypatch.setattr("graft.deep.providers.client.monotonic", lambda: clock[0])
    client._halted = Sleeper()
    busy = refusal(wire, 429, "rate_limit_error", "Slow down.", retry_after="30")
    model.script = [Raw(500, ""), Raw(500, ""), Raw(500, ""), busy, Say(ANSWER)]
    with closing(client):
        client.ask(QUESTION, Answer.model_validate)
    assert waits[0] < waits[1] < waits[2] < 1
    assert sum(waits[3:]) == pytest.approx(30)


def test_retry_after_forms():
    assert retry_after({"retry-after": "2"}) == 2
    assert retry_after({"retry-after": "2", "retry-after-ms": "250"}) == 0.25
    assert 3000 < retry_after({"retry-after": formatdate(time() + 3600, usegmt=True)}) <= 3600
    assert retry_after({"retry-after": "soon"}) is None
    assert retry_after({}) is None


@pytest.mark.parametrize(
    ("status", "kind", "message", "headers", "cause"),
    [
        (401, "authentication_error", f"Incorrect API key: {KEY}", {}, "key or login was refused"),
        (429, "insufficient_quota", "You exceeded your current quota", {}, "quota is spent"),
        (400, "invalid_request_error", "Your credit balance is too low", {}, "quota is spent"),
        (402, "billing_error", "Pay.", {}, "quota is spent"),
        (404, "not_found_error", "No such model.", {}, "GRAFT_MODEL"),
        (429, "rate_limit_error", "Later.", {"retry_after": "86400"}, "wait of 86400 s"),
        (307, "moved", "Elsewhere.", {"location": "/elsewhere"}, "GRAFT_BASE_URL"),
    ],
)
def test_hopeless_faults_stop_at_once(wire, model, ask, status, kind, message, headers, cause):
    model.script = [refusal(wire, status, kind, message, **headers)]
    with pytest.raises(Failure, match=cause) as caught:
        ask()
    assert (caught.value.remedy, len(model.seen)) == (Remedy.STOP, 1)
    assert KEY not in str(caught.value)


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (Say(""), "is empty"),
        (Say("I cannot help."), "no valid JSON"),
        (Say('{"summary": "It adds'), "no valid JSON"),
        (Say({"summary": 7}), "invalid .summary"),
        (Say(ANSWER, cut_off=True), "cut off"),
        (Raw(500, "Boom"), "HTTP 500 .Boom"),
        (Raw(400, {"error": {"message": "prompt is too long"}}), "GRAFT_DEEP_CONTEXT"),
    ],
)
def test_lasting_faults_give_their_cause(wire, model, ask, reply, cause):
    model.respond = lambda seen: reply
    with pytest.raises(Failure, match=cause):
        ask()


def test_a_cut_off_reply_gets_more_room_and_an_empty_one_is_asked_for_as_text(wire, model, ask):
    model.script = [Say("", cut_off=True), Say(""), Say(JSON)]
    assert ask() == "It adds tax."
    first, second, third = (seen.body for seen in model.seen)
    assert second["max_tokens"] > first["max_tokens"]
    assert "tools" in second and "tools" not in third


@pytest.mark.parametrize("prose", [Say("It adds tax."), Say("It adds and adds", cut_off=True)])
def test_a_server_that_ignores_tools_is_given_the_schema_from_then_on(model, ask, prose):
    from openai.types.shared_params import ResponseFormatJSONSchema
    from pydantic import TypeAdapter

    model.respond = lambda seen: Say(JSON) if "response_format" in seen.body else prose
    assert ask(times=3) == "It adds tax."
    assert len(model.seen) == 4
    sent = model.seen[-1].body["response_format"]
    assert TypeAdapter(ResponseFormatJSONSchema).validate_python(sent) == sent


def test_refused_options_are_dropped_for_good(model, ask):
    complaints = ("Use 'max_completion_tokens' instead.", "Bad tool_choice", "No tools here")
    complaints += ("Unknown field",)
    model.script = [refusal("openai", 400, "invalid_request_error", text) for text in complaints]
    model.respond = lambda seen: Say(JSON)
    assert ask(times=2) == "It adds tax."
    assert len(model.seen) == 6
    assert model.seen[-1].body.keys() == {"model", "messages", "max_completion_tokens"}


def test_a_gateway_that_knows_only_the_older_api_version(model, ask, configure):
    configure(**model.environment("anthropic"))
    unknown = refusal("anthropic", 400, "invalid_request_error", "anthropic-version: not valid")
    model.script = [unknown, Say(ANSWER)]
    assert ask() == "It adds tax."
    assert model.seen[1].headers["anthropic-version"] == "2023-06-01"
    model.respond = lambda seen: unknown
    with pytest.raises(Failure, match="not valid"):
        ask()


def test_usage_is_estimated_when_a_reply_has_none(wire, model, ask):
    model.script = [Raw(200, envelope(wire, Say(ANSWER)) | {"usage": None})]
    ask()
    assert ask.meter.estimated and ask.meter.input == QUESTION.prompt_tokens


def test_the_token_limit_is_never_passed(wire, model, ask):
    model.respond = lambda seen: Say(ANSWER)
    with pytest.raises(Halted):
        ask(limit=1000, times=20)
    assert 0 < ask.meter.input + ask.meter.output <= 1000


def test_flags_beat_variables_which_beat_git_config(model, settings, folder, configure):
    folder.git("config", "graft.model", "from-config")
    assert settings(model="from-flag").model == "from-flag"
    assert settings().model == "scripted"
    configure(GRAFT_MODEL=None)
    assert settings().model == "from-config"


def test_a_vendors_key_goes_only_to_that_vendor(model, settings, configure, monkeypatch):
    configure(GRAFT_API_KEY=None, OPENAI_API_KEY=KEY)
    assert settings().key == ""
    configure(GRAFT_BASE_URL=None)
    monkeypatch.setitem(ENDPOINTS, "openai", model.url)
    assert settings().key == KEY


@pytest.mark.parametrize(
    ("variables", "advice"),
    [
        ({"GRAFT_PROVIDER": None, "GRAFT_BASE_URL": None}, "no provider"),
        ({"GRAFT_PROVIDER": "gemini"}, "unknown provider"),
        ({"GRAFT_MODEL": None}, "GRAFT_MODEL"),
        ({"GRAFT_BASE_URL": None, "GRAFT_API_KEY": None}, "GRAFT_API_KEY"),
        ({"GRAFT_BASE_URL": "localhost:8080"}, "must be a URL"),
        ({"GRAFT_API_KEY": "sk-a\nb"}, "set GRAFT_API_KEY again"),
        ({"GRAFT_DEEP_TIMEOUT": "long"}, "must be a number"),
        ({"GRAFT_PROVIDER": "command"}, "GRAFT_COMMAND"),
        ({"GRAFT_PROVIDER": "command", "GRAFT_COMMAND": "a 'b"}, "quotes"),
    ],
)
def test_bad_settings_name_the_next_step(model, settings, configure, variables, advice):
    configure(**variables)
    with pytest.raises(GraftError, match=advice):
        settings()


def test_a_400_for_lack_of_room_is_a_cut_off_and_the_room_is_kept(model, ask):
    message = "Could not finish the message because max_tokens or model output limit was reached."

    def respond(seen):
        is_short = seen.body["max_tokens"] < 2500
        return refusal("openai", 400, "invalid_request", message) if is_short else Say(ANSWER)

    model.respond = respond
    assert ask(times=3) == ANSWER["summary"]
    assert [seen.body["max_tokens"] for seen in model.seen] == [500, 2000, 8000, 8000, 8000]
    assert all("tools" in seen.body for seen in model.seen)
    assert ask.meter.output > 2500 and ask.meter.estimated


@pytest.mark.parametrize(
    ("status", "message"),
    [
        (403, "m requires moderation. Your input was flagged for 'invalid api key'"),
        (400, "The prompt triggered the content management policy of this tool."),
    ],
)
def test_moderation_concerns_one_request(model, wire, ask, status, message):
    model.script = [refusal(wire, status, "error", message)]
    with pytest.raises(Failure) as raised:
        ask()
    assert raised.value.remedy is Remedy.SKIP and len(model.seen) == 1


def test_a_bare_403_is_not_the_key_once_that_has_worked(model, ask):
    model.script = [Say(ANSWER), Raw(403, "<h1>Request blocked</h1>")]
    with pytest.raises(Failure) as raised:
        ask(times=2)
    assert raised.value.remedy is Remedy.SKIP


@pytest.mark.parametrize("way", ["stop_reason", "refusal", "content_filter"])
def test_a_refusal_is_paid_for_once(model, configure, ask, way):
    wire = "anthropic" if way == "stop_reason" else "openai"
    configure(**model.environment(wire))
    body = envelope(wire, Say(""))
    if way == "stop_reason":
        body["stop_reason"] = "refusal"
    elif way == "refusal":
        body["choices"][0]["message"]["refusal"] = "I cannot help with that."
    else:
        body["choices"][0]["finish_reason"] = way
    model.respond = lambda seen: Raw(200, body)
    with pytest.raises(Failure, match="declines") as raised:
        ask()
    assert raised.value.remedy is Remedy.SKIP and len(model.seen) == 1 and ask.meter.input
