"""Signing in, in a real window. The Qt question has its own end-to-end test."""

import asyncio

import pytest

from tests.support.apps import eventually
from tests.support.members import SECRET, add_members_area, type_password
from tests.support.sites import Site, article, scripted
from websift_tray.browser.login.service import LoginRequest
from websift_tray.tools.base import Call


class Person:
    """Stands at the seam where the tray's question goes."""

    def __init__(self):
        self.questions = []
        self.answers = asyncio.Queue()

    async def confirm_login(self, question):
        self.questions.append(question)
        return await self.answers.get()


@pytest.fixture
def members(site):
    return add_members_area(site)


def start_login(core, url, caller=None, **arguments):
    core.set(loginPollMs=500, loginStreak=2)
    return asyncio.create_task(core.ok("browser", caller, url=url, action="login", **arguments))


async def test_without_a_display_it_fails_at_once(core, members):
    assert "without a display" in await core.error("browser", url=members, action="login")
    assert core.services.chrome.pid is None


async def test_a_login_lasts_until_it_is_forgotten(desktop, core, site, members):
    public = site.add("/public", article("Cached before."))
    await core.ok("web_read", url=public)
    await core.ok("browser", url=public)
    login = start_login(core, members)
    await asyncio.to_thread(desktop.window, "Members sign-in")
    meanwhile = await core.ok("browser", url=site.add("/other", scripted("Answered meanwhile.")))
    assert "Answered meanwhile." in meanwhile.text
    await asyncio.to_thread(type_password, desktop)
    result = (await login).data["login"]
    assert (result["ok"], result["status"], result["via"]) == (True, "logged-in", "url")
    assert (result["cookiesFrom"], result["cookiesTo"]) == (0, 1)

    assert SECRET in (await core.ok("web_digest", urls=members)).text
    assert (await core.ok("web_read", url=public)).data["tier"] == "browser"
    core.set(visible=True, signedInActions="allow")
    visits = await core.ok("browser", url=members, action="eval", js="localStorage.visits")
    assert visits.data["value"] == "3"
    await core.ok("browser", action="screenshot")
    core.set(visible=False)

    await core.services.logins.forget(*core.services.logins.sites.all())
    assert "login wall" in await core.error("web_digest", urls=members)
    assert (await core.ok("browser", url=public, action="eval", js="localStorage.length")).data[
        "value"
    ] == 0


async def test_wait_js_never_runs_beside_a_password_field(desktop, core, site, members):
    js = "fetch('/ran?' + document.title).then(() => !!document.querySelector('#account'))"
    core.set(signedInActions="allow")
    login = start_login(core, members, wait_js=js)
    await asyncio.to_thread(desktop.window, "Members sign-in")
    await asyncio.sleep(1.5)
    await asyncio.to_thread(type_password, desktop)
    assert (await login).data["login"]["via"] == "wait_js"
    assert {seen.path for seen in site.hits("/ran")} == {"/ran?Members"}


async def test_only_the_persons_press_lets_the_conversation_act(desktop, core, site):
    site.add("/in", lambda h: h.redirect("/shop", {"Set-Cookie": "member=yes"}))
    shop = site.add("/shop", article("Shop.", tail="<button id=buy>Buy</button>"))
    person = core.services.logins.prompter = Person()

    async def may_click(conversation):
        result = await core.ok("browser", Call(conversation), url=shop, actions=[{"click": "Buy"}])
        return "signedInActions" not in result.text

    url = "http://site.test/in"
    looks = "!!document.getElementById('buy') && location.href.includes('shop') && window.localStorage.getItem('x') === null"
    for waiting in ({"wait_until": "#buy"}, {"wait_js": looks}):
        assert (await start_login(core, url, Call("a"), **waiting)).data["login"]["ok"]
    assert not await may_click("a")
    login = start_login(core, url, Call("a"), wait_js="fetch('/act', {method: 'POST'})")
    await asyncio.to_thread(desktop.window, "Harbour notes")
    await asyncio.sleep(2)
    person.answers.put_nowait(True)
    assert "wait_js was stopped" in (await login).text and not site.hits("/act")
    assert await may_click("a") and not await may_click("b")


async def test_a_human_check_is_no_sign_in(desktop, core, site):
    check = "<title>Just a moment</title><p>Checking your browser</p><script>setTimeout(() => { document.cookie = 'ok=1'; location.reload() }, 1500)</script>"
    page = article("Timetable.", tail="<button id=more onclick=remove()>More</button>")
    url = site.add("/", lambda h: page if h.headers["Cookie"] else check)
    assert (await start_login(core, url, wait_until="#more")).data["login"]["ok"]
    assert "1/1 done" in (await core.ok("browser", url=url, actions=[{"click": "More"}])).text
    assert "Timetable." in (await core.ok("web_read", url=url)).text


