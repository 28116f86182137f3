"""A call as one file that can be sent back, and its replay with no network."""
