"""One module for each site, with a `READER`. The tray imports them, so parsers load on need."""
