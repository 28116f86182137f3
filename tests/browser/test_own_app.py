"""A developer's own app: its console, its requests, its looks, and its API on another port."""

import struct

from tests.support.sites import Site
from websift_tray.text.masks import blanked

BROKEN = """<h1>Shop</h1><script src=/missing.js></script><script src=/fine.js></script>
<script>console.log('%s has %d', 'cart', 2, {items: [1]}); console.warn('old'); console.warn('old');
fetch('/api?token=abc123&page=2', {headers: {Authorization: 'Bearer abc123', 'X-Own': 'abc123'}}); null.total</script>"""


def asking(url):
    return f"<p id=o>asking</p><script>fetch('{url}', {{mode: 'no-cors'}}).then(() => o.append(' reached'), () => o.append(' failed'))</script>"


def size_of(result):
    return struct.unpack(">II", result.images[0].data[16:24])


async def test_errors_are_counted_and_shown_first_without_secrets(site, visitor):
    site.add("/fine.js", "0")
    site.add("/api", lambda h: h.reply("no", 500, headers={"Set-Cookie": "sid=abc123"}))
    assert (
        "Errors: 1 in console, 2 in network" in (await visitor.open(BROKEN, host=site.address)).text
    )
    said = (await visitor.go_on(action="console")).data["text"].split("\n")
    assert said[0].startswith("error: Uncaught TypeError") and "404 GET /missing.js" in said[1]
    assert said[3].endswith("(2 times)") and said[4].startswith('log: cart has 2 {"items":[1]}')
    listed = (await visitor.go_on(action="network")).data["text"]
    listed = blanked(listed).split("\n")
    assert [line.partition(") ")[0].rstrip(")") + ")" for line in listed[:3]] == [  # Without times.
        "404 GET /missing.js (script)",
        "500 GET /api?token=***&page=2 (fetch)",
        "200 GET /page0 (document)",
    ]
    detail = (await visitor.go_on(action="network", query="api")).text
    assert "authorization: (left out)" in detail and "content-type: text/html" in detail
    assert "abc123" not in detail
    assert "Errors:" not in (await visitor.open(BROKEN)).text, "a stranger's errors are noise"
    assert "TypeError" in (await visitor.go_on(action="console")).text


async def test_a_named_local_page_reaches_other_local_ports_but_not_ours(core, site, visitor):
    with Site() as api:
        for host in (api.address, f"localhost:{api.port}"):
            assert (
                "reached"
                in (await visitor.open(asking(api.add("/", "ok", host)), host=site.address)).text
            )
        socket = f"<p id=o>x</p><script>new WebSocket('ws://{api.address}/live').onerror = () => o.append(' ended')</script>"
        await visitor.open(socket, {"wait_for": "x ended"}, host=site.address)
        assert api.hits("/live")
    ours = await visitor.open(
        asking(f"http://127.0.0.1:{core.services.network.relay.port}/"), host=site.address
    )
    assert "failed" in ours.text and "Websift Tray, not the site, stopped a request" in ours.text
    assert "stopped by Websift Tray" in (await visitor.go_on(action="network")).text


async def test_no_other_page_gains_by_it(core, site, visitor):
    with Site() as api:
        url = api.add("/", "ok", api.address)
        await core.ok("browser", url=site.add("/local", "<p>A local app</p>", site.address))
        public = await visitor.open(asking(url), {"wait_for": "asking failed"})
        assert "1/1 done" in public.text and "is a private address" in public.text
        frame = f"<iframe src={site.add('/frame', asking(url))}></iframe>"
        assert (
            "1/1 done"
            in (await visitor.open(frame, {"wait_for": "asking failed"}, host=site.address)).text
        )
        site.add("/bounce", lambda h: h.redirect(url))
        assert (
            "1/1 done"
            in (
                await visitor.open(
                    asking("/bounce"), {"wait_for": "asking failed"}, host=site.address
                )
            ).text
        )
        assert not api.seen


async def test_a_phone_sized_view_and_one_elements_picture(visitor):
    page = """<meta name=viewport content="width=device-width"><style>@media (min-width: 500px) {#menu {display: none}}</style>
    <p id=menu>Burger</p><p>Shop</p><div id=card style='width:120px;height:70px;margin-top:3000px;background:red'></div>"""
    assert (
        "Burger"
        in (
            await visitor.open(page, {"viewport": {"width": 390, "height": 700, "mobile": True}})
        ).text
    )
    assert size_of(await visitor.go_on(action="screenshot", full_page=False)) == (390, 700)
    assert size_of(await visitor.go_on(action="screenshot", selector="#card")) == (120, 70)
    assert "Burger" not in (await visitor.open(page)).text, "a new URL starts at the usual size"
