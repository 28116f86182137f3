"""The real browser opens no port, contacts nobody unasked, and forgets what it is told to."""

import asyncio
import json

import psutil
import pytest
import trustme

from tests.support.apps import eventually, is_alive, wait_until, write_settings
from tests.support.sites import Site, article
from tests.support.world import key_hash
from websift_tray.browser.process.cdp import Session
from websift_tray.browser.process.launcher import find_program
from websift_tray.server import client
from websift_tray.system.processes import process_tree
from websift_tray.tools.base import Call

STORE = "<p id=p></p><script>if (location.search) localStorage.token = 'abc'; p.append('token=' + localStorage.token)</script>"
WRAPPERS = {
    "closes the pipe": 'exec "$real" "$@" 3<&- 4>&-',
    "starts itself anew": '"$real" "$@" 3<&- 4>&- &',
}


def listening(pid):
    pids = [process.pid for process in process_tree(pid)]
    return [c for c in psutil.net_connections() if c.pid in pids and c.status == "LISTEN"]


def wrapper(folder, line):
    program = folder / "wrapped browser"
    program.write_text(f"#!/bin/sh\nreal='{find_program('')}'\n{line}\n", encoding="utf-8")
    program.chmod(0o755)
    return str(program)


async def ask(core, method, **params):
    return await asyncio.to_thread(client.request, core.home, method, params)


async def test_no_port_is_open(core, site):
    await core.ok("browser", url=site.add("/", article("Text.")))
    assert not listening(core.services.chrome.pid)
    assert (await core.ok("browser_proxy")).data["chrome"]["risks"] == []


@pytest.mark.parametrize("manner", WRAPPERS)
async def test_without_the_pipe_it_works_by_a_port_and_says_so(core, site, tmp_path, manner):
    core.set(chromePath=wrapper(tmp_path, WRAPPERS[manner]))
    url = site.add("/", article("Text."))
    await core.ok("browser", url=site.add("/set", lambda h: h.redirect("/", {"Set-Cookie": "a=b"})))
    assert "driven by a debugging port" in (await core.ok("browser_proxy")).text
    port = core.services.chrome._instance.port
    assert "own ports" in await core.error("web_read", url=f"http://127.0.0.1:{port}/json")
    await core.ok("browser_proxy", action="stop")
    await core.ok("browser", url=f"{url}?again")
    assert site.hits("/")[-1].headers["Cookie"] == "a=b", "it had time to save its cookies"


def test_doctor_tells_of_the_port_and_that_browser_dies_with_the_app(program, site, tmp_path):
    write_settings(program.home, chromePath=wrapper(tmp_path, WRAPPERS["closes the pipe"]))
    assert "driven by a debugging port" in program.run("doctor").stdout
    program.start("serve").call("browser", url=site.add("/", article("Text.")))
    family = process_tree(program.request("status")["chrome"]["pid"])
    program.process.kill()
    wait_until(lambda: not any(map(is_alive, family)))


async def test_a_browser_that_leaves_the_relay_claims_no_route(core, site):
    with Site() as office_proxy:  # It serves each path itself, whatever the host.
        office_proxy.pages["/"] = article("By the office's proxy.")
        office_proxy.pages["/away"] = lambda h: h.redirect(f"http://{site.address}/")
        flags = [f"--proxy-server=http://{office_proxy.address}", "--proxy-bypass-list="]
        core.set(chromeArgs=flags)
        result = await core.ok("browser", url="http://site.test/")
        assert "By the office's proxy." in result.text and "another proxy" in result.text
        assert result.data["route"] == "unknown"
        assert "another proxy" in (await core.ok("browser_proxy")).text
        assert "private address" in await core.error("browser", url="http://site.test/away")
        assert not site.seen


