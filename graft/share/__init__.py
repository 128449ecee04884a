"""Sharing facts through git remotes, and the upkeep of the cache."""
