"""The processes in which pages are parsed and ranked."""
