"""Drives our controls in the real `dsh web`, and checks how they are drawn."""

import os
import re
import time
from contextlib import ExitStack
from pathlib import Path

from tests.support.apps import wait_until
from tests.support.dsh_web import running_dsh_web
from websift_tray.system.language import translator

UNFOLD = """document.querySelectorAll("[data-chat-flow] [aria-expanded=false]:not([aria-haspopup])")
  .forEach((e) => e.click())"""
# What is wrong with how our controls are drawn: pale text, a split switch, or an overflow.
FLAWS = """(() => {
  const channels = (colour) => colour.match(/[\\d.]+/g).map(Number);
  const linear = (c) => (c / 255 <= 0.03928 ? c / 255 / 12.92 : ((c / 255 + 0.055) / 1.055) ** 2.4);
  const light = ([r, g, b]) => 0.2126 * linear(r) + 0.7152 * linear(g) + 0.0722 * linear(b) + 0.05;
  const ground = (e) => { const c = channels(getComputedStyle(e).backgroundColor);
    return (c[3] ?? 1) === 1 || !e.parentElement ? c : ground(e.parentElement) };
  const flaws = [];
  for (const e of document.querySelectorAll(".websift *")) {
    if (!e.checkVisibility() || ![...e.childNodes].some((n) => n.nodeType === 3 && n.data.trim())) continue;
    const pair = [light(channels(getComputedStyle(e).color)), light(ground(e))];
    if (Math.max(...pair) / Math.min(...pair) < 4.5) flaws.push(`pale: ${e.innerText}`);
  }
  for (const e of document.querySelectorAll(".websift .switch")) if (e.offsetHeight > 32) flaws.push(`split: ${e.innerText}`);
  for (const e of document.querySelectorAll(".websift")) if (e.scrollWidth > e.clientWidth + 1) flaws.push(`too wide: ${e.className}`);
  for (const e of document.querySelectorAll(".websift.dock")) if (channels(getComputedStyle(e).backgroundColor)[3] < 1) flaws.push("see-through");
  return flaws;
})()"""


class Web:
    """DSH's page as a person uses it. Our own words are given in English, and translated here."""

    def __init__(self, page, language, folder):
        self.page, self.language, self._folder = page, language, folder
        self.words = translator(language)
        self.dsh = ExitStack()

    def start_dsh(self):
        self.dsh.close()
        self.url, self.model = self.dsh.enter_context(
            running_dsh_web(self._folder / "dsh", self._folder)
        )
        self.page.send("Page.navigate", url=self.url)

    def _pattern(self, words, values):
        return re.escape(self.words(words).format(**values))

    def click(self, within, words, **values):
        self.page.click(f"{within} button", f"^{self._pattern(words, values)}$")

    def see(self, selector, words, **values):
        self.page.see(selector, self._pattern(words, values))

    def gone(self, selector):
        self.page.until(lambda: not self.page.has(selector))

    def card(self, words, **values):
        self.page.until(
            lambda: (
                self.page.run(UNFOLD)
                or self.page.has(".websift.card", self._pattern(words, values))
            )
        )

    def say(self, text, *replies, wait=True):
        expected = len(self.model.requests) + len(replies) + 1
        self.model.script += replies
        self.page.click("[contenteditable]")
        self.page.enter(text)
        wait_until(lambda: not wait or len(self.model.requests) >= expected, 90)
        if wait:
            self.wait_for_turn()

    def wait_for_turn(self):
        """DSH folds a turn's cards away when the turn ends."""
        self.page.until(lambda: not self.model.script)
        self.page.until(lambda: not self.page.has("button:not(.websift *)", "^(Stop|停止)"))
        time.sleep(0.5)

    def open_settings(self):
        self.page.click("button", "^(More|更多)$")
        self.page.click("[role=menuitem]", "^(Settings|设置)")
        self.page.click("button", "^Websift Tray$")

    def open_board(self):
        self.page.click("button", "^(Open right sidebar|打开右侧边栏)$")
        self.page.click("button", f"^{self.words('Missions')}")

    def look(self, name, narrow=420):
        """Checks how the controls are drawn in each theme and width."""
        for width, scheme in ((1400, "dark"), (narrow, "dark"), (narrow, "light"), (1400, "light")):
            size = {"width": width, "height": 950, "deviceScaleFactor": 1, "mobile": False}
            self.page.send("Emulation.setDeviceMetricsOverride", **size)
            theme = {"name": "prefers-color-scheme", "value": scheme}
            self.page.send("Emulation.setEmulatedMedia", features=[theme])
            time.sleep(0.7)  # DSH's columns slide.
            self.take(f"{name}-{scheme}-{width}")
            assert self.page.run(FLAWS) == [], (name, scheme, width)

    def take(self, name):
        if folder := os.environ.get("SHOTS"):
            self.page.screenshot(Path(folder, f"dsh-{self.language}-{name}.png"))
