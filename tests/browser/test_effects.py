"""A step reports what it did: its input lands on its target or nowhere, and is read back."""

import pytest

from tests.browser.test_acting import is_done, typing

UNSEEN = "position:absolute;width:1px;height:1px;overflow:hidden;clip-path:inset(50%)"
DOCUMENT = "<div id=d contenteditable><h2>Minutes</h2><p>The budget is fixed.</p><p>A budget cut.</p></div>"


def effects(result):
    return [step["effect"] for step in result.data["actions"]]


async def test_each_step_tells_its_effect(visitor):
    page = (
        "<button onclick=o.append('x')>Add</button><button>Idle</button><canvas></canvas><p id=o>"
    )
    steps = {"click": "Add"}, {"click": "Idle"}, {"press": "F7"}, {"click": "canvas"}
    result = await visitor.open(page, *steps, {"click": {"selector": "Nil", "timeout_ms": 0}})
    assert effects(result) == ["seen", "none", "none", "unknown", "none"]
    assert "F7 changed nothing" in result.text


async def test_a_press_that_would_miss_never_reaches_the_page(visitor):
    page = """<div style="position:relative;width:400px;height:200px;overflow:hidden" onscroll="scrollLeft=0"
    onpointerdown="hits.push(event.target.localName)" onclick="hits.push(event.target.localName,event.type)">
    <button style="position:absolute;left:900px">Far</button></div><script>hits=[]</script>"""
    result = await visitor.open(page, {"click": "Far"})
    assert "div" not in await visitor.value("hits")
    assert is_done(result) == ("click" in await visitor.value("hits"))


async def test_a_button_that_is_pushed_away_while_pressed_is_pressed_again(visitor):
    page = """<input aria-label=Name onblur="m.hidden=false"><p id=m hidden style=height:90px>Taken</p>
    <p><button onclick=saved++>Save</button><script>saved=0</script>"""
    assert is_done(await visitor.open(page, typing("Name", "Ann"), {"click": "Save"}))
    assert await visitor.value("saved") == 1


async def test_keys_stop_when_the_focus_is_taken_away(visitor):
    page = (
        "<input aria-label=Name oninput='if(value.length==2)b.focus()'><input id=b aria-label=Chat>"
    )
    result = await visitor.open(page, typing("Name", "Annabel"))
    assert 'the focus moved to "Chat"' in result.text and await visitor.value("b.value") == ""


async def test_a_drop_is_not_made_on_what_covers_its_goal(visitor):
    page = """<div draggable=true>Report</div><div style=position:relative><p id=a>Archive</p>
    <div style="position:absolute;inset:0;background:red">Bin</div></div>
    <script>dropped=0;ondragover=e=>e.preventDefault();ondrop=()=>dropped++</script>"""
    result = await visitor.open(page, {"drag": {"selector": "Report", "to": "#a"}})
    assert 'covered by <div> "Bin"' in result.text and not await visitor.value("dropped")


@pytest.mark.parametrize("send", [{"click": "Save"}, {"press": "Enter"}])
async def test_a_field_that_lost_its_text_stops_the_sending_once(visitor, send):
    page = """<form onsubmit="event.preventDefault();sent++"><input aria-label=City id=c>
    <input aria-label=Land oninput="c.value=''"><button>Save</button></form><script>sent=0</script>"""
    result = await visitor.open(page, typing("City", "Oslo"), typing("Land", "Peru"), send)
    assert 'the field "City" holds "" and not "Oslo"' in result.text and not await visitor.value(
        "sent"
    )
    assert is_done(await visitor.go_on(send)) and await visitor.value("sent") == 1


@pytest.mark.parametrize(
    ("typed", "kept"), [("1000", "1,000.00"), ("2027-04-05", "Apr 5, 2027"), ("ann", "ANN")]
)
async def test_the_same_value_in_the_fields_own_form_stops_nothing(visitor, typed, kept):
    page = f"<input aria-label=Value onblur=\"value='{kept}'\"><button onclick=sent=1>Save</button>"
    assert is_done(await visitor.open(page, typing("Value", typed), {"click": "Save"}))
    assert await visitor.value("sent") == 1


async def test_a_date_that_needs_enter_gets_it_without_sending_the_form(visitor):
    page = """<form onsubmit="event.preventDefault();sent.push(d.value)"><input id=d aria-label=Date
    onkeydown="if(event.key=='Enter')kept=value" onblur="value=kept"><button>Save</button></form>
    <script>kept='';sent=[]</script>"""
    assert is_done(await visitor.open(page, typing("Date", "2027-04-05"), {"click": "Save"}))
    assert await visitor.value("sent") == ["2027-04-05"]


async def test_the_last_field_is_committed_and_keeps_the_focus(visitor):
    await visitor.open("<input id=f aria-label=Name onchange=kept=value>", typing("Name", "Ann"))
    assert await visitor.value("[kept, document.activeElement.id]") == ["Ann", "f"]


