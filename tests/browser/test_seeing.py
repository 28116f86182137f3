"""Snapshots, waiting and text, in real Chromium."""

import time

from tests.support.sites import FILLER
from websift_tray.browser.page import lines, navigation
from websift_tray.text.html.page import read_fragment

ORDERS = """<h1>Orders</h1><p>See the <a href=/help>guide</a> first.</p>
<p><label>Email <input value=ann@members.test></label>
<p><label>Password <input type=password value=tide-pass id=secret></label><button onclick="secret.type='text'">Show</button>
<table id=orders><tr><th>Who<th>Paid<th><tr><td><div>Ann</div><td><input type=checkbox checked><td><button>Edit</button>
<tr><td>Bob<td><input type=checkbox><td><button onclick="this.after('editing')">Edit</button></table>"""
VIRTUAL = """<div id=list style='height:200px;overflow:auto'><div id=rows style='height:2000px;position:relative'></div></div><p>The end</p><script>
(list.onscroll = () => { const first = Math.floor(list.scrollTop / 20); rows.innerHTML = Array.from({length: Math.min(11, 100 - first)},
(_, n) => `<div style="position:absolute;top:${(first + n) * 20}px"><b>Berth ${first + n}</b> free</div>`).join('') })()</script>"""


async def test_a_snapshot_has_text_and_controls_with_a_row_on_each_line(visitor):
    assert (await visitor.open(ORDERS, action="snapshot")).data["text"].split("\n") == [
        "# Orders",
        'See the [e1 link "guide"] first.',
        '[e2 input "Email" ="ann@members.test"]',
        '[e3 password "Password" filled] [e4 button "Show"]',
        "Who | Paid",
        'Ann | [e5 checkbox checked] | [e6 button "Edit"]',
        'Bob | [e7 checkbox] | [e8 button "Edit"]',
    ]
    listed = (await visitor.go_on({"click": "Show"}, action="elements")).text
    assert 'e8 button "Edit" in "Bob"' in listed and "tide-pass" not in listed


async def test_a_call_that_continues_gets_the_changes(visitor):
    await visitor.open(ORDERS, action="snapshot")
    changed = await visitor.go_on({"click": "e8"}, action="snapshot")
    assert changed.data["text"].split("\n")[1:] == [
        '+ Bob | [e7 checkbox] | [e8 button "Edit"] editing'
    ]
    assert "Nothing has changed" in (await visitor.go_on(action="snapshot")).text
    assert "[e1 link" in (await visitor.go_on(action="snapshot", selector="body")).text
    assert "# Orders" in (await visitor.go_on({"go": "reload"}, action="snapshot")).text


async def test_query_and_selector_narrow_each_view(visitor):
    narrowed = await visitor.open(ORDERS, action="snapshot", query="bob")
    assert narrowed.data["text"].startswith("Bob | [e") and "1 of 7 lines" in narrowed.text
    for action in ("text", "snapshot", "elements", "html"):
        shown = (await visitor.go_on(action=action, selector="#orders")).data["text"]
        assert "Bob" in shown and "guide" not in shown
    assert (await visitor.go_on(selector="Edit")).is_error


async def test_an_open_dialog_comes_first_whether_or_not_it_says_that_it_is_one(visitor):
    links = "".join(f"<p><a href=#{n}>Order number {n} of the list</a>" for n in range(150))
    box = "position:fixed;inset:30%;background:#fff"
    for dialog in (
        f"<div role=dialog style='{box}'>Time is up. <button>Stay</button></div>",
        f"<div style='position:fixed;inset:0;background:#0006'></div><div style='{box}'>Time is up. <button>Stay</button></div>",
    ):
        for action in ("snapshot", "elements"):
            shown = (await visitor.open(links + dialog, action=action)).data["text"]
            assert (
                shown.startswith("<dialog") and "Time is up." in shown and '"Stay"' in shown[:100]
            )


async def test_icons_sliders_and_expanders_are_controls(visitor):
    page = """<style>i{display:inline-block;width:16px;height:16px}</style><i class='icon icon-trash' style=cursor:pointer></i>
    <i class=star id=s></i><script>s.addEventListener('click', () => {})</script>
    <div role=slider tabindex=0 aria-label=Volume aria-valuenow=3 aria-valuemax=9 style=height:9px></div>
    <div aria-label=Profile aria-expanded=false>v</div><details><summary>More</summary>folded</details>
    <label aria-label="Select row"><input type=checkbox><!--v-if--></label>
    <select aria-label=Right><option>Authentication and Authorization | Can add<option>Authentication and Authorization | Can view</select>"""
    shown = (await visitor.open(page, action="snapshot")).text
    for expected in (
        '"trash"',
        '"star s"',
        'slider "Volume" ="3" 0..9',
        '"Profile v" collapsed',
        '"More" collapsed',
        '"Select row"',
        "Can view",
    ):
        assert expected in shown
    assert "folded" not in shown


