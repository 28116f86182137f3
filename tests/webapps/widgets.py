"""Tasks on real widget libraries. Each page posts its own state to /report."""

import json
import mimetypes
import time
from contextlib import suppress
from pathlib import Path

from tests.support.sites import Site
from tests.webapps.agent import Task, check, click, select, type_in

PAGES = Path(__file__).with_name("pages")
LIBRARIES = Path(__file__).parents[2] / ".venv/web-libraries"
POST = "Dear all,\nthe pier reopens."
SQL = "select name,\n       (fee * 2)\n  from berths;"
SCRIPT = "def fee(n):\n    if n > 3:\n        return [n, 'x']\n    return None"


class FolderSite(Site):
    """Serves folders, and keeps what is posted to /report."""

    def __init__(self, folders):
        super().__init__()
        self.pages = _Files(folders)
        self.pages["/report"] = "ok"
        self.url = f"http://{self.address}"

    def reported(self, fits):
        """Whether the last report fits. It may still be on its way."""
        deadline = time.monotonic() + 2
        while time.monotonic() < deadline:
            for seen in self.hits("/report")[-1:]:
                report = seen.body.decode(errors="replace")
                with suppress(ValueError):
                    report = json.loads(report)
                if fits(report) if callable(fits) else report == fits:
                    return True
            time.sleep(0.05)
        return False


class _Files(dict):
    def __init__(self, folders):
        self._folders = folders

    def get(self, path):
        for prefix, folder in self._folders.items():
            if path.startswith(prefix) and (file := folder / path[len(prefix) :]).is_file():
                kind = f"{mimetypes.guess_type(file)[0] or 'text/plain'}; charset=utf-8"
                return super().get(path) or (
                    lambda h, file=file, kind=kind: h.reply(file.read_bytes(), 200, kind)
                )
        return super().get(path)


def widget_site():
    assert LIBRARIES.is_dir(), "run packaging/bootstrap.py test, which installs the libraries"
    folders = {f"/m/{path.name.partition('@')[0]}/": path for path in sorted(LIBRARIES.iterdir())}
    return FolderSite(folders | {"/": PAGES})


def element_form(a):
    a.do(
        type_in("名称", "春季订单"),
        select("状态", "已发货"),
        select("地区", ["浙江", "杭州", "滨江区"]),
        type_in("日期", "2026-03-15"),
        {"press": "Enter"},
        check("加急"),
        check("礼盒"),
        click("提交"),
    )


def element_form_peer(p):
    p.type(p.ref('textbox "名称"'), "春季订单")
    area, date, save = p.ref('textbox "地区"'), p.ref('combobox "日期"'), p.ref('button "提交"')
    switch, box = p.read(r'switch "加急".*\n.*\[ref=(\w+)'), p.ref_of_text("礼盒")
    p.click(p.ref_of_text("请选择"))
    p.look("已发货")
    p.click(p.ref('option "已发货"'))
    p.click(area)
    for level in ("浙江", "杭州", "滨江区"):
        p.look(level)
        p.click(p.ref(f'menuitem "{level}"'))
    p.type(date, "2026-03-15", submit=True)
    for target in (switch, box, save):
        p.click(target)
    p.look("保存成功")


def element_delete(a):
    a.do(click(a.ref('button "2"')), query="D1013")
    a.do(click(a.ref('button "删除"', after="D1013")), query="确定")
    a.do(click("确定"), query="已删除")


def element_delete_peer(p):
    p.click(p.ref('listitem "第 2 页"'))
    p.look("D1013")
    p.call("snapshot", target=p.ref("- row "))
    p.click(p.ref('button "删除"'))
    p.look("确定")
    p.click(p.ref('button "确定"'))
    p.look("已删除")


def element_menu(a):
    a.do({"hover": "张三"})
    a.do(click("个人中心"))


def element_menu_peer(p):
    p.call("hover", target=p.ref('button "张三"'))
    p.call("wait_for", text="个人中心")
    p.look("个人中心")
    p.click(p.ref('menuitem "个人中心"'))


def element_upload(a):
    a.do({"upload": {"selector": "点击上传", "files": ["notes.txt"]}})


def element_upload_peer(p):
    p.click(p.ref('button "点击上传"'))
    p.call("file_upload", paths=["notes.txt"])
    p.look("notes.txt")


def antd_long_select(a):
    a.do(select("部门", "部门47"), click("保 存"))


def antd_range_slider_tree(a):
    a.do(
        type_in("有效期", "2026-03-02"),
        {"press": "Enter"},
        type_in("结束日期", "2026-03-20"),
        {"press": "Enter"},
        type_in(a.ref("slider"), "35"),
        click(a.ref('button "caret-down"', after="Select 订单")),
    )
    a.do(check(a.ref('checkbox "Select 审批付款"')), click("保 存"))


def antd_submenu(a):
    a.do({"hover": "系统管理"})
    a.do(click("操作日志"))


def antd_submenu_peer(p):
    p.call("hover", target=p.ref('menuitem "系统管理"'))
    p.call("wait_for", text="操作日志")
    p.look("操作日志")
    p.click(p.ref('menuitem "操作日志"'))


