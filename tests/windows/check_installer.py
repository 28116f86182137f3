"""Install, start, digest, read files, upgrade over the running copy, and uninstall.

python -m tests.windows.check_installer dist/websift-tray-VERSION-setup.exe

It replaces the registry entries of an installed copy, so use Wine or a spare account.
"""

import os
import subprocess
import sys
import tempfile
import winreg
from datetime import date
from pathlib import Path

import docx
import openpyxl
import pptx
import psutil

from tests.support.apps import Program, wait_until, write_settings
from tests.support.sites import BadHost, Site, article
from tests.text.test_formats import pdf
from tests.text.test_office import saved
from tests.text.test_pdf_layout import PORTS, cells, drawn
from websift_tray.system import autostart, windows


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
    for body, wanted in (
        (pdf(drawn(*cells(PORTS))), "| Borsa | 85 |  | 22 |"),
        (saved(notice), "每月2000元"),
        (saved(book), "| 北港 | 2024-03-05 |"),
        (saved(deck), "Slide 1: 潮汐"),
    ):
        url = site.add(f"/{len(body)}", lambda handler, body=body: body)
        assert wanted in program.run("read", url, check=True).stdout
    print("read a PDF table, Word, Excel and PowerPoint", flush=True)


def check(setup, folder, site, dead_end):
    target, dsh = folder / "安装 位置", folder / "dsh"
    home, patch = dsh / "storages/websift-tray", dsh / "cordis.patch.yml"
    os.environ["DSH_HOME"] = str(dsh)
    os.environ["PATH"] = os.environ["SYSTEMROOT"] + r"\system32"  # No Python to lean on.
    shortcut = Path(os.environ["APPDATA"], "Microsoft/Windows/Start Menu/Programs/Websift Tray.lnk")
    hosts = {"*": dead_end.address, "site.test": site.address}
    engines = {"bing": {"baseUrl": f"http://{site.address}"}}
    write_settings(home, hosts=hosts, proxyUrl="", autoStartClash=False, engineOptions=engines)

    def install(options=""):
        subprocess.run(f'"{setup}" /S {options} /D={target}', check=True)

    def uninstall(options=""):
        subprocess.run(f'"{target / "uninstall.exe"}" /S {options} _?={target}', check=True)

    install("/AUTOSTART /CONNECT")
    assert shortcut.exists() and autostart.is_on() and "websift-tray" in patch.read_text("utf-8")
    assert str(target) in user_path() and (target / "THIRD-PARTY-LICENSES.txt").exists()
    assert "function Switches" in (home / "dsh-plugin/lib/client.js").read_text("utf-8")
    print("installed", flush=True)

    program = Program(home, [str(target / "websift-tray.exe")])
    program.run("start", check=True)
    assert psutil.Process(program.endpoint["pid"]).name() == "websift-trayw.exe"
    url = site.add("/", article("渡轮每天二十三点四十分开航。"))
    assert "二十三点四十分" in program.run("digest", url, "-q", "渡轮几点开航", check=True).stdout
    check_files(program, site)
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
        check(Path(sys.argv[1]).resolve(), Path(scratch), local, nowhere)
