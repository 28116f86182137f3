"""A question to the passages that answer it: search, read, follow links, and rank."""