async def test_a_field_that_drops_its_text_when_left_is_ready_for_enter(visitor):
    result = await visitor.open(
        "<input id=f aria-label=Find onblur=value=''>", typing("Find", "tide")
    )
    assert effects(result) == ["unknown"] and await visitor.value("f.value") == "tide"


@pytest.mark.parametrize(("most", "goal", "by_script"), [(50, 25, False), (9000, 7000, True)])
async def test_a_slider_ends_with_a_real_key(visitor, most, goal, by_script):
    page = f"<input type=range aria-label=Top max={most} value=10 onkeyup=kept=value>"
    result = await visitor.open(page, typing("Top", str(goal)))
    assert (
        await visitor.value("kept") == str(goal) and ("set by script" in result.text) == by_script
    )


async def test_our_own_panel_does_not_block_the_next_field(visitor):
    page = """<p><input aria-label=Start onfocus=p.hidden=false></p><div id=p hidden style="position:absolute;
    width:300px;height:200px;background:#eee">Su Mo</div><p><input id=s aria-label=Seats>
    <script>onmousedown=e=>{if(e.target.localName!='input')p.hidden=true}</script>"""
    assert is_done(await visitor.open(page, typing("Start", "soon"), typing("Seats", "3")))


async def test_typing_over_a_paragraph_or_chosen_words_keeps_the_rest(visitor):
    assert is_done(await visitor.open(DOCUMENT, typing("A budget cut.", "Changed.")))
    chosen = {"highlight": {"selector": "#d", "text": "budget"}}
    assert is_done(await visitor.go_on(chosen, {"type": {"text": "date"}}))
    assert (
        await visitor.value("d.innerText")
    ).split() == "Minutes The date is fixed. Changed.".split()
    assert "has those words 2 times" in (await visitor.open(DOCUMENT, chosen)).text


async def test_typing_at_a_cell_edits_that_cell_or_nothing(visitor):
    page = """<table><tr><th>Name<th>Qty<th>Note<tr><td>Bob<td id=q ondblclick="contentEditable=true;focus()"
    onkeydown="if(event.key=='Enter')contentEditable=false">37<td><input id=n value=fragile><td>Fixed</table>"""
    assert is_done(await visitor.open(page, typing("37", "55")))
    assert "opened no field" in (await visitor.go_on(typing("Fixed", "1"))).text
    assert await visitor.value("[q.innerText.trim(), n.value]") == ["55", "fragile"]


async def test_a_date_in_parts_is_typed_by_their_names(visitor):
    parts = (
        f"<span role=spinbutton contenteditable aria-label={n}>0</span>"
        for n in ("day", "month", "year")
    )
    page = f"""<div id=g>{"/".join(parts)}</div><script>for(const s of g.children){{let t='';
    s.onbeforeinput=e=>{{e.preventDefault();s.ariaValueNow=s.textContent=t+=e.data}}}}</script>"""
    assert is_done(await visitor.open(page, typing("day", "2027-04-05")))
    assert await visitor.value("g.innerText") == "05/04/2027"


async def test_select_sets_a_list_of_many(visitor):
    options = "".join(f"<li><label><input type=checkbox value={n} {'checked' * (n != 'Urgent')}>{n}</label>" for n in ("Urgent", "Secret", "Old"))  # fmt: skip
    page = f"""<div style="width:300px;border:1px solid"><span id=t></span><input readonly aria-label=Tags onclick=l.hidden=false
    style=width:60px></div><ul id=l hidden style=position:absolute onchange=draw()>{options}</ul><script>
    draw=()=>t.innerHTML=[...l.querySelectorAll(':checked')].map(x=>`<b style=background:#eee>${{x.value}}<i style="display:inline-block;
    width:9px;height:9px" onclick="l.querySelector('[value=${{x.value}}]').checked=false;draw()"></i></b>`).join(' ');draw()</script>"""
    result = await visitor.open(
        page, {"select": {"selector": "Tags", "value": ["Urgent", "Secret"]}}
    )
    assert await visitor.value("t.innerText") == "Urgent Secret" and "removed: Old" in result.text


async def test_a_click_on_an_option_chooses_it(visitor):
    page = "<select id=s aria-label=Pay><option>per year<option value=h>per hour</select>"
    assert (
        is_done(await visitor.open(page, {"click": "per hour"}))
        and await visitor.value("s.value") == "h"
    )


