"""Clicks the controls in the real `dsh web`.

With SHOTS=folder it keeps pictures of them, in both themes, wide and narrow.

pytest tests/checks/dsh_web.py
"""

import json
import re
import threading
import time
import urllib.error
import urllib.request
from pathlib import Path

import pytest

from tests.support.apps import wait_until, write_settings
from tests.support.dsh_page import Web
from tests.support.dsh_web import chromium_page
from tests.support.engines import CAPTCHA, Engines, result_page, tea_links
from tests.support.sites import FILLER, article
from websift_tray.problems import for_person

MARKUP = "<img src=x onerror=alert(1)>"
pytestmark = pytest.mark.timeout(600)
in_both_languages = pytest.mark.parametrize("web", ["en-US", "zh-CN"], indirect=True)


def use(tool, **arguments):
    return [
        {"type": "tool_use", "id": f"call_{time.monotonic_ns()}", "name": tool, "input": arguments}
    ]


@pytest.fixture
def web(request, program, tmp_path, dead_end):
    program.run("connect", "dsh")
    program.start(*([] if "DISPLAY" in program.env else ["serve"]))
    language = getattr(request, "param", "en-US")
    with chromium_page(tmp_path, dead_end, language) as page:
        web = Web(page, language, tmp_path)
        with web.dsh:
            web.start_dsh()
            page.click("button", "^(Continue|继续)$")
            web.gone("[role=dialog]")
            yield web
            web.take(f"end-{request.node.originalname}")


@in_both_languages
def test_the_switches_and_the_app_being_down(web, program):
    web.click(".dock", "Off")
    wait_until(lambda: list(program.request("settings/get")["sessionUsage"].values()) == ["off"])
    web.say("Hello " * 900)
    assert "web_digest" not in [tool["name"] for tool in web.model.requests[-1]["tools"]]
    web.click(".dock", "Force")
    web.see(".dock [aria-pressed=true]", "Force")
    web.say("Again")
    assert "Web use is forced" in json.dumps(web.model.requests[-1])

    web.click(".dock", "Always")
    web.see(".dock [role=alert]", "No proxy address is set.")
    web.click(".dock", "?")
    web.see(".dock", "Proxy applies to all conversations.")
    web.look("switches")
    web.click(".dock", "?")
    web.click(".dock", "Never")
    web.gone(".dock [role=alert]")

    program.run("quit")
    program.process.wait()
    web.see(".dock", "Websift Tray is not running.")
    manifest = program.home / "dsh-plugin/app.json"
    usual = json.loads(manifest.read_bytes())
    manifest.write_text(json.dumps(usual | {"command": ["/gone"]}), encoding="utf-8")
    web.click(".dock", "Start it")
    web.see(
        ".dock [role=alert]",
        "Websift Tray could not be started. Start it yourself, or run: websift-tray doctor",
    )
    web.look("down")
    program.start("serve")
    web.gone(".dock [role=alert], .dock .down")

    program.run("quit")
    program.process.wait()
    web.click(".dock", "Start it")
    web.see(".dock [role=status]", "Starting Websift Tray…")
    web.gone(".dock [role=status], .dock .down")
    program.request("settings/set", {"showDock": False})
    web.gone(".websift.dock")
    program.request("settings/set", {"showDock": True})
    web.see(".dock", "Off")
    web.dsh.close()
    web.see(".dock [role=alert]", "This page has lost its connection to DSH. Reload it.")


def test_off_holds_when_the_app_cannot_start_and_the_workspace_changes(web, program, tmp_path):
    def is_offered():
        return "web_digest" in [tool["name"] for tool in web.model.requests[-1]["tools"]]

    program.run("quit")
    program.process.wait()
    manifest = program.home / "dsh-plugin/app.json"
    usual = json.loads(manifest.read_bytes())
    manifest.write_text(json.dumps(usual | {"command": ["/gone"]}), encoding="utf-8")
    web.click(".dock", "Off")
    web.see(".dock [aria-pressed=true]", "Off")

    (other := tmp_path / "harbour").mkdir()
    web.page.click("button", "^Choose workspace$")
    web.page.click("[role=menuitem]", "^Add workspace")
    web.page.click("[role=dialog] button", f"^{other.name}$")
    web.page.click("[role=dialog] button", "^Open$")
    web.page.see("button[aria-label='Choose workspace']", other.name)
    time.sleep(1)  # DSH then draws its input box anew.
    web.say("Hello")
    assert not is_offered()

    program.start("serve")
    wait_until(lambda: [*program.request("settings/get")["sessionUsage"].values()] == ["off"] * 2)
    web.click(".dock", "Force")
    web.see(".dock [aria-pressed=true]", "Force")
    web.say("Again")
    assert is_offered()


