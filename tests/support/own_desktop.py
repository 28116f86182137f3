"""Windows' own desktop in place of the virtual one. A test that needs more of xdotool is skipped."""

import ctypes
import re
import time

import pytest

from tests.support.apps import wait_until

_KEY_UP = 2


class OwnDesktop:
    display = ""

    def __init__(self):
        self._user = ctypes.WinDLL("user32")

    def windows(self, title):
        found, text = [], ctypes.create_unicode_buffer(500)

        @ctypes.WINFUNCTYPE(ctypes.c_bool, ctypes.c_ssize_t, ctypes.c_ssize_t)
        def look(window, _):
            self._user.GetWindowTextW(window, text, len(text))
            is_shown = self._user.IsWindowVisible(window) and not self._user.IsIconic(window)
            found.extend([window] if is_shown and re.search(title, text.value) else [])
            return True

        self._user.EnumWindows(look, 0)
        return found

    def window(self, title, timeout=40):
        return wait_until(lambda: self.windows(title), timeout)[0]

    def type_into(self, window, text):
        """Small letters, tabs and line ends."""
        self._user.SwitchToThisWindow(window, True)
        time.sleep(0.5)
        for key in text.upper().replace("\n", "\r").encode():
            self._user.keybd_event(key, 0, 0, 0)
            self._user.keybd_event(key, 0, _KEY_UP, 0)
            time.sleep(0.03)

    def xdotool(self, *args):
        pytest.skip("needs xdotool")

    geometry = xdotool
