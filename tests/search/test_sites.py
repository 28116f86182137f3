"""Searching a site by its own means, while no web engine can be reached."""

import json
import subprocess
import sys

import pytest
import trustme

from tests.search.test_service import urls
from tests.support.engines import tea_links
from tests.support.sites import Site

PAGES = {
    "index": ("Harbour manual", "Welcome."),
    "first": ("Boats", "Mooring fees are paid at the kiosk."),
    "second": ("Weather", "The foghorn sounds when visibility drops."),
}
FOGHORN = "when does the foghorn sound"


def publish(site, folder, below):
    for file in folder.rglob("*"):
        if file.suffix in (".html", ".js", ".json"):
            path = f"{below}/{file.relative_to(folder).as_posix()}".removesuffix("index.html")
            site.pages[path] = file.read_bytes()


def build(*words):
    subprocess.run([sys.executable, "-m", *map(str, words)], check=True, capture_output=True)


def sitemap(*addresses):
    return f"<urlset>{''.join(f'<url><loc>{url}</loc></url>' for url in addresses)}</urlset>"


@pytest.mark.parametrize(("builder", "page"), [("html", "second.html"), ("dirhtml", "second/")])
async def test_a_real_sphinx_site(core, site, tmp_path, builder, page):
    (source := tmp_path / "source").mkdir()
    for name, (title, text) in PAGES.items():
        (source / f"{name}.rst").write_text(f"{title}\n{'=' * 20}\n\n{text}\n", encoding="utf-8")
    build("sphinx", "-C", "-b", builder, source, tmp_path / "built")
    publish(site, tmp_path / "built", "/v2")
    site.pages["/"] = lambda h: h.redirect("/v2/")
    result = await core.ok("web_find", query=f"{FOGHORN} site:site.test")
    assert urls(result) == [f"http://site.test/v2/{page}"]
    assert "site: 1 (from its Sphinx index" in result.text and "No web engine" in result.text
    assert urls(await core.ok("web_find", query="mooring fees", sites="site.test"))
    assert len(site.hits("/v2/searchindex.js")) == 1


async def test_a_real_mkdocs_site(core, site, tmp_path):
    (tmp_path / "docs").mkdir()
    (tmp_path / "mkdocs.yml").write_text("site_name: Harbour", encoding="utf-8")
    for name, (title, text) in PAGES.items():
        (tmp_path / "docs" / f"{name}.md").write_text(f"# {title}\n\n{text}\n", encoding="utf-8")
    build("mkdocs", "build", "-f", tmp_path / "mkdocs.yml")
    publish(site, tmp_path / "site", "/manual")
    result = await core.ok("web_find", query=f"{FOGHORN} site:site.test/manual")
    assert [url.partition("#")[0] for url in urls(result)] == ["http://site.test/manual/second/"]
    assert "MkDocs index" in result.text and PAGES["second"][1] in result.text


DESCRIPTION = """<OpenSearchDescription><Url type="application/rss+xml"
    template="http://site.test/find?q={searchTerms}&amp;x={other?}"/></OpenSearchDescription>"""
FAMILIES = {
    "Discourse API": (
        "<meta name=generator content='Discourse 3.4'>",
        "/search.json",
        {"posts": [{"id": 9, "topic_id": 2}], "topics": [{"id": 2, "title": "Fog", "slug": "fog"}]},
    ),
    "GitLab API": (
        "<meta property=og:site_name content=GitLab>",
        "/api/v4/projects",
        [{"path_with_namespace": "t/fog", "web_url": "http://site.test/t/fog/2"}],
    ),
    "OpenSearch": (
        "<link rel=search type=application/opensearchdescription+xml href=/os.xml>",
        "/find",
        "<rss><channel><item><title>Fog</title><link>http://site.test/t/fog/2</link></item></channel></rss>",
    ),
}


@pytest.mark.parametrize("family", FAMILIES)
async def test_a_family_is_known_by_its_front_page(core, site, family):
    head, path, reply = FAMILIES[family]
    reply = reply if isinstance(reply, str) else json.dumps(reply)
    site.pages |= {"/": f"{head}<p>Hello", "/os.xml": DESCRIPTION, path: reply}
    result = await core.ok("web_find", query=f"{FOGHORN} site:site.test")
    assert urls(result) == ["http://site.test/t/fog/2"] and f"from its {family}" in result.text
    assert "=foghorn+sound" in site.hits(path)[0].path.replace("%20", "+")


