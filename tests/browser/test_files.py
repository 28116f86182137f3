"""Uploads and downloads."""

import asyncio
import gzip
import itertools
import threading
from pathlib import Path

import pytest

from tests.support.apps import eventually
from tests.support.person import Person
from tests.support.sites import article
from websift_tray.browser import transfers
from websift_tray.browser.page import shots
from websift_tray.browser.process import downloads
from websift_tray.grants import consent
from websift_tray.tools.base import Call

SHOW = "onchange='Promise.all([...files].map(f => f.text())).then(t => log.append(`got ${t}`))'"
PICKER = (
    f"<input id=f type=file hidden {SHOW}><button onclick=f.click()>Attach</button><p id=log></p>"
)


def upload(*files, target="Attach"):
    return {"upload": {"selector": target, "files": list(files)}}


@pytest.fixture
def notes(visitor):
    path = visitor.folder / "笔记 1.txt"
    path.write_text("tides", encoding="utf-8")
    return path


async def test_a_loopback_page_gets_files_through_its_field_or_its_button(
    core, site, visitor, notes
):
    unasked = await visitor.open(PICKER, upload(notes.name), host=site.address)
    assert "needs the user's yes" in unasked.text and "got" not in unasked.data["text"]
    person = core.services.consent.prompter = Person("conversation")
    assert "got tides" in (await visitor.open(PICKER, upload(notes.name), host=site.address)).text
    assert "only one file" in (await visitor.go_on(upload(notes.name, notes.name))).text
    page = f"<label>Files <input type=file multiple {SHOW}></label><p id=log></p>"
    result = await visitor.open(
        page, upload(notes.name, str(notes), target="Files"), host=site.address
    )
    assert "got tides,tides" in result.text and len(person.questions) == 1
    person.answer = "no"
    assert "said no" in (await visitor.open(PICKER, upload(notes.name))).text


async def test_only_plain_files_of_the_conversations_folder_go(site, visitor, notes, tmp_path):
    folder, outside = visitor.folder, tmp_path / "outside.txt"
    (folder / ".git").mkdir()
    for secret in (outside, folder / ".env", folder / ".git/config"):
        secret.write_text("secret", encoding="utf-8")
    (folder / "out.txt").symlink_to(outside)
    (folder / "env.txt").symlink_to(folder / ".env")
    (folder / "sub").mkdir()
    await visitor.open(PICKER, host=site.address)
    for name, why in [
        ("../outside.txt", "outside"),
        (str(outside), "outside"),
        ("out.txt", "outside"),
        (".env", "hidden"),
        (".git/config", "hidden"),
        ("env.txt", "hidden"),
        ("sub", "not a file"),
        ("none.txt", "cannot be read"),
        ("a\0b", "cannot be read"),
    ]:
        result = await visitor.go_on(upload(name))
        assert why in result.data["actions"][0]["why"] and "got" not in result.data["text"]


async def test_another_host_needs_the_persons_yes(core, visitor, notes, monkeypatch):
    unasked = await visitor.open(PICKER, upload(notes.name))
    assert "needs the user's yes" in unasked.text
    person = core.services.consent.prompter = Person("no")
    assert "said no" in (await visitor.go_on(upload(notes.name))).text
    (question,) = person.questions
    assert question.sites == ("site.test",) and [file.path for file in question.files] == [notes]
    monkeypatch.setattr(consent, "ANSWER_TIMEOUT_S", 0.1)
    person.answer = asyncio.Event().wait
    unanswered = await visitor.go_on(upload(notes.name))
    assert "did not answer" in unanswered.text and "got" not in unanswered.data["text"]
    person.answer = "once"
    assert "got tides" in (await visitor.go_on(upload(notes.name))).text


async def test_a_foreign_frame_in_a_loopback_page_needs_it_too(core, site, visitor, notes):
    person = core.services.consent.prompter = Person("once")
    page = f"<iframe src={site.add('/frame', PICKER)}></iframe>"
    assert "got tides" in (await visitor.open(page, upload(notes.name), host=site.address)).text
    assert person.questions[0].sites == (site.address, "site.test")