@pytest.mark.parametrize("action", ["text", "snapshot"])
async def test_a_grid_reads_as_it_is_shown(visitor, action):
    def part(left, cells):
        rows = (
            f"<div role=row aria-rowindex={n + 1} style='position:absolute;left:{left}px;top:{n * 30}px'><span role=gridcell>{cell}</span></div>"
            for n, cell in reversed(list(enumerate(cells)))
        )
        return f"<div role=rowgroup>{''.join(rows)}</div>"

    page = f"<div role=grid aria-rowcount=200 style=position:relative>{part(90, ['Ann', 'Bob'])}{part(0, [1001, 1002])}</div>"
    page += "<canvas style=margin-top:90px><table><tr><td>Lima<td>18</table></canvas>"
    result = await visitor.open(page, action=action)
    rows = [line.replace("|", " ").split() for line in result.data["text"].splitlines()]
    assert [row for row in rows if len(row) == 2] == [
        ["1001", "Ann"],
        ["1002", "Bob"],
        ["Lima", "18"],
    ]
    assert "shows 2 of 200 rows" in result.text


async def test_a_snapshot_has_icon_values_and_wrapped_boxes_but_no_unseen_copy(visitor):
    page = f"""<label><span style='{UNSEEN}'><input type=checkbox checked></span>Include tax</label>
    <table><tr><td>Tern<td><span title=inactive style=display:inline-block;width:9px;height:9px></span></table>
    <div aria-hidden=true style='{UNSEEN}'><button>Chat</button></div><button data-tooltip=Chat onclick=this.remove()></button>"""
    text = (await visitor.open(page, action="snapshot")).text
    assert 'checkbox "Include tax" checked' in text and 'icon "inactive"' in text
    assert is_done(await visitor.go_on({"click": "Chat"}))


async def test_scrolling_sideways_and_a_page_wider_than_its_viewport(visitor):
    page = "<meta name=viewport content=width=device-width><div id=w style=width:620px;overflow:auto><p style=width:2000px>Wide"
    phone = {"viewport": {"width": 375, "height": 667, "mobile": True}}
    result = await visitor.open(page, {"scroll": {"selector": "#w", "x": 500}}, phone)
    assert "628 px wide, but the viewport only 375" in result.text
    assert await visitor.value("w.scrollLeft") == 500


async def test_a_failed_requests_reply_comes_without_its_secrets(visitor, site):
    body = '{"error": "customer_id is required", "code": 7, "password": "tide pass", "access_token": "abc123XYZ"}'
    site.pages["/api"] = lambda h: h.reply(body, 422, "application/json")
    page = "<button onclick=\"fetch('/api',{method:'POST'})\">Order</button>"
    text = (await visitor.open(page, {"click": "Order"}, action="network", query="api")).text
    assert 'customer_id is required", "code": 7' in text
    assert "tide" not in text and "abc123" not in text


@pytest.mark.parametrize("is_own", [True, False])
async def test_an_early_error_outlasts_chatter_or_its_loss_is_named(visitor, site, is_own):
    page = "<script>console.error('early')</script><script>for(let n=0;n<1200;n++)console.log('tick')</script>Hi"
    host = site.address if is_own else "site.test"
    text = (await visitor.open(page, action="console", host=host)).text
    assert ("error: early" in text) == is_own and "no longer keeps" in text


async def test_an_empty_shell_is_not_a_finished_page(visitor, core):
    core.set(pageWaitMs=3000)
    page = "<b>Menu</b><div class=skeleton style=height:90px></div><script></script>"
    assert "still shows that it is loading" in (await visitor.open(page, action="snapshot")).text


@pytest.mark.parametrize("target", ["#f", "#native"])
async def test_an_option_that_is_only_lit_up_is_not_taken_for_chosen(visitor, target):
    page = f"""<select id=native style="{UNSEEN}"><option><option>Ohio</select><div style=position:relative>
    <div><span id=shown></span><input id=f role=combobox readonly onclick="l.hidden=false"></div>
    <div id=l role=listbox aria-live=polite hidden style=position:absolute
    onclick="shown.textContent=event.target.textContent;l.hidden=true">
    <p role=option aria-selected=true>Ohio<p role=option>Utah</div></div>"""
    assert is_done(await visitor.open(page, {"select": {"selector": target, "value": "Ohio"}}))
    assert await visitor.value("shown.textContent") == "Ohio"


async def test_typing_into_an_editor_replaces_only_what_was_highlighted(visitor):
    marking = {"highlight": {"selector": "#d", "text": "fixed"}}
    result = await visitor.open(DOCUMENT, marking, typing("#d", "open"))
    assert is_done(result) and "Only the highlighted words" in result.text
    assert await visitor.value("d.textContent") == "MinutesThe budget is open.A budget cut."


async def test_a_slider_that_takes_no_keys_is_set_on_its_rail(visitor):
    page = """<div style="width:400px;height:12px;position:relative" onclick="s.ariaValueNow=Math.round(
    (event.clientX-this.getBoundingClientRect().x)/4)"><div id=s role=slider tabindex=0 aria-valuenow=0
    style=width:12px;height:12px></div></div>"""
    assert is_done(await visitor.open(page, typing("#s", "40")))
    assert await visitor.value("s.ariaValueNow") == "40"
