"""Fetching a page for a mission, within its limits."""
