"""Searching one site by its own means: its API, its index, and its lists of pages."""
