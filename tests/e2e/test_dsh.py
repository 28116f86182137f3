"""The whole path: the real DSH, the plugin, the app and Chromium."""

import json
import threading
import time

from tests.support.apps import wait_until, write_settings
from tests.support.dsh import running_dsh
from tests.support.sites import article, scripted

ANSWER = "The night ferry leaves pier four at 23:40."
# The SDK has no Stop, so this tool does what DSH's button does, once `url` has answered.
STOP_PLUGIN = """export const inject = ["tools"];
export const apply = (ctx) => void ctx.tools.register({
  name: "stop", description: "Stop", parameters: { type: "object" },
  isConcurrencySafe: () => true, output: { schema: {}, render: () => [] },
  execute: async ({ url }, { agent }) => (await fetch(url), agent.cancel({ kind: "user" }), {}),
});"""
OLD_PLUGIN = """export const inject = ["tools"];
export const apply = (ctx) => void ctx.tools.register({
  name: "web_digest", description: "Old", parameters: { type: "object" }, execute: async () => ({}),
  output: { schema: {}, render: () => [{ type: "text", text: "From the old plugin." }] },
});"""


def test_the_plugin_starts_the_app_and_the_model_gets_the_passage(program, site, tmp_path):
    url = site.add("/ferry", scripted(ANSWER))
    assert program.run("connect", "dsh").returncode == 0
    with running_dsh(tmp_path / "dsh", tmp_path) as dsh:
        dsh.turn()
        assert {"web_digest", "web_read", "browser", "browser_proxy"} <= set(dsh.offered), dsh.log
        assert "call web_digest first" in str(dsh.model.requests[-1])
        assert program.endpoint is None

        got = dsh.call("web_digest", urls=url, query="when does the night ferry leave")
        assert ANSWER in got.text and not got.is_error
        failed = dsh.call("web_digest", urls="http://site.test/missing")
        assert failed.is_error and "404" in failed.text

        dsh.call("browser", session="one", url=url, action="screenshot", out="ferry.png")
        assert (dsh.workspace / "ferry.png").read_bytes().startswith(b"\x89PNG")
        assert ANSWER in dsh.call("browser", session="one").text
        assert "no page open" in dsh.call("browser", session="two").text
    assert program.request("status")["app"]["running"], "the app outlives DSH"


def test_the_model_gets_a_signed_in_script_page_and_may_not_act_unasked(
    desktop, program, site, tmp_path
):
    site.add("/enter", lambda h: h.redirect("/home", {"Set-Cookie": "sid=ok; HttpOnly"}))
    site.add("/home", article("Welcome.", tail="<button id=out>Leave</button>"))
    url = site.add("/ferry", lambda h: scripted(ANSWER if h.headers["Cookie"] else "Preview."))
    program.run("connect", "dsh")
    program.start("serve")
    with running_dsh(tmp_path / "dsh", tmp_path) as dsh:
        login = dsh.call("browser", url="http://site.test/enter", action="login", wait_until="#out")
        assert "logged-in" in login.text
        assert ANSWER in dsh.call("web_digest", urls=url, query="when does the ferry leave").text
        acting = dsh.call("browser", url="http://site.test/home", actions='[{"click": "Leave"}]')
        assert "signedInActions" in acting.text


def test_reading_tools_run_in_parallel(program, site, tmp_path):
    both = threading.Barrier(2, timeout=20)
    urls = [site.add(f"/{n}", lambda _: article(f"Both came: {both.wait()}.")) for n in "ab"]
    program.run("connect", "dsh")
    with running_dsh(tmp_path / "dsh", tmp_path) as dsh:
        got = dsh.turn(("web_digest", {"urls": urls[0]}), ("web_read", {"url": urls[1]}))
    assert all("Both came" in result.text for result in got)


def test_the_tool_list_follows_the_tool_groups(program, home, tmp_path):
    write_settings(home, toolGroups=["search"])
    program.run("connect", "dsh")
    program.start("serve")
    with running_dsh(tmp_path / "dsh", tmp_path) as dsh:
        dsh.turn()
        assert "web_digest" not in dsh.offered
        program.request("settings/set", {"toolGroups": ["core"]})
        wait_until(lambda: (time.sleep(0.3), dsh.turn(), "web_digest" in dsh.offered)[-1])


def test_after_disconnect_the_tools_are_gone(program, tmp_path):
    program.run("connect", "dsh")
    program.run("disconnect", "dsh")
    with running_dsh(tmp_path / "dsh", tmp_path) as dsh:
        dsh.turn()
        assert "web_digest" not in dsh.offered


def plugin_row(path, source):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(source, encoding="utf-8")
    return {"insert": [{"id": path.parent.name, "name": str(path)}]}


def test_stop_in_dsh_cancels_the_call_in_the_app(program, site, tmp_path):
    asked, dropped = threading.Event(), threading.Event()

    def never_answer(handler):
        asked.set()
        handler.rfile.read(1)  # Returns when the app hangs up.
        dropped.set()

    slow = site.add("/slow", never_answer)
    signal = site.add("/asked", lambda _: str(asked.wait(60)), site.address)
    program.run("connect", "dsh")
    row = plugin_row(tmp_path / "stop/index.mjs", STOP_PLUGIN)
    with running_dsh(tmp_path / "dsh", tmp_path, rows=[row]) as dsh:
        calls = {"web_read": slow, "stop": signal}
        dsh.model.script.append(
            [{"type": "tool_use", "id": n, "name": n, "input": {"url": calls[n]}} for n in calls]
        )
        assert dsh.harness.run("Follow the script.").finish_reason == "aborted", dsh.log
        assert dropped.wait(3), "the app gave the request up while DSH still runs"
        assert ANSWER in dsh.call("web_read", url=site.add("/", article(ANSWER))).text


def test_replace_disables_an_old_plugin_and_disconnect_gives_it_back(program, site, tmp_path):
    url, dsh_home = site.add("/", article(ANSWER)), tmp_path / "dsh"
    row = plugin_row(tmp_path / "dsh-websift/index.mjs", OLD_PLUGIN)
    dsh_home.mkdir()
    (dsh_home / "cordis.patch.yml").write_text(f"- {json.dumps(row)}\n", encoding="utf-8")
    assert "Disabled: dsh-websift" in program.run("connect", "dsh", "--replace").stdout
    with running_dsh(dsh_home, tmp_path) as dsh:
        assert ANSWER in dsh.call("web_digest", urls=url).text
        assert "not offered" not in dsh.log and "dsh-websift" not in dsh.log
    program.run("disconnect", "dsh")
    with running_dsh(dsh_home, tmp_path) as dsh:
        assert dsh.call("web_digest", urls=url).text == "From the old plugin."
