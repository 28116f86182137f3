"""Tasks on which a browser tool is apt to report a step as done that was not.

Each solver is the plain first try: the steps that the tool's definition suggests, and no way round.
"""

import json
import os
import re
import shutil
import time
from contextlib import contextmanager
from pathlib import Path

from tests.support.sites import free_port
from tests.webapps.agent import Task, check, click, select, type_in
from tests.webapps.real_apps import serving, sql
from tests.webapps.widgets import FolderSite

PAGES = Path(__file__).with_name("hard_pages")
NODE_PACKAGES = """vue ag-grid-community@32 handsontable@14 tabulator-tables@6 tdesign-vue-next naive-ui
    @shoelace-style/shoelace @wangeditor/editor tinymce ckeditor5 fullcalendar@6 flatpickr
    @xterm/xterm leaflet vite@6"""
SENTENCE = "The launch is on Friday and the budget is fixed."
VITE_CONFIG = """export default {plugins: [{name: "api", configureServer(server) {
  server.middlewares.use("/api/orders", (asked, reply) => {
    reply.writeHead(422, {"Content-Type": "application/json"});
    reply.end('{"error": "customer_id is required", "token": "s3cr3t-Value-123456"}');
  })}}]}"""


def highlight(target, text):
    return {"highlight": {"selector": target, "text": text}}


def plain(html):
    return re.sub(r"\n| data-[\w-]+=\"[^\"]*\"", "", html)


def grid_sorted(a):
    shown = a.do(click("Stock"), action="text")
    return re.findall(r"Boat \d+\s+(\d+)", shown)[:3]


def grid_far_cell(a):
    grid = a.ref("scrollable")
    a.do({"scroll": {"selector": grid, "x": 3000}}, query="M15")
    a.do({"scroll": {"selector": grid, "pixels": 186 * 42}}, query="1187")
    return a.read(r"1187 .*\b(v\d+x15)\b")


def tabulator_edit(a):
    empty = a.ref(r"cell\]", after="Tern")
    a.do(select("medium", "large"), type_in(empty, "new"))


def tdesign_form(a):
    a.do(
        type_in("名称", "年会"),
        select("标签", ["紧急", "保密"]),
        select("部门", "财务"),
        type_in("日期", "2027-04-05"),
        type_in("人数", "12"),
        check("通知"),
        check("现场"),
        type_in("进度", "40"),
        type_in("备注", "带电脑"),
        click("提交"),
    )


def naive_form(a):
    a.do(
        type_in("Guest", "Ann"),
        type_in("Start", "2027-04-05"),
        type_in("Seats", "3"),
        select("Deck", "Lower"),
        check("Meals"),
        check("I agree"),
        click("Book"),
    )


def shoelace_form(a):
    a.do(
        type_in("Name", "Ann"),
        select("Sails", ["Jib", "Genoa"]),
        type_in("Amount", "2"),
        select("Colour", "Blue"),
        type_in("Remarks", "Soon"),
        type_in("Weight", "9"),
        check("Gift"),
        check("Pick up"),
        click("Order"),
    )


def terminal_log(a):
    terminal = a.ref("terminal")
    a.do(type_in(terminal, "log\n"))
    a.do({"scroll": {"selector": terminal, "pixels": -400}}, query="ERROR")
    return a.read(r"ERROR (.*)")


def switch_layer(a):
    a.do(click("Layers"))
    a.do(check("Zones"))


