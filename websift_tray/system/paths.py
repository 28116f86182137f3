"""Where things are: the app's home, DSH's home, and the files that ship with the package."""

import ctypes
import os
import sys
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parents[1]


def dsh_home() -> Path:
    return Path(os.environ.get("DSH_HOME") or Path.home() / ".dsh").expanduser().absolute()


def app_home() -> Path:
    chosen = os.environ.get("WEBSIFT_HOME")
    return Path(chosen).expanduser().absolute() if chosen else dsh_home() / "storages/websift-tray"


def shipped(folder: str) -> Path:
    """`resources` or `locale`: inside the package when installed, beside it in a checkout."""
    installed = _PACKAGE / folder
    return installed if installed.is_dir() else _PACKAGE.parent / folder


def resource_text(name: str) -> str:
    return (shipped("resources") / name).read_text(encoding="utf-8")


def user_data_folder() -> Path:
    """Where other programs keep their per-user data."""
    if sys.platform == "win32":
        return Path(os.environ.get("APPDATA") or Path.home() / "AppData/Roaming")
    elif sys.platform == "darwin":
        return Path.home() / "Library/Application Support"
    else:
        return Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share")


def narrow_path(path: str) -> str:
    """For C libraries that open files by Windows's ANSI code page: the 8.3 name, if any."""
    if sys.platform == "win32" and not path.isascii():
        short = ctypes.create_unicode_buffer(1024)
        ctypes.windll.kernel32.GetShortPathNameW(path, short, len(short))
        return short.value or path
    return path


def own_command(*, windowless: bool) -> list[str]:
    """The command that runs this copy of the app; only Windows has a windowless form."""
    program = Path(sys.executable)
    if getattr(sys, "frozen", False):
        name = "websift-trayw" if windowless and sys.platform == "win32" else "websift-tray"
        return [str(program.with_stem(name))]
    if sys.platform == "win32":
        program = program.with_name("pythonw.exe" if windowless else "python.exe")
    # -P keeps the current folder, which may be anybody's project, off the import path.
    return [str(program), "-P", "-m", "websift_tray"]


def command_with_home(*, windowless: bool) -> list[str]:
    """For a login session or another program, which lacks the variables that moved the home."""
    moved = os.environ.get("WEBSIFT_HOME") or os.environ.get("DSH_HOME")
    return [*own_command(windowless=windowless), *(["--home", str(app_home())] if moved else [])]
