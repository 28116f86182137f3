"""Sending queries to engines, at a pace that they accept."""
