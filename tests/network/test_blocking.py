"""False DNS answers, forged certificates, a proxy that moves, and nodes that die."""

import asyncio
import ipaddress
import os
import shutil
import socket
import subprocess

import pytest

from tests.support.apps import eventually, wait_until, write_settings
from tests.support.proxies import is_open, proxy_command
from tests.support.sites import article, free_port, scripted
from tests.support.world import NAMES
from websift_tray.network import auto_proxy
from websift_tray.network.addresses import AddressKind, classify
from websift_tray.system import clash_install, network_settings


@pytest.fixture
def routed(world, home):
    write_settings(home, **world.settings())


@pytest.fixture
def dns(core, monkeypatch, request):
    """Every name is answered with a loopback address, and no lookup leaves the machine."""
    core.set(hosts={})
    found = [
        (socket.AF_INET, socket.SOCK_STREAM, 6, "", (getattr(request, "param", "127.0.0.1"), 0))
    ]
    monkeypatch.setattr("socket.getaddrinfo", lambda *args, **kwargs: found)


@pytest.mark.parametrize("dns", ["127.0.0.1", "0.0.0.0", "::1"], indirect=True)
async def test_a_name_that_dns_sends_to_loopback_goes_to_the_proxy(routed, core, world, dns):
    assert "Came by proxy." in (await core.ok("web_read", url=world.url("silent"))).text
    world.far["https"].pages["/on"] = lambda h: h.redirect(world.url("refusing"))
    result = await core.ok("web_read", url=world.url("silent", path="/on"))
    assert "Came by proxy." in result.text


async def test_such_a_name_opens_no_private_address(routed, core, world, dns, site):
    private = f"http://refusing.test:{site.port}/"
    site.pages["/"] = article("Mine.")
    world.far["https"].pages["/on"] = lambda h: h.redirect(private)
    assert "private address" in await core.error("web_read", url=world.url("silent", path="/on"))
    assert not site.seen
    assert "Mine." in (await core.ok("web_read", url=private)).text, "a call may still name it"


async def test_a_name_in_the_hosts_file_stays_local(
    routed, core, world, dns, tmp_path, monkeypatch
):
    monkeypatch.setattr(network_settings, "HOSTS_FILE", tmp_path / "hosts")
    (tmp_path / "hosts").write_text("127.0.0.1 a.test Silent.test # mine\n", encoding="utf-8")
    assert "proxy:" not in await core.error("web_read", url=world.url("silent"))


def test_clashs_newer_fake_addresses_are_known():
    assert classify(ipaddress.ip_address("2001:2::1f")) is AddressKind.FAKE_IP


async def test_a_forged_certificate_is_not_a_direct_route(routed, core, world):
    result = await core.ok("browser_proxy", action="test", url=world.url("forged"))
    assert result.data["route"] == "proxy" and "certificate" in result.text
    core.set(proxyUrl="")
    said = await core.error("browser_proxy", action="test", url=world.url("forged"))
    assert "certificate is not valid" in said


async def test_a_host_that_clash_sends_direct_is_no_witness(routed, core, world):
    """The proxy's node is played by the far https site, and the plain one needs no node."""
    core.set(proxyMode="always", proxySites="silent.test")
    await core.ok("web_read", url=world.url("silent"))
    await core.ok("web_read", url=world.url("reachable", "http"))
    world.far["https"].__exit__()
    await core.error("web_read", url=world.url("b.silent"))
    await core.ok("web_read", url=world.url("reachable", "http"), fresh=True)
    assert (await core.ok("browser_proxy")).data["proxy"] == "not-forwarding"


@pytest.fixture
def verge(routed, core, world, tmp_path, monkeypatch):
    """`auto`, with Clash Verge's settings naming a closed port. Gives their file."""
    monkeypatch.setattr(clash_install, "user_data_folder", lambda: tmp_path)
    monkeypatch.setattr(auto_proxy, "_REST_S", 0)
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    file = tmp_path / "io.github.clash-verge-rev.clash-verge-rev/verge.yaml"
    file.parent.mkdir()
    file.write_text(f"verge_mixed_port: {world.closed_port}\n", encoding="utf-8")
    core.set(proxyUrl="auto")
    return file


async def test_auto_follows_a_port_that_clash_records(verge, core, world):
    await core.error("web_read", url=world.url("refusing"))
    verge.write_text(f"verge_mixed_port: {world.proxy.port}\n", encoding="utf-8")
    assert "Came by proxy." in (await core.ok("web_read", url=world.url("refusing"))).text


async def test_auto_follows_a_port_that_clash_does_not_record(verge, core, world, tmp_path):
    port = free_port()
    command, env = proxy_command("http", port, tmp_path, NAMES)
    command[0] = shutil.copy(shutil.which(command[0]), tmp_path / "verge-mihomo")
    with subprocess.Popen(command, env=os.environ | env) as mihomo:
        try:
            await asyncio.to_thread(wait_until, lambda: is_open(port))
            assert "Came by proxy." in (await core.ok("web_read", url=world.url("refusing"))).text
            assert (await core.ok("browser_proxy")).data["proxy_url"].endswith(f":{port}")
        finally:
            mihomo.kill()


async def test_auto_falls_back_to_the_systems_proxy(verge, core, world, monkeypatch):
    monkeypatch.setenv("HTTPS_PROXY", f"http://127.0.0.1:{world.proxy.port}")
    assert "Came by proxy." in (await core.ok("web_read", url=world.url("refusing"))).text
    verge.write_text(f"verge_mixed_port: {world.dead_proxy.port}\n", encoding="utf-8")
    monkeypatch.setattr(auto_proxy, "_STAND_IN_S", 0)
    router = core.services.network.router
    await eventually(lambda: router.health().upstream.address.port == world.dead_proxy.port)


async def test_a_host_that_needs_the_browser_is_refused_only_once(core, site):
    refused = []

    def page(handler):
        if "image/" in handler.headers["Accept"]:  # Only the browser's has that.
            return article("For browsers.")
        refused.append(handler.path)
        return handler.reply("Forbidden", 403)

    url = site.add("/", page)
    for number in range(3):
        assert "For browsers." in (await core.ok("web_read", url=f"{url}?{number}")).text
    assert refused == ["/?0"]
    assert "403" in await core.error("web_read", url=url, allow_browser=False)


async def test_one_broken_connection_does_not_send_a_host_to_the_browser(core, site):
    def drop(handler):
        handler.close_connection = "image/" not in handler.headers["Accept"]
        if handler.close_connection:
            return handler.reply(headers={"Content-Length": 99})
        return article("For browsers.")

    site.pages |= {"/drop": drop, "/": article("For all.")}
    tiers = [
        (await core.ok("web_read", url=f"http://site.test/{path}", fresh=True)).data["tier"]
        for path in ("drop", "", "drop", "", "drop", "drop", "")
    ]
    assert tiers == ["browser", "http", "browser", "http", "browser", "browser", "browser"]


async def test_a_reply_that_breaks_off_in_the_browser_says_so(core, site):
    def broken(handler):
        handler.close_connection = True
        handler.reply(scripted("Half."), headers={"Content-Length": 99_999})
        site.closing.wait(2)  # Chrome drops what it has not yet parsed when the reply breaks.

    url = site.add("/", broken)
    for tool in ("browser", "web_read", "web_read"):
        result = await core.ok(tool, url=url)
        assert "Half." in result.text and "broke off" in result.text
    assert result.data["tier"] == "browser", "it was not cached"
    assert "broke off" not in (await core.ok("browser", url=site.add("/b", article("All.")))).text
