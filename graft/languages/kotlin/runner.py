"""Kotlin is tested with Java's build tools."""

from graft.languages.java.runner import runner

__all__ = ["runner"]
