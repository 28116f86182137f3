"""Site search against a real Gitea and a real MediaWiki. Outside CI.

MEDIAWIKI=/usr/share/mediawiki pytest tests/checks/site_software.py

It needs `gitea` and `php` (with SQLite) on the PATH, and MediaWiki's files in that folder.
"""

import json
import os
import subprocess
import urllib.request
from base64 import b64encode

from tests.search.test_service import urls
from tests.webapps.real_apps import GITEA_SITE, PASSWORD, USER, free_port, serving

FOGHORN = "The foghorn sounds when visibility drops."


def run(*command, **options):
    subprocess.run(command, check=True, capture_output=True, **options)


def post(url, **fields):
    login = b64encode(f"{USER}:{PASSWORD}".encode()).decode()
    headers = {"Authorization": f"Basic {login}", "Content-Type": "application/json"}
    request = urllib.request.Request(url, json.dumps(fields).encode(), headers)
    urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request, timeout=60).close()


async def test_gitea(core, tmp_path):
    port, config = free_port(), tmp_path / "custom/conf/app.ini"
    config.parent.mkdir(parents=True)
    settings = GITEA_SITE.format(port=port, user=tmp_path.owner())
    config.write_text(f"{settings}[indexer]\nISSUE_INDEXER_TYPE = db\n", encoding="utf-8")
    gitea = ["gitea", "--work-path", tmp_path, "--config", config]
    env = os.environ | {"HOME": str(tmp_path), "USER": tmp_path.owner()}
    run(*gitea, "migrate", env=env)
    person = ["--username", USER, "--password", PASSWORD, "--email", "a@a.test"]
    run(*gitea, "admin", "user", "create", *person, "--must-change-password=false", env=env)
    home = f"http://127.0.0.1:{port}"
    with serving([*gitea, "web"], home, env=env):
        post(f"{home}/api/v1/user/repos", name="tides", description="Mooring tables")
        post(f"{home}/api/v1/repos/{USER}/tides/issues", title="Too loud", body=FOGHORN)
        result = await core.ok("web_find", query=f"when does the foghorn sound site:{home[7:]}")
        assert urls(result)[0] == f"{home}/{USER}/tides/issues/1" and "Gitea" in result.text
        result = await core.ok("web_find", query="mooring tables", sites=home[7:])
        assert urls(result)[0] == f"{home}/{USER}/tides"


async def test_mediawiki(core, tmp_path):
    wiki, host = os.environ["MEDIAWIKI"], f"127.0.0.1:{free_port()}"
    script = ["php", f"{wiki}/maintenance/install.php", "--dbtype=sqlite", f"--dbpath={tmp_path}"]
    script += [f"--confpath={tmp_path}", f"--server=http://{host}", "--scriptpath="]
    env = os.environ | {"MW_CONFIG_FILE": str(tmp_path / "LocalSettings.php")}
    run(*script, f"--pass={PASSWORD}-of-the-wiki", "Harbour", "Admin", env=env)
    for title, text in {"Bad weather": FOGHORN, "Boats": "Fees are paid at the kiosk."}.items():
        run("php", f"{wiki}/maintenance/edit.php", title, input=text.encode(), env=env)
    with serving(["php", "-S", host, "-t", wiki], f"http://{host}/", env=env):
        result = await core.ok("web_find", query=f"when does the foghorn sound site:{host}")
        assert urls(result)[0].endswith("Bad_weather") and "MediaWiki" in result.text
        assert FOGHORN in (await core.ok("web_read", url=urls(result)[0])).text
