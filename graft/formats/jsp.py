"""JSP, FreeMarker and Mustache views: what they include, and their messages and URLs."""

from graft.languages.plain import spring as words
from graft.languages.recorder import Recorder
from graft.languages.walker import spaces_for
from graft.model.patterns import lazy_pattern

FRAMEWORK = words.VIEWS

_COMMENT = lazy_pattern(rb"(?s)<[%#]--.*?(?:--%?>|\Z)|\{\{!.*?(?:\}\}|\Z)")
_INCLUDE = lazy_pattern(
    rb"""(?x) <(?:%@\s*+include\s++file|jsp:include\s++page)\s*+=\s*+["']([\w./-]++)["']
    | <\#(?:include|import)\s++["']([\w./-]++)["'] | \{\{[<>]\s*+([\w./-]++)\s*+\}\}"""
)
_MESSAGE = lazy_pattern(
    rb"""(?x) <(?:spring|fmt|s):message\b[^<>]{0,200}?\b(?:code|key)=["']([\w.-]++)["']
    | <@(?:spring|s)\.message\w*+\s++(?:code=)?["']([\w.-]++)["']"""
)
_URL = lazy_pattern(rb"""<(?:c|spring|s):url\b[^<>]{0,200}?\bvalue=["'](/[\w/{}-]*+)["'?]""")


def read(file: Recorder) -> None:
    text = _COMMENT.sub(lambda comment: spaces_for(comment[0]), file.text)
    for framework, kind, pattern, details in (
        (words.VIEWS, words.INCLUDED, _INCLUDE, {}),
        (words.MESSAGES, words.BUNDLE_KEY, _MESSAGE, {}),
        (words.REQUESTS, "url", _URL, {"link": "yes"}),
    ):
        file.framework = framework
        for match in pattern.finditer(text):
            key = match[match.lastindex or 0].decode()
            file.use_key(kind, key, line=file.line_at(match.end()), details=details)
