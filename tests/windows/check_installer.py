"""Install, start, digest, read files, upgrade over the running copy, and uninstall.

python -m tests.windows.check_installer dist/websift-tray-VERSION-setup.exe [EARLIER-setup.exe]

It replaces the registry entries of an installed copy, so use Wine or a spare account.
"""

import json
import os
import subprocess
import sys
import tempfile
import winreg
import zipfile
from datetime import date
from pathlib import Path

import docx
import openpyxl
import pptx
import psutil

from tests.support.apps import Program, wait_until, write_settings
from tests.support.sites import FILLER, BadHost, Site, article
from tests.text.test_formats import pdf
from tests.text.test_office import saved
from tests.text.test_pdf_layout import PORTS, cells, drawn
from websift_tray import __version__
from websift_tray.pages.sites.reader import all_readers
from websift_tray.system import autostart, windows

SOURCES = {
    "py": "def NAME():\n    return 1",
    "c": "int NAME(void) {\n  return 1;\n}",
    "cpp": "int NAME() {\n  return 1;\n}",
    "go": "func NAME() int {\n  return 1\n}",
    "java": "class NAME {\n  int f() {\n    return 1;\n  }\n}",
    "js": "function NAME() {\n  return 1;\n}",
    "ts": "function NAME(): number {\n  return 1;\n}",
    "rs": "fn NAME() -> i32 {\n  return 1;\n}",
}


def user_path():
    with winreg.OpenKey(winreg.HKEY_CURRENT_USER, "Environment") as key:
        return winreg.QueryValueEx(key, "Path")[0]


def check_files(program, site):
    """Their libraries load only in the worker, and only on need, so a build may lack them."""
    notice, book, deck = docx.Document(), openpyxl.Workbook(), pptx.Presentation()
    notice.add_paragraph("补贴为每月2000元。")
    book.active.append(["港口", "启用"])
    book.active.append(["北港", date(2024, 3, 5)])
    deck.slides.add_slide(deck.slide_layouts[0]).shapes.title.text = "潮汐"
    samples = zipfile.ZipFile(Path(__file__).parents[1] / "support/office_samples.zip")
    for body, wanted in (
        (samples.read("book.xls"), "| --- |"),
        (samples.read("notice.doc"), "按日缴费"),
        (pdf(drawn(*cells(PORTS))), "| Borsa | 85 |  | 22 |"),
        (saved(notice), "每月2000元"),
        (saved(book), "| 北港 | 2024-03-05 |"),
        (saved(deck), "Slide 1: 潮汐"),
    ):
        url = site.add(f"/{len(body)}", lambda handler, body=body: body)
        assert wanted in program.run("read", url, check=True).stdout
    for suffix, code in SOURCES.items():
        text = "\n".join(code.replace("NAME", f"tide{number}") for number in range(3))
        url = site.add(
            f"/a.{suffix}", lambda h, text=text: h.reply(text, content_type="text/plain")
        )
        outline = program.run("read", url, "--outline", check=True).stdout
        assert "tide2" in outline and "return" not in outline, outline
    print("read a PDF table, old and new Office files, and source code's outlines", flush=True)


def check_late_parts(program, site, folder):
    post = (
        "<h1 id=activity-name>Tides</h1><div id=js_content style=visibility:hidden><p>Noon.</div>"
    )
    url = site.add("/s/a", post, "mp.weixin.qq.com")
    assert "Noon." in program.run("read", url, check=True).stdout
    steps = list(map(json.loads, program.run("doctor", "--all", "--json").stdout.splitlines()))
    found = [step for step in steps if "verdict" in step]
    assert sum(step["check"] == "Sites" for step in found) == len(all_readers())
    assert all(s["verdict"] == "ok" for s in found if s["check"] in ("Tray", "DSH", "Socket"))
    assert not [step for step in found if "check itself" in step["text"]], found

    url = site.add("/fares", article("The night ferry's fare is 340 yuan." + FILLER * 3))
    assert "340" in program.run("digest", url, "-q", "渡轮 票价", check=True).stdout
    program.run("report", "-o", folder / "报告.json", "--yes", check=True)
    assert "340" in program.run("replay", folder / "报告.json", check=True).stdout

    def call(tool, **arguments):
        meta = {"cwd": str(folder), "conversation": "one"}
        told = program.request("tools/call", {"name": tool, "arguments": arguments, "_meta": meta})
        return json.dumps(told["structuredContent"])

    call("mission_start", note="Fares", budget=3)
    cite = f"[{json.loads(call('mission_fetch', url=url))['artifact_id']}]({url})"
    assert '"confirmed"' in call("mission_stop", conclusion=f"The fare is 340 yuan {cite}.")
    print("ran a site reader, every check, a report and its replay, and a claim check", flush=True)


