"""Taking out of a pasted text what says nothing about the code."""

import re

_LONGEST_TEXT = 60_000
_LONGEST_LINE = 4000
_LONGEST_HEADING = 40
_ENVIRONMENT = ("environment", "version", "system", "platform", "installation")
_VERSION_LINE = r"[-* ]*[\w.-]+(?: [\w.-]+)?(?: *: *|==|@| +)v?\d+\.\d+\S*(?: \S+)?$"


def telling_lines(text: str) -> list[str]:
    """At least one line. The first is kept whatever it is, as it is often a title."""
    if len(text) > _LONGEST_TEXT:  # A log says most at its two ends.
        text = text[: _LONGEST_TEXT // 2] + "\n" + text[-_LONGEST_TEXT // 2 :]
    if "\x1b" in text:
        text = re.sub(r"\x1b\[[\d;]*[A-Za-z]", "", text)
    if "://" in text:
        text = re.sub(r"https?://\S+", _without_site, text)
    title, *rest = text.strip().splitlines() or [""]
    before, *commented = "\n".join(rest).split("<!--")
    body = before + "".join(piece.partition("-->")[2] or piece for piece in commented)
    lines = [line[:_LONGEST_LINE] for line in body.split("\n") if line.strip()]
    return [title[:_LONGEST_LINE], *_without_form(lines)]


def _without_form(lines: list[str]) -> list[str]:
    """An issue form's headings, and its list of what is installed."""
    kept, in_environment = [], False
    for line in lines:
        text = line.strip()
        is_bold = text.startswith("**") and text.rstrip(":").endswith("**")
        if len(text) <= _LONGEST_HEADING and (is_bold or text.startswith("##")):
            in_environment = any(word in text.lower() for word in _ENVIRONMENT)
            kept += [line] * ("`" in text or "_" in text)
        elif not _is_inventory(text, in_environment):
            kept.append(line)
    return kept


def _is_inventory(text: str, in_environment: bool) -> bool:
    if in_environment and text.startswith(("- ", "* ")) and ": " in text[:_LONGEST_HEADING]:
        return True
    return len(text) < 80 and "." in text and bool(re.match(_VERSION_LINE, text))


def _without_site(link: re.Match[str]) -> str:
    """A link says nothing of the code, unless it points into it."""
    if "/blob/" in link[0]:
        return link[0].partition("/blob/")[2].partition("/")[2]
    frame = re.search(r"^\w+://[^/]*/([^?]*)(?:\?[^:]*)?(:\d+):\d", link[0])
    return frame[1] + frame[2] if frame else ""