def test_a_branch_keeps_its_own_copy_of_the_switch(web, program, site):
    def branch(number):
        web.page.click("button", "^Branch into a new conversation$")
        web.page.see("[role=treeitem][aria-selected=true]", rf"\({number}\)")
        time.sleep(1)  # DSH then draws its input box anew.

    web.click(".dock", "Off")
    web.see(".dock [aria-pressed=true]", "Off")
    web.say("Hello")
    (first,) = program.request("settings/get")["sessionUsage"]
    program.run("quit")
    program.process.wait()
    branch(1)
    web.say("In the branch")
    branch(2)
    web.say("In its branch")
    write_settings(program.home, sessionUsage={first: "force"})
    web.start_dsh()
    web.page.see("[role=treeitem]", r"\(1\)")  # Until it is opened, DSH may list the second so too.
    rows = "[...document.querySelectorAll('[role=treeitem]')]"
    web.page.run(f"{rows}.find((e) => /^done/.test(e.innerText)).click()")
    web.page.see("[data-chat-flow]", "In its branch")
    web.see(".dock [aria-pressed=true]", "Off")
    web.say("Fetch", use("web_digest", urls=site.add("/", article("Ferries."))))
    assert "switched off" in json.dumps(web.model.requests[-1]) and not site.seen
    web.page.click("[role=treeitem]", r"\(1\)")
    wait_until(lambda: not web.page.has("[data-chat-flow]", "In its branch"))
    web.see(".dock [aria-pressed=true]", "Off")


@in_both_languages
def test_the_settings(web, program, site, dead_end):
    def stored(name):
        return program.request("settings/get")[name]

    web.open_settings()
    web.page.see(".panel", r"\d+ MB")
    web.page.fill("[name=proxyUrl]", "ftp://x")
    web.page.see(".panel [role=alert]", "socks5://")
    web.page.fill("[name=proxyUrl]", dead_end.address)
    web.see(".panel .amber", "No proxy runs at {host}.", host=f"http://{dead_end.address}")
    web.gone(".panel [role=alert]")
    web.page.fill("[name=idleMs]", "999")
    web.see(".panel [role=alert]", "Use at most {minutes} minutes.", minutes=360)
    web.page.fill("[name=idleMs]", "0.1")
    web.see(".panel [role=alert]", "Use 0, or at least {minutes} minutes.", minutes=0.5)
    web.page.fill("[name=idleMs]", "１。５")
    wait_until(lambda: stored("idleMs") == 90_000)

    web.page.run(
        "(field => (field.focus(), field.select()))(document.querySelector('[name=idleMs]'))"
    )
    web.page.send("Input.insertText", text="2")
    escape = {"key": "Escape", "code": "Escape", "windowsVirtualKeyCode": 27}
    web.page.send("Input.dispatchKeyEvent", type="keyDown", **escape)
    web.gone(".panel")
    wait_until(lambda: stored("idleMs") == 120_000)
    web.open_settings()

    file = program.home / "settings.json"
    whole = file.read_bytes()
    file.write_bytes(whole[:-3])
    web.page.see(".panel [role=alert]", "settings.json")
    web.page.fill("[name=idleMs]", "3")
    web.page.see(".panel label + [role=alert]", "settings.json")
    file.write_bytes(whole)
    web.gone(".panel [role=alert]")
    assert stored("idleMs") == 180_000

    web.page.fill("[name=chromePath]", "/no/browser")
    web.page.see(".panel [role=alert]", "/no/browser")
    write_settings(program.home, cacheMax=1, clashPath="/no/clash")
    web.page.see(".panel [role=alert]", "cacheMax")
    (problem,) = program.request("status")["settings_problems_coded"]
    assert for_person(problem, web.words) in web.page.text(".panel")
    web.click(".panel", "Start Clash Verge")
    web.see(
        ".panel [role=alert]",
        "Clash Verge was not found. Install it, or choose its program in Settings.",
    )
    write_settings(program.home, proxyUrl=site.address)  # As if the person had started a proxy.
    web.page.until(lambda: not web.page.has(".panel [role=alert]", "Clash"))
    write_settings(program.home, proxyUrl=dead_end.address)
    web.see(".panel .amber", "No proxy runs at {host}.", host=f"http://{dead_end.address}")
    web.click(".panel", "Open the tray's settings")
    web.page.see(".panel [role=alert]", "No window can open|无法打开窗口")
    web.look("settings")
    write_settings(program.home, cacheMax=9, chromePath="")
    program.run("quit")
    web.see(".panel", "Websift Tray is not running.")
    web.click(".panel", "Start it")
    web.page.see(".panel", r"\d+ MB")
    assert not web.page.has(".panel [role=alert]")

    ask = "fetch('api/websift/action', {method: 'POST', body: JSON.stringify(%s)}).then((r) => r.text())"
    assert program.endpoint["token"] not in web.page.run(ask % "{action: 'panel'}")
    assert "The actions are" in web.page.run(ask % "{action: 'settings/set'}")
    assert "The fields are" in web.page.run(
        ask % "{action: 'set', name: 'uploads', value: 'allow'}"
    )
    stranger = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with pytest.raises(urllib.error.HTTPError, match="401"):
        stranger.open(web.url.partition("?")[0] + "api/websift/action", b"{}")


