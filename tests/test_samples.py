"""What a release stored opens whole."""

import json
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from websift_tray.dsh import connecting
from websift_tray.grants.logins import SignedInSites
from websift_tray.missions.store.projects import Projects
from websift_tray.search.engines import searxng
from websift_tray.search.transport.api_keys import ApiKeys
from websift_tray.settings import SettingsStore


@pytest.fixture(params=sorted(Path(__file__).parent.glob("samples/home/*/")), ids=lambda p: p.name)
def stored(request, tmp_path):
    return shutil.copytree(request.param, tmp_path / "stored")


def test_every_setting_keeps_its_value(stored):
    written, store = json.loads((stored / "settings.json").read_bytes()), SettingsStore(stored)
    opened = store.current.model_dump(mode="json", by_alias=True)
    assert not store.problems and {key: opened[key] for key in written} == written


def test_a_login_still_covers_its_site(stored):
    site = SignedInSites(stored / "logins.json").covering("www.site.test")
    assert (site.name, site.origins) == ("passport.site.test", ("https://passport.site.test",))


def test_a_key_is_still_found(stored):
    engine = replace(searxng.SEARXNG, id="brave-api")
    assert ApiKeys(stored).read(engine) == "sample-key"


def test_a_new_project_joins_the_known_ones(stored, tmp_path):
    (tmp_path / ".dsh/web-missions").mkdir(parents=True)
    assert Projects(stored).remember(tmp_path)
    names = json.loads((stored / "mission-projects.json").read_bytes())["projects"]
    assert names == [str(tmp_path), "/srv/sample/项目"]


def test_a_connection_to_dsh_can_be_renewed_and_undone(stored):
    assert connecting.our_row(stored)
    renewed = connecting.connect(stored, SettingsStore(stored))
    assert renewed.serves == ["search", "fetch"] and not renewed.clashing
    assert connecting.disconnect(stored)
    left = (stored / "cordis.patch.yml").read_text(encoding="utf-8")
    assert left == "# Mine\n- insert:\n  - {id: sift, name: dsh-websift}\n"
