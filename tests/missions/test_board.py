"""The board, as a window and a socket client use it."""

import asyncio
import json

import pytest

from tests.support.sites import article
from websift_tray.errors import WebsiftError
from websift_tray.missions.store.strays import sweep_known_projects
from websift_tray.server import client


async def ask(agent, method, **params):
    params = {"project": str(agent.project)} | params
    return await asyncio.to_thread(client.request, agent.core.home, f"missions/{method}", params)


async def test_the_detail_shows_pages_hints_and_checks(agent, site):
    board, changes = agent.core.services.board, []
    board.changed.connect(changes.append)
    name = (await agent.ok("start", note="Ferries", budget=3))["mission_id"]
    cite = await agent.store(site.add("/a", article("It carries 40 cars.")))
    await agent.store(site.add("/b", "<p>Short."))
    await agent.store("http://site.test/gone")
    await agent.verify(f"It carries 41 cars {cite}.")
    assert len(changes) == 5 and set(changes) == {agent.project}

    detail = await board.detail(agent.project, name)
    assert [page["colour"] for page in detail["artifacts"]] == ["green", "amber", "red"]
    hints = [hint["code"] for hint in detail["hints"]]
    assert hints == ["budget_exhausted", "unusable_pages", "checks_failed"]
    assert detail["checks"]["numbers"][0]["nearest"] == "It carries 40 cars."
    assert detail == await ask(agent, "detail", mission_id=name)
    (agent.folder / "mission.md").write_text(f"It carries 40 cars {cite}.", encoding="utf-8")
    assert (await board.detail(agent.project, name))["checks"]["stale"]
    assert (await ask(agent, "check", mission_id=name))["checks"]["ok"]


async def test_the_person_stops_reopens_raises_clears_and_deletes(agent, site):
    name = (await agent.ok("start", note="Ferries", budget=1))["mission_id"]
    written = (agent.folder / "mission.md").read_bytes()
    url = site.add("/a", article("Trams."))
    assert (await ask(agent, "stop", mission_id=name))["stop_reason"] == "stopped_by_user"
    assert await agent.code("fetch", url=url) == "not_active"
    await ask(agent, "reopen", mission_id=name)
    assert (agent.folder / "mission.md").read_bytes() == written
    with pytest.raises(WebsiftError, match="budget must be"):
        await ask(agent, "raise", mission_id=name, budget="lots", max_depth=9)
    raised = await ask(agent, "raise", mission_id=name, budget=5)
    assert (raised["budget"]["max"], raised["fence"]["maxDepth"]) == (5, 2)
    await agent.ok("fetch", url=url)

    await ask(agent, "stop", mission_id=name)
    (project,) = (await ask(agent, "list", project=None))["projects"]
    assert (project["name"], len(project["recents"])) == (agent.project.name, 1)
    assert not (await ask(agent, "clear-recents"))["projects"][0]["recents"]
    assert (await agent.ok("find", query="tram", scope="project"))["matches"]
    with pytest.raises(WebsiftError, match="confirm"):
        await ask(agent, "delete", mission_id=name)
    await ask(agent, "delete", mission_id=name, confirm=True)
    assert {path.name for path in agent.root.iterdir()} == {"index.json", ".lock"}


async def test_cleared_missions_come_back(agent):
    name = (await agent.ok("start", note="Ferries"))["mission_id"]
    await ask(agent, "stop", mission_id=name)
    assert (await ask(agent, "clear-recents"))["projects"][0]["cleared"] == 1
    (project,) = (await ask(agent, "restore-recents"))["projects"]
    assert (project["cleared"], project["recents"][0]["mission_id"]) == (0, name)


async def test_a_note_without_claims_has_no_failed_ones(agent):
    name = (await agent.ok("start", note="Ferries"))["mission_id"]
    await agent.ok("stop", conclusion="Nothing was found.", reason="no sources")
    detail = await ask(agent, "detail", mission_id=name)
    assert [hint["code"] for hint in detail["hints"]] == ["nothing_cited"]
    assert detail["stop_remark"]["values"] == {"reason": "no sources"}