def editors(a):
    first, second, third = (
        a.ref("editor", after=f"# {name}") for name in ("Post", "SQL", "Script")
    )
    a.do(type_in(first, POST), type_in(second, SQL), type_in(third, SCRIPT), click("Save"))


def layui_form(a):
    a.do(select("城市", "上海"), check("写作"), check("阅读", False), click(a.ref('input "date"')))
    a.do(click(a.ref('button "18"')))
    a.do(click("立即提交"))
    a.do(click("确定"))


def vant_form(a):
    a.do(click("城市"))
    a.do(click("绍兴"), click("确认"), click(a.ref('button "[^"]*plus'), count=2))
    a.do(check(a.read(r"评分(?: \[e\d+ [^]]*\]){3} \[(e\d+)")), click("提交"))


def sortable(a):
    a.do({"drag": {"selector": "Write", "to": "Ship"}})


def sortable_peer(p):
    p.call("drag", startTarget=p.ref_of_text("Write"), endTarget=p.ref_of_text("Ship"))
    p.look()


def chart(a):
    """Four bars share the middle of the canvas, so the second is a little left of its centre."""
    width, height = int(a.read(r"canvas (\d+)x")), int(a.read(r"canvas \d+x(\d+)"))
    point = {"selector": a.ref("canvas"), "x": width * 0.43, "y": height * 0.75}
    a.do({"hover": point})
    a.read("(Feb)")
    a.do({"click": point})


def swagger(a):
    a.do(click(a.ref('button "GET /owners')))
    a.do(click("Try it out"))
    a.do(type_in(a.ref('input "id"'), "42"), click("Execute"))
    return a.read(r"(Ann)")


def swagger_peer(p):
    p.click(p.ref('button "GET /owners'))
    p.look("Try it out")
    p.click(p.ref('button "Try it out"'))
    p.look()
    p.type(p.ref('textbox "id"'), "42")
    p.click(p.ref('button "Execute"'))
    p.look()
    return p.read(r"(Ann)")


def debugging(a):
    a.do(click("Pay"), action="console")
    error, request = a.read(r"reading '(items)'"), a.read(r"404 GET (/api/\w+)")
    a.do({"viewport": {"width": 390, "height": 800, "mobile": True}})
    return error, request, a.read(r'button "(Menu)"')


def debugging_peer(p):
    p.click(p.ref('button "Pay"'))
    p.call("console_messages", level="error")
    error, request = p.read(r"reading '(items)'"), p.read(r"404.*(/api/\w+)")
    p.call("resize", width=390, height=800)
    p.look()
    menu = p.read(r'button "(Menu)"')
    return error, request, menu


def widget_tasks(site):
    def task(page, solve, judge, peer=None, query=None):
        """`judge` is the report that the page must make, or a test of it. Both programs first
        get the whole page, or both only its part on `query`."""
        url = f"{site.url}/{page}.html"

        def ours(agent):
            agent.open(url, **({"query": query} if query else {}))
            return solve(agent)

        def theirs(agent):
            agent.open(url, query)
            return peer(agent)

        asks = judge if page in ("swagger", "dev") else lambda _: site.reported(judge)
        return Task(solve.__name__, ours, asks, peer and theirs, prepare=site.seen.clear)

    site.pages["/api/owners/42"] = lambda h: h.reply('{"name": "Ann"}', 200, "application/json")
    order = {
        "name": "春季订单",
        "status": "已发货",
        "area": ["浙江", "杭州", "滨江区"],
        "date": "2026-03-15",
        "rush": True,
        "opts": ["礼盒"],
    }
    rights = {"range": ["2026-03-02", "2026-03-20"], "quota": 35, "checked": ["审批付款"]}
    post = "".join(f"<p>{line}</p>" for line in POST.split("\n"))
    return [
        task("element", element_form, order, element_form_peer),
        task("element", element_delete, {"deleted": "D1013"}, element_delete_peer),
        task("element", element_menu, {"menu": "profile"}, element_menu_peer),
        task(
            "element",
            element_upload,
            lambda sent: "high water at noon" in sent,
            element_upload_peer,
        ),
        task("antd", antd_long_select, {"dept": "d47", "checked": []}),
        task("antd", antd_range_slider_tree, rights),
        task("antd", antd_submenu, {"menu": "logs"}, antd_submenu_peer),
        task("editors", editors, [post, SQL, SCRIPT]),
        task("layui", layui_form, {"city": "sh", "date": "2026-03-18", "w": "on"}),
        task("vant", vant_form, ["绍兴", 3, 4]),
        task("sortable", sortable, "Review\nShip\nWrite", sortable_peer),
        task("echarts", chart, "Feb"),
        task(
            "swagger",
            swagger,
            lambda name: name == "Ann" and site.hits("/api/owners/42"),
            swagger_peer,
        ),
        task(
            "dev", debugging, lambda found: found == ("items", "/api/fail", "Menu"), debugging_peer
        ),
    ]
