"""A mission's replies hold what a model needs, and hide no failure."""

import json

from tests.support.sites import article


async def lean(agent, tool, **arguments):
    result = await agent.core.call(f"mission_{tool}", agent.caller, **arguments)
    assert json.loads(result.text)["ok"] == result.data["ok"]
    return json.loads(result.text), result


async def test_a_page_is_listed_once_and_a_thin_one_is_marked(agent, site):
    unread = "http://site.test/later"
    await agent.ok("start", note="Ferry", seeds=[unread])
    url = site.add("/a", article("The ferry takes 14,000 people a day."))
    page, _ = await lean(agent, "fetch", url=url)
    thin, _ = await lean(agent, "fetch", url=site.add("/thin", "<p>Soon."))
    assert thin["page_quality"] == "thin" and "do not claim" in thin["next_step_hint"]
    status, whole = await lean(agent, "status")
    name = page["artifact_id"]
    assert status["pages"] == [
        f"{name} {url}",
        f"{thin['artifact_id']} http://site.test/thin (thin)",
    ]
    assert status["not_fetched"] == [unread] and status["budget"] == {"max": 10, "remaining": 8}
    assert whole.text.count(name) == 1 and whole.data == await agent.ok("status")
    assert name not in (await lean(agent, "list"))[1].text
    assert "14,000" in (await lean(agent, "find", query="ferry people"))[0]["matches"][0]["snippet"]
    assert (await lean(agent, "find", query="ferry", url_only=True))[0]["best_match_url"] == url
    read, _ = await lean(agent, "read", artifact_id=name)
    assert read["chunk"] == 0 and read["untrusted"] and "14,000" in read["text"]
    assert "unknown_artifact" in (await lean(agent, "read", artifact_id="p-00000000"))[0]["error"]


async def test_verify_and_stop_give_failures_and_a_count(agent, site):
    assert "mission_md_path" in (await lean(agent, "start", note="Ferry"))[0]
    agent.folder = next(agent.root.glob("m-*"))
    cite = await agent.store(site.add("/a", article("The ferry takes 14,000 people a day.")))
    await agent.verify(f"- It takes 14,000 {cite}\n" * 50 + f"- It costs 77 {cite}\n" * 32)
    checked, _ = await lean(agent, "verify")
    assert not checked["ok"] and "50/82 numbers" in checked["summary"]
    assert {row["value"] for row in checked["unconfirmed_numbers"]} == {"77"}
    assert len(checked["unconfirmed_numbers"]) + checked["more_unconfirmed_numbers"] == 32
    conclusion = "The ferry is busy, and it is worth the wait. " * 100
    stopped, whole = await lean(agent, "stop", conclusion=conclusion)
    assert stopped["claims"]["ok"] is False and "busy" not in whole.text
    assert stopped["claims"]["unconfirmed_numbers"] == checked["unconfirmed_numbers"]
    assert whole.data["conclusion"] == conclusion.strip()


async def test_stopping_again_replaces_a_conclusion_that_failed(agent, site):
    await agent.ok("start", note="Ferry")
    cite = await agent.store(site.add("/a", article("The ferry takes 14,000 people a day.")))
    assert not (await agent.ok("stop", conclusion=f"It takes 1,400 {cite}."))["claims"]["ok"]
    again = await agent.ok("stop", conclusion=f"It takes 14,000 {cite}.")
    assert again["already_stopped"] and again["claims"]["ok"] and "14,000" in again["conclusion"]
