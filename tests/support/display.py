"""A virtual desktop: Xvfb with a real window manager and a real tray host."""

import os
import subprocess
from contextlib import ExitStack, contextmanager
from pathlib import Path
from urllib.parse import unquote

from tests.support.apps import wait_until


@contextmanager
def _running(command, **options):
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, **quiet | options) as process:
        try:
            yield process
        finally:
            process.terminate()


class Desktop:
    def __init__(self, display):
        self.display = display
        self.env = os.environ | {"DISPLAY": display}

    def xdotool(self, *args):
        command = ["xdotool", *map(str, args)]
        return subprocess.run(command, env=self.env, capture_output=True, text=True).stdout.strip()

    def windows(self, title):
        return self.xdotool("search", "--onlyvisible", "--name", title).split()

    def window(self, title, timeout=40):
        return wait_until(lambda: self.windows(title), timeout)[0]

    def type_into(self, window, text):
        self.xdotool("windowactivate", "--sync", window, "sleep", 0.5)
        self.xdotool("type", "--delay", 30, text)

    def geometry(self, window):
        """Left, top, width and height."""
        said = subprocess.run(["xwininfo", "-id", window], env=self.env, capture_output=True)
        facts = dict(
            line.strip().rpartition(":")[::2] for line in said.stdout.decode().splitlines()
        )
        names = ("Absolute upper-left X", "Absolute upper-left Y", "Width", "Height")
        return [int(facts[name]) for name in names]

    def screenshot(self, path):
        subprocess.run(["import", "-window", "root", str(path)], env=self.env, check=True)


@contextmanager
def virtual_desktop(*, tray=True):
    with ExitStack() as stack:
        xvfb = ["Xvfb", "-displayfd", "1", "-screen", "0", "1600x1000x24", "-nolisten", "tcp"]
        server = stack.enter_context(_running([*xvfb, "-noreset"], stdout=subprocess.PIPE))
        desktop = Desktop(f":{int(server.stdout.readline())}")
        # A window that appears before openbox is quite ready may never be shown.
        openbox = ["openbox", "--startup", "echo ready"]
        stack.enter_context(
            _running(openbox, env=desktop.env, stdout=subprocess.PIPE)
        ).stdout.readline()
        if tray:
            panel = ["trayer", "--edge", "bottom", "--align", "right", "--widthtype", "pixel"]
            stack.enter_context(_running([*panel, "--width", "60"], env=desktop.env))
            desktop.window("^panel$")
        yield desktop


class FileManager:
    """Stands in for `xdg-open`, to which Qt and the plugin hand a folder."""

    def __init__(self, folder):
        folder.mkdir()
        self._program, self._log = folder / "xdg-open", folder / "opened"
        self._program.write_text(f'#!/bin/sh\necho "$1" >> "{self._log}"\n', encoding="utf-8")
        self._program.chmod(0o755)
        self._log.touch()

    def opened(self):
        lines = self._log.read_text(encoding="utf-8").splitlines()
        return [Path(unquote(line.removeprefix("file://"))) for line in lines]

    def fail(self):
        self._program.write_text("#!/bin/sh\nexit 3\n", encoding="utf-8")
