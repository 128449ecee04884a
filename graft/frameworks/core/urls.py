"""Matching a requested URL against the routes of every framework."""

import re
from collections.abc import Iterable, Sequence

from graft.frameworks.core.tree import Route
from graft.frameworks.core.url_patterns import DIGITS, ONE, REST, SOME, Form, forms_of, segments_of
from graft.model.patterns import lazy_pattern
from graft.model.records import HOLE

_ORIGIN = lazy_pattern(rf"(?i)(?:(?:https?|wss?|{HOLE}):|{HOLE})?//(?:[^/@]*@)?([^/]*)")
_OWN_HOST = lazy_pattern(
    r"(?i)(?:(?:[\w-]+\.)*(?:localhost|test)|testserver|127\.0\.0\.1|0\.0\.0\.0|\[::1\]"
    rf"|(?:www\.)?example\.com|{HOLE}+)(?::[\d{HOLE}]*|{HOLE})?"
)
"""Those that development servers and test clients have."""
_BASE = lazy_pattern(r"api|rest|v\d+(?:\.\d+)?")
"""A segment that a base URL from the environment is apt to end with."""
_PARAMETERS = lazy_pattern(f"[{ONE}{DIGITS}{SOME}{REST}]")
_TAKES_REST, _TAKES_ONE, _TAKES_DIGITS, _PARTLY_SPELLED, _SPELLED = range(5)
"""How closely a route's segment fits. Routers prefer the closest, from the left."""

_Entry = tuple[Route, Form]


def path_of(url: str) -> str | None:
    """Without origin, query and fragment. None if it leads elsewhere, or has no path.

    It starts with a `HOLE` if a base that is not known comes before it.
    """
    path = re.split(r"[?#]", url.strip(), maxsplit=1)[0]
    if origin := _ORIGIN.match(path):
        return path[origin.end() :] or "/" if _OWN_HOST.fullmatch(origin[1]) else None
    if not path.strip(HOLE) or re.match(r"[A-Za-z][\w+.-]*:|\.\./", path):
        return None
    return path.removeprefix("./")


def spells_path(url: str) -> bool:
    """Whether a URL has a slash after its host, and may lead to this application."""
    return "/" in url.replace("://", "") and path_of(url) is not None


class RouteTable:
    def __init__(self, routes: Iterable[Route]) -> None:
        self._by_first: dict[str, list[_Entry]] = {}
        self._after_base: dict[str, list[_Entry]] = {}
        for route in routes:
            for form in forms_of(route.pattern or route.path):
                self._by_first.setdefault(_first(form), []).append((route, form))
                while len(form.segments) > 1 and _BASE.fullmatch(form.segments[0]):
                    form = form._replace(segments=form.segments[1:])
                    self._after_base.setdefault(form.segments[0], []).append((route, form))

    def match(self, method: str, url: str) -> list[Route]:
        """The routes that fit a URL most closely. A `HOLE` in it stands for a parameter."""
        found = self._match(method, url)
        # Frameworks and CORS middleware answer `OPTIONS` for any route.
        return self._match("", url) if method.upper() == "OPTIONS" and not found else found

    def _match(self, method: str, url: str) -> list[Route]:
        if (path := path_of(url)) is None:
            return []
        segments = segments_of(path.lstrip(HOLE))
        first = segments[0].rstrip(HOLE) if segments else ""
        candidates = [*self._by_first.get(first, ()), *self._by_first.get(ONE, ())]
        origin = _ORIGIN.match(url)
        if not (path.startswith(HOLE) or (origin and origin[1].startswith(HOLE))):
            return _closest(candidates, method, segments, path)
        # Another service may be behind the base, so a route must spell half of the words.
        least = max(1, (sum(not re.search(rf"{HOLE}|^\d", each) for each in segments) + 1) // 2)
        found = _closest(candidates, method, segments, path, least)
        return found or _closest(self._after_base.get(first, ()), method, segments, path, least)


def _first(form: Form) -> str:
    first = form.segments[0] if form.segments else ""
    return ONE if _PARAMETERS.search(first) else first


def _closest(
    entries: Iterable[_Entry],
    method: str,
    segments: Sequence[str],
    path: str,
    least_spelled: int = 0,
) -> list[Route]:
    """A route that takes every path is a fallback for URLs that are wrong, so it never counts."""
    scored = [
        ((*fits, form.ends_in_slash == path.endswith("/")), route)
        for route, form in entries
        if _allows(route.method, method)
        and (fits := _fits(form.segments, segments)) is not None
        and (not form.segments or any(fit != _TAKES_REST for fit in fits[:-1]))
        and fits[:-1].count(_SPELLED) >= least_spelled
        and (segments or not form.segments)
    ]
    best = max((score for score, _ in scored), default=())
    return list(dict.fromkeys(route for score, route in scored if score == best))


def _allows(allowed: str, method: str) -> bool:
    method = "GET" if method.upper() == "HEAD" and "HEAD" not in allowed else method.upper()
    return not method or HOLE in method or allowed == "ANY" or method in allowed.split("|")


def _fits(pattern: Sequence[str], segments: Sequence[str]) -> tuple[int, ...] | None:
    """How closely each segment fits, and last whether none was left to a catch-all."""
    start = next((n for n, each in enumerate(pattern) if SOME in each or REST in each), None)
    taken = 0
    if start is not None:
        taken = len(segments) - len(pattern) + 1
        if taken < (pattern[start] != REST):
            return None
        wanted = pattern[start]
        whole = ["/".join(segments[start : start + taken])]
        segments = (*segments[:start], *whole, *segments[start + taken :])
        if _fit(wanted, whole[0]) is None:
            return None
    elif len(pattern) != len(segments):
        return None
    fits: list[int] = []
    for position, (wanted, given) in enumerate(zip(pattern, segments, strict=True)):
        if position == start:
            fits += [_TAKES_REST] * taken
        elif (fit := _fit(wanted, given)) is None:
            return None
        else:
            fits.append(fit)
    return (*fits, start is None)


def _fit(wanted: str, given: str) -> int | None:
    """A hole after a segment's text is most often a query. One that is the segment is a value."""
    first, *pieces = _PARAMETERS.split(wanted)
    if not pieces:
        start = given.rstrip(HOLE)
        is_numbered = start != given and start and wanted.removeprefix(start).isdigit()
        return _SPELLED if start == wanted else _PARTLY_SPELLED if is_numbered else None
    if wanted == DIGITS:
        return _TAKES_DIGITS if HOLE in given or given.lstrip("-").isdigit() else None
    if not (first or any(pieces)):
        return _TAKES_ONE
    at = len(first)
    for piece in pieces[:-1]:
        if (at := given.find(piece, at)) < 0:
            return None
        at += len(piece)
    rest = given[at:]
    is_fit = given.startswith(first) and rest.rstrip(HOLE).endswith(pieces[-1])
    if not is_fit or (not rest and not wanted.endswith(REST)):
        return None
    is_number = HOLE in given or any(map(str.isdigit, given))
    return _PARTLY_SPELLED if is_number or DIGITS not in wanted else None
