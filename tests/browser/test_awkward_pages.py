"""Pages on which a step could do the wrong thing and still report success."""

from tests.support.sites import article

PRESS = "<button onclick='this.after(`was pressed`)'>Press</button>"


async def test_a_frame_under_an_overlay_is_not_clicked_through(core, site):
    site.add("/frame", PRESS)
    cover = "<div style='position:fixed;inset:0' onclick='document.title=1'>Subscribe</div>"
    url = site.add("/", article("<iframe src=/frame></iframe>", tail=cover))
    result = await core.ok("browser", url=url, actions=[{"click": "Press"}])
    assert 'covered by <div> "Subscribe"' in result.text and result.data["title"] != "1"


async def test_a_click_lands_in_a_scaled_frame(core, site):
    site.add("/frame", f"<div style='height:300px'></div>{PRESS}")
    url = site.add("/", article("<iframe src=/frame height=400 style='scale:.5'></iframe>"))
    assert "was pressed" in (await core.ok("browser", url=url, actions=[{"click": "Press"}])).text


async def test_a_dialogs_button_wins_over_its_namesake_behind(core, site):
    page = f"<button onclick='ask.showModal()'>Press</button><dialog id=ask>{PRESS}</dialog>"
    result = await core.ok("browser", url=site.add("/", page), actions=[{"click": "Press"}] * 2)
    assert "was pressed" in result.text


async def test_controls_get_the_names_that_a_person_sees(core, site):
    page = """<label><b>*</b> Email <input></label><input id=city>
    <i id=a>First</i><i id=b>name</i><input aria-labelledby="a b">
    <button aria-label=Remove>&times;</button>
    <button><svg width=9 height=9><title>Close</title></svg></button>"""
    listed = (await core.ok("browser", url=site.add("/", page), action="elements")).data["text"]
    assert listed.split('"')[1::2] == ["Email", "city", "First name", "Remove", "Close"]


async def test_a_form_says_why_it_was_not_sent_and_typing_ticks_no_box(core, site):
    page = """<form><label>Name <input required></label>
    <label><input type=checkbox id=box>Agree</label><button>Send</button></form>"""
    unsent = await core.ok("browser", url=site.add("/", page), actions=[{"click": "Send"}])
    assert "0/1 done" in unsent.text and 'field "Name" is not valid' in unsent.text
    steps = [{"type": {"selector": "Agree", "text": "no"}}]
    result = await core.ok("browser", actions=steps, js="box.checked")
    assert "not a text field" in result.text
    assert result.data["value"] is False


async def test_a_dead_link_is_named_and_the_next_call_goes_back(core, site):
    url = site.add("/", article("<a href=http://gone.test/>Away</a>"))
    failed = await core.error("browser", url=url, actions=[{"click": "Away"}])
    assert "gone.test could not be reached" in failed and "chrome-error" not in failed
    back = await core.ok("browser")
    assert "Away" in back.text and "loaded anew" in back.text


async def test_a_document_that_a_script_left_open_does_not_hold_the_call(core, site):
    page = "<button onclick='window.open().document.write(`Receipt 7`)'>Print</button>"
    result = await core.ok("browser", url=site.add("/", page), actions=[{"click": "Print"}])
    assert "Receipt 7" in result.text and result.data["seconds"] < 15


async def test_text_around_shadow_roots_is_as_it_is_drawn(core, site):
    page = """<table><tr><td>Pier<td><x-a></x-a></table>
    <div style='visibility:hidden'>unseen<x-a></x-a></div>
    <details><summary>More</summary>folded<x-a></x-a></details><script>
    for (const a of document.querySelectorAll('x-a')) a.attachShadow({mode: 'open'}).append('four')
    </script>"""
    text = (await core.ok("browser", url=site.add("/", page))).data["text"]
    assert "Pier\tfour" in text and text.split() == ["Pier", "four", "More"]
