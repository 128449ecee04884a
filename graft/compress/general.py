"""The reader for any tool, which also takes every line that a specific reader does not know."""

import re

from graft.compress.digest import Digest, Line

ALARM = re.compile(
    r"(?i:\b(errors?|fail(s|ed|ing|ures?)?|fatal|panic(ked)?|exception|traceback|abort(ed|ing)?"
    r"|crash(ed)?|critical|assert(ion)?|segmentation fault|core dumped|not ok|denied|refused"
    r"|cannot|could not|unable to|undefined|not found|no such|timed out|killed|out of memory)\b)"
    r"|[a-z](Error|Exception|Sanitizer)\b|ERR!|[✗✕✖✘×❌]|\*\*\* |^ *\d+\) \S"
    r"|^\S+\.\w+:\d+:(\d+:?)? (?!warning|note)"
)
_PASSED = re.compile(r"\s*([✓✔√]|ok \d|PASS(ED)?\b|\[ +OK +\])|.* \.\.\. (ok|skipped.*)$")
_WARNING = re.compile(r"(?i)\bwarn(ing)?\b")
LIBRARY_FRAME = re.compile(
    r"\s+(at|❯) (.*node_modules/|.*\bnode:internal|/rustc/|java\.base/)"
    r"|\s+at org\.(junit|apache\.maven)\.|  File .*/(_pytest|pluggy)/"
    r"|\s+\d+: <?(__rustc|core|std|alloc|fn\(\) -> core)::"
)
_LINES_AFTER_ALARM = 4


class Reader:
    """Sorts lines into a digest. A subclass drops only what it knows to be harmless."""

    signature = ""
    """A pattern for the start of a line that only this tool prints."""

    def __init__(self, digest: Digest) -> None:
        self.digest = digest
        self.in_failure = False
        """Lines now explain a failure, so they are not taken for the start of another tool."""
        self._lines_wanted = 0

    def read(self, line: Line) -> None:
        text = line.text
        if not text:
            return
        if _PASSED.match(text):
            self._lines_wanted = 0
            self.digest.forget_others()
        elif ALARM.search(text) and not LIBRARY_FRAME.match(text):
            self.digest.alarm(line)
            self._lines_wanted = _LINES_AFTER_ALARM
        elif self._lines_wanted:
            self.explain(line)
            # A stack is indented, and may be followed by its message.
            if not text[0].isspace():
                self._lines_wanted -= 1
        elif _WARNING.search(text):
            self.digest.warning(line)
        else:
            self.digest.other(line)

    def finish(self) -> None:
        """Hand over any lines that were held back."""

    def fail(self, line: Line, explained: bool = True) -> None:
        self.digest.failure(line)
        self.in_failure, self._lines_wanted = explained, 0

    def summarise(self, line: Line) -> None:
        self.digest.summary(line)
        self.in_failure, self._lines_wanted = False, 0

    def passed(self) -> None:
        self.digest.forget_others()
        self.in_failure, self._lines_wanted = False, 0

    def explain(self, line: Line) -> None:
        if not line.text or LIBRARY_FRAME.match(line.text):
            return
        if ALARM.search(line.text):
            self.digest.cause(line)
        else:
            self.digest.detail(line)

    def otherwise(self, line: Line) -> None:
        """What a subclass does with a line that it does not recognise."""
        if self.in_failure:
            self.explain(line)
        else:
            Reader.read(self, line)
