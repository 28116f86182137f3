"""Things that the browser must never do in silence."""

import pytest

from tests.support.apps import eventually
from tests.support.sites import article
from websift_tray.browser import chrome
from websift_tray.browser.steps.parsing import parse_steps
from websift_tray.errors import UsageError
from websift_tray.tools.base import Call

PRESS = "onclick='document.title=`pressed`'"
FORM = "<form method=post action=/pay><input aria-label=Payee name=to><button>Send</button></form>"
FILL = {"type": {"selector": "Payee", "text": "Ann"}}


def rows(*names):
    row = "<tr><td>{0}<td><button onclick=\"log.append('deleted {0}')\">Delete</button>"
    return f"<table>{''.join(map(row.format, names))}</table><p id=log></p>"


async def test_what_is_not_surely_a_cookie_banner_is_left_alone(visitor):
    for words, label in [
        ("Delete your account for good? See our privacy policy.", "OK"),
        ("By signing this agreement you consent to its terms.", "Decline"),
        ("Clear all cookies and sign out?", "OK"),
        ("Order 12 chocolate cookies?", "Accept"),
        ("We changed our Terms of Service and our Cookie Policy.", "I agree"),
        ("Your account will be deleted. We use cookies to tell you so.", "OK"),
        ("3 invitations wait for you, as the privacy page explains.", "Accept all"),
        ("请阅读并同意用户协议和隐私政策", "同意"),
    ]:
        box = f"<div role=dialog class=consent style='position:fixed'>{words}<button {PRESS}>{label}</button></div>"
        await visitor.open(box, action="snapshot")
        assert await visitor.value("document.title") == "Case", words


async def test_a_dialog_that_a_step_opened_is_not_pressed_but_an_earlier_banner_is(visitor):
    notice = "We use cookies on this site."
    page = f"<button onclick=d.showModal()>Open</button><dialog id=d>{notice}<button {PRESS}>Accept all</button></dialog>"
    await visitor.open(page, {"click": "Open"})
    assert (
        notice in (await visitor.go_on()).text and await visitor.value("document.title") == "Case"
    )

    banner = f"<div style='position:fixed;inset:0;background:#fff'>{notice}<button onclick=this.parentNode.remove()>Reject all</button></div>"
    result = await visitor.open(f"<button {PRESS}>Buy</button>{banner}", {"click": "Buy"})
    assert "1/1 done" in result.text and 'dismissed with "Reject all"' in result.text


async def test_steps_and_scripts_do_not_run_on_a_page_that_was_lost(core, site, visitor):
    for attempt in ({"actions": [{"click": "Send"}]}, {"js": "document.forms[0].submit()"}):
        await visitor.open(FORM, FILL)
        await core.ok("browser_proxy", action="stop")
        said = await core.error("browser", visitor.caller, **attempt)
        assert "because the browser was stopped" in said and "Nothing was run" in said
    assert not site.hits("/pay")
    assert "lost" not in (await visitor.go_on(FILL)).text, "it is told once"


async def test_the_loss_is_told_beside_an_error_and_old_references_mean_nothing(core, visitor):
    send = visitor.reference(await visitor.open(FORM, FILL, action="snapshot"), "button")
    await core.ok("browser_proxy", action="stop")
    failed = await visitor.go_on(selector="#none")
    assert failed.is_error and "is lost" in failed.text and "nothing matches" in failed.text
    await visitor.go_on(action="snapshot")
    assert "not on this page" in (await visitor.go_on({"click": send, "timeout": 1})).text


async def test_a_page_that_reloaded_itself_has_lost_its_input_too(site, visitor):
    await visitor.open(FORM, FILL, js="setTimeout(() => location.reload(), 300)")
    await eventually(lambda: len(site.hits("/page0")) == 2)
    await eventually(lambda: not visitor._core.services.chrome.parking.last_of("visitor").has_input)
    assert "reloaded itself" in (await visitor.go_on({"click": "Send"})).text
    assert not site.hits("/pay")


async def test_unsent_input_outlasts_other_tabs_idleness_and_memory_pressure(core, site, visitor):
    site.add("/pay", article("Paid."))
    await visitor.open(FORM, FILL)
    for name in "abcd":
        await core.ok("browser", Call(name), url=site.add("/other", article("Other.")))
    assert "other conversations needed its tab" in (await core.ok("browser", Call("a"))).text
    assert core.services.chrome.closes_in() > chrome.INPUT_IDLE_S - 60
    await core.services.chrome.free_memory()
    assert "memory limit" in (await core.ok("browser", Call("d"))).text
    assert "Paid." in (await visitor.go_on({"click": "Send"})).text
    assert site.hits("/pay")[0].body == b"to=Ann"
    assert core.services.chrome.closes_in() <= 300


