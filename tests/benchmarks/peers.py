"""The two programs that the browser's benchmarks compare, each as a function that calls a tool."""

import json
import subprocess
from contextlib import contextmanager

from tests.support.apps import Program, write_settings
from websift_tray.browser.process.launcher import find_program
from websift_tray.system.processes import is_root, kill_tree


@contextmanager
def websift(folder, dead_end, *, display=None, hosts=None, **settings):
    """With a `display` it shows its tray, as it does for a person."""
    home, hosts = folder / "home", {"*": dead_end.address, **(hosts or {})}
    write_settings(home, hosts=hosts, proxyUrl="", autoStartClash=False, **settings)
    (home / "welcomed").touch()
    with Program(home, **({"DISPLAY": display} if display else {})) as program:
        program.start(*[] if display else ["serve"])

        def send(tool, arguments):
            params = {"name": tool, "arguments": arguments, "_meta": {"cwd": str(folder)}}
            return program.request("tools/call", params)

        yield program.process.pid, send


@contextmanager
def playwright(folder, dead_end, installed):
    command = ["node", installed / "node_modules/@playwright/mcp/cli.js", "--headless"]
    command += ["--isolated", "--executable-path", find_program("")]
    command += ["--proxy-server", f"http://{dead_end.address}"]
    command += ["--proxy-bypass", "127.0.0.1,*.localhost"]
    command += ["--no-sandbox" if is_root() else "--sandbox"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "encoding": "utf-8"}
    with subprocess.Popen(command, cwd=folder, **pipes) as server:

        def ask(method, params):
            request = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
            print(json.dumps(request), file=server.stdin, flush=True)
            while "result" not in (reply := json.loads(server.stdout.readline())):
                assert "error" not in reply, reply
            return reply["result"]

        try:
            client = {"name": "benchmark", "version": "1"}
            ask(
                "initialize",
                {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client},
            )
            yield (
                server.pid,
                lambda tool, given: ask("tools/call", {"name": tool, "arguments": given}),
            )
        finally:
            kill_tree(server.pid)
