"""HTTP through the relay: one loop of redirects, retries and size limits, over two transports."""
