"""The manual's picture, from the real program, so that the memory shown is its own.

SHOTS=docs/images pytest tests/checks/overview_picture.py
"""

import os
import subprocess
import time
from pathlib import Path

from tests.e2e.test_tray import main_window
from tests.support.apps import wait_until
from tests.support.engines import Engines, tea_links
from tests.support.sites import FILLER, article, scripted


def test_take_the_picture(desktop, program, site, home):
    Engines(site, home).serve("bing", tea_links("a"))
    told = (
        "<h2>Night ferry</h2><p>The night ferry leaves pier four at 23:40. The fare is 340 yuan."
        f"</p><h2>The harbour office</h2>{FILLER * 90}"
    )
    program.start()
    program.request("app/show", {"page": "overview"})
    window = wait_until(lambda: main_window(desktop))
    time.sleep(6)
    program.call("web_find", query="green tea")
    program.call("web_read", url=site.add("/app", scripted("Tides turn."), "tides.site.test"))
    program.call("web_read", url="http://archive.site.test/gone")
    ferry = site.add("/ferry", article(told, "Timetable"), "harbour.site.test")
    program.call("web_digest", urls=ferry, query="when does the night ferry leave")
    time.sleep(28)  # The worker has then ended.
    desktop.xdotool("mousemove", "--window", window, 500, 312, "click", 1, "mousemove", 0, 0)
    time.sleep(1)
    picture = Path(os.environ["SHOTS"], "overview.png")
    subprocess.run(["import", "-window", window, "-strip", picture], env=desktop.env, check=True)
