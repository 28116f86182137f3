"""The real program on a desktop with a window manager, with and without a tray."""

import gzip
import re
import subprocess

import psutil

from tests.support.apps import Program, wait_until
from tests.support.display import virtual_desktop
from tests.support.sites import article

WINDOW = "^Websift Tray$"
EVERY_WINDOW = ("search", "--onlyvisible", "--maxdepth", "1", "--name", "")


def click_icon(desktop, button):
    """It is found by its blue among the panel's pixels."""
    panel = desktop.window("^panel$")

    def blue():
        picture = ["import", "-window", panel, "-depth", "8", "txt:-"]
        pixels = subprocess.run(picture, env=desktop.env, capture_output=True, text=True).stdout
        return re.findall(r"(\d+),(\d+):.*#1F6FEB", pixels)

    points = wait_until(blue)
    desktop.xdotool("mousemove", "--window", panel, *points[len(points) // 2], "click", button)


def main_window(desktop):
    """A dialog has the same name."""
    return next((w for w in desktop.windows(WINDOW) if desktop.geometry(w)[2] > 600), None)


def test_the_icon_opens_the_menu_and_the_window_and_calls_go_on(desktop, program, site):
    url = site.add("/", article("Tides turn at noon."))
    program.start()
    mapped = " ".join(part.path for part in psutil.Process(program.process.pid).memory_maps())
    assert "lxml" not in mapped and "curl_cffi" not in mapped
    assert not main_window(desktop)

    click_icon(desktop, 1)
    window = wait_until(lambda: main_window(desktop))
    desktop.xdotool("windowactivate", "--sync", window, "key", "ctrl+w")
    wait_until(lambda: not main_window(desktop))

    closed = len(desktop.xdotool(*EVERY_WINDOW).split())
    click_icon(desktop, 3)
    wait_until(lambda: len(desktop.xdotool(*EVERY_WINDOW).split()) > closed)
    assert "Tides turn" in program.call("web_read", url=url)["content"][0]["text"]
    desktop.xdotool("key", "Up", "Return")  # Quit is the last.
    assert program.process.wait(30) == 0 and program.endpoint is None


def test_the_first_run_shows_set_up_once_and_a_second_launch_the_window(desktop, program, home):
    (home / "welcomed").unlink()
    program.start()
    wait_until(lambda: main_window(desktop))
    assert program.run("quit").returncode == 0 and program.process.wait(30) == 0
    program.start()
    program.request("status")
    assert not main_window(desktop)
    assert program.run().returncode == 0
    wait_until(lambda: main_window(desktop))


def test_without_a_tray_a_window_takes_its_place(home):
    with virtual_desktop(tray=False) as desktop, Program(home, DISPLAY=desktop.display) as program:
        program.start()
        wait_until(lambda: main_window(desktop))
        program.process.terminate()
        assert program.process.wait(30) == 0


def test_a_reply_that_is_left_half_read_is_closed_cleanly(desktop, program, site, capfd):
    """A packed reply marks its own end, so it is never read to the end of its stream."""
    packed, headers = gzip.compress(article("Packed.").encode()), {"Content-Encoding": "gzip"}
    url = site.add("/", lambda handler: handler.reply(packed, headers=headers))
    assert "Packed." in program.start().call("web_read", url=url)["content"][0]["text"]
    assert program.run("quit").returncode == 0 and program.process.wait(30) == 0
    assert "Exception ignored" not in capfd.readouterr().err


def test_a_request_for_the_settings_opens_the_window_or_says_that_none_can(desktop, program):
    program.start("serve")
    assert program.request("app/show", {"page": "settings"}) == {"shown": False}
    assert program.run("quit").returncode == 0 and program.process.wait(30) == 0
    program.start()
    assert not main_window(desktop)
    assert program.request("app/show", {"page": "settings"}) == {"shown": True}
    wait_until(lambda: main_window(desktop))