async def test_text_that_fits_several_controls_is_refused_with_references(visitor):
    refused = await visitor.open(rows("Ann", "Bob"), {"click": "Delete"})
    assert "0/1 done" in refused.text and "deleted" not in refused.text
    bob = visitor.reference(refused, 'button "Delete" in "Bob"')
    assert (await visitor.go_on({"click": bob})).text.endswith("deleted Bob")
    first = await visitor.open(rows("Ann", "Bob"), {"click": "td button"})
    assert first.text.endswith("deleted Ann") and "matched 2 elements" in first.text


async def test_namesakes_that_are_no_rivals(visitor, site):
    site.add("/help", article("Helped."))
    page = f"<h1>Save</h1><button {PRESS}>Save</button><a href=/help>Help</a><a href=/help>Help</a>"
    assert (await visitor.open(page, {"click": "Save"})).data["title"] == "pressed"
    assert "Helped." in (await visitor.go_on({"click": "Help"})).text


async def test_a_namesake_in_a_frame_is_a_rival(visitor, site):
    site.add("/frame", rows("Bob"))
    result = await visitor.open(rows("Ann") + "<iframe src=/frame></iframe>", {"click": "Delete"})
    assert "fits 2 things" in result.text and "deleted" not in result.text


async def test_a_reference_does_not_follow_its_element_to_another_record(visitor):
    shift = "<button onclick=\"document.querySelectorAll('td:first-child').forEach((c, n) => c.textContent = ['Bob', 'Cy'][n])\">Next</button>"
    seen = await visitor.open(rows("Ann", "Bob") + shift, action="snapshot")
    ann = visitor.reference(seen, 'button "Delete"')
    result = await visitor.go_on({"click": "Next"}, {"click": ann})
    assert 'was "Ann" and is now "Bob"' in result.text and "deleted" not in result.text


async def test_a_step_without_effect_is_not_done(visitor):
    into = {"type": {"selector": "F", "text": "12345"}}
    for page, step, why in [
        ("<input aria-label=F value=0 onkeydown='return false'>", into, 'holds "0"'),
        ("<input aria-label=F maxlength=3>", into, 'holds "123"'),
        ("<input aria-label=F type=password maxlength=3>", into, "holds something else"),
        ("<input aria-label=F>", {"type": {"selector": "F", "text": "a\nb"}}, "one line"),
        ("<p>Text</p>", {"type": {"text": "x"}}, "no text field has the focus"),
        ("<input aria-label=F type=checkbox onclick='return false'>", {"check": "F"}, "still off"),
        ("<input aria-label=F type=checkbox onclick='return false'>", {"click": "F"}, "not let it"),
        (
            "<select aria-label=F onchange='selectedIndex=0'><option>A<option>B</select>",
            {"select": {"selector": "F", "value": "B"}},
            'set it to "A"',
        ),
        ("<button onclick='confirm(`Sure?`)'>F</button>", {"click": "F"}, "was told no"),
        (
            "<p style='user-select:none'>F</p>",
            {"drag": {"selector": "F", "to": {"x": 50}}},
            "nothing on the page changed",
        ),
        ("<p>F</p>", {"go": "forward"}, "no page to go forward"),
        ("<p>F</p>", {"scroll": 300}, "at its end"),
        ("<p>F</p>", {"dialog": "accept"}, "no dialog opened"),
        ("<p>F</p>", {"tab": 2}, "only tab 1"),
    ]:
        result = await visitor.open(page, step)
        assert "0/1 done" in result.text and why in result.text, result.text


async def test_a_reworded_text_and_an_idle_click_are_done_but_remarked_on(visitor):
    mask = "<input aria-label=Phone oninput=\"value = value.replace(/^(\\d{3})(\\d)/, '$1-$2')\"><p>Dull</p>"
    steps = {"click": "Dull"}, {"type": {"selector": "Phone", "text": "5551234"}}
    result = await visitor.open(mask, *steps)
    assert "2/2 done" in result.text and 'holds "555-1234"' in result.text
    assert '"Dull" changed nothing' in result.text


async def test_steps_that_ran_are_reported_though_the_look_fails(visitor):
    result = await visitor.open(rows("Ann"), {"click": "Delete"}, js="nope.x")
    assert result.is_error and "1/1 done" in result.text and "ReferenceError" in result.text


async def test_an_argument_that_the_action_cannot_use_is_named(visitor):
    given = {"query": "x", "out": "a.png", "wait_until": "#a"}
    result = await visitor.open("<p>Text</p>", action="html", **given)
    assert all(f"{name} was not used" in result.text for name in given)


@pytest.mark.parametrize(
    "step",
    [
        {"click": {"selector": "button", "text": "Save"}},
        {"click": "Save", "selector": "#other"},
        {"click": {"selector": "a", "x": 3}},
        {"wait": {"ms": 5, "selector": "#a"}},
        {"go": "back", "timeout": 5},
        {"type": {"selector": "#a", "text": "x", "value": "y"}},
        {"drag": {"selector": "a", "to": {"x": 1, "z": 2}}},
        {"dialog": {"value": "dismiss", "text": "x"}},
    ],
)
def test_no_argument_of_a_step_is_ignored(step):
    with pytest.raises(UsageError, match="Write it as"):
        parse_steps([step])
