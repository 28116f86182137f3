"""The steps beyond a plain form, with real input in real Chromium."""

from tests.support.sites import article
from websift_tray.browser.steps.kinds import KINDS

LOG = "<p id=log></p>"


def typing(target, text, **more):
    return {"type": {"selector": target, "text": text, **more}}


def is_done(result):
    return all(step["ok"] for step in result.data["actions"]) and not result.is_error


async def test_clicks_by_point_count_button_and_modifier(visitor):
    page = f"""<canvas id=c width=200 height=100 style='margin:1200px 30px'></canvas>{LOG}<script>
    for (const type of ['click', 'dblclick', 'contextmenu']) c.addEventListener(type, e => log.append(`${{type}} ${{e.offsetX}},${{e.offsetY}}${{e.shiftKey ? ' shift' : ''}};`))</script>"""
    result = await visitor.open(
        page,
        {"click": {"selector": "#c", "x": 10, "y": 20, "modifiers": ["Shift"]}},
        {"click": {"selector": "#c", "count": 2}},
        {"click": {"selector": "#c", "button": "right"}},
        {"click": {"selector": "#c", "x": 500, "y": 20}},
    )
    assert (
        result.data["text"]
        == "click 10,20 shift;click 100,50;click 100,50;dblclick 100,50;contextmenu 100,50;"
    )
    assert "3/4 done" in result.text and "200 by 100" in result.text


async def test_a_hover_menu_and_a_spaced_chinese_label(visitor):
    page = f"<style>li ul{{display:none}}li:hover ul{{display:block}}</style><ul><li><a href=/x>Products</a><ul><li><button onclick=log.append('saved')>保 存</button></ul></ul>{LOG}"
    assert (await visitor.open(page, {"hover": "Products"}, {"click": "保存"})).text.endswith(
        "saved"
    )


async def test_the_pointer_does_not_stay_for_a_new_url(visitor):
    page = "<style>b{display:none}p:hover b{display:inline}</style><p>Menu <b>open</b></p>"
    assert (await visitor.open(page, {"hover": "p"})).data["text"] == "Menu open"
    assert (await visitor.open(page, wait_ms=300)).data["text"] == "Menu"


async def test_drags_by_mouse_and_native(visitor):
    page = f"""<p draggable=true ondragstart="event.dataTransfer.setData('text', 'card 7')">Card</p>
    <p ondragover='return false' ondrop="log.append(event.dataTransfer.getData('text'))" style=margin-top:1500px>Bin</p>
    <p id=k style=user-select:none onmousedown="x = event.clientX; onmouseup = e => log.append(` moved ${{e.clientX - x}}`)">Knob</p>{LOG}"""
    steps = (
        {"drag": {"selector": "Card", "to": "Bin"}},
        {"drag": {"selector": "Knob", "to": {"x": 80}}},
    )
    result = await visitor.open(page, *steps)
    assert is_done(result) and result.text.endswith("card 7 moved 80")


async def test_typing_replaces_appends_or_goes_in_at_the_caret(visitor):
    await visitor.open(
        "<input id=f aria-label=Name value=old><input id=m type=email aria-label=Mail value=ann>"
    )
    steps = (
        typing("Name", "ac"),
        {"press": "Left"},
        {"type": {"text": "b"}},
        typing("Name", "d!", append=True),
    )
    assert is_done(await visitor.go_on(*steps, typing("Mail", "@a.test", append=True)))
    assert await visitor.value("[f.value, m.value]") == ["abcd!", "ann@a.test"]
    assert is_done(
        await visitor.go_on({"press": {"key": "Backspace", "times": 5}}, typing("Name", ""))
    )
    assert await visitor.value("[f.value, m.value]") == ["", "ann@a"]


async def test_typing_sends_no_hidden_key(visitor):
    page = f"<input aria-label=Shell value=x onkeydown='log.append(event.key)'>{LOG}"
    assert (await visitor.open(page, typing("Shell", "ls"))).data["text"] == "ls"


async def test_a_terminal_gets_only_the_typed_keys(visitor):
    page = f"<div style=height:80px onclick=t.focus()><textarea id=t aria-label='Terminal input' style=opacity:0 onkeydown='log.append(event.key); return false'></textarea></div>{LOG}"
    result = await visitor.open(page, typing("Terminal input", "ls"))
    assert is_done(result) and result.data["text"] == "ls" and "cannot be read back" in result.text


async def test_a_code_goes_into_one_box_for_each_digit(visitor):
    page = "<div>" + "<input maxlength=1 oninput='this.nextSibling?.focus()'>" * 4 + "</div>"
    assert is_done(await visitor.open(page, typing("input", "1234")))


async def test_editors_take_exact_text(visitor):
    page = """<div style=position:relative onclick=t.focus()><textarea id=t aria-label=Code style="position:absolute;width:2px;height:14px;opacity:0">old</textarea>
    <pre style="position:relative;margin:0;height:60px">old</pre></div><div id=r contenteditable aria-label=Post>old</div>"""
    assert is_done(
        await visitor.open(page, typing("Code", "if a:\n  b"), typing("Post", "one\ntwo"))
    )
    assert await visitor.value("[t.value, r.innerText]") == ["if a:\n  b", "one\ntwo"]


