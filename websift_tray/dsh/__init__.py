"""Connecting DSH: its patch file, our plugin, and what is taken over from the old plugins."""
