"""What a prompt is about, once greetings, chores and talk about the conversation are taken out.

This is judged from the words alone, so most prompts that need no code never open the cache.
"""

import re
from functools import cache
from itertools import dropwhile

from graft.extract.words import stem, terms_of_word, words_in
from graft.install.assets import section
from graft.model.tuples import NamedTuple

_LONGEST = 20_000
_HOST_TAGS = r"hook_context|system-reminder|task-notification|local-command-\w+|bash-\w+"
_CLAUSE_END = r"(?<![.!?;,])[.!?;,]++\s++|(?<!\s)\s++(?:and|then|but|so|-)\s++"
_TOPICS_OF_A_CHORE = 3


class Subject(NamedTuple):
    text: str
    topics: frozenset[str]
    """Its search terms, without those that fit any conversation."""
    leaning: int
    """1 if it is phrased as a question about code, -1 as one about anything else, or else 0."""
    asks: bool
    """It wants an answer rather than a change."""


def subject_of(prompt: str) -> Subject | None:
    text = _typed(prompt)
    first, newline, rest = text.partition("\n")
    clauses = re.split(_CLAUSE_END, first)
    chores = set(filter(_is_chore, set(clauses)))
    if chores:
        text = ", ".join(clause for clause in clauses if clause not in chores) + newline + rest
    topics = _topics(text)
    if not topics and not _is_technical(text):
        return None
    headline = text.strip().partition("\n")[0]
    spoken = f" ^ {' '.join(_words_of(headline))} $ "
    leanings = [any(f" {p} " in spoken for p in _phrases(side)) for side in ("code", "elsewhere")]
    asks = headline.endswith("?") or spoken.split()[1] in _vocabulary("asking")
    return Subject(_without_framing(text.strip()), topics, leanings[0] - leanings[1], asks)


def _without_framing(text: str) -> str:
    """Search would take a word like "explain" for a part of the question that no code answers."""
    headline, newline, rest = text.partition("\n")
    framing = _vocabulary("framing")
    kept = [word for word in headline.split(" ") if _bare(word).strip(".,?!:") not in framing]
    return " ".join(kept) + newline + rest


def _bare(text: str) -> str:
    return text.lower().replace("'", "").replace("’", "")


def _topics(text: str) -> frozenset[str]:
    found: set[str] = set()
    for word in set(words_in(text)):
        # A finder or a runner is a part of a program, however common its verb is.
        is_noun = word.endswith((b"er", b"ers")) and word.decode().lower() not in _vocabulary(
            "everyday"
        )
        found.update(set(terms_of_word(word)) - (frozenset() if is_noun else _everyday()))
    return frozenset(found)


def _is_technical(text: str) -> bool:
    """Whether it has a word that is spelled as only code is."""
    return any(
        "_" in word or "`" in word or "()" in word or not (word[1:].islower() or word.isupper())
        for word in text.split()
        if len(word) > 3 and word[1:].upper() != word[1:].lower() and word.lower() != "github"
    )


def _typed(prompt: str) -> str:
    if "<" in prompt:
        prompt = re.sub(rf"(?s)<({_HOST_TAGS})>.*?(</\1>|\Z)", "", prompt)
    text = prompt.strip()
    if len(text) > _LONGEST:
        text = f"{text[: _LONGEST // 2]}\n{text[-_LONGEST // 2 :]}"
    if text.startswith("!"):
        return ""
    if command := re.match(r"[/$]([\w:-]+)(\s+|$)", text):
        return "" if command[1] in _vocabulary("commands") else text[command.end() :]
    return text


def _is_chore(clause: str) -> bool:
    """An order to work on the repository or the machine, rather than on what the code does."""
    verb, *rest = _words_of(clause) or [""]
    if not verb:
        return True
    if verb in _vocabulary("tools"):
        return len(_topics(clause)) <= 2 * _TOPICS_OF_A_CHORE
    if _is_technical(clause):
        return False
    others = [word for word in rest if word not in _vocabulary("objects")]
    is_brief = len(_topics(" ".join(others))) <= _TOPICS_OF_A_CHORE - (others != rest)
    if verb in _vocabulary("chores"):
        # Its first word can also be a noun, as in "commit callbacks fire twice in nested blocks".
        return is_brief or rest[0] in _vocabulary("pointers")
    return is_brief and verb in _vocabulary("verbs") and others != rest


def _words_of(text: str) -> list[str]:
    """In lower case, from the first that is more than polite."""
    words = re.findall(r"\w+", _bare(text))
    return list(dropwhile(_vocabulary("polite").__contains__, words))


def _phrases(name: str) -> list[str]:
    return [" ".join(phrase.split()) for phrase in section("vocabulary", name).split(",")]


@cache
def _everyday() -> frozenset[str]:
    return frozenset(map(stem, _vocabulary("everyday")))


@cache
def _vocabulary(name: str) -> frozenset[str]:
    return frozenset(section("vocabulary", name).split())