@in_both_languages
def test_the_cards(web, site, home):
    engines, release = Engines(site, home), threading.Event()
    write_settings(home, searchTimeoutMs=120_000)
    engines.serve("mojeek", CAPTCHA)  # After results, the search would not wait for the other.
    engines.serve("baidu", lambda _: release.wait(90) and result_page("baidu", *tea_links("b", 1)))
    ferry = site.add(
        "/", article("The ferry leaves at 23:40." + FILLER * 30, MARKUP.replace("<", "&lt;"))
    )
    digest = use(
        "web_digest", urls=f"{ferry} http://site.test/gone", query="when does the ferry leave"
    )
    web.say("Research", use("web_search_meta", query="green tea"), digest, wait=False)
    web.card("· mojeek")
    assert web.page.has(".websift.card [role=status]", r"^\d+( of |/)\d+ ")
    assert web.page.has(".websift.card", "green tea")
    web.take("progress")
    release.set()
    web.wait_for_turn()
    web.card("The page does not exist.")
    assert web.page.has(".websift.card", "baidu 1") and web.page.has(".websift.card a", "<img src")
    whole = web.page.run("[...document.querySelectorAll('.websift.card')].at(-1).textContent")
    first, second = re.findall(r"(\d+)%", whole)
    assert first == second and not web.page.has(".websift img")
    web.look("cards")

    doubtful = use("web_digest", urls=ferry, query="price of bitcoin")
    web.say("More", doubtful, use("web_read", url=ferry, max_chars=500))
    web.card("These passages may not answer the question.")
    web.card("This is only a part of the page.")
    web.say("Links", use("web_digest", query="green tea"))
    web.card("No page was read. These are only links.")
    web.take("doubts")

    form = site.add(
        "/form",
        "<title>Tickets</title><h1>Tickets</h1><input id=to><button onclick='this.remove()'>Buy</button>",
    )
    steps = [
        {"type": {"selector": "#to", "text": "Pier 4"}},
        {"click": "Buy"},
        {"click": "Pay"},
        {"press": "Enter"},
    ]
    failing = use("web_search_meta", query="black tea", engines=["yahoo", "sogou"])
    web.say("Buy", failing, use("browser", url=form, actions=steps, action="screenshot"))
    web.card("It was not found on the page.")
    web.see(".websift.card li", "not run")
    web.see(".websift.card li", "The connection was refused.")
    assert web.page.run("document.querySelectorAll('.websift.card ul li').length") == 2
    wait_until(lambda: web.page.run("document.querySelector('.websift.card img')?.naturalWidth"))
    web.look("steps")

    release.clear()
    slow = site.add("/slow", lambda _: release.wait(90))
    web.say("Wait", use("web_read", url=slow), wait=False)
    web.card(slow)
    web.page.click("button", "^(Stop|停止)")
    web.card("The call was stopped.")
    release.set()
    assert "[object" not in web.page.run("document.body.textContent")


