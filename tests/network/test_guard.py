"""Private addresses, tried only against servers of the test's own."""

import json
from ipaddress import ip_address

import pytest

from tests.support.sites import Site, article, free_port
from websift_tray.errors import UsageError
from websift_tray.network import addresses
from websift_tray.network.addresses import AddressKind, Target
from websift_tray.tools.base import Call


@pytest.fixture
def private():
    with Site() as running:
        running.url = running.add("/", article("Private words."), host=running.address)
        yield running


@pytest.mark.parametrize(
    ("address", "reach"),
    [
        ("8.8.8.8", AddressKind.PUBLIC),
        ("10.1.2.3", AddressKind.PRIVATE),
        ("100.64.0.1", AddressKind.PRIVATE),
        ("::ffff:127.0.0.1", AddressKind.PRIVATE),
        ("0.0.0.0", AddressKind.PRIVATE),
        ("198.18.0.7", AddressKind.FAKE_IP),
        ("fdfe:dcba:9876::7", AddressKind.FAKE_IP),
        ("169.254.169.254", AddressKind.FORBIDDEN),
        ("100.100.100.200", AddressKind.FORBIDDEN),
        ("64:ff9b::a9fe:a9fe", AddressKind.FORBIDDEN),
        ("fe80::1", AddressKind.FORBIDDEN),
    ],
)
def test_the_classifier(address, reach):
    assert addresses.classify(ip_address(address)) is reach


def test_every_spelling_of_an_address_is_that_address():
    for host in ("0x7f.1", "2130706433", "127.1", "0177.0.0.1", "127.0.0.1."):
        assert addresses.target_of(f"http://{host}/") == Target("127.0.0.1", 80)


@pytest.mark.parametrize(
    "text",
    [
        "file:///etc/hosts",
        "javascript:alert(1)",
        "http://",
        "http://a b/",
        "http://a:99999",
        "http://a\\@b/",
        "two words",
    ],
)
def test_what_is_no_web_url_is_refused(text):
    with pytest.raises(UsageError, match="not a usable URL"):
        addresses.web_url(text)


def test_the_most_specific_host_entry_wins():
    hosts = {"*": "1.1.1.1", "*.a.test": "2.2.2.2:81", "x.a.test": "3.3.3.3"}
    found = [
        addresses.mapped_address(Target(h, 80), hosts)
        for h in ("b.test", "y.a.test", "x.a.test", "localhost", "10.0.0.1")
    ]
    assert found == [("1.1.1.1", 80), ("2.2.2.2", 81), ("3.3.3.3", 80), None, None]


@pytest.mark.parametrize("tool", ["web_read", "browser"])
async def test_only_a_named_or_trusted_private_host_opens(core, site, private, tool):
    refused, redirect = [], site.add("/go", lambda h: h.redirect(private.url))
    core.services.network.router.refused.connect(refused.append)
    assert f"{private.address} is refused" in await core.error(tool, url=redirect)
    assert not private.seen and str(refused[0]) == private.address
    assert "Private words." in (await core.ok(tool, url=private.url)).text
    core.set(allowPrivateHosts="never")
    assert "is refused" in await core.error(tool, url=private.url)
    core.set(trustedHosts=[private.address])
    assert "Private words." in (await core.ok(tool, url=redirect)).text


async def test_a_page_reaches_no_private_host_nor_the_apps_own_ports(core, site, private):
    core.set(port=free_port())
    await core.ok("browser", url=site.add("/warm", article("Text.")))
    endpoint = json.loads((core.home / "endpoint.json").read_bytes())
    own = core.services.network.guard.own_ports
    assert len(own) == 3
    core.set(trustedHosts=["localhost"])  # Which must not open the app's own ports.
    targets = [
        private.url,
        *(f"http://{h}:{port}/json" for port in own for h in ("127.0.0.1", "localhost")),
    ]
    page = article(f"<img src={private.url}><iframe src={private.url}></iframe>")
    js = f"""Promise.all([
        ...{json.dumps(targets)}.map(url => fetch(url, {{mode: 'no-cors'}}).then(() => url, () => 0)),
        ...{json.dumps([endpoint["url"], f"ws://{private.address}/"])}.map(url => new Promise(done => {{
            const socket = new WebSocket(url); socket.onopen = () => done(url); socket.onerror = () => done(0) }})),
    ])"""
    result = await core.ok("browser", url=site.add("/", page), action="eval", js=js)
    assert not any(result.data["value"]) and not private.seen
    for url in targets[1:]:
        assert "own ports" in await core.error("web_read", url=url)


async def test_a_private_host_closes_with_the_tab_that_named_it(core, site, private):
    redirect = site.add("/go", lambda h: h.redirect(private.url))
    await core.ok("browser", Call("a"), url=private.url)
    js = "fetch('/').then(reply => reply.status)"
    assert (await core.ok("browser", Call("a"), action="eval", js=js)).data["value"] == 200
    await core.ok("browser", Call("a"), url=site.add("/", article("Public.")))
    assert "is refused" in await core.error("web_read", url=redirect)
