"""The app as installed outside the checkout. Its dependencies are borrowed from this Python."""

import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

from tests.support.apps import Program
from tests.support.dsh import running_dsh
from tests.support.sites import article, scripted

ROOT = Path(__file__).resolve().parents[2]
PIP = [sys.executable, "-m", "pip", "-q", "--disable-pip-version-check"]
OFFLINE = ["--no-deps", "--no-index", "--no-build-isolation"]


@pytest.fixture(params=["wheel", "git"])
def installed(request, tmp_path):
    """The folder of its programs."""
    folder = tmp_path / "安装 here"
    venv.create(folder, symlinks=True)
    (packages,) = folder.glob("lib/*/site-packages")
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"), encoding="utf-8")
    source = f"git+{ROOT.as_uri()}"
    if request.param == "wheel":
        subprocess.run([*PIP, "wheel", *OFFLINE, "-w", tmp_path, ROOT], check=True)
        (source,) = tmp_path.glob("*.whl")
    subprocess.run(
        [folder / "bin/python", *PIP[1:], "install", "--ignore-installed", *OFFLINE, source],
        check=True,
    )
    return folder / "bin"


def test_it_serves_dsh_from_the_tray(installed, desktop, home, site, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    script = (
        "from websift_tray.system import language, paths;"
        "print(language.translator('zh-CN')('Quit'), *paths.shipped('resources').glob('icons/auto.svg'))"
    )
    said = subprocess.check_output([installed / "python", "-Xutf8", "-c", script], encoding="utf-8")
    assert said.startswith(f"退出 {installed.parent}")

    (tmp_path / "page.html").write_text(article("The crane lifts 40 tonnes."), encoding="utf-8")
    with Program(home, [installed / "websift-tray"]) as program:
        assert "40 tonnes" in program.run("digest", "page.html", "-q", "crane", check=True).stdout
        program.run("connect", "dsh", check=True)
        joined = (home / "dsh-plugin/lib/client.js").read_text(encoding="utf-8")
        assert all(part in joined for part in ("function Switches", ".websift.dock", "核对论述"))
        with running_dsh(tmp_path / "dsh", tmp_path) as dsh:
            url = site.add("/", scripted("The night ferry leaves at 23:40."))
            assert "23:40" in dsh.call("web_digest", urls=url, query="night ferry").text, dsh.log
        assert desktop.xdotool("search", "--pid", program.endpoint["pid"]), "it has a tray icon"