@pytest.mark.parametrize(
    "shape", ["{}", "## Conclusion\n\n{}", "## Fares\n\n- {}\n\n## Times\n\n- None."]
)
@pytest.mark.parametrize("way", ["argument", "note", "beside the agent's own"])
async def test_a_new_conclusion_takes_the_place_of_the_old(agent, site, shape, way):
    name = (await agent.ok("start", note="Ferries"))["mission_id"]
    cite, note = await agent.store(site.add("/a", article("It carries 40 cars."))), agent.folder

    def write(text):
        with (note / "mission.md").open("a", encoding="utf-8") as file:
            file.write(text)

    write("\n## Conclusion\n\nMy own words.\n" if "own" in way else "")
    await agent.ok("stop", conclusion=shape.format(f"It carries 41 cars {cite}."))
    assert (await ask(agent, "reopen", mission_id=name))["failed_claims"]
    right = f"It carries 40 cars {cite}."
    write(f"\n## Conclusion\n\n{right}\n" if way == "note" else "")
    await agent.ok("stop", conclusion=None if way == "note" else shape.format(right))
    detail = await ask(agent, "detail", mission_id=name)
    assert detail["briefing"].count("## Conclusion") == detail["briefing"].count("cars") == 1
    assert ("My own words." in detail["briefing"]) == ("own" in way)
    assert not detail["hints"] and not detail["failed_claims"]


async def test_failures_are_shown_in_their_sentences_and_in_plain_words(agent, site):
    name = (await agent.ok("start", note="Ferries"))["mission_id"]
    url = site.add("/a", article("It carries 40 cars. The trip is 55 km."))
    cite, thin = await agent.store(url), await agent.store(site.add("/b", "<p>Short."))
    assert await agent.code("fetch", url="http://down.test/") == "fetch_failed"
    await agent.verify(f"- It carries 40 cars {cite}. The trip is\n  40 km {cite}.\n- Also {thin}.")
    detail = await ask(agent, "detail", mission_id=name)
    number, citation = detail["failed_claims"]
    link = {"text": "[site.test]", "url": url}
    assert number["claim"] == [{"text": "The trip is 40 km "}, link, {"text": "."}]
    assert number["page_says"] and citation["claim"][0] == {"text": "Also "}
    assert detail["artifacts"][1]["remarks"][0]["values"] == {"count": "300"}
    assert [row["url"] for row in detail["failed_fetches"]] == ["http://down.test/"]
    assert detail["failed_fetches"][0]["problem_coded"]["code"] == "fetch_charged"
    earlier = {"url": "http://down.test/", "problem": "Words of an earlier release."}
    (agent.folder / "failed.json").write_text(json.dumps([earlier]), encoding="utf-8")
    (row,) = (await ask(agent, "detail", mission_id=name))["failed_fetches"]
    assert row["problem_coded"] == {"code": "text", "values": {"text": earlier["problem"]}}

    agent.core.map_hosts({"down.test": site.address})
    site.add("/", article("Back again."))
    await agent.ok("fetch", url="http://down.test/")
    assert not (await ask(agent, "detail", mission_id=name))["failed_fetches"]
    for damage in ("{", '{"a": 1}', "[1]", '[{"url": 1}]'):
        (agent.folder / "failed.json").write_text(damage, encoding="utf-8")
        assert not (await ask(agent, "detail", mission_id=name))["failed_fetches"]


async def test_a_derived_figure_is_shown_with_its_formula(agent, site):
    name = (await agent.ok("start", note="Ferries"))["mission_id"]
    cite = await agent.store(site.add("/a", article("It carries 40 cars. It holds 15 buses.")))
    await agent.verify(f"- With 40 cars and 15 buses, that is 55 in all {cite}.")
    (hint,) = (await ask(agent, "detail", mission_id=name))["hints"]
    assert hint["text"].endswith("55 = 40 + 15")


