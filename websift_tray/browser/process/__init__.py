"""Starting the browser's process and talking to it."""
