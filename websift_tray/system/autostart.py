"""Starting at login: the Run key on Windows, a launch agent on macOS, an XDG entry elsewhere."""

import os
import plistlib
import re
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from websift_tray.errors import WebsiftError
from websift_tray.problems import Problem
from websift_tray.system.files import write_atomic
from websift_tray.system.paths import command_with_home

if sys.platform == "win32":
    import winreg

NAME = "Websift Tray"
LABEL = "websift-tray"
_RUN_KEY = r"Software\Microsoft\Windows\CurrentVersion\Run"


def is_on() -> bool:
    if sys.platform == "win32":
        with suppress(OSError), winreg.OpenKey(winreg.HKEY_CURRENT_USER, _RUN_KEY) as key:
            return bool(winreg.QueryValueEx(key, NAME)[0])
        return False
    else:
        return _entry_file().is_file()


def switch(on: bool) -> None:
    try:
        _register(command_with_home(windowless=True)) if on else _unregister()
    except OSError as error:
        raise WebsiftError(Problem("autostart_failed", cause=error)) from error


def desktop_entry(command: Sequence[str]) -> str:
    def quoted(word: str) -> str:
        # Escaped twice, as the format asks: once as an argument and once as a string value.
        argument = re.sub(r'(["`$\\])', r"\\\1", word).replace("%", "%%")
        return '"' + argument.replace("\\", "\\\\").replace("\n", "\\n") + '"'

    line = " ".join(map(quoted, command))
    return f"[Desktop Entry]\nType=Application\nName={NAME}\nExec={line}\nTerminal=false\n"


def launch_agent(command: Sequence[str]) -> bytes:
    agent = {"Label": LABEL, "ProgramArguments": list(command), "RunAtLoad": True}
    # Else launchd would end a Clash Verge that the app started, when the app quits.
    return plistlib.dumps(agent | {"AbandonProcessGroup": True})


def _entry_file() -> Path:
    if sys.platform == "darwin":
        return Path.home() / f"Library/LaunchAgents/{LABEL}.plist"
    else:
        config = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config")
        return config / f"autostart/{LABEL}.desktop"


def _register(command: Sequence[str]) -> None:
    if sys.platform == "win32":
        with winreg.CreateKey(winreg.HKEY_CURRENT_USER, _RUN_KEY) as key:
            winreg.SetValueEx(key, NAME, 0, winreg.REG_SZ, subprocess.list2cmdline(command))
    elif sys.platform == "darwin":
        write_atomic(_entry_file(), launch_agent(command))
    else:
        write_atomic(_entry_file(), desktop_entry(command))


def _unregister() -> None:
    with suppress(FileNotFoundError):
        if sys.platform == "win32":
            with winreg.CreateKey(winreg.HKEY_CURRENT_USER, _RUN_KEY) as key:
                winreg.DeleteValue(key, NAME)
        else:
            _entry_file().unlink()
