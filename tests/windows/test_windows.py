"""What only Windows has. These run there, or under Wine."""

import ctypes
import subprocess
import sys
import winreg
from pathlib import Path

import psutil
from distlib.scripts import ScriptMaker

from tests.support.apps import Program, is_alive, wait_until, write_settings
from tests.support.sites import article, free_port
from websift_tray.network.clash import ClashOutcome
from websift_tray.system import autostart, windows
from websift_tray.system.browser_install import installed_browsers
from websift_tray.system.clash_install import find_clash
from websift_tray.system.files import write_atomic
from websift_tray.system.processes import process_tree, start_detached

CURRENT = r"Software\Microsoft\Windows\CurrentVersion"
STAND_IN_CLASH = f"""
import socket, subprocess, sys, winreg
key = winreg.CreateKey(winreg.HKEY_CURRENT_USER, r"{CURRENT}\\Internet Settings")
winreg.SetValueEx(key, "ProxyServer", 0, winreg.REG_SZ, "127.0.0.1:" + str(PORT))
winreg.DeleteValue(key, "AutoConfigURL")
core = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)"])
server = socket.create_server(("127.0.0.1", PORT))
while True:
    server.accept()[0].close()
"""


def executable(folder, source):
    """A real .exe that runs `source` in a child process."""
    (folder / "stand_in.py").write_text(f"#!python\n{source}", encoding="utf-8")
    maker = ScriptMaker(str(folder), str(folder / "bin"))
    return maker.make("stand_in.py")[0]


def test_the_tray_answers_from_a_chinese_path_and_its_children_die_with_it(home, site, tmp_path):
    moved = home.rename(tmp_path / "我的 主目录")
    never_ready = f"import os, time; os.mkdir({str(tmp_path / 'launched')!r}); time.sleep(600)"
    browser = executable(tmp_path, never_ready)
    write_settings(moved, chromePath=str(browser))
    url = site.add("/", article("渡轮每天二十三点四十分开航。"))
    with Program(moved, PYTHONIOENCODING="gbk") as program:
        program.start()
        assert (
            "二十三点四十分" in program.run("digest", url, "-q", "渡轮几点开航", check=True).stdout
        )
        assert ctypes.WinDLL("user32").FindWindowW(None, "QTrayIconMessageWindow")
        pid = program.endpoint["pid"]
        caller = psutil.Popen(
            [*program.command, "call", "browser", f'{{"url": "{url}"}}'], env=program.env
        )
        wait_until(lambda: (tmp_path / "launched").exists(), 60)
        family = process_tree(pid)
        assert len(family) >= 4, "the app, its worker, the stand-in and the stand-in's own child"
        family[0].kill()
        wait_until(lambda: not any(map(is_alive, family)), 5)
        assert caller.wait(20) == 1
        assert not program.start().call("web_read", url=url)["isError"]


def test_a_private_file_is_not_open_to_everyone(tmp_path):
    def permissions(path):
        advapi, descriptor = ctypes.WinDLL("advapi32"), ctypes.create_string_buffer(4096)
        dacl, text = 4, ctypes.c_wchar_p()
        assert advapi.GetFileSecurityW(
            str(path), dacl, descriptor, 4096, ctypes.byref(ctypes.c_ulong())
        )
        advapi.ConvertSecurityDescriptorToStringSecurityDescriptorW(
            descriptor, 1, dacl, ctypes.byref(text), None
        )
        return {entry.rpartition(";")[2] for entry in text.value.rstrip(")").split(")(")}

    write_atomic(tmp_path / "private", "x", private=True)
    write_atomic(tmp_path / "usual", "x")
    everyone_and_administrators = {"WD", "BU", "AU", "BA"}
    assert permissions(tmp_path / "usual") & everyone_and_administrators
    assert not permissions(tmp_path / "private") & everyone_and_administrators


