"""What a prompt is about, once greetings, chores and talk about the conversation are taken out.

This is judged from the words alone, so most prompts that need no code never open the cache.
"""

import re

from graft.extract.words import stem, terms_in
from graft.install.assets import section

_LONGEST = 20_000
_HOST_TAGS = "hook_context|system-reminder|task-notification|local-command-\\w+|bash-\\w+"
_CLAUSE_END = r"(?<=[\w)])[.!?;]+\s+|,\s+|\s+(?:and then|and|then|but|so|-)\s+"


def subject(prompt: str) -> str:
    """The part that may be about code. Empty if there is none."""
    text = _typed(prompt)
    first, newline, rest = text.partition("\n")
    clauses = re.split(_CLAUSE_END, first) if len(first) < 1000 else [first]
    kept = [clause for clause in clauses if not _is_chore(clause)]
    text = (text if len(kept) == len(clauses) else ", ".join(kept) + newline + rest).strip()
    return text if topics(text) or is_technical(text) else ""


def topics(text: str) -> list[str]:
    """The search terms of a text, without those that fit any conversation."""
    everyday = set(map(stem, _words("everyday")))
    return [term for term in dict.fromkeys(terms_in(text)) if term not in everyday]


def is_technical(text: str) -> bool:
    """Whether it has a word that is spelled as only code is."""
    return re.search(r"\w_\w|[a-z][A-Z]|\w\(|\w\w[./]\w|`", text) is not None


def _typed(prompt: str) -> str:
    if "<" in prompt:
        prompt = re.sub(rf"(?s)<({_HOST_TAGS})>.*?(</\1>|\Z)", "", prompt)
    text = prompt.strip()
    if len(text) > _LONGEST:
        text = f"{text[: _LONGEST // 2]}\n{text[-_LONGEST // 2 :]}"
    if text.startswith("!"):
        return ""
    if command := re.match(r"[/$]([\w:-]+)(\s+|$)", text):
        return "" if command[1] in _words("commands") else text[command.end() :]
    return text


def _is_chore(clause: str) -> bool:
    words = re.findall(r"[\w+#]+", clause.lower().replace("'", "").replace("’", ""))
    polite = _words("polite")
    while words and words[0] in polite:
        words.pop(0)
    if not words:
        return True
    verb, rest = words[0], set(words[1:])
    if verb in _words("chores"):
        return not is_technical(clause) or verb in _words("tools")
    return verb in _words("verbs") and not is_technical(clause) and bool(rest & _words("objects"))


def _words(name: str) -> set[str]:
    return set(section("vocabulary", name).split())
