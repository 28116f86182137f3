import asyncio

from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from tests.support.apps import eventually, write_settings
from tests.support.sites import Site, article
from tests.support.windows import answer, menu_actions, open_dialog, show
from websift_tray.system import autostart
from websift_tray.ui.names import PAGES
from websift_tray.ui.offers import Offers


def choose(tray, text):
    tray.menu.popup(QPoint(0, 0))
    action = menu_actions(tray.menu)[text]
    tray.menu.close()
    action.trigger()


async def test_the_menu_sets_mode_usage_and_start_at_login(tray, core):
    settings = core.services.settings
    choose(tray, "Never through the proxy")
    choose(tray, "Force: always check the web")
    choose(tray, "Start at login")
    await eventually(autostart.is_on)
    assert (settings.current.proxy_mode, settings.current.usage) == ("never", "force")
    assert tray.look == ("never", "")
    choose(tray, "Start at login")
    await eventually(lambda: not autostart.is_on())


async def test_the_icon_shows_work_trouble_and_edits_on_disk(tray, core, site, home):
    call = asyncio.ensure_future(core.call("web_read", url=site.add("/slow", lambda h: h.hang())))
    await eventually(lambda: tray.look == ("auto", "busy"))
    call.cancel()
    await eventually(lambda: tray.look == ("auto", ""))
    write_settings(home, proxyMode="always")
    await eventually(lambda: tray.look == ("always", "trouble"))


async def test_calls_are_answered_while_the_menu_and_a_dialog_are_open(tray, core, site):
    choose(tray, "Sign in to a site…")
    dialog = await open_dialog()
    await eventually(dialog.windowHandle().isExposed)  # Appearing later would close the menu.
    tray.menu.popup(QPoint(0, 0))
    url = site.add("/long", article("Tides turn at noon.", tail="<p>Filler words.</p>" * 300))
    assert "Tides turn" in (await core.ok("web_read", url=url)).text
    assert dialog.isVisible() and tray.menu.isVisible()
    await eventually(lambda: any(t.startswith("App memory: ") for t in menu_actions(tray.menu)))


async def test_a_refused_private_host_is_offered_and_trusted_on_confirmation(tray, core, site):
    with Site() as intranet:
        intranet.pages["/"] = article("Inside.")
        url = site.add("/hop", lambda h: h.redirect(f"http://{intranet.address}/"))
        await core.error("web_read", url=url)
        choose(tray, f"Trust {intranet.address}…")
        await answer("Trust")
        await eventually(lambda: core.services.settings.current.trusted_hosts)
        assert "Inside." in (await core.ok("web_read", url=url)).text


async def test_keyless_services_are_offered_once_and_named(tray, core):
    core.services.keyless_would_help.emit(["Tavily", "Firecrawl"])
    choose(tray, "Let other search services stand in…")
    assert "Tavily, Firecrawl" in (await open_dialog()).text()
    assert not core.services.settings.current.keyless_search
    await answer("Allow")
    await eventually(lambda: core.services.settings.current.keyless_search)
    after_restart = Offers(core.services, tray.context.words, tray.context.commands)
    core.services.keyless_would_help.emit(["Tavily"])
    assert not after_restart.waiting


async def test_the_window_follows_keys_and_language_and_is_destroyed_on_close(tray, core):
    for name in PAGES:
        assert show(tray, name).isVisibleTo(tray.window)
    window, gone = tray.window, []
    QTest.keyClick(window.pages, Qt.Key.Key_Home)
    assert window.page_name == "overview"
    core.set(language="zh-CN")
    await eventually(lambda: window.menu_button.text() == "菜单")
    window.destroyed.connect(lambda: gone.append(True))
    window.close()
    await eventually(lambda: gone)
    assert tray.window is None and not core.services.quit_requested.is_set()
    await core.ok("browser_proxy", action="set", mode="never")  # No listener is left behind.


async def test_a_label_that_grows_keeps_the_menu_on_the_screen(tray):
    screen = tray.menu.screen().geometry()
    tray.menu.popup(screen.topRight())
    width = tray.menu.width()
    menu_actions(tray.menu)["Quit"].setText("Quit" * 15)
    await eventually(lambda: tray.menu.width() > width)
    assert tray.menu.geometry().right() <= screen.right()
    tray.menu.close()
