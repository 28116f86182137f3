"""Turning an engine's reply into hits."""
