"""The files that search ranks: a view's sources, and its other text files."""

from typing import TYPE_CHECKING, Any

from graft.model.roles import GENERATED, PRODUCTION, says_it_is_generated
from graft.model.text_files import DATA, TEXT, background_kind

if TYPE_CHECKING:
    from graft.index.view import View

_HEADER_TERMS = 40
_GENERATED_FOLDERS = frozenset({"gen", "generated", "__generated__"})
_TOOL_FILES = frozenset({".mcp.json", "mcp.json", "opencode.json"})
_TOOL_FOLDERS = frozenset({".claude", ".codex", ".cursor", ".gemini", ".idea", ".vscode"})
"""The settings of editors and agents."""


class Corpus:
    def __init__(self, view: "View") -> None:
        self.view, self._texts = view, view.searched_texts()
        table = self._texts.table
        self._text_lengths = {
            path: length
            for path, length, dialect in zip(
                table.paths, table.lengths, table.dialects, strict=True
            )
            if length and dialect == TEXT and path not in view.files
        }
        self.lengths = view.lengths | self._text_lengths
        """The number of search terms in each file."""
        self._roles: dict[str, str] = {}

    def postings(self, term: str) -> list[tuple[str, int]]:
        """As `Sources.postings`, with the sources first."""
        packed = self.view.sources.store.postings(term)
        texts = [each for each in self._texts.placed(packed) if each[0] in self._text_lengths]
        return self.view.sources.placed(packed) + texts

    def terms(self, path: str) -> Any:
        files = self._texts if path in self._text_lengths else self.view.sources
        return files.terms(path) or ("", b"", "", [0])

    def role(self, path: str) -> str:
        """Documents, translations, migrations and data have their kind for a role."""
        role = self._roles.get(path)
        if role is None:
            role = (self._texts if path in self._text_lengths else self.view.sources).role(path)
            role = self._roles[path] = (role == PRODUCTION and _kind(path)) or role
        return role

    def correct_role(self, path: str) -> bool:
        """True if a production file turns out to start by saying that a program wrote it."""
        vocabulary, _, stream, _ = self.terms(path)
        if self.role(path) == PRODUCTION and "gener" in vocabulary:
            words = vocabulary.split()
            says_so = any(words[ord(code)].endswith("gener") for code in stream[:_HEADER_TERMS])
            if says_so and says_it_is_generated(self.view.source(path)):
                self._roles[path] = GENERATED
                return True
        return False


def _kind(path: str) -> str:
    *folders, name = path.split("/")
    if not _GENERATED_FOLDERS.isdisjoint(folders):
        return GENERATED
    if name in _TOOL_FILES or not _TOOL_FOLDERS.isdisjoint(folders[:1]):
        return DATA
    return background_kind(path)
