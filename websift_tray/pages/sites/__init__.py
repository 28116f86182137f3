"""Sites that are read their own way: by an API, or from the data within their pages."""
