"""What a digest's reply says first and last, and what it spares a conversation."""

import pytest

from tests.text.test_whole_answers import FILLER
from websift_tray.cli.files import digest_files
from websift_tray.digests import shown
from websift_tray.tools.base import Call

LIFTS = "".join(
    f"<p>The crane lifts {n + 4} tonnes at a reach of {20 - n} metres.</p>" for n in range(6)
)
CRANE = f"<title>Quay</title><main>{FILLER}<h2>The crane</h2>{LIFTS}<p>The crane costs 80 pounds.</p></main>"
FIRST, SECOND = "how much can the crane lift", "what does the crane cost for a lift"


@pytest.fixture
def ask(core, site):
    url = site.add("/crane", CRANE)

    async def ask(query, call=None, **arguments):
        arguments |= {"urls": url, "query": query}
        return await core.toolbox.call("web_digest", arguments, call or Call("chat"))

    return ask


async def test_an_absent_name_comes_first_and_the_map_last(ask):
    result = await ask("crane lift of the Liebherr", aliases="crane, tonnes")
    lines = result.text.splitlines()
    assert lines[1] == "¤ [Nowhere in the text that was read: Liebherr]"
    assert lines[-1].startswith("¤ [Not all shown; web_read section (chars): ")
    (page,) = result.data["pages"]
    assert result.data["unanswered"] == ["Liebherr"] and page["doubtful"]
    assert page["more"] and all(name in lines[-1] for name in page["more"])


async def test_a_follow_up_points_to_what_was_sent_and_the_same_call_gives_the_same(ask):
    first, second = await ask(FIRST), await ask(SECOND)
    assert first.text.count("tonnes") == 6 and not first.data["pages"][0]["doubtful"]
    assert "80 pounds" in second.text and second.text.count("tonnes") < 2
    assert "already got, in web_read section The crane." in second.text
    for query, earlier in ((FIRST, first), (SECOND, second)):
        assert (await ask(query)).data["pages"][0]["text"] == earlier.data["pages"][0]["text"]


@pytest.mark.parametrize("how", ["fresh", "other chat", "shared", "unnamed", "later"])
async def test_all_is_given_to_one_who_may_not_have_it(ask, how, monkeypatch):
    call = {"shared": Call("bridge", is_shared=True), "unnamed": Call()}.get(how)
    await ask(FIRST, call)
    if how == "later":
        monkeypatch.setattr(shown, "REMEMBERED_S", 0)
    second = await ask(SECOND, Call("other") if how == "other chat" else call, fresh=how == "fresh")
    assert second.text.count("tonnes") == 6 and "already got" not in second.text


def test_the_command_explains_its_choice(tmp_path, monkeypatch):
    monkeypatch.setenv("WEBSIFT_HOME", str(tmp_path / "home"))
    (page := tmp_path / "quay.html").write_text(CRANE, encoding="utf-8")
    text = digest_files([str(page)], [], {"query": "crane cost"}, explain=True).text
    passages, why = text.split("¤ Why, for ")
    assert "80 pounds" in passages and "shown for the query; has crane cost" in why
