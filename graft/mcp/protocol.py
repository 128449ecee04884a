"""JSON-RPC, a message to a line. The official SDK starts too slowly for some hosts."""

import json
from collections.abc import Callable, Iterable, Mapping
from typing import Any

PARSE_ERROR, INVALID_REQUEST, NO_SUCH_METHOD, INVALID_PARAMS, INTERNAL_ERROR = (
    -32700,
    -32600,
    -32601,
    -32602,
    -32603,
)
Methods = Mapping[str, Callable[[dict[str, Any]], Any]]


class Refusal(Exception):
    def __init__(self, code: int, message: str) -> None:
        super().__init__(message)
        self.code = code


def serve(lines: Iterable[bytes], send: Callable[[bytes], None], methods: Methods) -> None:
    for line in lines:
        if line.strip() and (reply := _reply_to_line(line, methods)):
            send(json.dumps(reply).encode() + b"\n")


def _reply_to_line(line: bytes, methods: Methods) -> Any:
    try:
        message = json.loads(line.decode("utf-8-sig"))
    except (ValueError, RecursionError):
        return _error(None, PARSE_ERROR, "each line must be one JSON message in UTF-8")
    if message and isinstance(message, list):
        return [reply for part in message if (reply := _reply(part, methods))]
    return _reply(message, methods)


def _reply(message: Any, methods: Methods) -> dict[str, Any] | None:
    if not isinstance(message, dict):
        return _error(None, INVALID_REQUEST, "a message must be an object")
    key, method = message.get("id"), message.get("method")
    if "method" not in message and ("result" in message or "error" in message):
        return None
    has_key = type(key) in (int, str)
    if not isinstance(method, str) or ("id" in message and not has_key):
        complaint = "a request needs a method, and an id that is a string or an integer"
        return _error(key if has_key else None, INVALID_REQUEST, complaint)
    if not has_key:
        return None
    params = message.get("params")
    try:
        if method not in methods:
            raise Refusal(NO_SUCH_METHOD, f"method not found: {method[:100]}")
        if not isinstance(params, dict | None):
            raise Refusal(INVALID_PARAMS, "params must be an object")
        return {"jsonrpc": "2.0", "id": key, "result": methods[method](params or {})}
    except Refusal as refusal:
        return _error(key, refusal.code, str(refusal))
    except Exception as error:
        return _error(key, INTERNAL_ERROR, f"{type(error).__name__}: {error}")


def _error(key: Any, code: int, message: str) -> dict[str, Any]:
    return {"jsonrpc": "2.0", "id": key, "error": {"code": code, "message": message}}
