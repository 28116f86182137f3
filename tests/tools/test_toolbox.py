"""What happens around every call."""

import json

import pytest

from tests.support.sites import article
from websift_tray.text.given_lists import as_list, urls_in
from websift_tray.tools.base import Call
from websift_tray.tools.toolbox import TOOLS


def size_of(tools):
    return len(
        json.dumps([t.definition() for t in tools], ensure_ascii=False, separators=(",", ":"))
    )


def test_the_definitions_are_short():
    assert size_of(tool for tool in TOOLS if tool.group == "core") <= 5500
    assert size_of(TOOLS) <= 11_000


async def test_arguments_as_models_send_them(core, site):
    url = site.add("/", article("Pier 42 is closed."))
    given = {
        "url": [url],
        "query": 42,
        "budget_chars": "900",
        "strict": None,
        "fresh": "true",
        "max_pages": 2.0,
        "deep": 1,
    }
    result = await core.ok("web_digest", **given)
    assert "Pier 42" in result.text and "Ignored unknown arguments: deep." in result.text
    assert "budget_chars" in await core.error("web_digest", urls=url, budget_chars="much")
    assert "url: Field required" in await core.error("web_read")
    assert "limit is 10" in await core.error("web_digest", urls=[f"{url}{n}" for n in range(11)])
    assert (await core.toolbox.call("web_read", "text", Call())).is_error
    assert "web_digest" in await core.error("web_fetch")


@pytest.mark.parametrize(
    ("given", "urls"),
    [
        ("http://a/x, http://b/y，http://c", ["http://a/x", "http://b/y", "http://c"]),
        ("http://a/@1,2,3z,https://b/", ["http://a/@1,2,3z", "https://b/"]),
        ("a.test,b.test", ["a.test", "b.test"]),
        ('["http://a", "http://b"]', ["http://a", "http://b"]),
    ],
)
def test_lists_of_urls(given, urls):
    assert as_list(urls_in)(given) == urls


async def test_off_touches_no_network_and_subagents_inherit_it(core, site):
    url = site.add("/", article("Text."))
    core.set(sessionUsage={"quiet": "off", "keen": "force"})
    for caller in (Call("quiet"), Call("child", "quiet")):
        for tool in ("web_read", "browser"):
            assert "switched off" in await core.error(tool, caller, url=url)
    assert not site.seen
    await core.ok("browser_proxy", Call("quiet"))
    for action in ("set", " Test", "stop", "clash_start"):
        asked = {"action": action, "mode": "always", "url": url}
        assert "switched off" in await core.error("browser_proxy", Call("quiet"), **asked)
    assert "switched off" in await core.error("web_search_proxy", Call("quiet"), action="toggle")
    assert core.services.settings.current.proxy_mode == "auto" and not site.seen
    assert "forced" in (await core.ok("web_digest", Call("keen"), urls=url)).text


async def test_a_broken_settings_file_is_reported_while_the_last_good_settings_serve(core, site):
    (core.home / "settings.json").write_text('{"proxyMode": ', encoding="utf-8")
    assert (
        "settings.json cannot be read"
        in (await core.ok("web_read", url=site.add("/", article("Text.")))).text
    )
    assert "cannot be read" in await core.error("browser_proxy", action="set", mode="never")
    assert (core.home / "settings.json").read_text(encoding="utf-8") == '{"proxyMode": '
