"""Choosing the passages that answer a query."""

from websift_tray.text.digest.selection import digest

__all__ = ["digest"]
