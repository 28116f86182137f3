"""What a mission leaves in the project, and what a forced fetch may replace."""

import json
import shutil
import subprocess
import sys

import pytest

from tests.support.sites import FILLER, article

SECRET = "S3CR-ET-7741-0123456789"


def holding(folder, word):
    return [p for p in folder.rglob("*") if p.is_file() and word.encode() in p.read_bytes()]


def assert_private(paths):
    assert paths and (sys.platform == "win32" or not any(p.stat().st_mode & 0o77 for p in paths))


async def test_no_file_holds_a_secret_and_citations_verify(agent, site):
    said = f"The fee is 5521. See http://site.test/a?token={SECRET} <a href='/b?sig={SECRET}'>b</a>"
    url = site.add("/file", article(said)).replace("//", f"//ann:{SECRET}@") + f"?sig={SECRET}"
    seed = (await agent.ok("start", note=f"Read {url}", seeds=[url]))["seeds"][0]
    page = await agent.ok("fetch", url=seed)
    assert site.seen[0].path == f"/file?sig={SECRET}"
    assert (await agent.ok("fetch", url=url))["cached"]
    await agent.call("fetch", url=f"http://gone.test/?token={SECRET}")
    for cited in (page["final_url"], url):
        assert (await agent.verify(f"The fee is 5521 [{page['artifact_id']}]({cited})."))["ok"]
    assert (await agent.ok("stop", conclusion=f"See {url}"))["claims"]["ok"]
    assert not holding(agent.project, SECRET)
    assert_private(holding(agent.folder / "pages", "5521"))


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
async def test_git_takes_the_note_but_no_page_and_a_clone_fetches_anew(agent, site):
    await agent.ok("start", note="fees")
    url = site.add("/", article("The fee is 5521."))
    await agent.store(url)
    git = ["git", "-C", agent.project]
    subprocess.run([*git, "init", "-q"], check=True)
    listed = subprocess.check_output([*git, "ls-files", "--others", "--exclude-standard"])
    assert b"mission.md" in listed and b"pages" not in listed
    shutil.rmtree(agent.folder / "pages")
    assert "5521" in (await agent.ok("fetch", url=url))["preview_head"]


async def test_an_older_mission_is_protected_when_opened_and_opens_whole(agent, site):
    await agent.ok("start", note="fees")
    url = site.add("/", article(f"See http://site.test/?sig=OLD. {FILLER * 9} The fee is 5521."))
    cited = await agent.store(url)
    await agent.verify(f"The fee is 5521 {cited.replace('test/', 'test/?sig=' + SECRET)}.")
    for path in agent.folder.rglob("*.json"):
        text = path.read_text("utf-8").replace('site.test/"', f'site.test/?sig={SECRET}"')
        path.write_text(text, "utf-8")
    (path,) = agent.folder.rglob("page.json")
    record = json.loads(path.read_bytes())
    record["content"] = f"/a?token={SECRET} {record['content']}"
    record["chunkEnds"][-1] = len(record["content"])
    path.write_text(json.dumps(record), "utf-8")
    (agent.folder / ".gitignore").unlink()

    assert (await agent.ok("verify"))["ok"]
    assert not holding(agent.project, SECRET) and (agent.folder / ".gitignore").exists()
    assert_private(holding(agent.folder / "pages", "5521"))
    assert "5521" in (await agent.ok("find", query="fee"))["matches"][0]["snippet"]
    assert (await agent.ok("fetch", url=f"{url}?sig={SECRET}"))["cached"]


@pytest.mark.parametrize(
    "now",
    [
        "<title>Back soon</title><p>We are down for maintenance.</p>",
        article("This page has moved."),
        article(f"We are down for maintenance.{FILLER * 9}"),
        article(f"Try one of these.{FILLER * 3}", title="Oops"),
        lambda handler: handler.reply(article("Sorry."), 500),
    ],
)
async def test_a_forced_fetch_keeps_a_better_copy_and_takes_as_good_a_one(agent, site, now):
    more = "".join(f"<p>Berth {n} was built of stone, and is still in use.</p>" for n in range(30))
    await agent.ok("start", note="fees")
    url = site.add("/", article(f"The fee is 5521.{more}"))
    await agent.store(url)
    site.add("/", now)
    assert "earlier copy is kept" in (await agent.call("fetch", url=url, force=True))["error"]
    assert "5521" in (await agent.ok("fetch", url=url))["preview_head"]
    site.add("/", article(f"The fee is 60.{more}"))
    assert "is 60" in (await agent.ok("fetch", url=url, force=True))["preview_head"]