async def test_a_sign_in_guards_its_sign_on_host_and_borrows_no_other_login(desktop, core, site):
    site.add("/start", lambda h: h.redirect("http://id.example/check"))
    site.add("/check", lambda h: h.redirect("http://site.test/done", {"Set-Cookie": "id=yes"}))
    site.add("/done", article("Welcome.", tail="<p id=account>"))
    await start_login(core, "http://site.test/start", wait_until="#account")
    assert core.services.logins.sites.named("site.test").sign_on == ("id.example",)
    assert "Welcome." in (await core.ok("browser", url="http://site.test/start")).text

    delete = "http://id.example/delete?next=http://blog.example/"
    trap = site.add("/trap", lambda h: h.redirect(delete), "blog.example")
    assert "signed in" in await core.error("browser", url=trap)
    await core.services.logins.sign_in(LoginRequest(trap, timeout_s=3))
    assert len(site.hits("/trap")) == 2 and not site.hits("/delete")


async def test_the_bar_confirms_and_closing_the_window_cancels(desktop, core, members):
    login = start_login(core, members, wait_until="#never")
    window = await asyncio.to_thread(desktop.window, "Members sign-in")
    await asyncio.to_thread(type_password, desktop)
    left, top, width, height = desktop.geometry(window)
    while not login.done():
        desktop.xdotool("mousemove", left + width - 80, top + height - 30, "click", 1)
        await asyncio.wait([login], timeout=0.5)
    assert login.result().data["login"]["via"] == "confirmed"

    login = start_login(core, members)
    window = await asyncio.to_thread(desktop.window, "^Members - ")
    await asyncio.to_thread(desktop.xdotool, "windowactivate", "--sync", window, "key", "ctrl+w")
    assert (await login).data["login"]["status"] == "cancelled"
    assert SECRET in (await core.ok("web_read", url=members)).text, (
        "the last window took no cookie along"
    )


async def test_two_logins_queue_and_one_can_time_out(desktop, core, members):
    person = core.services.logins.prompter = Person()
    first = start_login(core, members)
    await eventually(lambda: person.questions)
    second = asyncio.create_task(core.services.logins.sign_in(LoginRequest(members, timeout_s=1)))
    await asyncio.sleep(1.2)
    assert len(person.questions) == 1 and not second.done()
    person.answers.put_nowait(False)
    assert "cancelled" in (await first).text
    assert (await second).status == "timeout" and len(person.questions) == 2
    assert not core.services.logins.sites.all()


async def test_an_intranet_login_passes_through_its_sign_on_host(desktop, core):
    person = core.services.logins.prompter = Person()
    with Site(address="127.0.0.2") as wiki, Site(address="127.0.0.3") as sso:
        signed_in = "wiki=yes"
        url = wiki.add(
            "/",
            lambda h: (
                article(SECRET)
                if h.headers["Cookie"] == signed_in
                else h.redirect(f"http://{sso.address}/")
            ),
            wiki.address,
        )
        wiki.add("/back", lambda h: h.redirect("/", {"Set-Cookie": signed_in}))
        sso.add(
            "/",
            f"<title>Sign on</title><script>setTimeout(() => location = '{url}back', 300)</script>",
        )
        assert "is refused" in await core.error("web_read", url=url)
        login = start_login(core, url, wait_until="#never")
        await eventually(lambda: wiki.hits("/back"), 40)
        await asyncio.to_thread(desktop.window, "Harbour notes")
        person.answers.put_nowait(True)
        await login
        assert core.services.settings.current.trusted_hosts == (wiki.address, sso.address)
        assert SECRET in (await core.ok("web_read", url=url)).text


async def test_a_sign_in_pop_up_works(desktop, core, site):
    site.add(
        "/popup",
        "<script>document.cookie = 'member=yes'; opener.location = '/members'; close()</script>",
    )
    add_members_area(site)
    button = "<title>Choose</title><button autofocus onclick=\"window.open('/popup', 'p', 'width=300')\">Go</button>"
    login = start_login(core, site.add("/start", button), wait_until="#account")
    window = await asyncio.to_thread(desktop.window, "Choose")
    await asyncio.to_thread(
        desktop.xdotool, "windowactivate", "--sync", window, "sleep", 1, "key", "Return"
    )
    assert (await login).data["login"]["via"] == "wait_until"
