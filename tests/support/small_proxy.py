"""An HTTP proxy for systems without tinyproxy: small_proxy.py PORT ADDRESS NAMES [USER:PASSWORD]

It finds each of the comma-separated names at ADDRESS, and no other host.
"""

import asyncio
import base64
import sys
from contextlib import suppress
from urllib.parse import urlsplit

PORT, ADDRESS, NAMES, *LOGIN = sys.argv[1:]


async def copy(reader, writer):
    with suppress(OSError):
        while data := await reader.read(65536):
            writer.write(data)
            await writer.drain()
    writer.close()


async def forward(reader, writer):
    first, *headers = (await reader.readuntil(b"\r\n\r\n")).decode("latin-1").split("\r\n")[:-2]
    method, target, version = first.split()
    url = urlsplit(f"//{target}" if method == "CONNECT" else target)
    if LOGIN and not any(h.endswith(base64.b64encode(LOGIN[0].encode()).decode()) for h in headers):
        return "407 Proxy Authentication Required"
    if url.hostname not in NAMES.split(","):
        return "502 Bad Gateway"
    try:
        far_reader, far_writer = await asyncio.open_connection(ADDRESS, url.port or 80)
    except OSError:
        return "502 Bad Gateway"
    if method == "CONNECT":
        writer.write(b"HTTP/1.1 200 OK\r\n\r\n")
    else:
        kept = [h for h in headers if not h.lower().startswith(("proxy-", "connection:"))]
        path = url._replace(scheme="", netloc="").geturl()
        head = [f"{method} {path} {version}", *kept, "Connection: close", "", ""]
        far_writer.write("\r\n".join(head).encode("latin-1"))
    await asyncio.gather(copy(reader, far_writer), copy(far_reader, writer))
    return None


async def serve(reader, writer):
    with suppress(OSError, EOFError, ValueError):
        if refusal := await forward(reader, writer):
            writer.write(f"HTTP/1.1 {refusal}\r\nContent-Length: 0\r\n\r\n".encode())
    writer.close()


async def main():
    await (await asyncio.start_server(serve, "127.0.0.1", int(PORT))).serve_forever()


asyncio.run(main())
