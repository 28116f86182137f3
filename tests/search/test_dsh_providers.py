"""`connect dsh --search --fetch --replace`, and the real DSH on the far side of it."""

import json

from tests.support.apps import write_settings
from tests.support.dsh import running_dsh
from tests.support.engines import CAPTCHA
from tests.support.sites import article
from websift_tray.dsh import connecting, patch_file
from websift_tray.settings import SettingsStore

QUESTION = "green tea water temperature"
# DSH's own providers need the internet, so these two stand in their place.
OWN_PROVIDERS = """
export const inject = ["web"];
export function apply(ctx) {
  const available = () => true;
  ctx.web.registerSearchProvider({ id: "own", available, async search({ query }) {
    if (query.includes("fail")) throw new Error("The own search failed.");
    return { sources: [{ url: "https://official.test/", title: "Official" }], truncated: false };
  } });
  ctx.web.registerFetchProvider({ id: "own", available, async fetch({ url }) {
    return { url, statusCode: 200, body: { kind: "text", content: "Official" }, truncated: false };
  } });
}
"""


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
    return path


def web_config(patch):
    rows = [row.data for row in patch_file.read_rows(patch.read_text(encoding="utf-8"))]
    return [row["config"] for row in rows if row.get("id") == "web"][-1]


def test_the_real_dsh_searches_and_fetches_through_the_app(program, engines, site, tmp_path):
    url = site.add("/tea", article("Green tea wants a water temperature of 80 degrees."))
    engines.serve("bing", [(url, QUESTION)])
    own = write(tmp_path / "own.mjs", OWN_PROVIDERS).as_posix()
    rows = [
        {"insert": [{"id": "own", "name": own}]},
        {"id": "web", "config": {"searchProvider": "own", "fetchProvider": "own"}},
    ]
    write(tmp_path / "dsh/cordis.patch.yml", json.dumps(rows))
    program.run("connect", "dsh", "--search", "--fetch", check=True)
    with running_dsh(tmp_path / "dsh", tmp_path) as dsh:

        def search(query=QUESTION, **options):
            return dsh.call("web_search", queries=[query], **options)

        assert "official.test" in search().text, dsh.log
        assert "Official" in dsh.call("web_fetch", url=url).text
        assert program.endpoint is None
        program.start("serve")
        assert "80 degrees" in dsh.call("web_digest", query=f"Please look up {QUESTION}").text
        assert url in search().text
        assert "80 degrees" in dsh.call("web_fetch", url=url).text
        assert "404" in (gone := dsh.call("web_fetch", url=f"{url}x")).text and not gone.is_error
        assert "private address" in dsh.call("web_fetch", url=f"http://{site.address}/tea").text

        write_settings(program.home, sessionUsage={"quiet": "off"})
        assert "switched off" in search(session="quiet").text
        write_settings(program.home, preferOfficial=True)
        assert "official.test" in search().text
        assert url in search(f"{QUESTION} fail").text
        write_settings(program.home, preferOfficial=False, stack="official")
        assert "Official" in dsh.call("web_fetch", url=url).text
        write_settings(program.home, officialProviderId="missing")
        assert url in search().text
        write_settings(program.home, stack="plugin", bingRss=False)
        engines.serve("bing", CAPTCHA)
        assert "bing: blocked" in (failed := search("black tea")).text and failed.is_error


def test_the_rest_of_the_web_row_is_kept_and_disconnect_restores_it(home, tmp_path):
    before = "- id: web # mine\n  config: {searchProvider: exa, fetchProvider: mine, n: !!js f()}\n"
    patch = write(tmp_path / "dsh/cordis.patch.yml", before)
    connecting.connect(patch.parent, SettingsStore(home), serve=["search"])
    connected = patch.read_text(encoding="utf-8")
    assert web_config(patch) == {"searchProvider": "websift", "fetchProvider": "mine", "n": "f()"}
    connecting.connect(patch.parent, SettingsStore(home))
    assert patch.read_text(encoding="utf-8") == connected
    connecting.disconnect(patch.parent)
    assert patch.read_text(encoding="utf-8") == before


def test_replace_imports_the_old_search_plugin_and_takes_over_its_search(program, tmp_path):
    write_settings(program.home, searchTimeoutMs=5000, engineOptions={"bing": {"weight": 2}})
    write(
        tmp_path / "dsh/profiles/web/cordis.patch.yml",
        """
- insert: [{id: web-search-multi, name: dsh-web-search-engine, config: {mode: merge}}]
- id: web
  config: {searchProvider: web-search-multi, fetchProvider: http}
- id: web-search-multi
  config:
    mode: fallback
    timeoutMs: 9000
    language: !!js process.env.LANG
    bing: {proxy: 'http://127.0.0.1:7890'}
    brave: {apiKey: SECRET}
""",
    )
    said = program.run("connect", "dsh", "--replace", check=True).stdout
    now = SettingsStore(program.home).current
    assert (now.search_mode, now.search_timeout_ms, now.search_language) == (
        "fallback",
        5000,
        "auto",
    )
    assert (now.engine_options["bing"].weight, now.engine_options["bing"].proxy[-4:]) == (2, "7890")
    assert "the key of brave-api" in said and "SECRET" not in said
    assert web_config(tmp_path / "dsh/cordis.patch.yml")["searchProvider"] == "websift"
