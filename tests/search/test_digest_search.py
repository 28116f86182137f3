"""`web_digest` from a bare question."""

from tests.support.engines import CAPTCHA
from tests.support.sites import article
from websift_tray.digests import picking

QUESTION = "green tea water temperature"


def page(site, host, path, sentence=None):
    """A search result that promises the answer, and whose page has it unless told otherwise."""
    text = sentence or f"Green tea wants a water temperature of 80 degrees, says {host}{path}."
    content = text if callable(text) else article(text, title=f"Notes of {host}")
    return site.add(path, content, f"{host}.example"), f"{QUESTION} {path}"


def shown(result):
    return [entry["url"] for entry in result.data["pages"]]


async def test_the_next_link_replaces_each_failure_with_one_page_a_site(core, engines, site):
    links = [
        page(site, "gone", "/1", lambda h: h.reply("Gone", 404)),
        page(site, "good", "/2"),
        page(site, "good", "/3"),
        page(site, "astray", "/4", "Trains leave hourly."),
        (f"http://{site.address}/private", QUESTION),
        page(site, "fine", "/5"),
        page(site, "spare", "/6"),
    ]
    engines.serve("bing", links)
    result = await core.ok("web_digest", query=f"帮我搜一下 {QUESTION}", max_pages=2)
    assert shown(result) == [links[1][0], links[5][0]]
    assert "80 degrees" in result.text
    reasons = " ".join(entry["reason"] for entry in result.data["skipped"])
    assert all(why in reasons for why in ("404", "Not about the query", "private address")), reasons
    assert not any(map(site.hits, ("/3", "/6", "/private")))


async def test_a_search_of_one_site_may_read_several_of_its_pages(core, engines, site):
    links = [page(site, "good", path) for path in ("/1", "/2", "/3")]
    engines.serve("bing", links)
    result = await core.ok("web_digest", query=f"{QUESTION} site:good.example")
    assert shown(result) == [url for url, _ in links]


async def test_a_page_that_hangs_gives_way(core, engines, site, monkeypatch):
    monkeypatch.setattr(picking, "SLOW_S", 0.2)
    links = [page(site, "slow", "/1", engines.hang), page(site, "good", "/2")]
    engines.serve("bing", links)
    assert shown(await core.ok("web_digest", query=QUESTION, max_pages=1)) == [links[1][0]]


async def test_links_come_in_place_of_a_digest_on_request_or_when_no_page_fits(core, engines, site):
    url, title = page(site, "astray", "/1", "Trains leave hourly.")
    engines.serve("bing", [(url, title)])
    only = await core.ok("web_digest", query=QUESTION, links_only=True)
    assert not site.hits("/1")
    none_fits = await core.ok("web_digest", query=QUESTION)
    for result in (only, none_fits):
        assert (shown(result), result.data["candidates"]) == ([], [{"title": title, "url": url}])
        assert url in result.text and "Trains" not in result.text


async def test_a_failed_search_says_why(core, engines):
    engines.serve("baidu", CAPTCHA)
    assert "baidu: blocked" in await core.error("web_digest", query=QUESTION)
    assert "Give urls" in await core.error("web_digest")


async def test_a_weak_match_that_the_engines_ranked_well_is_kept_and_marked(core, engines, site):
    url, title = page(site, "other", "/1", "Brew sencha in water that has cooled to 80 degrees.")
    engines.serve("bing", [(url, title)])
    result = await core.ok("web_digest", query=QUESTION)
    assert (
        shown(result) == [url]
        and "(lacks most query words)" in result.text
        and "80 degrees" in result.text
    )
