"""The real `dsh web`, and a Chromium page to click it in."""

import base64
import itertools
import json
import os
import re
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

from websockets.sync.client import connect

from tests.support.apps import wait_until
from tests.support.dsh import OFFLINE_ROWS, ScriptedModel
from websift_tray.browser.process.launcher import find_program

# WORKAROUND: the 0.2.1rc2 wheel nests a package where the one that imports it cannot find it, and
# the page never starts. Run inside DSH, this copies the wheel's own two into the profile.
MENDER = """
import fs from "node:fs";
const root = "/snapshot/node/node_modules/@deepseek-ai/dsh/node_modules/@deepseek-ai";
const owners = { "dsh-host-directory-picker": "dsh-host-directory-picker-browse", "dsh-api-workspace-controller": "dsh-web-app" };
function copy(from, to) {
  if (!fs.statSync(from).isDirectory()) return fs.writeFileSync(to, fs.readFileSync(from));
  fs.mkdirSync(to, { recursive: true });
  for (const name of fs.readdirSync(from)) copy(`${from}/${name}`, `${to}/${name}`);
}
export function apply() {
  const profile = `${process.env.DSH_HOME}/profiles/web`;
  const manifest = JSON.parse(fs.readFileSync(`${profile}/package.json`));
  for (const [name, owner] of Object.entries(owners)) {
    copy(`${root}/${owner}/node_modules/@deepseek-ai/${name}`, `${profile}/node_modules/@deepseek-ai/${name}`);
    manifest.dependencies[`@deepseek-ai/${name}`] = "*";
  }
  fs.writeFileSync(`${profile}/package.json`, JSON.stringify(manifest));
  process.exit(0);
}
"""
FIND = """[...document.querySelectorAll(%s)].filter((e) => e.checkVisibility()
  && [e.innerText, e.ariaLabel].some((said) => new RegExp(%s).test(said ?? "\\0"))).at(-1)"""
# The middle of an element, once it has stopped moving and nothing covers it.
MIDDLE = """(async (e) => {
  const middle = () => { const r = e.getBoundingClientRect(); return [r.x + r.width / 2, r.y + r.height / 2] };
  e.scrollIntoView({block: "nearest"});
  const before = middle();
  await new Promise((r) => setTimeout(r, 300));
  return String(before) === String(middle()) && e.contains(document.elementFromPoint(...before)) && before;
})(%s)"""
PATIENCE_S = 90


@contextmanager
def _running(command, **options):
    with subprocess.Popen(command, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


@contextmanager
def running_dsh_web(dsh_home, folder):
    """Gives the address that signs a browser in, and the scripted model."""
    rows = [{"id": row, "disabled": True} for row in OFFLINE_ROWS]
    rows.append({"id": "workspace-controller", "config": {"documentsDirectory": str(folder)}})
    mender, log = folder / "mender.mjs", folder / "dsh-web.log"
    mender.write_text(MENDER, encoding="utf-8")

    def command(*more):
        patch = folder / "web.yml"
        patch.write_text(json.dumps([*rows, *more]), encoding="utf-8")
        dsh = Path(sys.executable).with_name("dsh")
        return [dsh, "web", "--patch", patch, "--no-open", "--port", "0"]

    with ScriptedModel() as model, log.open("wb") as said:
        env = os.environ | {
            "HOME": str(folder),
            "DSH_HOME": str(dsh_home),
            "DSH_TELEMETRY_DISABLED": "1",
            "DEEPSEEK_BASE_URL": f"http://{model.address}",
            "DEEPSEEK_API_KEY": "not-a-real-key",
            "HTTP_PROXY": f"http://{model.address}",  # Whatever else it asks for ends there.
            "HTTPS_PROXY": f"http://{model.address}",
        }
        options = {"env": env, "cwd": folder, "stdout": said, "stderr": said}
        mending = {"insert": [{"id": "mender", "name": str(mender)}]}
        subprocess.run(command(mending), timeout=90, check=True, **options)
        with _running(command(), **options):
            yield (
                wait_until(lambda: re.search(rb"dsh web: (\S+)\n", log.read_bytes()), 90)[
                    1
                ].decode(),
                model,
            )


class WebPage:
    def __init__(self, socket):
        self._socket = socket
        self._ids = itertools.count(1)

    def send(self, method, **params):
        number = next(self._ids)
        self._socket.send(json.dumps({"id": number, "method": method, "params": params}))
        while (reply := json.loads(self._socket.recv(PATIENCE_S))).get("id") != number:
            pass
        return reply.get("result", {})

    def run(self, script):
        got = self.send(
            "Runtime.evaluate", expression=script, returnByValue=True, awaitPromise=True
        )
        return got.get("result", {}).get("value")

    def has(self, selector, text=""):
        return self.run(f"Boolean({FIND % (json.dumps(selector), json.dumps(text))})")

    def until(self, condition):
        """Asking more often would take the processor from DSH."""
        return wait_until(lambda: condition() or time.sleep(0.15), PATIENCE_S)

    def see(self, selector, text=""):
        self.until(lambda: self.has(selector, text))

    def click(self, selector, text=""):
        """With the mouse, so that a control that something covers is not reached."""
        found = FIND % (json.dumps(selector), json.dumps(text))
        x, y = self.until(lambda: self.has(selector, text) and self.run(MIDDLE % found))
        for kind in ("mouseMoved", "mousePressed", "mouseReleased"):
            self.send("Input.dispatchMouseEvent", type=kind, x=x, y=y, button="left", clickCount=1)

    def enter(self, text):
        self.send("Input.insertText", text=text)
        for kind in ("keyDown", "keyUp"):
            self.send(
                "Input.dispatchKeyEvent",
                type=kind,
                key="Enter",
                code="Enter",
                text="\r",  # Without it no form is submitted.
                windowsVirtualKeyCode=13,
            )

    def fill(self, selector, text):
        self.click(selector)
        self.run("document.activeElement.select()")
        self.enter(text)

    def text(self, selector):
        every = f"[...document.querySelectorAll({json.dumps(selector)})]"
        return self.run(f"{every}.map((e) => e.innerText).join('\\n')")

    def screenshot(self, path):
        path.write_bytes(base64.b64decode(self.send("Page.captureScreenshot")["data"]))


@contextmanager
def chromium_page(folder, dead_end, language):
    profile = folder / "viewer"
    command = [find_program(""), "--headless", "--no-sandbox", "--remote-debugging-port=0"]
    command += [f"--user-data-dir={profile}", f"--proxy-server={dead_end.address}"]
    command += [f"--accept-lang={language}", "--window-size=1400,950", "about:blank"]
    with _running(command, stderr=subprocess.DEVNULL):
        ready = profile / "DevToolsActivePort"
        port, path = wait_until(
            lambda: ready.exists() and ready.read_text(encoding="utf-8").split()
        )
        with connect(f"ws://127.0.0.1:{port}{path}", proxy=None) as browser:
            target = WebPage(browser).send("Target.createTarget", url="about:blank")["targetId"]
        with connect(
            f"ws://127.0.0.1:{port}/devtools/page/{target}", proxy=None, max_size=None
        ) as socket:
            yield WebPage(socket)