async def test_a_site_with_a_catalogue_entry_is_asked_through_it(core, engines):
    reply = json.dumps({"items": [{"title": "Green tea", "question_id": 4}]})
    engines.serve("stackexchange-sites", reply, "/2.3/search/excerpts")
    engines.serve("bing", tea_links("a"))
    core.set(searchEngines=["bing"])
    result = await core.ok("web_find", query="green tea site:cooking.stackexchange.com")
    assert urls(result) == ["https://cooking.stackexchange.com/q/4"]
    assert engines.asked("stackexchange-sites")[0]["site"] == "cooking.stackexchange.com"


@pytest.mark.parametrize("fault", ["dead", "slow", "enormous"])
async def test_a_bad_sitemap_costs_only_itself(core, site, fault):
    site.pages["/llms.txt"] = "# Harbour\n\n- [Foghorn sounds](/fog.md)\n- [Fees](/fees.md)\n"
    site.pages["/sitemap.xml"] = {
        "dead": lambda h: h.connection.close(),
        "slow": lambda h: h.hang(),
        "enormous": lambda h: h.stream(iter(lambda: b" " * 65536, None), "text/xml"),
    }[fault]
    result = await core.ok("web_find", query=f"{FOGHORN} site:site.test")
    assert urls(result) == ["http://site.test/fog.md"] and "from its llms.txt" in result.text
    assert fault != "slow" or "sitemap: not waited for" in result.text


async def test_a_sitemap_serves_unless_site_search_is_off_or_engines_are_named(core, site):
    site.pages["/sitemap.xml"] = sitemap("http://site.test/foghorn-sounds", "http://site.test/fees")
    await core.error("web_find", query=f"{FOGHORN} site:site.test", engine="bing")
    core.set(siteSearch=False)
    await core.error("web_find", query=f"{FOGHORN} site:site.test")
    assert not site.seen
    core.set(siteSearch=True)
    result = await core.ok("web_find", query=f"{FOGHORN} site:site.test")
    assert urls(result) == ["http://site.test/foghorn-sounds"]
    assert "nothing in its" in await core.error("web_find", query="zebra site:site.test")


@pytest.mark.parametrize("named", ["by name", "by address"])
async def test_no_private_address_is_opened_but_the_one_that_was_named(core, site, named):
    with Site() as private:
        other, host = (
            f"http://{private.address}",
            "site.test" if named == "by name" else site.address,
        )
        site.pages |= {
            "/": f"<script src='{other}/_static/doctools.js'></script><a href='{other}/docs/'>Docs</a>",
            "/robots.txt": f"Sitemap: {other}/sitemap.xml\nSitemap: http://{host}/own.xml",
            "/llms.txt": lambda h: h.redirect(f"{other}/llms.txt"),
            "/own.xml": sitemap(f"http://{host}/foghorn-sounds"),
        }
        result = await core.ok("web_find", query=f"{FOGHORN} site:{host}")
        assert urls(result) == [f"http://{host}/foghorn-sounds"] and not private.seen


async def test_a_bad_certificate_is_no_reason_for_http(core):
    with Site(trustme.CA().issue_cert("another.test")) as secure:
        core.map_hosts({"site.test": secure.address})
        assert "certificate" in await core.error("web_find", query="fog site:site.test")


async def test_a_list_that_is_missing_or_unreadable_does_not_count_as_searched(core, site):
    site.pages |= {"/": "<p>Hello", "/sitemap.xml": lambda h: h.connection.close()}
    said = await core.error("web_find", query="zebra site:site.test")
    assert (
        "nothing in its contents pages (only the words of links were searched); sitemap: " in said
    )
    assert "llms.txt" not in said


async def test_a_site_that_wants_exact_words_is_asked_for_the_longest_alone(core, site):
    def search(handler):
        found = [{"title": "Weather", "snippet": PAGES["second"][1]}, {"title": "Kiosk"}]
        return json.dumps({"query": {"search": [] if "sound" in handler.path else found}})

    site.pages |= {"/": "<link rel=EditURI href=/api.php><p>Wiki", "/api.php": search}
    result = await core.ok("web_find", query=f"{FOGHORN} site:site.test")
    assert urls(result) == ["http://site.test/index.php?title=Weather"]


