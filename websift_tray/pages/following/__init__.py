"""Following links from a page that does not answer to one that does."""