async def test_a_field_under_its_own_placeholder_is_not_covered_but_one_under_a_mask_is(visitor):
    page = """<div style="position:relative;width:200px" onclick="o.hidden = false"><input role=combobox readonly aria-label=Status>
    <div id=v style="position:absolute;inset:0">Choose</div></div><p>Paid</p>
    <ul id=o hidden onclick="v.textContent = event.target.textContent; hidden = true"><li>Open<li>Paid</ul>"""
    assert is_done(await visitor.open(page, {"select": {"selector": "Status", "value": "Paid"}}))
    assert await visitor.value("v.textContent") == "Paid"
    missing = await visitor.go_on({"select": {"selector": "Status", "value": "Lost"}})
    assert 'no option "Lost"; it shows Open, Paid' in missing.text
    mask = "<div style=position:relative><input aria-label=A><input><div style='position:absolute;inset:0'>Saving</div></div>"
    assert "covered by" in (await visitor.open(mask, typing("A", "x") | {"timeout": 200})).text


async def test_several_values_and_checkboxes_that_are_set(visitor):
    page = """<select id=s multiple aria-label=Days><option selected>Mon<option>Tue<option>Wed</select>
    <label><input id=a type=checkbox checked>Wrap</label><label><input id=b type=checkbox checked hidden>Card</label>"""
    steps = {"check": "Wrap"}, {"check": {"selector": "Card", "value": False}}
    assert is_done(
        await visitor.open(
            page, {"select": {"selector": "Days", "value": ["Tue", "Wed"]}}, *steps, *steps
        )
    )
    assert await visitor.value(
        "[[...s.selectedOptions].map(o => o.text), a.checked, b.checked]"
    ) == [["Tue", "Wed"], True, False]
    assert 'turned "Wrap" off' in (await visitor.go_on({"click": "Wrap"})).text


async def test_dialogs_get_the_answers_given_before(visitor):
    page = f"<button onclick=\"log.append(confirm('Erase?'), prompt('Name?'), confirm('Again?'))\">Ask</button>{LOG}"
    answers = {"dialog": "accept"}, {"dialog": {"text": "Ann"}}, {"dialog": "dismiss"}
    result = await visitor.open(page, *answers, {"click": "Ask"})
    assert is_done(result) and result.text.endswith("trueAnnfalse")
    await visitor.go_on({"dialog": "accept"})
    assert (await visitor.go_on({"click": "Ask"})).text.endswith("falsenullfalse"), (
        "no answer outlives its call"
    )


async def test_history_and_tabs(site, visitor):
    site.add("/next", article("Second page. <a href=/new target=_blank>Open</a>"))
    site.add("/new", article("Third page."))
    assert (
        "First page"
        in (
            await visitor.open(
                "First page <a href=/next>Next</a>", {"click": "Next"}, {"go": "back"}
            )
        ).text
    )
    opened = await visitor.go_on({"go": "forward"}, {"click": "Open"})
    assert (
        "Third page." in opened.text
        and "Tabs: 1 http://site.test/next, 2 (this one)" in opened.text
    )
    back = await visitor.go_on({"tab": 1}, {"go": "reload"})
    assert is_done(back) and "Second page." in back.text
    assert "Third page." in (await visitor.go_on({"tab": 2})).text


async def test_a_named_list_scrolls_and_a_wait_sees_something_go(visitor):
    page = f"""<div id=list style='height:80px;overflow:auto' onscroll="log.textContent = scrollTop; setTimeout(() => busy.remove(), 2500)">
    <div style=height:900px>rows</div></div>{LOG}<p id=busy>Working</p><div style=height:3000px></div>"""
    result = await visitor.open(
        page, {"scroll": {"selector": "#list", "pixels": 300}}, {"wait_gone": "Working"}
    )
    assert is_done(result) and result.data["text"].split() == ["rows", "300"]


def test_the_manual_has_a_row_for_every_step(pytestconfig):
    manual = (pytestconfig.rootpath / "docs/browser.md").read_text(encoding="utf-8")
    first_cells = "".join(line.split("|")[1] for line in manual.splitlines() if line[:1] == "|")
    assert [name for name in KINDS if f"`{name}`" not in first_cells] == []


async def test_every_tab_draws_at_full_speed(core, site, visitor):
    """Menus and dialogs open frame by frame. A starved tab draws one frame a second."""
    frames = "new Promise(done => { let n = 0; (function draw() { ++n > 60 ? done(n) : requestAnimationFrame(draw) })() })"
    await visitor.open("<p>First</p>")
    for name in "ab":
        await core.ok("browser", url=site.add(f"/{name}", article("Other."), f"{name}.site.test"))
    await visitor.open("<p>Second</p>")
    assert await visitor.value(frames) == 61