async def test_the_setting_allows_or_forbids_outright(core, site, visitor, notes):
    core.set(uploads="allow")
    assert "got tides" in (await visitor.open(PICKER, upload(notes.name))).text
    core.set(uploads="never")
    assert (
        "switched uploads off"
        in (await visitor.open(PICKER, upload(notes.name), host=site.address)).text
    )


async def test_downloads_are_saved_on_request_under_safe_new_names(core, site, visitor):
    named = {"Content-Disposition": 'attachment; filename="../../tides.zip"'}
    site.add("/zip", lambda h: h.reply(b"PK", content_type="application/zip", headers=named))
    site.add("/a.pdf", lambda h: h.reply(b"%PDF", content_type="application/pdf"))
    page = """<a href=/zip>Zip</a> <a href=/a.pdf target=_blank>Paper</a> <button onclick="window.open('/zip')">Window</button>
    <button onclick="Object.assign(document.createElement('a'), {href: window.URL.createObjectURL(new Blob(['a,b'])), download: 'rows.csv'}).click()">Export</button>"""
    result = await visitor.open(
        page, *({"download": name} for name in ("Zip", "Paper", "Export", "Window"))
    )
    assert "4/4 done" in result.text, result.text
    paths = list(map(Path, result.data["downloads"]))
    assert [path.read_bytes() for path in paths] == [b"PK", b"%PDF", b"a,b", b"PK"]
    assert f"Saved: {paths[2]}" in result.text and paths[2].name == "rows.csv"
    assert "was not saved" in (await visitor.go_on({"click": "Export"})).text
    assert sorted((core.home / "downloads").iterdir()) == sorted(paths)


async def test_a_download_that_is_too_large_broken_or_absent_leaves_nothing(
    core, site, visitor, monkeypatch
):
    def broken(handler):
        handler.reply(b"half", content_type="application/zip", headers={"Content-Length": 900})
        handler.close_connection = True

    monkeypatch.setattr(transfers, "MAX_DOWNLOAD_BYTES", 2**20)
    site.add("/big", lambda h: h.stream((b"x" * 2**16 for _ in range(64)), "application/zip"))
    site.add("/broken", broken)
    site.add("/page", article("Only a page."))
    await visitor.open("<a href=/big>big</a> <a href=/broken>broken</a> <a href=/page>page</a>")
    assert "larger than 1 MB" in (await visitor.go_on({"download": "big"})).text
    assert "broke off" in (await visitor.go_on({"download": "broken"})).text
    assert "no download began" in (await visitor.go_on({"download": "page", "timeout": 500})).text
    assert not list(core.home.glob("downloads/*"))


@pytest.mark.parametrize(
    ("proposed", "safe"),
    [
        ("..\\..\\a.txt", "a.txt"),
        ("CON.tar.gz", "_CON.tar.gz"),
        (".bashrc", "bashrc"),
        ("a\u202etxt.exe", "atxt.exe"),
        ("a:b?.csv. ", "a_b_.csv"),
        ("..", "download"),
        ("表" * 200 + ".xlsx", "表" * 50 + ".xlsx"),
    ],
)
def test_safe_names(proposed, safe):
    assert transfers.safe_name(proposed) == safe


async def test_a_slow_download_holds_up_no_other(core, site, visitor):
    go_on = threading.Event()

    def slow():
        yield b"PK" * 2000
        go_on.wait(60)
        yield b"end"

    site.add("/slow.zip", lambda h: h.stream(slow(), "application/zip"))
    site.add("/small.zip", lambda h: h.reply(b"PK", content_type="application/zip"))
    first = asyncio.ensure_future(visitor.open("<a href=/slow.zip>Get</a>", {"download": "Get"}))
    try:
        await eventually(lambda: site.hits("/slow.zip"), 60)
        url = site.add("/other", "<a href=/small.zip>Get</a>")
        second = await core.ok("browser", Call("other"), url=url, actions=[{"download": "Get"}])
        assert not first.done()
    finally:
        go_on.set()
    paths = [Path(result.data["downloads"][0]) for result in (await first, second)]
    assert [path.read_bytes()[-3:] for path in paths] == [b"end", b"PK"]
    assert sorted((core.home / "downloads").iterdir()) == paths


