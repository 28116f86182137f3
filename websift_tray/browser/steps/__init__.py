"""The steps of a `browser` call."""