async def test_what_a_site_did_not_show_is_told_beside_an_empty_engine(core, site, engines):
    engines.serve("bing", "<li class=b_no><h1>There are no results for zebra</h1></li>")
    parts = [f"http://site.test/part{n}.xml" for n in range(8)]
    site.pages |= {
        "/": "<p>Hello",
        "/sitemap.xml": sitemap(*parts).replace("urlset", "sitemapindex"),
    }
    site.pages |= {f"/part{n}.xml": sitemap(f"http://site.test/page{n}") for n in range(8)}
    sites = ["site.test", "a.test", "b.test", "c.test"]
    said = (await core.ok("web_find", query="zebra", sites=sites)).text
    assert "search c.test separately" in said and ". a.test: a.test could not be reached" in said
    said = (await core.ok("web_find", query="zebra", sites=sites[0])).text
    assert "sitemap: it is too long, and only a part was read" in said


async def test_contents_pages_stand_in_for_an_index_that_is_missing(core, site):
    site.pages["/v1/"] = (
        '<script src="_static/doctools.js"></script><a href=contents.html>Contents</a>'
    )
    site.pages["/v1/contents.html"] = (
        "<a href=fog.html>Foghorn</a> <a href=/v10/fog.html>Foghorn</a>"
    )
    result = await core.ok("web_find", query="foghorn site:site.test/v1")
    assert urls(result) == ["http://site.test/v1/fog.html"] and "index: HTTP 404" in result.text


def vitepress_index(url, word):
    index = {"documentIds": {"0": url}, "fieldIds": {"text": 2}, "index": [[word, {"2": {"0": 1}}]]}
    index["storedFields"] = {"0": {"title": "Fog's horn", "titles": ["Weather"]}}
    text = json.dumps(index).replace("'", "\\'")
    return f"const t='{text}';export{{t as default}};"


RUSTDOC = '<meta name="generator" content="rustdoc"><meta name="rustdoc-vars" data-root-path="../" data-current-crate="quay" data-resource-suffix="-1" data-rustdoc-version="{}">'
# As the generators write them: VitePress 1.6, Docusaurus 3.10, and rustdoc 1.88 and 1.96.
INDEXES = {
    "/quay/weather.html#fog": {
        "/quay/": '<meta name="generator" content="VitePress v1.6.4"><link rel="modulepreload" href="/c/theme.a1.js">',
        "/c/theme.a1.js": 'import("./VPLocalSearchBox.b-2.js")',
        "/c/VPLocalSearchBox.b-2.js": 'import("./@localSearchIndexroot.c.js"),import("./@localSearchIndexquay.d.js")',
        "/c/@localSearchIndexquay.d.js": vitepress_index("/quay/weather.html#fog", "foghorn"),
    },
    "/quay/weather#fog": {
        "/quay/": '<meta name="generator" content="Docusaurus v3.10.2"><script src="/quay/assets/js/main.js"></script>',
        "/quay/search-index.json": json.dumps(
            [
                {"documents": [{"i": 1, "t": "Weather", "u": "/quay/weather"}]},
                {
                    "documents": [
                        {
                            "t": "The foghorn sounds.",
                            "s": "Fog",
                            "u": "/quay/weather",
                            "h": "#fog",
                            "p": 1,
                        }
                    ]
                },
            ]
        ),
    },
    "/quay/fog": {
        "/quay/": '<meta name=generator content="Docusaurus v3.10.2"><script src=/quay/assets/js/main.js></script>',
        "/quay/search-doc.json": json.dumps(
            {"searchDocs": [{"title": "Fog", "url": "/quay/fog", "content": "A foghorn."}]}
        ),
    },
    "/quay/weather/struct.Mast.html#method.foghorn": {
        "/quay/": RUSTDOC.format("1.88.0"),
        "/search-index-1.js": """var searchIndex = new Map(JSON.parse('[["quay",{"t":"CFNN","n":["weather","Mast","flag","foghorn"],"q":[[0,"quay"],[1,"quay::weather"]],"i":"``d0","p":[[1,"u8"],[5,"Mast",1]]}]]'));""",
    },
    "/quay/struct.Foghorn.html": {
        "/quay/": RUSTDOC.format("1.96.0"),
        "/quay/all.html": '<ul><li><a href="struct.Foghorn.html">Foghorn</a></li></ul>',
    },
}


@pytest.mark.parametrize("page", INDEXES)
async def test_the_index_of_a_documentation_generator(core, site, page):
    site.pages |= INDEXES[page]
    result = await core.ok("web_find", query="foghorn site:site.test/quay")
    assert urls(result) == [f"http://site.test{page}"]