def stopped_mission(web, program, site):
    ferry = site.add(
        "/", article("The ferry leaves at 23:40. The fare is 340 yuan." + FILLER * 9, "Timetable")
    )
    urls = (ferry, site.add("/stub", "<title>Fares</title><p>Soon."), "http://down.test/")
    web.say(
        "Research",
        use("mission_start", note="Ferry times", budget=3),
        *(use("mission_fetch", url=url) for url in urls),
    )
    (project,) = program.request("missions/list")["projects"]
    (mission,) = project["active"]
    cite = f"[{mission['visited'][0]['artifact_id']}]({ferry})"
    web.say(
        "Conclude",
        use(
            "mission_stop",
            conclusion=f"- It leaves at **23:40** {cite}.\n- The fare is 350 yuan {cite}.",
        ),
    )
    web.card(
        "Claims: {confirmed} confirmed, {unconfirmed} unconfirmed, {failed} failed",
        confirmed=1,
        unconfirmed=1,
        failed=0,
    )
    web.take("mission-cards")
    web.open_board()
    return Path(project["project"], ".dsh/web-missions", mission["mission_id"])


@in_both_languages
def test_the_missions_board(web, program, site):
    stopped_mission(web, program, site)
    web.click(".pane", "Clear recents")
    web.click(".pane", "Show cleared ({count})", count=1)
    web.page.click(".pane button", "Ferry times")
    web.see(".pane", "It stopped because its budget was spent.")
    web.see(".pane", "fewer than {count} characters of text", count=300)
    web.see(".pane", "{host} could not be reached. {causes}", host="down.test", causes="")
    web.page.see(".pane .claim", r"The fare is 350 yuan \[site.test\][^]*The fare is 340 yuan")
    assert web.page.has(".pane .conclusion a[href='http://site.test/']")
    assert not re.search(r"p-[0-9a-f]{8}|<300|_", web.page.text(".pane"))
    web.page.click(".pane .mark.green", "23:40")
    web.page.see(".pane .says", "The ferry leaves at 23:40")
    web.look("mission")

    web.click(".pane", "Reopen")
    web.see(".pane .amber", "The budget is spent. Raise it to let the agent fetch more.")
    web.page.fill(".pane input[name=budget]", "1")
    web.page.see(".pane [role=alert]", "^(Fetches: use a whole number from|.+：请使用) 3")
    web.page.fill(".pane input[name=budget]", "5")
    web.see(".pane", "Fetches: {spent} of {max}", spent=3, max=5)
    web.gone(".pane [role=alert]")
    program.run("quit")
    web.click(".pane", "Start it")
    web.click(".pane", "Stop")
    web.see(".pane", "You stopped it.")
    web.click(".pane", "Delete…")
    web.click(".pane", "Delete")
    web.see(".pane", "No missions yet. Ask the agent to research something.")


def test_the_trays_window_and_a_folder_open(desktop, file_manager, web, program, site):
    folder = stopped_mission(web, program, site)
    web.page.click(".pane button", "Ferry times")
    web.click(".pane", "Open folder")
    assert wait_until(file_manager.opened) == [folder]
    file_manager.fail()
    web.click(".pane", "Open folder")
    web.page.see(".pane [role=alert]", "No file manager could open")

    def large_windows():
        return [
            each for each in desktop.windows("^Websift Tray$") if desktop.geometry(each)[2] > 500
        ]

    assert not large_windows()
    web.open_settings()
    web.click(".panel", "Open the tray's settings")
    wait_until(large_windows)
    assert not web.page.has(".panel [role=alert]")
