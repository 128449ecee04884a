"""Thymeleaf: the fragments, messages, links and bean properties in `th:` attributes and inlines."""

import re
from collections import Counter
from collections.abc import Iterator

from graft.languages.plain import spring as words
from graft.languages.recorder import Detail, Details, Recorder
from graft.model.patterns import lazy_pattern
from graft.model.records import HOLE
from graft.model.tuples import NamedTuple

FRAMEWORK = words.VIEWS

_MAY_BE_OURS = lazy_pattern(rb"\s(?:data-th-|th:|layout:)[\w-]+\s?=|\[[\[(][$#]\{")
_MARKUP = lazy_pattern(
    r"""<!--(?!/\*/).*?(?:-->|\Z)|<(/?)([A-Za-z][\w:.-]*+)((?:"[^"]*+"|'[^']*+'|[^<>"'])*+)>?""",
    re.DOTALL,
)
_ATTRIBUTE = lazy_pattern(r"""([\w:.-]++)(?:\s*+=\s*+(?:"([^"]*+)"|'([^']*+)'))?""")
_INLINE = lazy_pattern(r"\[[\[(]([$#*@]\{(?:(?!\[[\[(])[^\n]){1,400}?)[\])]\]")
_STRING = r"'(?:[^'\\]|\\.)*+'"
_SPEL = lazy_pattern(rf"{_STRING}|[#@]?[A-Za-z_][\w$]*+|\d[\w.]*+|\??\.|\S")
_RESERVED = """and or not null true false eq ne lt gt le ge div mod new instanceof matches T
param session application"""
_EMPTY = "area base br col embed hr img input link meta source track wbr"
_KEYWORDS, _VOID = frozenset(_RESERVED.split()), frozenset(_EMPTY.split())
_INCLUDING = ("insert", "replace", "include", "substituteby")
_LAYOUT = lazy_pattern(r"\s*+(?:~\{\s*+)?([\w./-]++)")
_FIRST = ("fragment", "each", "object", "with")
"""The attributes that declare variables, in the order in which they take effect."""
_ASSET = lazy_pattern(r"(?i)\.(?:css|m?js|map|png|jpe?g|gif|svg|ico|webp|woff2?|ttf)$|^/webjars/")
_LONGEST_VALUE, _DEEPEST, _MOST_VARIABLES = 4000, 8, 32
_SELECTED = "*"
"""The name under which `th:object` is kept."""


class _Code(NamedTuple):
    """A piece of the file, with one character for each byte."""

    text: str
    start: int

    def cut(self, start: int, end: int | None = None) -> "_Code":
        return _Code(self.text[start:end], self.start + start)

    @property
    def string(self) -> str:
        return self.text.encode("latin-1").decode(errors="replace").strip()

    def outside(self) -> Iterator[int]:
        """The positions that no quotes or brackets enclose, and those of the outermost brackets."""
        depth = 0
        for match in re.finditer(rf"{_STRING}|.", self.text, re.DOTALL):
            depth -= depth > 0 and match[0] in ")]}"
            if not depth and len(match[0]) == 1:
                yield match.start()
            depth += match[0] in "([{"

    def split(self, separator: str) -> list["_Code"]:
        cuts = [at for at in self.outside() if self.text.startswith(separator, at)]
        starts = [0, *(at + len(separator) for at in cuts)]
        return [self.cut(start, end) for start, end in zip(starts, [*cuts, None], strict=True)]

    def applied(self) -> tuple["_Code", list["_Code"]]:
        """The two parts of `name(a, b)`."""
        opening = next((at for at in self.outside() if self.text[at] == "("), None)
        if opening is None:
            return self, []
        return self.cut(0, opening), self.cut(opening + 1, self.text.rfind(")")).split(",")


def read(file: Recorder) -> None:
    if _MAY_BE_OURS.search(file.text):
        _Template(file).read()


