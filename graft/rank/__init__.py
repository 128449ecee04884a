"""Ranking: which symbols answer a question."""
