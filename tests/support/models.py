"""A scripted model on loopback that speaks both wire formats."""

import json
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, NamedTuple

KEY = "sk-test-0123456789abcdef"
INPUT_TOKENS, OUTPUT_TOKENS = 100, 20


class Seen(NamedTuple):
    path: str
    headers: dict[str, str]
    body: dict[str, Any]

    @property
    def prompt(self):
        return self.body["messages"][-1]["content"]

    @property
    def format(self):
        return "anthropic" if self.path.endswith("/messages") else "openai"


class Say(NamedTuple):
    """A successful response. A dict is sent as a tool call, and a string as text."""

    answer: Any
    cut_off: bool = False


class Raw(NamedTuple):
    status: int
    body: Any
    headers: tuple[tuple[str, str], ...] = ()


HANG, DROP = "hang", "drop"


def refusal(wire, status, kind, message, **headers):
    error = {"type": kind, "message": message}
    body = {"type": "error", "error": error}
    if wire == "openai":
        body = {"error": {**error, "param": None, "code": kind}}
    return Raw(status, body, tuple((k.replace("_", "-"), v) for k, v in headers.items()))


def good_answer(prompt):
    """What a careful model would reply to one of graft's prompts."""
    if prompt.startswith("These files"):
        first = re.search(r"(?m)^- (\S+):", prompt)[1]
        source = re.search(r"(?s)<source [^\n]*\n(.*?)\n</source>", prompt)
        return {
            "title": "Part around " + first.rpartition("/")[2].partition(".")[0],
            "summary": f"The part that is built on {first}.",
            "crux": source[1].split("\n")[-1] if source else "",
            "symbols": re.findall(r"Defines (\w+)", prompt)[:2],
            "links": [{"type": "uses", "to": to} for to in re.findall(r"(?m)^- (P\d+):", prompt)],
        }
    path, source = re.match(r"(?s)File: (.*?)\n<source>\n(.*)\n</source>", prompt).groups()
    listed = re.search(r"each of (\[.*\])\. ", prompt)
    symbols = []
    for name in json.loads(listed[1]) if listed else ():
        short = name.partition("#")[0].rpartition(".")[2]
        line = re.search(rf"(?s)\b{re.escape(short)}\(.*?\n *(return [^\n]*)", source)
        symbols.append({"name": name, "summary": f"Does {name}.", "crux": line[1] if line else ""})
    return {"summary": f"All about {path}.", "symbols": symbols}


def envelope(wire, say):
    is_call = isinstance(say.answer, dict)
    if wire == "anthropic":
        call = {"type": "tool_use", "id": "toolu_1", "name": "record", "input": say.answer}
        return {
            "id": "msg_1",
            "type": "message",
            "role": "assistant",
            "model": "scripted",
            "content": [call if is_call else {"type": "text", "text": say.answer}],
            "stop_reason": "max_tokens" if say.cut_off else "tool_use" if is_call else "end_turn",
            "stop_sequence": None,
            "usage": {"input_tokens": INPUT_TOKENS, "output_tokens": OUTPUT_TOKENS},
        }
    message = {"role": "assistant", "content": None if is_call else say.answer}
    if is_call:
        function = {"name": "record", "arguments": json.dumps(say.answer)}
        message["tool_calls"] = [{"id": "call_1", "type": "function", "function": function}]
    reason = "length" if say.cut_off else "tool_calls" if is_call else "stop"
    return {
        "id": "chatcmpl-1",
        "object": "chat.completion",
        "created": 1,
        "model": "scripted",
        "choices": [{"index": 0, "message": message, "finish_reason": reason}],
        "usage": {
            "prompt_tokens": INPUT_TOKENS,
            "completion_tokens": OUTPUT_TOKENS,
            "total_tokens": INPUT_TOKENS + OUTPUT_TOKENS,
        },
    }


class Model(ThreadingHTTPServer):
    """Plays `script` in order, and then answers every request with `respond`."""

    request_queue_size = 64

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.seen, self.script = [], []
        self.respond = lambda seen: Say(good_answer(seen.prompt))
        self.ended = threading.Event()
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def __exit__(self, *exception):
        self.ended.set()
        self.shutdown()
        self.server_close()

    def environment(self, wire="openai"):
        return {
            "GRAFT_PROVIDER": wire,
            "GRAFT_BASE_URL": self.url + "/v1" * (wire == "openai"),
            "GRAFT_API_KEY": KEY,
            "GRAFT_MODEL": "scripted",
        }

    def take(self):
        """The prompts that arrived since the last call."""
        prompts, self.seen = [seen.prompt for seen in self.seen], []
        return prompts

    def handle_error(self, request, client_address):
        """Clients hang up on purpose here."""


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        model = self.server
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        seen = Seen(self.path, {k.lower(): v for k, v in self.headers.items()}, body)
        model.seen.append(seen)
        step = model.script.pop(0) if model.script else model.respond(seen)
        if step == HANG:
            model.ended.wait()
        if step in (HANG, DROP):
            return
        raw = Raw(200, envelope(seen.format, step)) if isinstance(step, Say) else step
        data = raw.body.encode() if isinstance(raw.body, str) else json.dumps(raw.body).encode()
        self.send_response(raw.status)
        for name, value in (*raw.headers, ("content-type", "application/json")):
            self.send_header(name, value)
        self.send_header("content-length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *arguments):
        pass


def deepen(repo, **options):
    """The `deep` part of the result of `graft build --deep`."""
    return repo.ask("build", deep=True, **options)["deep"]


def package(name, size=4, uses=""):
    """A folder of modules, each of which calls the one before it; the first calls `uses`."""
    files, previous = {}, uses and f"{uses}.{uses}0"
    for number in range(size):
        called = previous.rpartition(".")[2]
        header = f"from {previous} import {called}\n\n\n" if previous else ""
        body = f"def {name}{number}(value):\n    return {called or 'abs'}(value) + {number}\n"
        files[f"{name}/{name}{number}.py"] = header + body
        previous = f"{name}.{name}{number}"
    return files


TOWN = package("bank") | package("mill", uses="bank") | package("port", uses="mill")
