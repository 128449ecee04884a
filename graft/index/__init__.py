"""Views of a repository, and keeping them fresh."""
