import itertools
import re

import pytest
from PySide6.QtCore import QEvent, QRect, Qt
from PySide6.QtGui import QFocusEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QCheckBox, QLabel, QLineEdit

from tests.support.apps import eventually, write_settings
from tests.support.engines import Engines, result_page, tea_links
from tests.support.windows import button_named, cells, click, dark_palette, show, type_in
from websift_tray.settings import Settings
from websift_tray.settings.table import EVERYDAY
from websift_tray.ui import names
from websift_tray.ui.engines_tab import IN_ENGINES_TAB
from websift_tray.ui.widgets import Row, Table


def leave(widget):
    QApplication.sendEvent(widget, QFocusEvent(QEvent.Type.FocusOut))


async def test_every_setting_has_a_row_and_looking_changes_nothing(tray, core, home):
    before = (home / "settings.json").read_bytes()
    page = show(tray, "settings")
    assert {*page.rows, *IN_ENGINES_TAB} == {f.alias for f in Settings.model_fields.values()}
    await eventually(lambda: page.rows["chromePath"].editor.widget.count() > 1)
    for row in page.rows.values():
        leave(row.editor.widget)
    tray.window.close()
    assert (home / "settings.json").read_bytes() == before


async def test_each_kind_of_editor_applies_at_once_and_resets(tray, core, home):
    rows, store = show(tray, "settings").rows, core.services.settings
    QTest.keyClick(rows["showDock"].editor.widget, Qt.Key.Key_Space)
    QTest.keyClick(rows["proxyMode"].editor.widget, Qt.Key.Key_End)
    type_in(rows["cacheMax"].editor.widget, "77")
    type_in(rows["directSites"].editor.widget, "a.test")
    rows["sessionUsage"].editor.widget.setPlainText("one = off\ntwo force")
    leave(rows["sessionUsage"].editor.widget)
    groups = rows["toolGroups"].editor.widget.findChildren(QCheckBox)
    assert all("tokens a request" in box.text() for box in groups)
    QTest.keyClick(groups[2], Qt.Key.Key_Space)
    now = store.current
    assert (now.show_dock, now.proxy_mode, now.cache_max) == (False, "never", 77)
    assert (now.direct_sites, now.tool_groups) == ("a.test", ("core", "search"))
    assert now.session_usage == {"one": "off", "two": "force"}

    click(rows["cacheMax"].reset)
    assert store.current.cache_max == rows["cacheMax"].editor.widget.value() == 60
    write_settings(home, cacheMax=9)
    await eventually(lambda: rows["cacheMax"].editor.widget.value() == 9)


async def test_a_bad_value_is_explained_beside_its_field_and_stays_to_be_mended(
    tray, core, dead_end
):
    row = show(tray, "settings").rows["proxyUrl"]
    line = row.editor.widget.findChild(QLineEdit)
    type_in(line, "ftp://x")
    core.set(cacheMax=9)
    assert "socks5" in row.error.text() and not row.error.isHidden() and line.text() == "ftp://x"
    assert core.services.settings.current.proxy_url == ""
    type_in(line, dead_end.address)
    assert row.error.isHidden() and line.text() == f"http://{dead_end.address}"
    click(button_named(row.editor.widget, "Test"))
    await eventually(lambda: row.editor.widget.findChild(QLabel).text() == "Proxy: port closed")


async def test_engines_are_ordered_switched_tried_and_given_keys(tray, core, site, home):
    engines, store = Engines(site, home), core.services.settings
    engines.serve("bing", result_page("bing", *tea_links("a"), title="Python tutorial"))
    engines.serve("baidu", [])
    tab = show(tray, "settings").engines
    await eventually(lambda: tab.table.chosen == "bing")
    click(tab.test)
    await eventually(lambda: cells(tab.table)[0][-1] == "Working")
    click(tab.down)
    assert store.current.search_engines == ("baidu", "bing")
    type_in(tab.options["weight"].widget, "2.5")
    assert store.current.engine_options["bing"].weight == 2.5
    type_in(tab.options["weight"].widget, "heavy")
    assert tab.said.text().startswith("Not saved")
    tab.table.item_for("baidu").setCheckState(0, Qt.CheckState.Unchecked)
    assert store.current.search_engines == ("bing",)

    tab.table.choose("brave-api")
    type_in(tab.key, "not-a-real-key")
    await eventually(tab.remove_key.isEnabled)
    assert tab.key.text() == "" and b"not-a-real-key" not in store.path.read_bytes()


