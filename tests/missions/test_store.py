"""Stored formats, damage and faults."""

import errno
import gc
import json
import os
import shutil
from pathlib import Path

import pytest

from tests.support.sites import article
from websift_tray.missions.config import load_config
from websift_tray.missions.failures import MissionError
from websift_tray.missions.store.manifest import Manifest

SAMPLES = Path(__file__).parents[1] / "samples/missions"


def read(path):
    return json.loads(path.read_bytes())


@pytest.mark.parametrize("sample", sorted(path.name for path in SAMPLES.iterdir() if path.is_dir()))
async def test_a_stored_sample_opens_whole_and_can_be_continued(agent, site, sample):
    shutil.copytree(SAMPLES / sample, agent.root)
    (path,) = agent.root.glob("m-*/manifest.json")
    before, index = read(path), read(agent.root / "index.json")
    assert (await agent.ok("list"))["active"][0]["pages"] == 2
    match = (await agent.ok("find", query="渡轮票价"))["matches"][0]
    text = (await agent.ok("read", artifact_id=match["artifact_id"], chunk=match["chunk"]))["text"]
    assert match["chunk"] == 1 and "票价" in text
    checked = await agent.ok("verify")
    assert checked["ok"] and checked["numbers"]
    assert (await agent.ok("fetch", url="http://site.test/ferry/"))["cached"]
    added = await agent.ok("fetch", url=site.add("/fares", article("Fares.")))
    assert (added["depth"], added["budget"]["spent"]) == (1, 3)
    await agent.ok("stop", conclusion="Done.")

    after = read(path)
    changed = {"budget", "status", "stop_reason", "conclusion", "updated_at", "host_cooldowns"}
    assert all(after[key] == before[key] for key in before.keys() - changed - {"fetched"})
    for old, new in zip(before["fetched"], after["fetched"], strict=False):
        assert old.items() <= new.items()
    assert index[0].keys() <= read(agent.root / "index.json")[0].keys()


async def test_damage_costs_only_its_own_mission_or_page(agent, site):
    good = await agent.ok("start", note="good")
    for name in ("tram", "barge"):
        got = await agent.ok("fetch", url=site.add(f"/{name}", article(f"Take a {name} ride.")))
    await agent.ok("find", query="ride")
    page = agent.folder / "pages" / got["artifact_id"] / "page.json"
    page.write_text("[", encoding="utf-8")
    for terms in agent.folder.glob("pages/*/terms.bin"):
        terms.write_bytes(terms.read_bytes()[:-9])
    await agent.core.services.worker.close()
    found = await agent.ok("find", query="ride")
    assert len(found["matches"]) == 1 and str(page) in found["damaged"][0]
    assert await agent.code("read", artifact_id=got["artifact_id"]) == "corrupt"
    await agent.ok("fetch", url=got["url"], force=True)
    assert len((await agent.ok("find", query="ride"))["matches"]) == 2

    await agent.ok("start", note="bad")
    (agent.folder / "manifest.json").write_text('{"mission_id', encoding="utf-8")
    assert str(agent.folder / "manifest.json") in (await agent.call("status"))["error"]
    (agent.root / "index.json").unlink()
    listed = await agent.ok("list")
    assert [row["note"] for row in listed["active"]] == ["good"]
    assert listed["damaged"][0]["mission_id"] == agent.folder.name
    assert [row["mission_id"] for row in read(agent.root / "index.json")] == [good["mission_id"]]


@pytest.mark.parametrize("name", ["000.md", "page.json", "manifest.json"])
async def test_a_full_disk_leaves_the_store_as_it_was(agent, site, monkeypatch, name):
    url, replace = site.add("/a", article("One.")), os.replace

    def replace_unless_full(draft, path):
        if Path(path).name == name:
            raise OSError(errno.ENOSPC, "No space left on device")
        replace(draft, path)

    await agent.ok("start", note="n")
    with monkeypatch.context() as patch:
        patch.setattr(os, "replace", replace_unless_full)
        assert "No space left" in (await agent.call("fetch", url=url))["error"]
    assert await agent.spent() == 0 and not list(agent.folder.glob("pages/*"))
    assert (await agent.ok("fetch", url=url))["budget"]["spent"] == 1


@pytest.mark.skipif(os.name == "nt", reason="links need a privilege there")
async def test_a_link_cannot_lead_out_of_the_store(agent, site, tmp_path):
    outside = tmp_path / "outside"
    outside.mkdir()
    await agent.ok("start", note="n")
    (agent.folder / "pages").symlink_to(outside)
    (agent.root / "m-00000000").symlink_to(outside)
    assert await agent.code("fetch", url=site.add("/a", article("One."))) == "corrupt"
    with pytest.raises(MissionError):
        await agent.core.services.board.delete(agent.project, "m-00000000")
    assert not list(outside.iterdir())


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_projects_configuration_beats_the_users(tmp_path, encoding):
    user = tmp_path / "dsh/web-missions"
    user.mkdir(parents=True)
    (user / "config.json").write_text('{"maxDepth": 5, "findLimit": 7}', encoding=encoding)
    (tmp_path / "config.json").write_text('{\r\n"maxDepth": 1.0, "其他": 1}', encoding=encoding)
    config = load_config(tmp_path)
    assert (config.max_depth, config.find_limit) == (1, 7)


@pytest.mark.parametrize(
    ("data", "code", "cause"),
    [
        (b'{"maxDepth": "2"}', "config_corrupt", "maxDepth"),
        (b'{"maxDepth": 2,}', "config_corrupt", "line 1"),
        (b"[]", "config_corrupt", "object"),
        (b'{"chunkChars": 0}', "bad_config", "chunkChars"),
        ('{"其他": 1}'.encode("gbk"), "config_unreadable", "UTF-8"),
    ],
)
def test_a_bad_configuration_names_its_cause(tmp_path, data, code, cause):
    (tmp_path / "config.json").write_bytes(data)
    with pytest.raises(MissionError, match=f"{code}: .*config.json.*{cause}"):
        load_config(tmp_path)


async def test_only_the_latest_version_of_a_manifest_stays_in_memory(agent, site):
    mission_id = (await agent.ok("start", note="Ferries"))["mission_id"]
    for number in range(3):
        await agent.ok("fetch", url=site.add(f"/{number}", article(f"Ferry {number}.")))
    gc.collect()
    manifests = [found for found in gc.get_objects() if type(found) is Manifest]
    assert {len(m.fetched) for m in manifests if m.mission_id == mission_id} == {3}
