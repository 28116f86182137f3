"""Tabs: opening a page, waiting for it and reading it."""
