"""A code graph cached by git blob id. `graft.api` is the public interface; the rest is private."""

__version__ = "0.2.0"