async def test_frames_and_shadow_roots_are_in_the_snapshot(core, site, visitor):
    core.map_hosts({"other.test": site.address})
    site.add("/frame", "<button onclick='this.after(`hit`)'>Far</button>")
    page = """Before<iframe src=http://other.test/frame></iframe><div id=h></div>
    <script>h.attachShadow({mode: 'open'}).innerHTML = '<input aria-label=Deep>'</script>"""
    seen = await visitor.open(page, action="snapshot", wait_ms=300)
    assert seen.data["text"] == 'Before\n[e2 button "Far"]\n[e1 input "Deep"]'
    assert "hit" in (await visitor.go_on({"click": "e2"}, action="snapshot")).text


async def test_a_steps_requests_are_awaited_or_said_to_be_pending(site, visitor, monkeypatch):
    site.add("/slow", lambda _: time.sleep(1.5) or "slow answer")
    site.add("/never", lambda h: h.hang())
    button = "<button onclick=\"fetch('/{0}').then(r => r.text()).then(t => o.textContent = t)\">{0}</button>"
    page = f"{FILLER * 4}{button.format('slow')}{button.format('never')}<p id=o>old rows"
    answered = await visitor.open(page, {"click": "slow"})
    assert "slow answer" in answered.text and "pending" not in answered.text
    monkeypatch.setattr(navigation, "REQUEST_WAIT_S", 1)
    assert (
        "Still pending, so the page may change: GET /never"
        in (await visitor.go_on({"click": "never"})).text
    )


async def test_a_snapshot_waits_for_the_pages_own_late_script(site, visitor):
    site.add(
        "/late.js",
        lambda _: time.sleep(1.5) or "document.body.append(document.createElement('textarea'))",
    )
    assert (
        "textarea]"
        in (
            await visitor.open(
                f"{FILLER * 4}<script async src=/late.js></script>", action="snapshot"
            )
        ).text
    )


async def test_a_long_script_may_finish(visitor):
    page = "<p id=o>Loading</p><script>setTimeout(() => { for (t = Date.now(); Date.now() - t < 7000;); o.textContent = 'Ready' }, 50)</script>"
    result = await visitor.open(page)
    assert result.data["text"] == "Ready" and "without end" not in result.text


async def test_sections_that_are_off_screen_are_read(visitor):
    page = "<div style=height:9000px>Top</div><section style=content-visibility:auto><p>Far below <button>Go</button></section>"
    assert "Far below" in (await visitor.open(page)).text
    assert 'Far below [e1 button "Go"]' in (await visitor.go_on(action="snapshot")).text


async def test_the_rows_that_a_scroll_passed_are_in_the_text(visitor):
    result = await visitor.open(VIRTUAL, {"scroll": {"selector": "#list", "to": "bottom"}})
    expected = [*(f"Berth {n} free" for n in range(100)), "The end"]
    assert [line for line in result.data["text"].split("\n") if line] == expected
    assert "Berth 42 free" in (await visitor.go_on(query="berth 42")).text


def test_changes_show_where_a_line_belongs_and_shorten_what_has_gone():
    before = ["Name", '[e1 input ="a"]', "Rows", *(f"row {n}" for n in range(9)), "End"]
    after = ["Name", "Required", '[e1 input ="a"]', "Rows", "End"]
    assert lines.changes(before, after) == [
        "  Name",
        "+ Required",
        "- row 0",
        "- … 7 more lines",
        "- row 8",
    ]
    assert lines.changes(["a", "b"], ["b", "a"]), "a new order is a change"


FORMS = [
    "Only $19.<sup>99</sup> or $7<sup>50</sup> today",
    "10<sup>6</sup>m, 2<sup>n+1</sup>, the 3<sup>rd</sup>, x<sub>i</sub> and H<sub>2</sub>O",
    "Since 1987<sup><a href=#fn5>5</a></sup>, as said<sup>[7]</sup>, by Acme<sup>TM</sup> 公司<sup>2</sup>",
    "Choose <math><mfrac linethickness=0><mi>n</mi><mi>k</mi></mfrac></math> ways",
    "Mean <math><mover><mi>x</mi><mo>¯</mo></mover><mfenced><mi>a</mi><mi>b</mi></mfenced></math> here",
    "Area <span class=katex><math><semantics><mi>r</mi><annotation encoding=application/x-tex>\\pi r^2"
    "</annotation></semantics></math><span class=katex-html>πr2</span></span> in all",
    "Was <del>$80<sup>50</sup></del> and is $60",
]


async def test_the_browser_and_web_read_write_meaning_alike(visitor):
    page = "".join(f"<p>{form}.</p>" for form in FORMS)
    seen = (await visitor.open(page)).data["text"]
    read = [block.text for block in read_fragment(page)[0]]
    assert list(filter(None, seen.split("\n"))) == read
    assert "$19.99" in seen and r"{n \atop k}" in seen