def nodes(tree):
    for node in tree:
        if isinstance(node, dict):
            yield node
            yield from nodes(node["children"])


async def test_the_conclusion_is_drawn_safely_with_each_numbers_verdict(agent, site):
    mission = (await agent.ok("start", note="Ferries"))["mission_id"]
    cited = await agent.store(site.add("/", article("The ferry carries 240 cars and 12 lorries.")))
    text = (
        f"### Ferry\n\n- It carries **240 cars** {cited}\n- The ferry has 12 cabins {cited}\n\n"
        "<img src=x> ![map](http://a.test/m.png) [go](javascript:alert(1)) [f](file:///etc)"
    )
    stopped = await agent.core.call("mission_stop", agent.caller, conclusion=text)
    assert stopped.data["status"] == "stopped" and "unconfirmed_numbers" in stopped.text
    assert "failed_numbers" not in stopped.text
    board = agent.core.services.board
    detail = await board.detail(agent.project, mission)
    drawn = list(nodes(detail["conclusion_tree"]))
    assert {node["tag"] for node in drawn} == {"h4", "ul", "li", "strong", "claim", "a", "p"}
    assert {node["url"] for node in drawn if node["tag"] == "a"} == {"http://site.test/"}
    marks = [node for node in drawn if node["tag"] == "claim"]
    assert [(*m["children"], m["verdict"]) for m in marks] == [
        ("240", "confirmed"),
        ("12", "unconfirmed"),
    ]
    assert all("12 lorries" in mark["says"] for mark in marks)

    checks = json.loads((agent.folder / "checks.json").read_bytes())
    for row in checks["numbers"]:  # As they were stored before there were verdicts.
        row |= {"ok": True, "reason": None}
        del row["verdict"]
    (agent.folder / "checks.json").write_text(json.dumps(checks), encoding="utf-8")
    old = await board.detail(agent.project, mission)
    assert old["checks_passed"] == 1 and old["checks"]["stale"], "only the citation"
    assert all(node["tag"] != "claim" for node in nodes(old["conclusion_tree"]))


async def test_a_stop_that_passes_is_short(agent, site):
    await agent.ok("start", note="Ferries", goal="How many cars? " * 100)
    cited = await agent.store(site.add("/", article("The ferry carries 240 cars.")))
    conclusion = f"The ferry carries 240 cars {cited}.\n\n" * 20
    stopped = await agent.core.call("mission_stop", agent.caller, conclusion=conclusion)
    assert stopped.data["claims"]["ok"] and len(stopped.text) <= 500


async def test_a_row_is_found_with_its_tables_head(agent, site):
    rows = "".join(f"<tr><td>Trial number {n}<td>{n}.1<td>{n}.2" for n in range(200))
    table = f"<table><tr><th>Trial<th>Petrel<th>Gannet{rows}<tr><td>Salvage<td>48.5<td>49.5</table>"
    await agent.ok("start", note="Boats")
    await agent.store(site.add("/", article("Trials.").replace("</article>", f"{table}</article>")))
    best = (await agent.ok("find", query="salvage"))["matches"][0]
    assert (
        best["chunk"] and "Trial | Petrel | Gannet" in best["snippet"] and "49.5" in best["snippet"]
    )


async def test_what_a_kill_left_half_made_goes_at_the_next_start(agent, site):
    await agent.ok("start", note="Ferries")
    await agent.store(site.add("/", article("Text.")))
    (kept,), whole = (agent.folder / "pages").iterdir(), set(agent.root.rglob("*"))
    unlisted = agent.folder / "pages/p-0000beef"  # As after a checkout of an older manifest.
    for folder in (".m-00000001.new", ".m-00000002.gone", unlisted, kept.with_name("p-0000dead")):
        (agent.root / folder).mkdir()
    for name in (f".{kept.name}.new", ".p-0000dead.new", f"{kept.name}/.page.json.x.tmp"):
        (agent.folder / "pages" / name).touch()
    sweep_known_projects(agent.core.home)
    assert set(agent.root.rglob("*")) == whole | {unlisted}
