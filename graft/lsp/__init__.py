"""Asking installed language servers about the calls that the facts cannot bind."""
