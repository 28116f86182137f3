"""Pictures of every window, in both languages and themes, after real calls to a local site.

SHOTS=folder pytest tests/checks/screenshots.py
"""

import asyncio
import json
import os
import time
from pathlib import Path

import pytest
from PySide6.QtCore import QPoint, Qt

from tests.support.apps import eventually
from tests.support.engines import Engines, tea_links
from tests.support.sites import FILLER, article, scripted
from tests.support.windows import click, dark_palette, menu_actions, open_dialog, show, type_in
from tests.ui.conftest import events_only_on_the_loop, qapp, tray  # noqa: F401
from tests.ui.test_consent_dialog import ACT, UPLOAD
from websift_tray.browser.login.service import LoginQuestion
from websift_tray.tools.base import Call
from websift_tray.ui.consent_dialog import ConsentDialog
from websift_tray.ui.icons import icon_for
from websift_tray.ui.login_dialog import LoginDialog
from websift_tray.ui.names import PAGES

ASKED = "when does the night ferry leave"


async def work(core, site, project):
    Engines(site, core.home).serve("bing", tea_links("a"))
    told = "The night ferry leaves pier four at 23:40. The fare is 340 yuan." + FILLER * 90
    ferry = site.add("/ferry", article(told, "Ferry timetable"), "harbour.site.test")
    caller = Call("one", cwd=str(project))
    started = json.loads(
        (await core.ok("mission_start", caller, note="Compare night ferry fares", budget=3)).text
    )
    stored = json.loads((await core.ok("mission_fetch", caller, url=ferry)).text)
    await core.call(
        "mission_fetch", caller, url=site.add("/stub", "<title>Fares</title><p>Coming soon.</p>")
    )
    await core.call("mission_fetch", caller, url="http://site.test/gone")
    with Path(started["mission_md_path"]).open("a", encoding="utf-8") as note:
        note.write(
            f"\nIt leaves at 23:40 and the fare is 350 yuan [{stored['artifact_id']}]({ferry}).\n"
        )
    await core.ok("mission_verify", caller)
    await core.ok("web_find", query="green tea")
    await core.ok(
        "web_read", url=site.add("/app", scripted("Tides turn at noon."), "tides.site.test")
    )
    await core.error("web_read", url="http://archive.site.test/gone")
    await core.ok("web_digest", urls=ferry, query=ASKED, budget_chars=600, fresh=True)
    cite = f"[{stored['artifact_id']}]({ferry})"
    return f"## Night ferry\n\n- It leaves at **23:40** {cite}.\n- The fare is 350 yuan {cite}.\n- It takes 95 minutes {cite}.\n\n| Pier | Fare |\n|---|---|\n| four | 340 yuan {cite} |"


@pytest.mark.timeout(400)
@pytest.mark.parametrize(
    ("language", "dark"), [("en", False), ("zh-CN", True), ("en", True), ("zh-CN", False)]
)
async def test_take_pictures(qapp, tray, core, site, tmp_path, language, dark):  # noqa: F811
    folder = Path(os.environ["SHOTS"], f"{language}-{'dark' if dark else 'light'}")
    folder.mkdir(parents=True, exist_ok=True)

    async def take(name, widget):
        await asyncio.sleep(0.3)
        assert widget.grab().save(str(folder / f"{name}.png"))

    qapp.styleHints().setColorScheme(Qt.ColorScheme.Dark if dark else Qt.ColorScheme.Light)
    qapp.setPalette(dark_palette() if dark else qapp.style().standardPalette())
    core.set(language=language)
    (tmp_path / "ferries").mkdir()
    show(tray, "overview")
    await asyncio.sleep(2.2)
    conclusion = await work(core, site, tmp_path / "ferries")
    overview = tray.window.page
    overview.calls.table.choose(str(core.services.history.entries[-1].number))
    await asyncio.sleep(3)
    for name in PAGES:
        page = show(tray, name)
        await take(name, tray.window)
        if name == "overview":
            page.calls.table.choose(str(core.services.history.entries[-1].number))
            await take(name, tray.window)
            page.calls.table.choose(str(core.services.history.entries[-3].number))
            click(page.calls.report)
            await eventually((dialog := await open_dialog()).save.isEnabled)
            await take("report", dialog)
            dialog.private.click()
            await take("report-ticked", dialog)
            dialog.reject()
        if name == "missions":
            page.view.tabs.setCurrentIndex(1)
            await take("missions-checks", tray.window)
            await core.ok(
                "mission_stop", Call("one", cwd=str(tmp_path / "ferries")), conclusion=conclusion
            )
            await asyncio.sleep(2.5)
            for index in range(page.view.tabs.count()):
                page.view.tabs.setCurrentIndex(index)
                await take(f"missions-stopped-{index}", tray.window)
        for index in range(1, page.tabs.count()) if name == "settings" else ():
            page.tabs.setCurrentIndex(index)
            await take(f"settings-{index}", tray.window)
        if name == "settings":
            page.tabs.setCurrentIndex(2)
            page.tabs.currentWidget().advanced.click()
            await take("settings-advanced", tray.window)
            page.search.setText("proxy")
            await take("settings-search", tray.window)
        if name == "setup":
            page.trial.url.setText("http://harbour.site.test/ferry")
            page.trial.question.setFocus()
            type_in(page.trial.question, ASKED)
            await eventually(page.trial.result.isVisible)
            await take("try-it", tray.window)
            type_in(page.trial.url, "http://down.test/ http://site.test/gone")
            await eventually(page.trial.result.isVisible)
            await take("try-it-failed", tray.window)
            click(page.check)
            await take("check", dialog := await open_dialog())
            if not dark:
                click(dialog.begin)
                await eventually(dialog.bar.isHidden, 150)
                await take("check-done", dialog)
            dialog.reject()
    for question in (UPLOAD, ACT):
        await take(f"consent-{question.deed}", ConsentDialog(tray.context.words, question))
    core.services.consent.allow("act", "forms.test", None)
    core.services.consent.allow("act", "bank.test", ACT.caller)
    core.services.consent.allow("upload", "localhost", ACT.caller)
    core.services.keyless_would_help.emit(["Tavily", "Firecrawl"])
    tray.menu.popup(QPoint(0, 0))
    await take("menu", tray.menu)
    allowed = menu_actions(tray.menu)[tray.context.words("What you allowed")].menu()
    allowed.popup(QPoint(400, 0))
    await take("menu-allowed", allowed)
    tray.menu.hide()
    tray.context.offers.waiting["keyless"].accept()
    await take("keyless", await open_dialog())
    await take(
        "sign-in",
        LoginDialog(
            tray.context.words,
            LoginQuestion("site.test", ACT.caller, True, time.monotonic() + 180, list),
        ),
    )
    for mode, badge in (("auto", ""), ("always", "trouble"), ("never", "busy")):
        icon_for(mode, badge).pixmap(16).save(str(folder / f"icon-{mode}.png"))
