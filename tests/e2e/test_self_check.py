"""`doctor --all`, and a Qt that does not load."""

import json
import sys

import pytest

from tests.support.apps import Program, write_settings
from tests.support.engines import Engines, result_page
from tests.support.sites import article
from websift_tray.cli import doctor_browser


def test_everything_is_tried_and_each_line_passes_or_gives_a_cure(program, site, home):
    Engines(site, home).serve(
        "bing", result_page("bing", "http://a.example/", title="Python tutorial")
    )
    steps = list(map(json.loads, program.run("doctor", "--all", "--json").stdout.splitlines()))
    found = {step["check"]: step for step in steps if "verdict" in step}
    for check in ("Browser", "Pipe", "Scripts", "Sign-in", "Engines"):
        assert found[check]["verdict"] == "ok", found[check]
    assert found["Sites"]["verdict"] == "FAIL" and "needs the proxy" in found["Sites"]["text"]
    assert [step["done"] for step in steps if "total" in step] == list(range(12))
    assert steps[-1]["failures"] and not any((home / "profile").iterdir())


def test_it_says_first_whom_it_will_contact(program, site, home):
    Engines(site, home).serve("sogou", [])
    said = program.run("doctor", "--engines", "--sites").stderr
    assert "at: Sogou." in said and "github.com" in said


def test_a_browser_that_forgets_or_runs_no_script_fails_its_check(home):
    write_settings(home, chromeArgs=["--incognito", "--blink-settings=scriptEnabled=false"])
    assert [f.verdict for f in (*doctor_browser.sign_in(), *doctor_browser.script_page())] == [
        "FAIL"
    ] * 2


@pytest.mark.skipif(sys.platform != "linux", reason="Windows would show a message box")
@pytest.mark.parametrize("fault", ["library", "platform"])
def test_without_qt_the_cure_is_given_and_the_tools_serve(home, site, tmp_path, capfd, fault):
    (tmp_path / "PySide6.py").write_text("raise ImportError('DLL load failed')", encoding="utf-8")
    env = {"PYTHONPATH": str(tmp_path)} if fault == "library" else {"QT_QPA_PLATFORM": "none"}
    with Program(home, DISPLAY="nowhere", **env) as broken:
        broken.start()
        read = broken.call("web_read", url=site.add("/", article("Ferries run daily.")))
        assert "Ferries run daily." in read["content"][0]["text"]
        assert "libxcb-cursor0" in capfd.readouterr().err
        broken.run("quit")
        assert broken.process.wait(20) == 0
