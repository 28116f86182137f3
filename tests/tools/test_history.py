import shutil
from datetime import date
from pathlib import Path

import pytest

from tests.support.apps import eventually, running_core
from tests.support.sites import FILLER, article
from websift_tray.core import history
from websift_tray.core.statistics import Statistics

SAMPLE = Path(__file__).resolve().parents[1] / "samples/home/version-1/statistics.json"


def test_a_version_1_file_opens_and_can_be_continued(tmp_path):
    path = Path(shutil.copy(SAMPLE, tmp_path))
    statistics = Statistics(path)
    statistics.count(date(2026, 11, 4), failed=False, sent=5, saved=6)
    statistics.save()
    days = Statistics(path).last_days(3, date(2026, 11, 4))
    assert [totals.tokens_saved for _, totals in days] == [88410, 0, 12050]


@pytest.mark.parametrize("content", ["{", '{"version": 2}', '{"days": {"soon": {}}}', "[]"])
def test_a_file_that_cannot_be_read_is_kept_aside(tmp_path, content):
    (tmp_path / "statistics.json").write_text(content, encoding="utf-8")
    assert Statistics(tmp_path / "statistics.json").on(date.today()).calls == 0
    assert (tmp_path / "statistics.damaged.json").read_text(encoding="utf-8") == content


async def test_savings_outlive_a_restart_and_the_text_does_not(home, site):
    url = site.add("/", article("The ferry leaves at 23:40." + FILLER * 40))
    async with running_core(home) as core:
        result = await core.ok("web_digest", urls=url, query="when does the ferry leave")
        saved = core.services.history.saved_today
    assert 0 < saved < result.data["tokens_in"] - result.data["tokens_out"]
    async with running_core(home) as core:
        assert core.services.history.saved_today == saved and not core.services.history.entries
    assert b"site.test" not in (home / "statistics.json").read_bytes()


@pytest.mark.parametrize(
    ("arguments", "subject"),
    [
        ({"urls": "https://me:pw@a.test/x, b.test/y"}, "a.test, b.test"),
        ({"query": "绿茶\n价格"}, "绿茶 价格"),
        ({"url": 7}, "7"),
        ("nonsense", ""),
    ],
)
def test_any_arguments_have_a_subject(arguments, subject):
    assert history.describe(1, "web_digest", arguments, 0).subject == subject


@pytest.mark.browser
async def test_past_the_memory_limit_the_browser_is_recycled_with_its_logins(core, site):
    site.add("/in", lambda h: h.reply(article("In."), headers={"Set-Cookie": "member=1"}))
    site.add("/who", lambda h: article(f"Cookie: {h.headers['Cookie']}."))
    await core.ok("browser", url="http://site.test/in")
    assert core.services.chrome.pid
    core.set(memoryLimitMb=50)
    core.services.memory.sample_soon()
    await eventually(lambda: core.services.chrome.pid is None)
    assert max(sample.chrome for sample in core.services.memory.samples) > 50 * 2**20
    assert "Cookie: member=" in (await core.ok("browser", url="http://site.test/who")).text
