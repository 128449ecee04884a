"""Reversible edits of git hooks and of agents' configuration."""