class _Template:
    def __init__(self, file: Recorder) -> None:
        self._file, self._text = file, file.text.decode("latin-1")
        self._variables: dict[str, int] = {}
        self._reads: dict[tuple[int, str, str], int] = {}
        self._method: str | None = None
        """That of the link in the attribute that is being read, if it is a request."""
        self._layout = ""
        self._depth = 0

    def read(self) -> None:
        around: list[tuple[str, dict[str, int]]] = []
        counts, done = Counter[str](), 0
        for match in _MARKUP.finditer(self._text):
            self._inlines(done, match.start())
            done, name = match.end(), (match[2] or "").lower()
            while match[1] and counts[name]:
                closed, self._variables = around.pop()
                counts[closed] -= 1
                if closed == name:
                    break
            if name and not match[1]:
                outer = self._variables
                self._element(name, match)
                if name in _VOID or match[3].endswith("/"):
                    self._variables = outer
                else:
                    around.append((name, outer))
                    counts[name] += 1
        self._inlines(done, len(self._text))

    def _inlines(self, start: int, end: int) -> None:
        self._method = None
        for match in _INLINE.finditer(self._text, start, end):
            self._expression(_Code(match[1], match.start(1)))

    # --- Records ---

    def _use(
        self, to: str, kind: str, key: Detail, at: int, details: Details | None = None
    ) -> None:
        self._file.framework = to
        self._file.use_key(kind, key, line=self._file.line_at(at), details=details)

    def _computed(self, kind: str, key: str, of: int, at: int) -> int:
        if (of, kind, key) not in self._reads:
            self._file.framework, line = words.MODEL, self._file.line_at(at)
            value = self._file.computed(kind, key, line=line, details={"of": of})
            self._reads[of, kind, key] = value
        return self._reads[of, kind, key]

    def _let(self, name: str, value: int) -> None:
        kept = list(self._variables.items())[-_MOST_VARIABLES:]
        self._variables = {**dict(kept), name: value}

    def _variable(self, name: str, at: int) -> int:
        value = self._variables.get(name)
        return self._computed(words.VARIABLE, name, 0, at) if value is None else value

    # --- Attributes ---

    def _element(self, tag: str, match: re.Match[str]) -> None:
        plain, own = dict[str, str](), dict[str, _Code]()
        for each in _ATTRIBUTE.finditer(self._text, *match.span(3)):
            group = each.lastindex or 1
            name = re.sub(r"^(?:th:|data-th-|layout:(?=dec|ins|rep))", "", each[1])
            if name == "layout:fragment" and group > 1:
                own[name] = _Code(each[group], each.start(group))
            elif name == each[1]:
                plain[name.lower()] = each[group]
            elif group > 1 and len(each[group]) <= _LONGEST_VALUE:
                own[name] = _Code(each[group], each.start(group))
        stated = own["method"].string if "method" in own else plain.get("method", "get")
        methods = {"action": stated.upper() * stated.isalpha(), "formaction": "", "src": "GET"}
        methods |= {} if tag == "link" else {"href": "GET"}
        for name in sorted(own, key=lambda each: (*_FIRST, each).index(each)):
            self._method = methods.get(name)
            self._attribute(name, own[name])

    def _attribute(self, name: str, code: _Code) -> None:
        if name == "fragment":
            self._declare(code)
        elif name == "layout:fragment":
            if self._layout:
                details = {"template": self._layout, "is_filled": "yes"}
                self._use(words.VIEWS, words.FRAGMENT, code.string, code.start, details)
            self._declare(code)
        elif name in ("decorate", "decorator") and (layout := _LAYOUT.match(code.text)):
            self._layout = layout[1]
            self._fragment(
                code.cut(layout.start(1), code.text.rfind("}") if "~" in layout[0] else None)
            )
        elif name == "each" and (loop := re.match(r"\s*(\w+)\s*(?:,\s*(\w+)\s*)?:", code.text)):
            whole = self._expression(code.cut(loop.end()))
            self._let(loop[1], whole and self._computed(words.EACH, "", whole, code.start))
            self._let(loop[2] or f"{loop[1]}Stat", 0)
        elif name == "object":
            self._let(_SELECTED, self._expression(code))
        elif name == "with":
            for part in code.split(","):
                target, _, _ = part.text.partition("=")
                self._let(target.strip(), self._expression(part.cut(len(target) + 1)))
        elif name in _INCLUDING and "~{" not in code.text and not code.string.startswith("${"):
            self._fragment(code)
        else:
            self._expression(code, name == "field")

    def _declare(self, code: _Code) -> None:
        name, parameters = code.applied()
        if not re.fullmatch(r"[\w.-]+", name.string):
            return
        file = self._file
        file.framework, span = words.VIEWS, file.span(code.start, code.start + len(code.text))
        file.declare(words.BLOCK, name.string, span=span, is_sure=True)
        for position, parameter in enumerate(parameters):
            details = {"fragment": name.string, "position": str(position)}
            file.framework = words.MODEL
            value = file.computed(
                words.PARAMETER, parameter.string, line=span.line, details=details
            )
            self._let(parameter.string, value)

    # --- Standard expressions ---

    def _expression(self, code: _Code, is_written: bool = False) -> int:
        """Read each `${...}` and its kin. The value is that of the first."""
        if self._depth >= _DEEPEST:
            return 0
        self._depth += 1
        values = []
        for sign, inner in _simple_expressions(code):
            if sign in "$*":
                values.append(self._spel(inner, sign == "*", is_written))
            elif sign == "#":
                self._message(inner)
            elif sign == "@":
                self._link(inner)
            else:
                self._fragment(inner)
        self._depth -= 1
        return values[0] if values else 0

    def _message(self, code: _Code) -> None:
        key = code.applied()[0].string.strip("'")
        if re.fullmatch(r"[\w.:/\[\]-]+", key):
            self._use(words.MESSAGES, words.BUNDLE_KEY, key, code.start)
        self._expression(code)

    def _link(self, code: _Code) -> None:
        self._expression(code)
        path = re.sub(r"__.*?__|[$*#]\{[^{}]*\}", HOLE, code.applied()[0].string)
        path = re.sub(r"\s*\+\s*|['|]", "", path).removeprefix("~")
        if self._method is not None and re.match(r"/(?!/)", path) and not _ASSET.search(path):
            text = tuple(
                0 if part == HOLE else part for part in re.split(f"({HOLE})", path) if part
            )
            details = {"method": self._method, "link": "yes"}
            self._use(words.REQUESTS, "url", text, code.start, details)

    def _fragment(self, code: _Code) -> None:
        head, arguments = code.applied()
        template, *selectors = (part.string.strip("'") for part in head.split("::"))
        self._expression(head)
        passed: dict[str, Detail] = {}
        for position, argument in enumerate(arguments[:_MOST_VARIABLES]):
            keyword = re.match(r"\s*(\w+)\s*=(?!=)", argument.text)
            passed[words.VALUE + (keyword[1] if keyword else str(position))] = self._expression(
                argument
            )
        template = "" if template == "this" else template
        if re.fullmatch(r"[\w./-]+", template):
            inherited = {words.VALUE + name: value for name, value in self._variables.items()}
            self._use(words.VIEWS, words.VIEW, template, code.start, {**inherited, **passed})
        elif template:
            return
        for name in selectors[:1]:
            if re.fullmatch(r"\w[\w-]*", name):
                details = {**passed, "template": template}
                self._use(words.VIEWS, words.FRAGMENT, name, code.start, details)

    # --- Spring's expression language ---

    def _spel(self, code: _Code, is_selected: bool, is_written: bool) -> int:
        if "__" in code.text:
            # What is preprocessed is known only when the page is made, unless it is an index.
            self._expression(code)
            blanked = re.sub(r"__.*?__", lambda match: "0" * len(match[0]), code.text)
            code = code._replace(text=blanked)
        for match in re.finditer(r"#messages\.msg\w*\(\s*'([\w.-]+)'\s*[,)]", code.text):
            self._use(words.MESSAGES, words.BUNDLE_KEY, match[1], code.start + match.start())
        tokens = list(_SPEL.finditer(code.text))
        value, outer = 0, list[int]()
        for position, token in enumerate(tokens):
            word, at = token[0], code.start + token.start()
            is_step = position > 0 and tokens[position - 1][0] in (".", "?.")
            after = tokens[position + 1][0] if position + 1 < len(tokens) else ""
            if word in "([":
                outer.append(value)
                value = 0
            elif word in ")]":
                value = outer.pop() if outer else 0
                if word == "]" and value:
                    value = self._computed(words.ITEM, "", value, at)
            elif word.isidentifier() and (is_step or (is_selected and word not in _KEYWORDS)):
                whole = value if is_step else self._variable(_SELECTED, at)
                value = self._step(whole, word, at, after == "(", is_written and not after)
            elif word.isidentifier() and word not in _KEYWORDS and after != "(":
                value = self._variable(word, at)
            elif word[0] == "@" and word[1:]:
                self._use(words.NAMES, words.BEAN_NAME, word[1:], at, {"is_evaluated": "yes"})
                value = self._file.computed(words.BEAN, word[1:], line=self._file.line_at(at))
            elif word not in (".", "?."):
                value = 0
        return value

    def _step(self, whole: int, name: str, at: int, is_call: bool, is_written: bool) -> int:
        if not whole:
            return 0
        details: Details = {
            "of": whole,
            "is_call": "yes" * is_call,
            "is_written": "yes" * is_written,
        }
        self._use(words.MODEL, words.ACCESS, name, at, details)
        return self._computed(words.CALLED if is_call else words.ATTRIBUTE, name, whole, at)


def _simple_expressions(code: _Code) -> Iterator[tuple[str, _Code]]:
    """The sign and the contents of each outermost `${...}` and its kin."""
    depth = start = 0
    for brace in re.finditer(r"[$*#@~]?\{|\}", code.text):
        if brace[0] == "}":
            if depth == 1:
                yield code.text[start - 2], code.cut(start, brace.start())
            depth -= depth > 0
        elif depth or len(brace[0]) == 2:
            start, depth = start if depth else brace.end(), depth + 1