async def test_times_are_shown_in_seconds_or_minutes(tray, core):
    core.set(idleMs=100_000)
    rows, store = show(tray, "settings").rows, core.services.settings
    idle, wait = rows["idleMs"].editor.widget, rows["waitMs"].editor.widget
    shown = {key: rows[key].editor.widget.text() for key in rows if re.search("(Ms|S|Min)$", key)}
    assert all(text.endswith((" seconds", " minutes")) for text in shown.values())
    assert (shown["idleMs"], shown["waitMs"]) == ("1.667 minutes", "0.6 seconds")
    assert (shown["loginTimeoutS"], shown["cacheTtlMin"]) == ("180 seconds", "15 minutes")
    QTest.keyClick(idle, Qt.Key.Key_Return)
    assert store.current.idle_ms == 100_000
    type_in(idle, "2.5")
    type_in(wait, "1.25")
    assert (store.current.idle_ms, store.current.wait_ms) == (150_000, 1250)
    type_in(idle, "0.1")
    assert "at least 30 seconds" in rows["idleMs"].error.text()
    type_in(idle, "2.5")
    assert rows["idleMs"].error.isHidden() and store.current.idle_ms == 150_000
    click(rows["idleMs"].reset)
    assert idle.text() == "5 minutes"


async def test_rare_settings_are_folded_and_a_search_finds_any(tray, core):
    def in_view():
        return [key for key, row in page.rows.items() if row.editor.widget.isVisible()]

    core.set(language="zh-CN")
    page = show(tray, "settings")
    assert set(page.rows) > EVERYDAY
    page.tabs.setCurrentIndex(2)
    assert "idleMs" in in_view() and set(in_view()) < EVERYDAY
    click(page.tabs.currentWidget().advanced)
    assert "cdpTimeoutMs" in in_view()
    await eventually(lambda: page.rows["idleMs"].about.width() > page.width() / 3)
    for search in ("slowvisitms", "慢速访问", " visit SLOW "):
        page.search.setText(search)
        assert in_view() == ["slowVisitMs"]
    page.search.setText("bocha")
    assert page.engines.isVisible()
    page.search.setText("zebra")
    assert page.nothing.isVisible() and not in_view()
    page.search.clear()
    page.tabs.setCurrentIndex(1)
    assert "proxyUrl" in in_view() and "slowVisitMs" not in in_view() and page.nothing.isHidden()


@pytest.mark.parametrize("language", ["en", "zh-CN"])
async def test_help_names_choices_as_the_list_shows_them(tray, core, language):
    core.set(language=language)
    rows, named = show(tray, "settings").rows, 0
    for key, titles in names.CHOICES.items():
        choice, about = rows[key].editor.widget, rows[key].about.text()
        listed = [choice.itemText(n) for n in range(choice.count())]
        for quoted in re.findall("“(.*?)”", about):
            assert any(title.startswith(quoted) for title in listed), key
            named += 1
        assert not set(titles) & set(re.findall("[a-z]+", re.sub("“.*?”", "", about))), key
    assert named > 10


async def test_an_engines_proxy_mode_is_named_in_the_persons_words(tray, core):
    core.set(language="zh-CN")
    tab = show(tray, "settings").engines
    await eventually(lambda: tab.table.chosen == "bing")
    QTest.keyClick(tab.options["proxy"].widget, Qt.Key.Key_Down)
    assert core.services.settings.current.engine_options["bing"].proxy == "auto"
    await eventually(lambda: cells(tab.table)[0][1] == "自动：按网站选择")


async def test_unticked_boxes_show_in_a_dark_theme(qapp, tray):
    def brightest(picture):
        points = itertools.product(range(picture.width()), range(picture.height()))
        return max(picture.pixelColor(x, y).lightness() for x, y in points)

    usual = qapp.palette()
    qapp.setPalette(dark_palette())
    try:
        box, table = QCheckBox(), Table("", [""], wide=[0])
        table.show_rows([Row("one", [""], checked=False)])
        for widget in (box, table.viewport()):
            assert brightest(widget.grab(QRect(0, 0, 24, 24)).toImage()) > 140
    finally:
        qapp.setPalette(usual)


@pytest.mark.parametrize(
    ("word", "tab"), [("超时", "浏览器"), ("密钥", "引擎"), ("开机", "常规"), ("百度", "引擎")]
)
async def test_the_search_knows_everyday_chinese_words(tray, core, word, tab):
    core.set(language="zh-CN")
    page = show(tray, "settings")
    page.search.setText(word)
    assert tab in [
        page.tabs.tabText(n) for n in range(page.tabs.count()) if page.tabs.isTabEnabled(n)
    ]


async def test_a_path_that_cannot_work_is_refused_when_typed(tray, core, tmp_path):
    (file := tmp_path / "notes.txt").touch()
    rows = show(tray, "settings").rows
    for key, value, why in (
        ("chromePath", tmp_path / "gone", "no browser at"),
        ("chromePath", file, "not a program"),
        ("outputDir", file / "out", "No file can be saved"),
    ):
        editor = rows[key].editor.widget
        type_in(editor.lineEdit() if key == "chromePath" else editor, str(value))
        assert why in rows[key].error.text()
    assert not (
        core.services.settings.current.chrome_path or core.services.settings.current.output_dir
    )
    type_in(rows["outputDir"].editor.widget, str(tmp_path / "out"))
    assert core.services.output_folder == tmp_path / "out"
