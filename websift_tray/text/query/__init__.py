"""Reading a query and matching text against it."""
