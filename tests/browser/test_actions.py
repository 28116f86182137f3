"""Steps, with real input in real Chromium."""

import json
import re

import pytest

from tests.support.sites import article
from websift_tray.browser.steps.parsing import parse_steps
from websift_tray.browser.steps.step import Step, StepKind
from websift_tray.errors import UsageError
from websift_tray.tools.base import Call

FORM = """<meta charset=utf-8><title>Form</title>
<form action=/sent><label>Name <input name=name value=old></label>
<input name=secret type=password value=hunter2 aria-label=Password>
<select name=size><option value=s>Small<option value=l>Large</select>
<label><input type=checkbox name=gift style="display:none"> Gift wrap</label>
<textarea name=note placeholder="Your note"></textarea><button>Search</button></form>
<div style="cursor:pointer" id=card>Open card</div><p id=log></p>
<script>
card.addEventListener('pointerdown', e => log.append(`pointer ${e.isTrusted};`));
document.forms[0].name.addEventListener('keydown', e => e.key == 'z' && log.append(`key ${e.isTrusted};`));
</script>"""


async def test_a_form_is_filled_and_sent(core, site):
    site.add("/sent", lambda h: article(f"Got {h.path}"))
    steps = [
        {"type": {"selector": "Name", "text": "Zoë 张"}},
        {"select": {"selector": "select", "value": "Large"}},
        {"click": "Gift wrap"},
        {"type": {"selector": "Your note", "text": "a\nb"}},
        {"click": "Search"},
    ]
    result = await core.ok("browser", url=site.add("/", FORM), actions=json.dumps(steps))
    assert "Steps: 5/5 done" in result.text
    assert site.hits("/sent")[0].path == (
        "/sent?name=Zo%C3%AB+%E5%BC%A0&secret=hunter2&size=l&gift=on&note=a%0D%0Ab"
    )
    assert result.data["url"].startswith("http://site.test/sent") and "Got /sent" in result.text


async def test_elements_gives_references_for_later_calls(core, site):
    site.add("/sent", article("Sent."))
    listed = (await core.ok("browser", url=site.add("/", FORM), action="elements")).data["text"]
    assert "hunter2" not in listed and "[Small|Large]" in listed
    field = re.search(r'(e\d+) input "Name" ="old"', listed)[1]
    card = re.search(r'(e\d+) button "Open card"', listed)[1]
    steps = [{"click": card}, {"type": {"selector": field, "text": "z"}}]
    assert "pointer true;key true;" in (await core.ok("browser", actions=steps)).text
    assert "Sent." in (await core.ok("browser", actions=[{"press": "Enter"}])).text
    stale = await core.ok("browser", actions=[{"click": card}, {"wait": 1}])
    assert [step["ok"] for step in stale.data["actions"]] == [False]
    assert "step 1 (click) failed" in stale.text


async def test_steps_reach_into_frames_and_shadow_roots(core, site):
    core.map_hosts({"other.test": site.address})
    site.add(
        "/frame",
        "<div style='height:400px'></div><button onclick='this.after(`frame clicked`)'>Far</button>",
    )
    page = (
        "<div id=host></div><div style='height:2000px'></div><iframe src=http://other.test/frame></iframe>"
        "<script>host.attachShadow({mode: 'open'}).innerHTML ="
        " '<button class=in onclick=\"this.after(`shadow clicked`)\">In</button>'</script>"
    )
    steps = [{"click": "button.in"}, {"click": "Far"}]
    result = await core.ok("browser", url=site.add("/", article(page)), actions=steps)
    assert "shadow clicked" in result.text and "frame clicked" in result.text


async def test_waiting_and_scrolling(core, site):
    script = """<div style='height:5000px'></div><script>
    onscroll = () => setTimeout(() => document.body.insertAdjacentHTML('beforeend', '<p id=more>More rows</p>'), 900)
    </script>"""
    url = site.add("/", article("Text.", tail=script))
    steps = [{"scroll": "bottom"}, {"wait_for": "#more"}, {"wait_for": {"text": "ore row"}}]
    assert "3/3 done" in (await core.ok("browser", url=url, actions=steps)).text
    missing = await core.ok("browser", actions=[{"wait_for": {"text": "Never", "timeout_ms": 200}}])
    assert "did not appear" in missing.data["actions"][0]["why"]


async def test_a_covered_button_is_not_clicked_through(core, site):
    cover = "<div style='position:fixed;inset:0;background:#fff'>Subscribe now</div>"
    url = site.add("/", article("<button onclick='document.title=1'>Buy</button>", tail=cover))
    result = await core.ok("browser", url=url, actions=[{"click": "Buy"}])
    assert 'covered by <div> "Subscribe now"' in result.text and result.data["title"] != "1"


async def test_a_click_goes_on_in_the_tab_that_it_opens(core, site):
    site.add("/new", article("In the new tab. <button onclick='window.close()'>Done</button>"))
    url = site.add("/", article("First tab. <a href=/new target=_blank>Open</a>"))
    result = await core.ok("browser", url=url, actions=[{"click": "Open"}])
    assert "In the new tab." in result.text and "pop-up" in result.data["note"]
    assert "First tab." in (await core.ok("browser", actions=[{"click": "Done"}])).text


async def test_each_conversation_continues_on_its_own_page(core, site):
    for name in "ab":
        await core.ok("browser", Call(name), url=site.add(f"/{name}", article(f"Page {name}.")))
        await core.ok("browser", Call(name), action="eval", js=f"window.kept = '{name}'")
    assert (await core.ok("browser", Call("a"), action="eval", js="kept")).data["value"] == "a"
    assert "Give url" in await core.error("browser", Call("c"))
    await core.ok("browser_proxy", action="stop")
    reopened = await core.ok("browser", Call("b"))
    assert "Page b." in reopened.text and "loaded anew" in reopened.text


@pytest.mark.parametrize(
    ("given", "step"),
    [
        ({"click": "#a"}, Step("click", "#a")),
        ({"action": "click", "selector": "#a"}, Step("click", "#a")),
        ({"type": "click", "text": "OK"}, Step("click", "OK")),
        ({"type": "#q", "text": 3}, Step("type", "#q", "3")),
        ({"type": "words", "selector": "#q"}, Step("type", "#q", "words")),
        ({"type": {"selector": "#q", "text": ""}}, Step("type", "#q", "")),
        ({"wait": "99999"}, Step("wait", number=15_000)),
        ({"wait": 0}, Step("wait")),
        ({"scroll": -300}, Step("scroll", number=-300)),
        ({"press": "ctrl+a"}, Step("press", value="ctrl+a")),
    ],
)
def test_steps_as_models_write_them(given, step):
    assert parse_steps([given]) == parse_steps(json.dumps(given)) == [step]


@pytest.mark.parametrize(
    "given",
    [
        "[{click: 1}]",
        [{"juggle": "a"}],
        ["click"],
        [{"click": "a", "wait": 1}],
        [{"click": "a", "twice": True}],
        [{"click": ""}],
        [{"type": {"selector": "#q"}}],
        [{"wait": "soon"}],
        [{"wait": "inf"}],
        [{"press": "Any"}],
        [{"wait": 1}] * 13,
    ],
)
def test_a_bad_step_is_an_error(given):
    with pytest.raises(UsageError, match="actions"):
        parse_steps(given)


def test_a_step_cannot_be_declared_without_a_handler():
    with pytest.raises(TypeError, match="run"):
        StepKind(name="juggle", brief="", help="", read=lambda fields: Step("juggle"))