def test_a_screenshot_replaces_only_the_apps_own(tmp_path):
    def save(picture, out):
        path = shots.chosen_path(out, str(tmp_path), tmp_path)
        return shots.save(picture, path, tmp_path, tmp_path / "home").name

    (tmp_path / "logo.png").write_bytes(b"theirs")
    (tmp_path / "empty.png").touch()
    (tmp_path / "link.png").symlink_to(tmp_path / "logo.png")
    assert [save(b"1", out) for out in ("logo.png", "link.png", "empty.png")] == [
        "logo (2).png",
        "logo (3).png",
        "empty (2).png",
    ]
    assert [save(picture, "own.png") for picture in (b"1", b"2")] == ["own.png"] * 2
    (tmp_path / "copy.png").write_bytes(b"2")
    (tmp_path / "own.png").write_bytes(b"2, drawn on")
    assert [save(b"3", out) for out in ("copy.png", "own.png")] == ["copy (2).png", "own (2).png"]
    assert (tmp_path / "logo.png").read_bytes() == b"theirs"


FEES = b"item,fee\n" + b"".join(b"berth%d,%d\n" % (n, n * 7919) for n in range(400))


def fees(framing, is_packed, *, is_whole, stalls=False):
    def serve(handler):
        body = gzip.compress(FEES) if is_packed else FEES
        sent = body if is_whole else body[: len(body) // 2]
        head = ["HTTP/1.1 200 OK", "Content-Type: text/csv", "Connection: close"]
        head += ["Content-Encoding: gzip"] * is_packed
        if framing == "length":
            head.append(f"Content-Length: {len(body)}")
        elif framing == "chunked":
            head.append("Transfer-Encoding: chunked")
            sent = b"%x\r\n%s\r\n" % (len(sent), sent) + b"0\r\n\r\n" * is_whole
        handler.wfile.write("\r\n".join([*head, "", ""]).encode() + sent)
        handler.close_connection = True
        if stalls:
            handler.hang()

    return serve


async def test_a_file_is_whole_only_if_its_end_was_seen(core, site, visitor):
    core.services.logins.sites.add("site.test", {"site.test"}, set())  # So the browser reads it.
    core.set(signedInActions="allow")
    for case in itertools.product(("length", "chunked", "none"), (False, True), (False, True)):
        framing, is_packed, is_whole = case
        path = "/{}-{}-{}.csv".format(*case)
        url = site.add(path, fees(framing, is_packed, is_whole=is_whole))
        is_sure = is_whole and framing != "none"
        read = await core.call("web_read", url=url, max_chars=20_000)
        clicked = await visitor.open(f"<a href={path}>Get</a>", {"click": "Get"}, max_chars=20_000)
        for result in (read, clicked):
            assert ("broke off" not in result.text) == is_sure, (case, result.text)
            assert ("berth399" in result.text) == is_whole, case
        assert bool(core.services.pages.cache.get(url)) <= is_sure, case

        result = await visitor.open(f"<a href={path}>Get</a>", {"download": "Get"})
        saved = [Path(each).read_bytes() for each in result.data.get("downloads", ())]
        if framing == "none" and not is_packed:
            assert saved and "cannot be told" in result.text
        else:
            assert saved == [FEES] * is_whole and ("broke off" in result.text) != is_whole, case


@pytest.mark.parametrize("framing", ["length", "chunked"])
async def test_a_file_that_stalls_has_broken_off(core, site, visitor, monkeypatch, framing):
    monkeypatch.setattr(downloads, "STALL_S", 1)
    url = site.add("/fees.csv", fees(framing, False, is_whole=False, stalls=True))
    assert "broke off" in (await core.call("browser", url=url)).text
    result = await visitor.open("<a href=/fees.csv>Get</a>", {"download": "Get"})
    assert "broke off" in result.text and not result.data.get("downloads")
