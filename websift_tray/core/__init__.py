"""The services that the tools, the socket and the windows share."""
