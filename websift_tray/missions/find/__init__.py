"""Searching the pages that missions have stored."""