def check(setup, earlier, folder, site, dead_end):
    target, dsh = folder / "安装 位置", folder / "dsh"
    home, patch = dsh / "storages/websift-tray", dsh / "cordis.patch.yml"
    os.environ["DSH_HOME"] = str(dsh)
    os.environ["PATH"] = os.environ["SYSTEMROOT"] + r"\system32"  # No Python to lean on.
    shortcut = Path(os.environ["APPDATA"], "Microsoft/Windows/Start Menu/Programs/Websift Tray.lnk")
    hosts = {"*": dead_end.address, "site.test": site.address, "mp.weixin.qq.com": site.address}
    engines = {"bing": {"baseUrl": f"http://{site.address}"}}
    write_settings(home, hosts=hosts, proxyUrl="", autoStartClash=False, engineOptions=engines)

    def install(options="", setup=setup):
        subprocess.run(f'"{setup}" /S {options} /D={target}', check=True)

    def uninstall(options=""):
        subprocess.run(f'"{target / "uninstall.exe"}" /S {options} _?={target}', check=True)

    program = Program(home, [str(target / "websift-tray.exe")])
    install("/AUTOSTART /CONNECT", earlier or setup)
    if earlier:
        program.run("start", check=True)
        program.request("settings/set", {"budgetChars": 2345})
        old_pid = program.endpoint["pid"]
        install()
        wait_until(lambda: program.endpoint and program.endpoint["pid"] != old_pid, 90)
        assert program.request("status")["app"]["version"] == __version__
        assert program.request("settings/get")["budgetChars"] == 2345
        print("upgraded over the earlier release, which was running", flush=True)
    assert shortcut.exists() and autostart.is_on() and "websift-tray" in patch.read_text("utf-8")
    assert str(target) in user_path() and (target / "THIRD-PARTY-LICENSES.txt").exists()
    assert "function Switches" in (home / "dsh-plugin/lib/client.js").read_text("utf-8")
    print("installed", flush=True)

    program.run("start", check=True)
    assert psutil.Process(program.endpoint["pid"]).name() == "websift-trayw.exe"
    url = site.add("/", article("渡轮每天二十三点四十分开航。"))
    assert "二十三点四十分" in program.run("digest", url, "-q", "渡轮几点开航", check=True).stdout
    check_files(program, site)
    check_late_parts(program, site, folder)
    site.add(
        "/search",
        '<ol id=b_results><li class=b_algo><h2><a href="http://site.test/">Ferry times</a></h2><p>Ferry times</p></ol>',
    )
    assert (
        "Ferry times" in program.run("find", "ferry times", "--engine", "bing", check=True).stdout
    )
    hello = '{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"t","version":"1"}}}\n'
    with subprocess.Popen(
        [*program.command, "mcp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as bridge:
        bridge.stdin.write(hello.encode())
        bridge.stdin.flush()
        assert b"serverInfo" in bridge.stdout.readline()
    program.request("app/show")
    print("answered a digest, a search and MCP", flush=True)

    old_pid = program.endpoint["pid"]
    (target / "_internal/stale.dll").touch()
    install()
    wait_until(lambda: program.endpoint and program.endpoint["pid"] != old_pid, 90)
    assert not (target / "_internal/stale.dll").exists() and autostart.is_on()
    assert not program.call("web_read", url=url)["isError"]
    assert " ERROR " not in (home / "logs/websift.log").read_text("utf-8")
    print("upgraded over the running copy", flush=True)

    uninstall()
    assert [path.name for path in target.iterdir()] == ["uninstall.exe"]  # `_?=` keeps it.
    assert not (shortcut.exists() or autostart.is_on() or patch.exists() or program.endpoint)
    assert not windows.installed_value(
        r"Microsoft\Windows\CurrentVersion\Uninstall\WebsiftTray", "DisplayName"
    )
    assert str(target) not in user_path() and (home / "settings.json").exists()
    uninstall("/PURGE")
    assert not home.exists()
    print("uninstalled, keeping the data until asked")


if __name__ == "__main__":
    with (
        tempfile.TemporaryDirectory() as scratch,
        Site() as local,
        BadHost("refusing") as nowhere,
        Program(Path(scratch, "dsh/storages/websift-tray")),  # Ends the app if a check fails.
    ):
        new, old, *_ = [*(Path(name).resolve() for name in sys.argv[1:]), None]
        check(new, old, Path(scratch), local, nowhere)
