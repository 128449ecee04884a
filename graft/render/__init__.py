"""Turning results into text that fits a budget."""
