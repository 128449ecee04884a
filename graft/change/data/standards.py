"""Names that the web's standards and its common libraries define, and so no repository does."""

from graft.model.patterns import lazy_pattern

_VALUE = lazy_pattern(
    r"GET|HEAD|POST|PUT|PATCH|DELETE|OPTIONS"
    r"|(?:application|audio|font|image|multipart|text|video)/[\w.+-]+"
    r"|(?i:utf-?\d+\w*|latin-?1|ascii|iso-\d+-\d+|content-[\w-]+|accept-\w+|cache-control)"
)
_MEMBER = lazy_pattern(
    r"(?:inner|outer)(?:HTML|Text|Width|Height)|(?:scroll|client|offset)(?:Top|Left|Width|Height)"
    r"|textContent|className|(?:tab|selected|z)Index|readOnly|currentTime|(?:min|max)(?:Width|Height)"
    r"|(?:background|border|flex|font|margin|padding|overflow)[A-Z]\w+|(?:min|max)Length"
    r"|status(?:Code|_code|Text)|content(?:Type|_type)"
)
_IMPORT = lazy_pattern(r"""\b(?:from|import|require(?:_\w+)?)\b[ (]*["'][\w./@-]*$""")
STYLE_SHEETS = (".css", ".scss", ".sass", ".less")


def is_standard(name: str) -> bool:
    return bool(_VALUE.fullmatch(name) or _MEMBER.fullmatch(name))


def is_foreign(path: str, before: str) -> bool:
    """Whether a name stands where only others' do: in an import, or as a style's property."""
    if path.endswith(STYLE_SHEETS):
        return not before.endswith(("--", ".", "#", "$", "@"))
    return _IMPORT.search(before[-200:]) is not None
