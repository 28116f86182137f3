"""The real program and its commands."""

import json
import signal

import psutil
import pytest

from tests.support.apps import is_alive, wait_until
from tests.support.sites import article, scripted


def test_a_local_file_needs_no_app(program, tmp_path):
    page = tmp_path / "港口 #1.html"
    page.write_text(article("渡轮每天二十三点四十分开航。"), encoding="utf-8")
    program.env["PYTHONIOENCODING"] = "cp1252"
    assert "二十三点四十分" in program.run("digest", page, "-q", "渡轮几点开航", check=True).stdout
    whole = json.loads(program.run("read", page, "--json").stdout)
    assert whole["structuredContent"]["text"].startswith("# Harbour notes")
    missing = program.run("digest", "missing.html", page)
    assert missing.returncode == 0 and "missing.html: The file cannot be read" in missing.stdout
    assert program.run("read", tmp_path).returncode == 1


def test_urls_are_read_alone_when_no_app_runs(program, site, home):
    urls = [site.add("/", article("Static words.")), site.add("/app", scripted("Scripted words."))]
    before = set(home.rglob("*"))
    said = program.run("digest", *urls, "-q", "static scripted words", check=True).stdout
    assert "Static words." in said and "Scripted words." in said
    assert set(home.rglob("*")) == before | {home / "settings.last-good.json"}


def test_exit_codes_and_one_app_per_home(program, site, tmp_path):
    url = json.dumps({"url": site.add("/", article("Text."))})
    assert program.run("call", "web_read", url).returncode == 3
    program.start()  # With no display it serves.
    pid = program.endpoint["pid"]
    assert program.run().returncode == program.run("serve").returncode == 0
    assert "Text." in program.run("call", "web_read", "-", input=url, check=True).stdout
    assert program.run("call", "web_read", '{"url": "http://site.test/none"}').returncode == 1
    assert program.run("call", "web_read", "{url: 1}").returncode == 2
    assert program.run("dance").returncode == 2
    assert program.call("web_read", url=(tmp_path / "home/settings.json").as_uri())["isError"]
    assert program.endpoint["pid"] == pid
    assert program.run("quit").returncode == 0 and program.process.wait(5) == 0
    assert program.endpoint is None


def test_start_leaves_it_running_in_the_background(program):
    assert "is running" in program.run("start", check=True).stdout
    assert program.request("status")["app"]["pid"] == program.endpoint["pid"]


@pytest.mark.parametrize("ending", ["SIGKILL", "SIGTERM", "SIGINT"])
def test_nothing_outlives_the_app_and_the_next_start_works(program, site, ending):
    ending = signal.Signals[ending]
    url = site.add("/", scripted("Scripted words."))
    for _ in range(2 if ending == signal.SIGKILL else 1):
        program.start("serve")
        assert not program.call("web_digest", urls=url)["isError"]
        family = psutil.Process(program.process.pid).children(recursive=True)
        assert any("worker" in member.cmdline() for member in family) and len(family) > 3
        program.process.send_signal(ending)
        assert program.process.wait(30) == (-ending if ending == signal.SIGKILL else 0)
        wait_until(lambda family=family: not any(map(is_alive, family)), 5)
