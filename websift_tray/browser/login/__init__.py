"""Signing in to sites."""
