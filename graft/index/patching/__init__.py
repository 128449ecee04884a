"""Keeping a snapshot true across a few edits."""
