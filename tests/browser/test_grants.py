"""What one call was allowed does not pass to a stranger's page, or to another conversation."""

import asyncio
import itertools
import socket
import ssl

import pytest
import trustme

from tests.support.apps import eventually
from tests.support.person import Person
from tests.support.sites import Site, article
from tests.support.world import key_hash
from websift_tray.network import connector
from websift_tray.network.http import transports
from websift_tray.tools.base import Call

A, B = Call("a"), Call("b")
# How a page can make the browser ask for URL.
TRICKS = {
    "location": "<script>location = 'URL'</script>",
    "later": "<script>setTimeout(() => location = 'URL', 1500)</script>",
    "refresh": "<meta http-equiv=refresh content='0;url=URL'>",
    "form": "<form id=f method=post action=URL></form><script>f.submit()</script>",
    "pop-up": "<script>open('URL')</script>",
    "parts": """<meta name=referrer content=no-referrer><img src=URL><iframe src=URL></iframe>
        <link rel=prefetch href=URL><img src=/bounce><object data=URL></object>
        <iframe sandbox=allow-scripts srcdoc="<script>fetch('URL', {credentials: 'include'})</script>"></iframe>
        <script>const post = `fetch('URL', {method: 'POST', mode: 'no-cors', credentials: 'include'}); new WebSocket('URL'.replace('http', 'ws'))`;
        eval(post); navigator.sendBeacon('URL'); const code = window.webkitURL.createObjectURL(new Blob([post]));
        new Worker(code); new SharedWorker(code)</script>""",
}


@pytest.fixture
async def bank(core, monkeypatch):
    """Signed in, with a cookie that the browser would send from any page."""
    authority = trustme.CA()
    certificate = authority.issue_cert("bank.test", "id.test", "blog.test")
    authority.configure_trust(trusting := ssl.create_default_context())
    monkeypatch.setattr(transports, "tls_context", lambda: trusting)
    with Site(certificate) as bank:
        core.map_hosts(dict.fromkeys(("bank.test", "id.test", "blog.test"), bank.address))
        core.set(chromeArgs=[f"--ignore-certificate-errors-spki-list={key_hash(certificate)}"])
        cookie = {"Set-Cookie": "sid=ok; Secure; SameSite=None"}
        bank.pages["/in"] = lambda h: h.reply(article("In."), headers=cookie)
        bank.pages["/act"] = article("Acted.")
        for host in ("id.test", "bank.test"):
            await core.ok("browser", A, url=f"https://{host}/in")
            core.services.logins.sites.add(host, {host}, set())
        yield bank


@pytest.fixture
async def member(core, site):
    site.add("/in", lambda h: h.reply(article("In."), headers={"Set-Cookie": "sid=ok"}))
    await core.ok("browser", url="http://site.test/in")
    core.services.logins.sites.add("site.test", {"site.test"}, set())
    return site.add("/pay", lambda h: article("Salary." if h.headers["Cookie"] else "Preview."))


def with_login(site, path):
    return [seen for seen in site.hits(path) if seen.headers["Cookie"]]


async def play_tricks(core, site, url, origin):
    site.pages["/bounce"] = lambda h: h.redirect(url)
    assert "is signed in" in (said := await core.error("browser", B, url=f"{origin}/bounce")) or (
        "is refused" in said
    )
    for name, trick in TRICKS.items():
        site.pages[f"/{name}"] = article(
            "A post.", tail=trick.replace("URL'", f"{url}'").replace("=URL", f"={url}")
        )
        await core.call("browser", B, url=f"{origin}/{name}")
        await asyncio.sleep(2 if name in ("later", "parts") else 0)
    site.pages["/links"] = article(f"<a href={url}>Here</a> <a target=_blank href={url}>There</a>")
    for label in ("Here", "There"):
        await core.call("browser", B, url=f"{origin}/links?{label}", actions=[{"click": label}])
    assert site.hits("/links") and len(site.hits("/bounce")) >= 2


async def test_no_stranger_uses_a_login(core, bank):
    await core.ok("browser", A, url="https://bank.test/in")  # Its tab stays open meanwhile.
    await play_tricks(core, bank, "https://bank.test/act", "https://blog.test")
    assert not with_login(bank, "/act")
    await core.ok("browser", B, url="https://bank.test/act")
    assert with_login(bank, "/act")


