"""What a framework sees of source code: calls and their arguments, without any syntax node."""

from collections.abc import Iterator

from graft.model.facts import FILE
from graft.model.records import Text
from graft.model.tuples import NamedTuple

CALL, DECORATOR, ASSIGNMENT = "call", "decorator", "assignment"
RETURN, STRING = "return", "string"
"""The forms that a `Call` can have."""


class Span(NamedTuple):
    start: int
    end: int
    line: int
    end_line: int

    def holds(self, other: "Span") -> bool:
        return self.start <= other.start and other.end <= self.end


class Piece(NamedTuple):
    """A range of the source that is part of a string."""

    start: int
    end: int
    code: Text | None
    """What the code there gives. None if the range is written out, perhaps with escapes."""


class BlockRole(NamedTuple):
    """What a call does with its block or lambda, where a walker must know that to read it."""

    runs_on: str = ""
    """In a type's body: `ON_TYPE` or `ON_OTHER`. By default it runs on an instance."""
    is_named: bool = False
    """The first argument names its result, for all of the block around the call."""
    result: str = ""
    """A name that its result always has there."""
    type: str = ""
    instance: str = ""
    """The names, inside it, of the type that is the first argument and of an instance of that."""


ON_TYPE, ON_OTHER = "type", "other"


class Argument:
    """A piece of code that gives a value. A local variable stands for what it was given."""

    __slots__ = (
        *("span", "spelling", "expr", "origin", "texts"),
        *("items", "pairs", "call", "is_function"),
    )

    def __init__(self, span: Span, spelling: str = "", expr: int = 0) -> None:
        self.span = span
        self.spelling = spelling
        """Its source, if that is short: `True`, `RequestMethod.GET`."""
        self.expr = expr
        """The expression for its value. 0 for a literal, or if nothing is known."""
        self.origin = 0
        """For a variable, the expression for what it was given, or for its being a parameter."""
        self.texts: list[tuple[Text, int]] = []
        """Each string that it may be, with the line on which that is written."""
        self.items: list[Argument] = []
        self.pairs: list[tuple[Argument, Argument]] = []
        """Of a dictionary, an object or a hash."""
        self.call: Call | None = None
        self.is_function = False

    @property
    def line(self) -> int:
        return self.span.line

    @property
    def source(self) -> int:
        """The expression by which `Tree.sources` finds where the value was made."""
        return self.origin or self.expr

    @property
    def text(self) -> Text:
        return self.texts[0][0] if self.texts else (0,)

    @property
    def is_text(self) -> bool:
        """Whether any of it is written out as a string."""
        return str in [type(part) for text, _ in self.texts for part in text]

    @property
    def string(self) -> str | None:
        """Its value, if it is one string that is written out whole."""
        if len(self.texts) != 1:
            return None
        text = self.texts[0][0]
        if len(text) == 1:
            return text[0] if isinstance(text[0], str) else None
        parts = [part for part in text if isinstance(part, str)]
        return "".join(parts) if len(parts) == len(text) else None

    @property
    def each(self) -> list["Argument"]:
        """The items of a list, or else itself."""
        return self.items or [self]

    @property
    def strings(self) -> list[str]:
        return [text for item in self.each if (text := item.string) is not None]

    @property
    def entries(self) -> dict[str, "Argument"]:
        return by_name(self.pairs)


def by_name(pairs: list[tuple[Argument, Argument]]) -> dict[str, Argument]:
    """The pairs whose keys are plain strings or names."""
    return {name: value for key, value in pairs if (name := key.string) is not None}


class Call:
    """A call, or a decorator, assignment, return or string that is presented as one."""

    __slots__ = (
        *("form", "name", "span", "line", "owner", "subject", "callee", "result", "receiver"),
        *("args", "keywords", "pairs", "block", "parent", "chained", "assigned", "name_end"),
        "pieces",
    )

    def __init__(self, form: str, name: str, span: Span, line: int, owner: int) -> None:
        self.form = form
        self.name = name
        """The last name of what is called or assigned to. A JSX element's is `<tag>`."""
        self.span, self.line = span, line
        self.name_end = span.start
        """The offset after the name."""
        self.owner = owner
        """The symbol around it."""
        self.subject = FILE
        """The symbol that a decorator is applied to."""
        self.callee = 0
        self.result = 0
        """The expression for its value. For a name in `Framework.results`, no other has it."""
        self.receiver: Argument | None = None
        self.args: list[Argument] = []
        """What is assigned or returned, and a string, are the only argument."""
        self.pieces: list[Piece] = []
        """Of a string."""
        self.keywords: dict[str, Argument] = {}
        self.pairs: list[tuple[Argument, Argument]] = []
        """The keyword arguments with their keys, also those whose key is no name."""
        self.block: Argument | None = None
        """A function that follows the parentheses."""
        self.parent: Call | None = None
        """The nearest call that has this one in its arguments or its block, and is watched."""
        self.chained: Call | None = None
        """The call that is made on its result, if a watched one is further along the chain."""
        self.assigned = ""
        """The name that is given its result. For an annotation, the parameter that has it."""

    def argument(self, position: int | None, *keywords: str) -> Argument | None:
        """What is given for a parameter, by one of its keywords or else by its position."""
        for keyword in keywords:
            if keyword in self.keywords:
                return self.keywords[keyword]
        if position is None or not -len(self.args) <= position < len(self.args):
            return None
        return self.args[position]

    def string(self, position: int | None, *keywords: str) -> str | None:
        given = self.argument(position, *keywords)
        return given.string if given else None

    def around(self) -> Iterator["Call"]:
        """Its parent and those above, innermost first."""
        call = self.parent
        while call:
            yield call
            call = call.parent

    def earlier(self) -> Iterator["Call"]:
        """The calls before it in a chain, nearest first."""
        call = self.receiver and self.receiver.call
        while call:
            yield call
            call = call.receiver and call.receiver.call

    def later(self) -> Iterator["Call"]:
        call = self.chained
        while call:
            yield call
            call = call.chained
