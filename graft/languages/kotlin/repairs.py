"""Rewording the valid Kotlin that the grammar rejects or misreads. Offsets and lines are kept.

The walker spells names from the real text, so a name's first letter may be overwritten here.
"""

import re

_LATE_CONSTRUCTOR = (
    rb"(\bclass \w++(?:<[^\n{]{0,300}>)?)"
    rb"( *+\n(?:\s|@\w++|[a-z]++ |/\*[^/]*\*/|//[^\n]*+\n){0,200}?constructor)\("
)
_BODY_ON_ONE_LINE = rb"(?<![:\w])(?:class|object|interface) [^\n{\"]{0,300}+\{[^\n]{0,999} \}"
_DELEGATE = rb"(?m)(?:: *\n)?^(?=.* \{ *$).{0,300}[\w>] by (?=[\w.]+(?:\(.*\))? \{ *$)"
_COMMA_BEFORE_ARROW = rb",(?=\n *->)"
_LATER_RANGE_TEST = rb"([^{,\n]\n+ *) (?=!?in [^\n]* ->)"
_ANNOTATED = rb"(?m)^((?:[@)][^\n]*+\n|@[^\n]{1,200}? )(?:[a-z]++ ){0,3}?"
_ANNOTATED_TYPE = _ANNOTATED + (
    rb"(?:class|object|interface) \w+)\w\w"
    rb"(?=\(\)| *\{| *$(?!\s*+(?:[:(<]|(?:@\w++\s++|[a-z]++ ){0,4}constructor\b)))"
)
_ANNOTATED_FUNCTION = _ANNOTATED + rb"fun [\w.]++\(\)) \{"
_BRACKET_OR_SIGN = rb"\n[ \t]++(?=\(|[+-][\w\"'(])"
_OPERAND_AT_END = rb"(?:[)\]}\"']|!!|(?:^|[.=>+*/-] ?|\b(?:by|return|throw) )\w+)$"
_CONTINUES = rb"//|^@|^(?:else|do|(?:\} else )?(?:if|while|for) \(.*\))$"
_GUARD = rb"""(?m)^([ \t]++(?!return |else |throw )(?:!?is [\w.<>*?, ]+?|[\w.]++|'[^']++')) if """
_LATE_KEYWORD = rb"(?m)^([^\n/]*[\w)>?}] *+)\n([ \t]++)(as\??|by|where) (?=\w)"
_NEWER = {b"actual val ": b"       val ", b"..<": b".. "}
_MODIFIERS = (
    b"abstract|annotation|enum|external|final|infix|inline|internal|lateinit|open|operator"
    b"|override|private|protected|public|sealed|suspend|tailrec|vararg"
)

REPAIRS = (
    (
        rb"(?m)(?:^[ \t]*|: \(?|suspend )(context\((?:[^()\n]|\([^()\n]*\)){1,200}\))(?![.?]| \{)",
        b"",
    ),
    (rb"(?m)^[ \t]*(else if )[^\n{]{1,200}? ->", b""),
    (rb'(?<!\$)(\$\$+)"', b""),
    (rb"(?m)^[ \t]+(field)(?:: [^=\n]{1,80})? = ", b"val f"),
    (rb'\$\$"[^"\n$]{0,200}(\$)\{', b"_"),
    (rb"@(all:)", b""),
    (rb"\b0([bB])[01]", b"x"),
    (rb"= (\[\])", b'""'),
    (rb"\w(<[\w*?, ]{1,80}>)::", b""),
    (rb"(?m)(?:^[ \t]+|-> |\{ )(?=(?:%s)(?:\??\.\w| [-+]?= |\(\)| \{))(\w)" % _MODIFIERS, b"_"),
)
"""Context parameters, a guarded `else`, `$$` strings, explicit backing fields, `@all:`, binary
numbers, empty arrays, references through generic types, and modifiers that are used as names."""


def repaired(text: bytes) -> bytes:
    for newer, older in _NEWER.items():
        text = text.replace(newer, older)
    if b"constructor(" in text:
        text = re.sub(_LATE_CONSTRUCTOR, _opened_early, text)
    if b" by " in text:
        text = re.sub(_DELEGATE, _listed, text)
    if b"when" in text:
        text = re.sub(_COMMA_BEFORE_ARROW, b" ", text)
        text = re.sub(_LATER_RANGE_TEST, rb"\1;", text)
        text = re.sub(_GUARD, rb"\1 ,  ", text)
    if b"\n@" in text or text.startswith(b"@"):
        # These headings may be read as annotated infix calls, unless they have a `:` or an `=`.
        text = re.sub(_ANNOTATED_FUNCTION, rb"\1={", text)
        text = re.sub(_ANNOTATED_TYPE, rb"\1:_", text)
    text = re.sub(rb"!i(?=[ns]\w)", b"!_", text)
    text = re.sub(_LATE_KEYWORD, rb"\1 \3\n\2", text)
    return re.sub(_BODY_ON_ONE_LINE, _ended, _separated(text))


def is_delegate(text: bytes, start: int) -> bool:
    """Whether what was parsed as a supertype follows a `by` in the real text."""
    return text.endswith(b" by ", 0, start)


def is_inside_a_name(text: bytes, start: int) -> bool:
    """Whether what was parsed as a supertype is the last letter of its class's name."""
    return bool(re.match(rb"\w\w\w(?!\w)", text[max(start - 2, 0) : start + 2]))


def is_guard(text: bytes, start: int) -> bool:
    """Whether what was parsed as one more condition of a `when` follows an `if`."""
    return text.endswith(b" if ", 0, start)


def _separated(text: bytes) -> bytes:
    """A line that starts with a bracket or a sign would be joined to the statement above."""
    result = bytearray(text)
    for match in re.finditer(_BRACKET_OR_SIGN, text):
        end = match.start()
        end -= text.endswith(b"\n", 0, end)
        above = text[text.rfind(b"\n", 0, end) + 1 : end]
        code = above.strip().partition(b" // ")[0]
        is_deeper = len(match[0]) - 1 > len(above) - len(above.lstrip())
        if not is_deeper and re.search(_OPERAND_AT_END, code) and not re.search(_CONTINUES, code):
            result[match.end() - 1] = ord(";")
    return bytes(result)


def _opened_early(match: re.Match[bytes]) -> bytes:
    """A primary constructor has to open on its class's line."""
    return match[1] + b"(" + re.sub(rb"[^\n]", b" ", match[2])


def _listed(match: re.Match[bytes]) -> bytes:
    """After `by delegate`, a class's body would be a lambda. So the delegate poses as a base."""
    outside = re.sub(rb"\((?:[^()]|\([^()]*\))*\)", b"", match[0])
    outside = outside.rpartition(b"= object ")[2]
    is_heading = b":" in outside and not re.search(rb"\bva[lr] |//|(?m:^\s*\*)", outside)
    return match[0].removesuffix(b" by ") + b",   " if is_heading else match[0]


def _ended(match: re.Match[bytes]) -> bytes:
    """A type's last member needs a semicolon or a line's end before the brace."""
    return re.sub(rb'"[^"]*"|(?<=[^{;,\s])(?<!->)( )(?=\})', _semicolon, match[0])


def _semicolon(match: re.Match[bytes]) -> bytes:
    return b";" if match[1] else match[0]
