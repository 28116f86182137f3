"""Passing an engine's human check as a person does: from the tray's menu, in the real window."""

from tests.e2e.test_tray import EVERY_WINDOW, click_icon
from tests.support.apps import wait_until, write_settings
from tests.support.engines import Engines, result_page, tea_links

CHECK = """<title>Human check</title><form id=seccodeForm method=post action=/pass>
<input name=word autofocus></form>"""


def test_a_passed_check_ends_the_rest_and_the_engine_goes_through_chrome(
    desktop, program, site, home
):
    def search(handler):
        is_human = "human=yes" in handler.headers.get("Cookie", "")
        return result_page("sogou", *tea_links("a")) if is_human else CHECK

    def judge(handler):
        if handler.body != b"word=tide":
            return CHECK
        return handler.redirect(handler.headers["Referer"], {"Set-Cookie": "human=yes; Path=/"})

    Engines(site, home).serve("sogou", search)
    site.pages["/pass"] = judge
    write_settings(home, searchTimeoutMs=60_000)
    program.start()
    assert "captcha" in program.call("web_find", query="green tea")["content"][0]["text"]
    assert "resting" in program.call("web_find", query="tea")["content"][0]["text"]

    closed = len(desktop.xdotool(*EVERY_WINDOW).split())
    click_icon(desktop, 3)
    wait_until(lambda: len(desktop.xdotool(*EVERY_WINDOW).split()) > closed)
    desktop.xdotool("key", "Down", "Return")  # An offer is the first.
    desktop.xdotool("windowactivate", "--sync", desktop.window("Human check"), "sleep", 0.5)
    desktop.xdotool("type", "--delay", 30, "tide\n")
    wait_until(lambda: not program.request("search/engines")["engines"][0]["rest_s"], 40)

    found = program.call("web_find", query="tea")["structuredContent"]["results"]
    assert [(r["url"], r["engines"]) for r in found] == [(url, ["sogou"]) for url in tea_links("a")]
    assert not (home / "logins.json").exists()
