"""Judging hits and merging the lists of several engines."""
