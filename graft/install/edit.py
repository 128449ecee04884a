"""What every reversible edit offers. An edit raises ValueError for text that it cannot parse."""

from typing import Protocol


class Occupied(Exception):
    """The place for our entry holds something of the user's, which stays."""


class Edit(Protocol):
    @property
    def label(self) -> str:
        """What it adds, in a word or two."""

    def add(self, text: str) -> str:
        """The text with our entry. Text that has it already comes back unchanged."""

    def remove(self, text: str, original: str | None) -> str:
        """The text without what we added to `original`, or without all that looks like ours."""
