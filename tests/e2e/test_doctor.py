import re
import socket
from contextlib import suppress
from socketserver import StreamRequestHandler, ThreadingTCPServer
from threading import Thread

import pytest
import trustme

from tests.support.apps import Program, write_settings
from tests.support.engines import Engines
from tests.support.sites import Site
from websift_tray.cli import doctor_checks


def verdicts(report):
    return {line[5:14].strip(): line[:5].strip() for line in report.splitlines()[1:-1]}


def test_the_report_is_in_the_persons_language(program, home):
    write_settings(
        home, language="zh-CN", chromePath=str(home / "gone"), idleMs=5, proxyMode="always"
    )
    report = program.run("doctor").stdout.partition("\n")[2]
    assert "处没有浏览器" in report and "至少 30 秒" in report and "3 项需要处理" in report
    assert not re.search(r"[a-z]{2,} [a-z]{2,} [a-z]{2,}", report), report


def test_a_sound_installation(desktop, program):
    program.run("connect", "dsh")
    program.start("serve")
    done = program.run("doctor")
    found = verdicts(done.stdout)
    assert done.returncode == 0, done.stdout
    assert {found[part] for part in ("Settings", "Browser", "Socket", "DSH", "Tray")} == {"ok"}
    assert program.endpoint["token"] not in done.stdout


def test_each_fault_has_a_remedy_and_the_report_has_no_secret(home, site, dead_end, tmp_path):
    Engines(site, home).serve("bing", "<p>A new layout</p>", proxy="never")
    write_settings(
        home,
        idleMs="soon",
        chromePath=str(tmp_path / "no-browser"),
        clashPath=str(tmp_path / "no-clash"),
        proxyUrl=f"http://me:hunter2@{dead_end.address}",
    )
    (tmp_path / "dsh/profiles").mkdir(parents=True)
    broken = Program(home, HOME=str(tmp_path), DISPLAY="nowhere", QT_QPA_PLATFORM="none")
    done = broken.run("doctor", "--engines")
    found = verdicts(done.stdout)
    assert done.returncode == 1 and found.pop("Socket") == "note"
    assert set(found.values()) == {"FAIL"} and len(found) == 7, done.stdout
    for remedy in ("idleMs", "chromePath", "clashPath", "proxyUrl", "connect dsh", "serve"):
        assert remedy in done.stdout
    assert "hunter2" not in done.stdout and str(tmp_path) not in done.stdout


@pytest.fixture
def proxy_to_one_site():
    """It reaches only up.test. A real one would need a site on port 443."""

    class Tunnel(StreamRequestHandler):
        def handle(self):
            asked = self.rfile.readline()
            while self.rfile.readline().strip():
                pass
            with suppress(OSError):
                if not asked.startswith(b"CONNECT up.test:443"):
                    self.wfile.write(b"HTTP/1.1 502 Bad Gateway\r\n\r\n")
                    return
                self.wfile.write(b"HTTP/1.1 200 OK\r\n\r\n")
                with socket.create_connection(("127.0.0.1", site.port), 5) as far:
                    far.sendall(self.rfile.read1())
                    self.wfile.write(far.recv(65536))

    with (
        Site(trustme.CA().issue_cert("up.test")) as site,
        ThreadingTCPServer(("127.0.0.1", 0), Tunnel) as proxy,
    ):
        Thread(target=proxy.serve_forever, args=(0.02,), daemon=True).start()
        yield f"http://127.0.0.1:{proxy.server_address[1]}"
        proxy.shutdown()


@pytest.mark.parametrize(("second", "verdict"), [("up.test", "ok"), ("gone.test", "FAIL")])
def test_one_dead_site_does_not_condemn_the_proxy(home, proxy_to_one_site, second, verdict):
    write_settings(home, proxyUrl=proxy_to_one_site, proxySites=f"down.test, {second}")
    assert [finding.verdict for finding in doctor_checks.proxy()] == [verdict]


def test_with_no_app_a_call_names_the_command_that_leaves_the_shell_free(program):
    done = program.run("call", "browser_proxy")
    assert done.returncode == 3 and "websift-tray start" in done.stderr
