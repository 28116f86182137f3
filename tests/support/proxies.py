"""Real proxies that resolve the tests' host names, and a stand-in for Clash Verge."""

import asyncio
import os
import socket
import ssl
import subprocess
import sys
from contextlib import asynccontextmanager, contextmanager, suppress
from pathlib import Path

import pytest

from tests.support.apps import wait_until
from tests.support.sites import free_port

# Where the proxies find every name. A direct connection goes where `hosts` says.
PROXIED = "127.0.0.2"


def is_open(port):
    with suppress(OSError), socket.create_connection(("127.0.0.1", port), 1):
        return True
    return False


def proxy_command(kind, port, folder, names, login=None):
    """The command and environment of a proxy to which each of `names` is PROXIED."""
    if sys.platform != "linux" or os.environ.get("SMALL_PROXY"):
        if kind == "socks":
            pytest.skip("needs microsocks")
        script = str(Path(__file__).with_name("small_proxy.py"))
        credentials = [":".join(login)] if login else []
        return [sys.executable, script, str(port), PROXIED, ",".join(names), *credentials], {}
    hosts = folder / f"hosts-{port}"
    hosts.write_text(f"{PROXIED} {' '.join(names)}\n", encoding="utf-8")
    env = {"LD_PRELOAD": "libnss_wrapper.so", "NSS_WRAPPER_HOSTS": str(hosts)}
    if kind == "socks":
        credentials = ["-u", login[0], "-P", login[1]] if login else []
        return ["microsocks", "-i", "127.0.0.1", "-p", str(port), *credentials], env
    config = folder / f"tinyproxy-{port}.conf"
    lines = [f"Port {port}", "Listen 127.0.0.1", "MaxClients 300", "LogLevel Critical"]
    lines += [f"BasicAuth {' '.join(login)}"] if login else []
    config.write_text("\n".join(lines) + "\n", encoding="utf-8")
    return ["tinyproxy", "-d", "-c", str(config)], env


@contextmanager
def real_proxy(kind, folder, names, port=None, login=None):
    """tinyproxy (`http`) or microsocks (`socks`). Yields its process, which has `port`."""
    port = port or free_port()
    command, env = proxy_command(kind, port, folder, names, login)
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, env=os.environ | env, **quiet) as process:
        process.port = port
        try:
            wait_until(lambda: is_open(port))
            yield process
        finally:
            process.kill()


@asynccontextmanager
async def behind_tls(port, certificate):
    """Makes an https proxy of the http proxy at `port`. Yields its own port."""

    async def copy(reader, writer):
        with suppress(OSError):
            while data := await reader.read(65536):
                writer.write(data)
        writer.close()

    async def serve(reader, writer):
        far_reader, far_writer = await asyncio.open_connection("127.0.0.1", port)
        with suppress(asyncio.CancelledError):
            await asyncio.gather(copy(reader, far_writer), copy(far_reader, writer))

    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    certificate.configure_cert(context)
    server = await asyncio.start_server(serve, "127.0.0.1", 0, ssl=context)
    try:
        yield server.sockets[0].getsockname()[1]
    finally:
        server.close()


def stand_in_clash(folder, port, names):
    """A launcher that notes each start in `starts` and then becomes a real proxy."""
    if sys.platform == "win32":
        pytest.skip("needs a script that runs as a program")
    command, env = proxy_command("http", port, folder, names)
    program = folder / "clash launcher"
    program.write_text(
        f"#!{sys.executable}\nimport os, time\n"
        f"open({str(folder / 'starts')!r}, 'a').write(f'{{os.getpid()}}\\n')\ntime.sleep(0.3)\n"
        f"os.execvpe({command[0]!r}, {command!r}, os.environ | {env!r})\n",
        encoding="utf-8",
    )
    program.chmod(0o755)
    return program