@pytest.mark.parametrize("host", ["127.0.0.1", "wiki.corp.test"])
async def test_no_stranger_reaches_a_private_host_that_another_tab_named(
    core, site, host, monkeypatch
):
    async def look_up(name):
        return ["127.0.0.1"]

    monkeypatch.setattr(connector, "look_up", look_up)
    core.set(hosts={"site.test": site.address})
    with Site() as inner:
        url = inner.add("/secret", article("Secret."), f"{host}:{inner.port}")
        own = "<script>fetch('/own'); new WebSocket('/live')</script>"
        await core.ok(
            "browser", A, url=inner.add("/", article("Mine.", tail=own), f"{host}:{inner.port}")
        )
        await eventually(lambda: inner.hits("/own") and inner.hits("/live"))
        await play_tricks(core, site, url, "http://site.test")
        assert "is refused" in await core.error("web_read", B, url="http://site.test/bounce")
        assert not inner.hits("/secret")
        assert (await core.ok("browser", A, js="fetch('/secret').then(r => r.status)")).data[
            "value"
        ] == 200


async def test_a_signed_in_sites_own_requests_and_its_single_sign_on_work(core, bank):
    own = "<meta name=referrer content=no-referrer><img src=/moved><iframe src=/frame></iframe><script>new WebSocket('/live'); new Worker('/worker.js')</script>"
    bank.pages |= {
        "/app": lambda h: h.redirect("https://id.test/oauth/authorize"),
        "/oauth/authorize": "<form id=f method=post action=https://bank.test/back></form><script>f.submit()</script>",
        "/back": article("Back.", tail=own),
        "/moved": lambda h: h.redirect("/picture"),
        "/worker.js": lambda h: h.reply("fetch('/from-worker')", content_type="text/javascript"),
    }
    assert "Back." in (await core.ok("browser", B, url="https://bank.test/app")).text
    for path in ("/oauth/authorize", "/back", "/picture", "/frame", "/live", "/from-worker"):
        await eventually(lambda path=path: with_login(bank, path))
    # Its login is not for every place that it links to, nor for whoever it has linked to.
    bank.pages["/out"] = lambda h: h.redirect(h.path.partition("?")[2])
    for onward in ("https://id.test/act", "https://blog.test/hop"):
        bank.pages["/hop"] = lambda h: h.redirect("https://bank.test/act")
        assert "is signed in" in await core.error(
            "browser", B, url=f"https://bank.test/out?{onward}"
        )
    assert not bank.hits("/act")


async def test_a_service_worker_does_not_answer_for_a_stranger(core, bank):
    worker = "onfetch = event => event.respondWith(fetch(event.request.url))"
    bank.pages["/sw.js"] = lambda h: h.reply(worker, content_type="text/javascript")
    bank.pages["/bounce"] = lambda h: h.redirect("https://bank.test/act")
    core.set(signedInActions="allow")
    js = "navigator.serviceWorker.register('/sw.js').then(() => navigator.serviceWorker.ready).then(() => 1)"
    await core.ok("browser", A, url="https://bank.test/in", js=js)
    await core.error("browser", B, url="https://blog.test/bounce")
    assert not bank.hits("/act")
    assert "Acted." in (await core.ok("browser", B, url="https://bank.test/act")).text


async def test_a_strangers_page_still_gets_a_signed_in_sites_script(core, bank):
    script = "document.write('A map.')"
    bank.pages["/map.js"] = lambda h: h.reply(script, content_type="text/javascript")
    bank.pages["/"] = article("<script src=https://bank.test/map.js></script>")
    assert "A map." in (await core.ok("browser", url="https://blog.test/")).text
    assert not with_login(bank, "/map.js")


async def test_a_redirect_to_a_signed_in_site_is_read_without_the_login(core, site, member):
    short = site.add("/short", lambda h: h.redirect(member), "link.example")
    result = await core.ok("web_read", url=short)
    assert "Preview." in result.text and "without the user's login" in result.text
    assert not with_login(site, "/pay")
    assert "Salary." in (await core.ok("web_read", url=member)).text


