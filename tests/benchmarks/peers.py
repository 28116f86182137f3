"""The programs that the browser's benchmarks compare, each as a function that calls a tool."""

import json
import subprocess
from contextlib import contextmanager

from websockets.sync.client import connect

from tests.support.apps import Program, wait_until, write_settings
from tests.webapps.real_apps import fetch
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
def bare_browser(folder, dead_end):
    """The least that a call can be: navigate, wait for the load event, and read `innerText`."""
    command = [
        find_program(""),
        "--headless",
        f"--user-data-dir={folder}",
        "--remote-debugging-port=0",
    ]
    command += [
        f"--proxy-server=http://{dead_end.address}",
        *["--no-sandbox"] * is_root(),
        "about:blank",
    ]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as browser:
        try:
            file = folder / "DevToolsActivePort"
            port = wait_until(lambda: file.exists() and file.read_text("utf-8").split())[0]

            def pages():
                targets = json.loads(fetch(f"http://127.0.0.1:{port}/json"))
                return [target for target in targets if target["type"] == "page"]

            with connect(
                wait_until(pages)[0]["webSocketDebuggerUrl"], max_size=None, proxy=None
            ) as socket:

                def ask(method, until="result", **params):
                    socket.send(json.dumps({"id": 1, "method": method, "params": params}))
                    while until not in (*(reply := json.loads(socket.recv())), reply.get("method")):
                        pass
                    return reply

                def read(url):
                    ask("Page.navigate", "Page.loadEventFired", url=url)
                    reply = ask("Runtime.evaluate", expression="document.body.innerText")
                    return reply["result"]["result"]["value"]

                ask("Page.enable")
                yield browser.pid, read
        finally:
            kill_tree(browser.pid)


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
