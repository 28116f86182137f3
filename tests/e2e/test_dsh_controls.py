"""The off / auto / force switch in the real DSH. `tests/checks/dsh_web.py` clicks the controls."""

import json
import re
import threading

import pytest

from tests.support.apps import wait_until, write_settings
from tests.support.dsh import running_dsh
from tests.support.sites import article
from websift_tray.errors import UsageError
from websift_tray.tools.toolbox import TOOLS

ANSWER = "The night ferry leaves pier four at 23:40."
CALLER_PLUGIN = """import { callerOf } from TOOLS;
export const inject = ["tools", "sessions", "sessionTitle"];
export const apply = (ctx) => void ctx.tools.register({
  name: "callers", description: "Callers", parameters: { type: "object" },
  output: { schema: {}, render: (args, text) => [{ type: "text", text }] },
  async execute(args, { agent }) {
    const make = (id, parentSession, origin) => ctx.sessions.create(id, { meta: { parentSession, origin } });
    ctx.sessionTitle.rename(agent.session, "Ferry times");
    make("child", "top", "subagent"), make("branch", "top");
    const sessions = [agent.session, make("grandchild", "child", "subagent"), make("errand", "branch", "subagent")];
    return JSON.stringify(sessions.map((session) => callerOf(ctx, session)));
  },
});"""


def use(tool, arguments):
    return {"type": "tool_use", "id": f"call_{tool}", "name": tool, "input": arguments}


def last_request(dsh):
    return json.dumps(dsh.model.requests[-1])


def test_each_conversation_has_its_own_switch(program, home, site, tmp_path):
    url = site.add("/ferry", article(ANSWER))
    program.run("connect", "dsh")
    program.start("serve")
    program.request("usage/set", {"conversation": "quiet", "usage": "off"})
    program.request("usage/set", {"conversation": "eager", "usage": "force"})
    with running_dsh(tmp_path / "dsh", tmp_path) as dsh:
        refused = dsh.call("web_digest", session="quiet", urls=url)
        assert refused.is_error and "switched off" in refused.text and not site.seen
        assert not {"web_digest", "browser", "web_find", "web_fetch"} & set(dsh.offered), dsh.log
        assert "browser_proxy" in dsh.offered and "Web use is off" in last_request(dsh)

        dsh.turn(session="eager")
        assert "web_digest" in dsh.offered and "Web use is forced" in last_request(dsh)
        dsh.turn(session="plain")
        assert "web_digest" in dsh.offered and "Web use is" not in last_request(dsh)

        program.request("usage/set", {"conversation": "quiet", "usage": "auto"})
        assert ANSWER in dsh.call("web_digest", session="quiet", urls=url).text
        assert "web_digest" in dsh.offered

        program.run("quit")
        write_settings(home, stack="official", sessionUsage={"late": "off"})
        dsh.turn(session="plain")
        assert "Prefer web_search and web_fetch" in last_request(dsh)
        dsh.turn(session="late")
        assert "web_digest" not in dsh.offered and program.endpoint is None


def test_a_subagent_inherits_the_switch(program, home, site, tmp_path):
    url = site.add("/ferry", article(ANSWER))
    write_settings(home, sessionUsage={"parent": "off"})
    program.run("connect", "dsh")
    errand = {"description": "Errand", "prompt": "Find the ferry."}
    with running_dsh(tmp_path / "dsh", tmp_path) as dsh:

        def of_child():
            return [r for r in dsh.model.requests if "Follow the script" not in json.dumps(r)]

        def answer(handler):
            """The two ask at once, so the child's call is queued only when the child asks."""
            is_child = b"Follow the script" not in handler.body and b'"tools"' in handler.body
            with turn:
                if is_child and not of_child():
                    dsh.model.script.append([use("web_digest", {"urls": url})])
                usual(handler)

        turn, usual = threading.Lock(), dsh.model.pages["/v1/messages"]
        dsh.model.pages["/v1/messages"] = answer
        dsh.model.script.append([use("subagent", errand)])
        dsh.turn(session="parent")
        wait_until(lambda: "switched off" in json.dumps(of_child()))
    assert "web_digest" not in [tool["name"] for tool in of_child()[0]["tools"]]
    assert not site.seen


def test_off_refuses_dshs_own_tools_with_the_app_down_and_a_slip_in_the_settings(
    program, home, site, tmp_path
):
    url = site.add("/ferry", article(ANSWER))
    program.run("connect", "dsh")
    program.start("serve")
    program.request("usage/set", {"usage": "off"})
    program.run("quit")
    program.process.wait()
    (home / "settings.json").write_text('{"usage": "off",}', encoding="utf-8")
    with running_dsh(tmp_path / "dsh", tmp_path, {"HTTP_PROXY": f"http://{site.address}"}) as dsh:
        got = dsh.turn(("web_fetch", {"url": url}), ("web_search", {"queries": ["ferry"]}))
        assert all(each.is_error and "switched off" in each.text for each in got), got
        assert "call web_digest first" not in last_request(dsh)
        assert not site.seen and program.endpoint is None
        (home / "settings.json").write_text("{}", encoding="utf-8")
        assert ANSWER in dsh.call("web_fetch", url=url).text


def test_in_ptc_mode_off_hides_the_tools_and_their_arguments_are_typed(program, home, tmp_path):
    write_settings(home, sessionUsage={"quiet": "off"})
    program.run("connect", "dsh")
    ptc = {"id": "tools", "config": {"mode": "ptc"}}
    with running_dsh(tmp_path / "dsh", tmp_path, rows=[ptc]) as dsh:
        dsh.turn(session="quiet")
        assert dsh.offered == ["run_code"]
        assert not re.search(r"\b(web_digest|web_read|web_fetch|browser): ", last_request(dsh))

        write_settings(home, sessionUsage={})
        dsh.turn(session="quiet")
        for tool in TOOLS:
            assert f" {tool.name}: " in last_request(dsh)
            assert f" {tool.name}: unknown" not in last_request(dsh)


def test_a_child_agent_says_on_whose_behalf_it_calls(program, home, tmp_path):
    program.run("connect", "dsh")
    probe = tmp_path / "probe.mjs"
    tools = json.dumps((home / "dsh-plugin/lib/tools.js").as_uri())
    probe.write_text(CALLER_PLUGIN.replace("TOOLS", tools), encoding="utf-8")
    row = {"insert": [{"id": "probe", "name": str(probe)}]}
    with running_dsh(tmp_path / "dsh", tmp_path, rows=[row]) as dsh:
        top, grandchild, of_branch = json.loads(dsh.call("callers", session="top").text)
    assert (top["onBehalfOf"], grandchild["onBehalfOf"]) == ([], ["child", "top"])
    assert top["conversationTitle"] == grandchild["conversationTitle"] == "Ferry times"
    assert of_branch["onBehalfOf"] == ["branch"]


def test_a_bad_choice_changes_nothing(program):
    program.start("serve")
    for params in ({"usage": "maybe"}, {"usage": "off", "conversation": 7}):
        with pytest.raises(UsageError):
            program.request("usage/set", params)
    settings = program.request("settings/get")
    assert (settings["usage"], settings["sessionUsage"]) == ("auto", {})