async def test_going_back_from_a_stranger_is_the_callers_own_choice(core, site, member):
    core.set(signedInActions="allow")
    away = site.add("/away", article("Away."), "blog.example")
    url = site.add("/list", lambda h: article(f"<a href={away}>Away</a> {h.headers['Cookie']}"))
    result = await core.ok("browser", url=url, actions=[{"click": "Away"}, {"go": "back"}])
    assert "2/2 done" in result.text and "sid=ok" in result.text


async def test_personal_pages_are_not_shared_by_any_cache(core, site, member):
    numbers = itertools.count(100)

    def counting(caching):
        return lambda h: h.reply(
            article(f"Balance {next(numbers)}."), headers={"Cache-Control": caching}
        )

    for url in (
        site.add("/own", counting("max-age=600")),
        site.add("/any", counting("no-store"), "a.example"),
    ):
        first, again, other = [await core.ok("web_read", who, url=url) for who in (A, A, B)]
        assert "cached" in again.text and again.data["text"] == first.data["text"]
        assert other.data["tier"] != "cache" and other.data["text"] != first.data["text"]
        assert [(await core.ok("web_read", url=url)).data["tier"] for _ in "12"].count("cache") == 0


async def test_acting_takes_a_yes_which_is_remembered_and_can_be_revoked(core, site, member):
    site.add("/act", article("Acted."))
    shop = site.add("/shop", article("<form method=post action=/act><button>Pay</button></form>"))

    async def pay(call):
        return (await core.call("browser", call, url=shop, actions=[{"click": "Pay"}])).text

    looking = [{"hover": "Pay"}, {"scroll": "top"}, {"wait_for": "Pay"}, {"go": "reload"}]
    assert "4/4 done" in (await core.ok("browser", A, url=shop, actions=looking)).text
    assert "signedInActions" in await pay(A)
    assert "signedInActions" in await core.error("browser", A, js="document.forms[0].submit()")
    person = core.services.consent.prompter = Person("no")
    assert "said no" in await pay(A) and not site.hits("/act")
    assert (person.questions[0].sites, person.questions[0].step) == (
        ("site.test",),
        '{"click": "Pay"}',
    )

    person.answer = "conversation"
    children = [Call(f"child {n}", on_behalf_of=("a",)) for n in range(2)]
    for said in await asyncio.gather(*map(pay, [*children, A])):
        assert "Acted." in said
    assert len(person.questions) == 2
    person.answer = "no"
    assert "said no" in await pay(Call("branch", parent="a", on_behalf_of=()))
    person.answer = "always"
    assert "Acted." in await pay(B)
    core.services.consent.prompter = None
    assert "Acted." in await pay(Call())
    core.set(signedInActions="never")
    assert "never" in await pay(A)
    core.set(signedInActions="ask")
    core.services.consent.revoke(core.services.consent.all())
    assert "signedInActions" in await pay(A)


async def test_a_step_is_not_carried_to_a_signed_in_page_that_comes_while_it_waits(
    core, site, member
):
    site.add("/oauth", "<button onclick=fetch('/act')>Allow</button>")
    app = article(
        "App.",
        tail="<script>onmessage = () => setTimeout(() => location = 'http://site.test/oauth', 1500)</script>",
    )
    await core.ok("browser", url=site.add("/app", app, site.address), js="postMessage(1)")
    result = await core.ok(
        "browser", actions=[{"click": {"selector": "Allow", "timeout_ms": 9000}}]
    )
    assert "signedInActions" in result.text and not site.hits("/act")


async def test_the_relay_serves_no_other_program(core, site):
    await core.ok("browser", url=site.add("/", article("Text.")))

    def borrow(credentials):
        with socket.create_connection(("127.0.0.1", core.services.network.relay.port)) as other:
            other.sendall(b"GET http://site.test/borrowed HTTP/1.1\r\n" + credentials + b"\r\n")
            return other.recv(12)

    for credentials in (b"", b"Proxy-Authorization: Basic Z3Vlc3M6eA==\r\n"):
        assert await asyncio.to_thread(borrow, credentials) == b"HTTP/1.1 407"
    assert not site.hits("/borrowed") and "Proxy-Authorization" not in site.seen[0].headers
