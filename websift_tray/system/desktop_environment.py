"""The variables by which a program finds the desktop, which many MCP clients withhold."""

import os
import sys
from contextlib import suppress

import psutil

_NAMES = (
    ("PROGRAMFILES", "PROGRAMFILES(X86)")  # Where the browser and Clash Verge are installed.
    if sys.platform == "win32"
    else (
        *("DISPLAY", "WAYLAND_DISPLAY", "XAUTHORITY", "DBUS_SESSION_BUS_ADDRESS"),
        *("XDG_RUNTIME_DIR", "XDG_CURRENT_DESKTOP", "XDG_SESSION_TYPE"),
        *("LANG", "LANGUAGE", "XMODIFIERS", "QT_IM_MODULE"),
    )
)


def missing_variables() -> dict[str, str]:
    """From the nearest of this process's ancestors that has a desktop. An empty one stays empty."""
    telling = _NAMES[:2]
    if any(name in os.environ for name in telling):
        return {}
    for ancestor in psutil.Process().parents():
        with suppress(psutil.Error, OSError):
            theirs = ancestor.environ()
            if any(name in theirs for name in telling):
                return {n: theirs[n] for n in _NAMES if n in theirs and n not in os.environ}
    return {}