def library_tasks(site):
    def on(page, name, solve, *, reports=None, answer=None):
        def run(a):
            a.open(f"{site.url}/{page}.html")
            return solve(a)

        def judge(given):
            return (reports is None or site.reported(reports)) and answer in (None, given)

        return Task(f"{page}: {name}", run, judge, prepare=site.seen.clear)

    def steps(*each):
        return lambda a: a.do(*each)

    def in_editor(*after, words):
        return lambda a: a.do(highlight(a.ref("editor"), words), *after)

    def document(changed):
        whole = f"<h2>Minutes</h2><p>{SENTENCE}</p><p>Second point.</p>"
        return lambda html: plain(html) == whole.replace(*changed)

    crew = [["Ann Lee", 29, True], ["Bob Roy", 37, False], ["Dev Reed", 44, True]]
    tdesign = {"name": "年会", "unit": "财务", "day": "2027-04-05", "count": 12, "tell": True}
    tdesign |= {"way": "现场", "done": 40, "note": "带电脑", "tags": ["保密", "紧急"]}
    naive = {"guest": "Ann", "start": "2027-04-05", "seats": 3, "deck": "Lower"}
    order = (
        "amount=2 colour=blue delivery=pickup gift=on name=Ann remarks=Soon sails=genoa sails=jib"
    )
    lowest = [str(n) for n in sorted((n * 37 + 74) % 211 + 5 for n in range(200))[:3]]
    bold = ("budget", "<strong>budget</strong>")
    return [
        on("ag_grid", "sort and read", grid_sorted, answer=lowest),
        on("ag_grid", "edit a number", steps(type_in("116", "55")), reports=["Boat 2", "stock", 55]),
        on("ag_grid", "a far cell", grid_far_cell, answer="v187x15"),
        on("handsontable", "edit", steps(type_in("37", "55")), reports=[crew[0], ["Bob Roy", 55, False], crew[2]]),
        on("handsontable", "Chinese", steps(type_in("Dev Reed", "张三")), reports=[*crew[:2], ["张三", 44, True]]),
        on("tabulator", "edit", tabulator_edit, reports=lambda rows: rows[1] == {"name": "Tern", "size": "large", "note": "new"}),
        on("tabulator", "delete", lambda a: a.do(click(a.ref("icon", after="Skua"))), reports=lambda rows: [r["name"] for r in rows] == ["Gull", "Tern"]),
        on("tdesign", "a date", steps(type_in("日期", "2027-04-05"), click("提交")), reports=lambda f: f["day"] == "2027-04-05"),
        on("tdesign", "form", tdesign_form, reports=lambda f: f | {"tags": sorted(f["tags"])} == tdesign),
        on("naive", "form", naive_form, reports=naive | {"meals": True, "agreed": True}),
        on("shoelace", "form", shoelace_form, reports=[*order.split(), "weight=9"]),
        on("wang", "embolden", lambda a: in_editor(click(a.ref('button "粗体"')), click("保存"), words="Second point.")(a), reports=document(("Second point.", "<strong>Second point.</strong>"))),
        on("tinymce", "embolden", in_editor(click("Bold"), click("Save"), words="budget"), reports=document(bold)),
        on("tinymce", "fill by label", steps(type_in("Body", "All new."), click("Save")), reports=lambda html: re.sub("<.*?>", "", html) == "All new."),
        on("ckeditor", "one paragraph", steps(type_in("Second point.", "Changed."), click("Save")), reports=document(("Second point.", "Changed."))),
        on("ckeditor", "one word", in_editor({"type": {"text": "Monday"}}, click("Save"), words="Friday"), reports=document(("Friday", "Monday"))),
        on("calendar", "drag", lambda a: a.do({"drag": {"selector": "Review", "to": "2pm"}}), reports="2027-04-07T14:00"),
        on("flatpickr", "a birthday", steps(type_in("Birthday", "1990-05-04"), click("Save")), reports="1990-05-04"),
        on("terminal", "scrollback", terminal_log, reports="log", answer="pump 7 stalled"),
        on("map", "a far marker", steps(click("Far light")), reports="Far light flashes every 9 s"),
        on("map", "a layer", switch_layer, reports="Zones"),
    ]  # fmt: skip


def stored(file, fits):
    """The app writes its state a moment after the page has told it."""
    for _ in range(40):
        if file.exists() and file.stat().st_size and fits(json.loads(file.read_bytes())):
            return True
        time.sleep(0.1)
    return False


def task(url, name, solve, judge):
    return Task(name, lambda a: (a.open(url), solve(a))[1], judge)


@contextmanager
def libraries(apps, folder):
    with FolderSite({"/m/": apps / "node_modules", "/": PAGES}) as site:
        yield library_tasks(site)


