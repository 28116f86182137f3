"""Check everything, and Report a problem, as a person uses them."""

import psutil
from PySide6.QtWidgets import QFileDialog

from tests.support.apps import eventually
from tests.support.engines import Engines
from tests.support.sites import article
from tests.support.windows import click, open_dialog, show
from websift_tray.reports.file import read_report


def doctors():
    children = (c for c in psutil.Process().children() if c.status() != psutil.STATUS_ZOMBIE)
    return [child for child in children if "doctor" in child.cmdline()]


async def test_the_checks_wait_for_start_and_end_with_their_window(tray, core, site):
    Engines(site, core.home).serve("sogou", [])
    core.set(language="zh-CN")
    click(show(tray, "setup").check)
    dialog = await open_dialog()
    assert "搜狗" in dialog.whom.text() and "github.com" in dialog.whom.text() and not doctors()
    click(dialog.begin)
    await eventually(lambda: any("浏览器" in line for line in dialog.lines), 60)
    assert doctors() and 0 < dialog.bar.value() < dialog.bar.maximum()
    dialog.reject()
    await eventually(lambda: not doctors())


async def test_a_report_is_shown_first_and_a_private_page_needs_the_tick(
    tray, core, site, tmp_path
):
    site.add("/", article("The vault's code is 7741."))
    await core.ok("web_read", url=f"http://{site.address}/")
    calls = show(tray, "overview").calls
    assert not calls.report.isEnabled()
    calls.table.choose("1")
    click(calls.report)
    dialog = await open_dialog()
    await eventually(dialog.save.isEnabled)
    assert "left out" in (said := dialog.summary.toPlainText()) and "7741" not in said
    dialog.private.click()
    assert "replays to the same reply" in dialog.summary.toPlainText()
    click(dialog.save)
    chooser = await eventually(lambda: dialog.findChild(QFileDialog))
    chooser.focusWidget().setText(str(tmp_path / "mine"))
    chooser.accept()
    await eventually(dialog.state.isVisible)
    assert "7741" in read_report(tmp_path / "mine.json").sites[0].text