def test_programs_are_found_through_the_registry(registry, tmp_path):
    folder = tmp_path / "别处 folder"
    folder.mkdir()
    for name in ("brave.exe", "clash-verge.exe"):
        (folder / name).touch()
    registry.set(rf"{CURRENT}\App Paths\brave.exe", "", str(folder / "brave.exe"))
    registry.set(rf"{CURRENT}\Uninstall\Clash Verge", "InstallLocation", f'"{folder}"')
    assert folder / "brave.exe" in installed_browsers()
    assert find_clash("") == folder / "clash-verge.exe"


def test_autostart_and_the_path_entry(registry):
    registry.set(rf"{CURRENT}\Run", autostart.NAME, None)
    autostart.switch(True)
    assert autostart.is_on() and "pythonw.exe" in registry.get(rf"{CURRENT}\Run", autostart.NAME)[0]
    autostart.switch(False)
    assert not autostart.is_on()

    before = (r"%USERPROFILE%\bin;" + "C:\\long;" * 300, winreg.REG_EXPAND_SZ)
    registry.set("Environment", "Path", *before)
    for _ in range(2):
        windows.put_on_user_path(Path(r"C:\程序 folder"), wanted=True)
    assert registry.get("Environment", "Path")[0] == before[0] + r";C:\程序 folder"
    windows.put_on_user_path(Path(r"C:\程序 folder"), wanted=False)
    assert registry.get("Environment", "Path") == before


async def test_stopping_clash_ends_its_core_and_puts_the_system_proxy_back(
    core, registry, tmp_path
):
    settings, port = rf"{CURRENT}\Internet Settings", free_port()
    registry.set(settings, "ProxyServer", None)
    registry.set(settings, "AutoConfigURL", "http://company.test/proxy.pac")
    launcher = executable(tmp_path, f"PORT = {port}{STAND_IN_CLASH}")
    core.set(clashPath=str(launcher), proxyUrl=f"http://127.0.0.1:{port}")
    family = process_tree(
        (await core.ok("browser_proxy", action="clash-start")).data["clash"]["pid"]
    )
    try:
        assert len(family) >= 3 and registry.get(settings, "ProxyServer")
    finally:
        outcome = await core.services.network.clash.stop()
    assert outcome is ClashOutcome.STOPPED
    wait_until(lambda: not any(map(is_alive, family)), 5)
    assert registry.get(settings, "ProxyServer") is None
    assert registry.get(settings, "AutoConfigURL")[0] == "http://company.test/proxy.pac"


def test_no_child_inherits_a_frozen_builds_dll_folder(tmp_path, monkeypatch):
    ask = "import ctypes; print(ctypes.windll.kernel32.GetDllDirectoryW(0, None) > 1)"
    kernel = ctypes.windll.kernel32
    monkeypatch.setattr(sys, "_MEIPASS", str(tmp_path), raising=False)
    kernel.SetDllDirectoryW(str(tmp_path))
    during, real = [], subprocess.Popen

    def popen(*args, **options):
        during.append(kernel.GetDllDirectoryW(0, None) > 1)
        return real(*args, **options)

    monkeypatch.setattr(subprocess, "Popen", popen)
    try:
        child = start_detached([sys.executable, "-c", ask], stdout=subprocess.PIPE)
        assert child.communicate()[0].strip() == b"False" and during == [False]
        assert kernel.GetDllDirectoryW(0, None) > 1
    finally:
        kernel.SetDllDirectoryW(None)


async def test_a_clash_that_needs_an_administrator_is_named(core, monkeypatch):
    def refuse(*args):
        raise ctypes.WinError(740)

    core.set(clashPath=sys.executable, proxyUrl=f"http://127.0.0.1:{free_port()}")
    monkeypatch.setattr("websift_tray.system.processes.start_detached", refuse)
    assert "administrator" in (await core.services.network.start_clash()).message


def test_without_qt_a_box_gives_the_cure_and_the_tools_serve(home, site, tmp_path, desktop):
    (tmp_path / "PySide6.py").write_text("raise ImportError('DLL load failed')", encoding="utf-8")
    with Program(home, PYTHONPATH=str(tmp_path)) as broken:
        broken.run("start", check=True)
        assert desktop.window("^Websift Tray$")
        assert not broken.call("web_read", url=site.add("/", article("Ferries.")))["isError"]
