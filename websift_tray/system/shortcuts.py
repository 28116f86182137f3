"""Making the app easy to start: its command on the PATH on Windows, a menu entry on Linux."""

import sys
from pathlib import Path

from websift_tray.errors import WebsiftError
from websift_tray.problems import Problem
from websift_tray.system.autostart import LABEL, desktop_entry
from websift_tray.system.files import write_atomic
from websift_tray.system.paths import own_command, resource_text, user_data_folder

if sys.platform == "win32":
    from websift_tray.system import windows


def switch(on: bool) -> None:
    try:
        if sys.platform == "win32":
            if not getattr(sys, "frozen", False):  # Its folder would bring a Python along.
                raise WebsiftError(Problem("shortcuts_need_installer"))
            windows.put_on_user_path(Path(sys.executable).parent, wanted=on)
        elif sys.platform == "darwin":
            raise WebsiftError(Problem("shortcuts_on_macos"))
        else:
            _switch_menu_entry(user_data_folder(), on)
    except OSError as error:
        raise WebsiftError(Problem("shortcuts_failed", cause=error)) from error


def _switch_menu_entry(data: Path, on: bool) -> None:
    entry = desktop_entry(own_command(windowless=True)) + f"Icon={LABEL}\nCategories=Network;\n"
    files = {
        data / f"applications/{LABEL}.desktop": entry,
        data / f"icons/hicolor/scalable/apps/{LABEL}.svg": resource_text("icons/auto.svg"),
    }
    for path, content in files.items():
        if on:
            write_atomic(path, content)
        else:
            path.unlink(missing_ok=True)