@pytest.mark.parametrize("failures", [1, 3])
async def test_a_check_that_merely_fails_does_not_condemn_the_browser(
    core, site, monkeypatch, failures
):
    real, failed = Session.send, []

    async def send(session, method, *args, **options):
        if method == "Network.loadNetworkResource" and len(failed) < failures:
            failed.append(method)
            return {"resource": {"success": False, "netErrorName": "net::ERR_NETWORK_CHANGED"}}
        return await real(session, method, *args, **options)

    monkeypatch.setattr(Session, "send", send)
    url = site.add("/", article("Text."))
    routes = [(await core.ok("browser", url=url)).data["route"] for _ in range(2)]
    assert routes == ["direct" if failures == 1 else "unknown", "direct"]


async def test_it_contacts_only_what_the_page_needs(core, site):
    """The frame is on a host that the browser's own services would use too."""
    asked, certificate = [], trustme.CA().issue_cert("accounts.google.com")
    core.services.network.relay.browser_reached.connect(asked.append)
    core.set(chromeArgs=[f"--ignore-certificate-errors-spki-list={key_hash(certificate)}"])
    form = "<form><input name=email><input type=password></form>"
    frame = "<iframe src=https://accounts.google.com/in></iframe>"
    with Site(certificate) as accounts:
        accounts.pages["/in"] = "Choose an account"
        core.map_hosts({"*": accounts.address})
        result = await core.ok("browser", url=site.add("/", article("Text.", tail=form + frame)))
        assert "Choose an account" in result.text
        await asyncio.sleep(12)  # Its own services start within this time.
    assert set(asked) == {"http://site.test", "https://accounts.google.com"}
    assert [seen.path for seen in accounts.seen] == ["/in"]


async def test_forget_holds_against_replies_and_pages_that_renew_the_login(core, site):
    cookie = {"Set-Cookie": "sid=ok; Domain=site.test; Max-Age=3600"}

    def slow_reply(handler):
        handler.server.closing.wait(3)
        handler.reply(article("Report."), headers=cookie)

    renewing = "<script>setInterval(() => document.cookie = 'js=ok; max-age=99', 20)</script>"
    site.add("/app", article("App.", tail=STORE))
    await core.ok("browser", url="http://before.site.test/app?set")
    core.services.logins.sites.add("site.test", {"site.test"}, set())
    framed = article("Frame.", tail="<iframe src=http://frame.site.test/app?set></iframe>")
    await core.ok("browser", url=site.add("/framed", framed))
    await core.ok("browser", Call("open"), url=site.add("/open", article("Open.", tail=renewing)))
    await core.ok("browser", url="http://other.example/app?set")
    reading = asyncio.create_task(core.call("web_read", url=site.add("/report", slow_reply)))
    await eventually(lambda: site.hits("/report"))

    assert [entry["site"] for entry in (await ask(core, "logins/list"))["sites"]] == ["site.test"]
    forgotten = await ask(core, "logins/forget", site="https://www.site.test/")
    assert forgotten == {"forgotten": "site.test", "sites": []}
    assert "login forgotten" in (await reading).text
    for host in ("before.site.test", "frame.site.test", "site.test"):
        assert "token=undefined" in (await core.ok("browser", url=f"http://{host}/app")).text
        assert not site.hits("/app")[-1].headers["Cookie"]
    assert "token=abc" in (await core.ok("browser", url="http://other.example/app")).text
    assert json.loads((core.home / "logins.json").read_bytes())["sites"] == []


async def test_forget_clears_that_sites_history_and_what_was_allowed(core, site):
    core.services.logins.sites.add("site.test", {"site.test"}, set())
    core.services.consent.allow("act", "site.test", None)
    for host in ("www.site.test", "other.example"):
        await core.ok("browser", url=site.add("/payslip", article("Text."), host))
    await ask(core, "logins/forget", site="site.test")
    history = (core.home / "profile/Default/History").read_bytes()
    assert b"other.example/payslip" in history and b"site.test/payslip" not in history
    assert [entry.subject for entry in core.services.history.entries] == ["other.example"]
    assert not core.services.consent.all()