@contextmanager
def streamlit(apps, folder):
    folder.mkdir()
    url, state = f"http://127.0.0.1:{(port := free_port())}/", folder / "state.json"
    options = f"--server.port {port} --server.headless true --server.address 127.0.0.1 --browser.gatherUsageStats false"
    command = [apps / "bin/streamlit", "run", PAGES / "streamlit_app.py", *options.split()]
    fields = type_in("Harbour", "Oslo"), type_in("Fee", "8"), type_in("Top", "25")
    with serving(command, url, cwd=folder):
        yield [
            task(url, "streamlit: fields", lambda a: a.do(*fields), lambda _: stored(state, lambda s: s[:3] == ["Oslo", 25, 8])),
            task(url, "streamlit: boxes", lambda a: a.do(check("Include tax"), check("Yearly")), lambda _: stored(state, lambda s: s[3:5] == [True, "Yearly"])),
            task(url, "streamlit: a date", lambda a: a.do(type_in("From", "2027/12/05")), lambda _: stored(state, lambda s: s[5] == "2027-12-05")),
            task(url, "streamlit: a data frame", lambda a: a.read(r"Lima \| (\d+)"), lambda sales: sales == "18"),
        ]  # fmt: skip


@contextmanager
def gradio(apps, folder):
    def fill(a):
        a.do(
            type_in("Text", "Hello"),
            type_in(a.ref("number"), "40"),
            check("formal"),
            select("Languages", ["en", "fr"]),
            check("Polite"),
            {"upload": {"selector": a.ref('button "[^"]*upload'), "files": ["notes.txt"]}},
            click("Run"),
        )

    def chat(a):
        a.do(click("Chat"))
        a.do(type_in(a.ref("textarea"), "When?"), {"press": "Enter"}, {"wait_for": "noon"})
        return a.read(r"(High water[\w ]*\.)")

    folder.mkdir()
    url = f"http://127.0.0.1:{(port := free_port())}/"
    env = os.environ | {"GRADIO_ANALYTICS_ENABLED": "False", "HF_HUB_OFFLINE": "1"}
    wanted = ["Hello", 40, "formal", ["en", "fr"], True, "notes.txt"]
    with serving(
        [apps / "bin/python", PAGES / "gradio_app.py", str(port)], url, cwd=folder, env=env
    ):
        yield [
            task(url, "gradio: form", fill, lambda _: stored(folder / "state.json", wanted.__eq__)),
            task(url, "gradio: chat", chat, lambda said: said == "High water is at noon."),
        ]


@contextmanager
def flask_admin(apps, folder):
    def create(a):
        a.do(click("Create"))
        steps = select("Port", "Lima"), type_in("Name", "Skua"), type_in("Built", "1999-05-04")
        a.do(*steps, check("Active"), click("Save"))

    def is_created(_):
        rows = sql(
            folder / "boats.db", "select built, active, port_id from boat where name = 'Skua'"
        )
        return rows == [("1999-05-04", 1, 2)]

    def states(a):
        return [bool(re.search("true|check", a.read(f"({name}.*)"))) for name in ("Gull", "Tern")]

    folder.mkdir()
    url = f"http://127.0.0.1:{(port := free_port())}/admin/boat/"
    with serving([apps / "bin/python", PAGES / "admin_app.py", str(port)], url, cwd=folder):
        yield [
            task(url, "admin: which are active", states, lambda found: found == [True, False]),
            task(url, "admin: create", create, is_created),
        ]


@contextmanager
def vite(apps, folder):
    def refusal(a):
        return a.do(click("Order"), action="network", query="orders")

    def width(a):
        a.do({"viewport": {"width": 375, "height": 667, "mobile": True}})
        return a.read(r"(\d+) px wide")

    shutil.copytree(PAGES / "shop", folder)
    (folder / "vite.config.mjs").write_text(VITE_CONFIG, encoding="utf-8")
    url = f"http://127.0.0.1:{(port := free_port())}/"
    command = [apps / "node_modules/.bin/vite", "--host", "127.0.0.1", "--port", str(port)]
    with serving(command, url, cwd=folder):
        yield [
            task(url, "vite: why 422", refusal, lambda said: "customer_id" in said and "s3cr3t" not in said),
            task(url, "vite: a phone", width, lambda found: found == "628"),
        ]  # fmt: skip


HARD_APPS = {app.__name__: app for app in (libraries, streamlit, gradio, flask_admin, vite)}
