"""HTTP routes that annotations declare: Spring, JAX-RS and ASP.NET."""

import re
from collections.abc import Mapping

ANY = "ANY"
VERBS = frozenset({"GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS"})

_MAPPINGS = {
    **{f"{verb.title()}Mapping": verb for verb in VERBS},
    **{f"Http{verb.title()}": verb for verb in VERBS},
    "RequestMapping": ANY,
}
_PREFIXES = ("RequestMapping", "Path", "Route")
_CLIENTS = ("FeignClient", "RegisterRestClient")
_STRING = r'"((?:[^"\\]|\\.)*)"'
_ITEMS = rf"(?:[\w.]+\s*\+\s*)?(?:arrayOf\(|Array\(|[{{\[])?((?:\s*{_STRING}\s*,?)+|[\w.]+)"


def join_route(prefix: str, path: str) -> str:
    if not (prefix and path):
        return prefix or path
    return f"{prefix.rstrip('/')}/{path.lstrip('/')}"


def annotated_routes(
    outer: Mapping[str, str], own: Mapping[str, str]
) -> list[tuple[str, str, str]]:
    """The (annotation, verb, path) of a method, from its type's and its own annotations' texts."""
    if any(name in outer for name in _CLIENTS):
        return []
    prefixes = next((_paths(outer[name]) for name in _PREFIXES if name in outer), [""])
    beside = next((_paths(own[name]) for name in _PREFIXES[1:] if name in own), [""])
    found = []
    for name, text in own.items():
        if name in _MAPPINGS:
            verbs, paths = [_MAPPINGS[name]], _paths(text)
            if name == "RequestMapping":
                words = re.findall(r"\b[A-Z]+\b", re.sub(_STRING, "", text))
                verbs = [word for word in words if word in VERBS] or verbs
        elif name in VERBS and "Path" in outer:
            verbs, paths = [name], [""]
        else:
            continue
        if name.startswith("Http") and paths == prefixes == beside == [""]:
            # A convention elsewhere gives it its path.
            continue
        found += [
            (name, verb, "/" + join_route(prefix, path).lstrip("/"))
            for verb in verbs
            for prefix in prefixes
            for path in (beside if paths == [""] else paths)
        ]
    return found


def _paths(annotation: str) -> list[str]:
    """The paths that an annotation states. A constant stands as `{NAME}`."""
    arguments = annotation.partition("(")[2]
    match = re.search(rf"\b(?:value|path)\s*=\s*{_ITEMS}", arguments)
    if match is None and not re.match(r"\s*\w+\s*=", arguments):
        match = re.match(rf"\s*{_ITEMS}", arguments)
    if match is None:
        return [""]
    return re.findall(_STRING, match[1]) or [f"{{{match[1]}}}"]
