import asyncio
import json

from tests.support.apps import eventually
from tests.support.sites import FILLER, article
from tests.support.windows import answer, cells, click, open_dialog, show
from websift_tray.tools.base import Call

MARKUP = "<b>bold</b> & <img src=x>"


async def test_a_finished_call_shows_exactly_what_the_model_got(tray, core, site):
    page = show(tray, "overview")
    body = article("The ferry leaves at 23:40 &lt;b&gt;sharp&lt;/b&gt;." + FILLER * 40)
    result = await core.ok(
        "web_digest", urls=site.add("/", body), query="when does the ferry leave"
    )
    ((_, tool, where, route, tier, _, _, out, outcome),) = cells(page.calls.table)
    assert (tool, where, route, tier, outcome) == (
        "web_digest",
        "site.test",
        "direct",
        "HTTP",
        "done",
    )
    assert out == f"{len(result.text):,}"
    page.calls.table.choose("1")
    assert page.calls.result.toPlainText() == result.text and "<b>sharp</b>" in result.text
    assert page.figures["saved"].text() == f"{core.services.history.saved_today:,}"
    await eventually(lambda: page.memory.lines)

    click(page.calls.clear)
    await answer("Clear")
    await eventually(lambda: not cells(page.calls.table))
    assert page.figures["saved"].text() == "0"


async def test_a_running_call_can_be_cancelled(tray, core, site):
    calls = show(tray, "overview").calls
    call = asyncio.ensure_future(core.error("web_read", url=site.add("/", lambda h: h.hang())))
    await eventually(lambda: cells(calls.table))
    calls.table.choose("1")
    click(calls.cancel)
    assert "The user cancelled" in await call
    assert cells(calls.table)[0][-1] == "cancelled" and not calls.cancel.isEnabled()


async def test_routes_are_pinned_and_forgotten(tray, core, site):
    core.set(proxySites="example.test")
    page, settings = show(tray, "routes"), core.services.settings
    await core.ok("web_read", url=site.add("/", article("Hello.")))
    assert cells(page.table)[0] == ["site.test", "no proxy is set", "direct"]
    page.table.choose("site.test")
    click(page.to_proxy)
    await eventually(lambda: settings.current.proxy_sites == "example.test, site.test")
    click(page.to_direct)
    await eventually(lambda: settings.current.direct_sites == "site.test")
    assert ["site.test", "pinned", "direct"] in cells(page.table)
    click(page.forget)
    await eventually(lambda: cells(page.table) == [["example.test", "pinned", "proxy"]])


async def test_set_up_connects_replaces_serves_and_undoes(tray, tmp_path):
    patch = tmp_path / "dsh/cordis.patch.yml"
    patch.parent.mkdir()
    before = "- insert:\n    - {id: websift, name: dsh-websift}\n"
    patch.write_text(before, encoding="utf-8")
    page, state = show(tray, "setup"), tray.context.dsh.state
    await eventually(lambda: page.browser.text().startswith("Found: "))
    assert "dsh-websift" in page.dsh.text()
    click(page.join)
    await eventually(lambda: state().connected)
    click(page.replace)
    await eventually(lambda: not state().clashing)
    click(page.serve)
    await eventually(lambda: state().serves_search)
    click(page.leave)
    await eventually(lambda: patch.read_text(encoding="utf-8") == before)


async def test_a_missions_folder_opens(file_manager, tray, core, tmp_path):
    project = tmp_path / "渡轮 & fares"
    project.mkdir()
    page = show(tray, "missions")
    started = await core.ok("mission_start", Call("one", cwd=str(project)), note="Fares")
    await eventually(page.folder.isVisible)
    click(page.folder)
    folder = project / ".dsh/web-missions" / json.loads(started.text)["mission_id"]
    assert await eventually(file_manager.opened) == [folder]


async def test_a_mission_is_shown_and_steered(tray, core, site, tmp_path):
    page, caller = show(tray, "missions"), Call("one", cwd=str(tmp_path))
    started = json.loads((await core.ok("mission_start", caller, note=MARKUP, budget=2)).text)
    url = site.add("/", article("The fare is 340 yuan."))
    stored = json.loads((await core.ok("mission_fetch", caller, url=url)).text)
    await core.call("mission_fetch", caller, url="http://site.test/missing", allow_browser=False)
    await eventually(lambda: [row[-1] for row in cells(page.view.pages)] == ["● full", "● blocked"])
    assert page.view.goal.text() == MARKUP and "budget is spent" in page.view.hints.text()

    with open(started["mission_md_path"], "a", encoding="utf-8") as note:  # noqa: PTH123
        note.write(f"\nThe fare is 350 yuan [{stored['artifact_id']}]({url}).\n")
    click(page.check)
    shown = await eventually(page.view.checks.toPlainText)
    assert (
        "The note says: The fare is 350 yuan [site.test].\nThe page says: The fare is 340" in shown
    )
    assert f'href="{url}"' in page.view.checks.toHtml() and "p-" not in shown
    assert cells(page.view.pages)[1][2].startswith("the site answered with error 404")

    click(page.limits)
    (await open_dialog()).numbers["budget"].setValue(7)
    await answer("OK")
    await eventually(lambda: cells(page.table)[0][3] == "2 / 7")
    click(page.stop)
    await eventually(page.reopen.isEnabled)
    assert page.view.budget.text().startswith("You stopped it.")
    click(page.clear)
    await eventually(page.restore.isVisible)
    assert not cells(page.table)
    click(page.restore)
    await eventually(lambda: page.view.isVisible() and cells(page.table))
    click(page.reopen)
    await eventually(page.stop.isEnabled)

    click(page.delete)
    await answer("Cancel")
    await asyncio.sleep(0.05)
    folder = tmp_path / ".dsh/web-missions" / started["mission_id"]
    assert folder.exists()
    click(page.delete)
    await answer("Delete")
    await eventually(lambda: not cells(page.table))
    assert not folder.exists()


async def test_set_up_takes_a_key_and_enables_its_engine_only_if_it_works(tray, core, site):
    def bocha(handler):
        if handler.headers["Authorization"] != "Bearer the-right-key":
            return handler.reply("{}", 401)
        found = [{"name": "Python tutorial", "url": "http://a.test/"}]
        return json.dumps({"code": 200, "data": {"webPages": {"value": found}}})

    site.add("/v1/web-search", bocha)
    core.set(engineOptions={"bocha": {"baseUrl": "http://site.test"}})
    page = show(tray, "setup")
    for key, said in (("the-wrong-key", "Check its API key"), ("the-right-key", "The key works")):
        assert "bocha" not in core.services.settings.current.search_engines
        page.key.setText(key)
        click(page.test_key)
        await eventually(lambda said=said: said in page.key_state.text())
    assert core.services.settings.current.search_engines[0] == "bocha" and not page.key.text()
