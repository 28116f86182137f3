import json
import pickle
from dataclasses import replace
from typing import get_args
from urllib.parse import parse_qs, urlsplit

import pytest

from websift_tray.network.http.messages import HttpReply
from websift_tray.search import plan
from websift_tray.search.catalogue import Catalogue, engine_id, shipped_engines
from websift_tray.search.parsing.judge import judge
from websift_tray.search.query import make_query
from websift_tray.search.request import QueryType, SearchRequest
from websift_tray.settings import Settings

WIKI = """# 公司的 wiki
[wiki]
url = "https://wiki.test/api/{lang}"
headers = { X-Key = "{key}" }
body = { q = "{query}", n = "{count}", since = "{since}" }
results = { items = "hits", title = "{name|html}", url = ["{url}", "https://wiki.test/{id}"] }
"""


def load(home, content):
    (home / "engines.toml").write_bytes(content.encode() if isinstance(content, str) else content)
    catalogue = Catalogue(home)
    return catalogue.engines(), catalogue.problems


def hits_of(engine, reply):
    body = reply if isinstance(reply, str) else json.dumps(reply)
    answer = judge(engine, make_query("tea"), HttpReply("https://api.test/", body.encode()))
    return [(hit.title, hit.url, hit.snippet) for hit in answer.hits] or answer.outcome


@pytest.mark.parametrize("engine", shipped_engines().values(), ids=shipped_engines())
def test_a_query_stays_text_in_every_engines_request(engine):
    engine = pickle.loads(pickle.dumps(engine))  # As it reaches the worker.
    plain = engine.request(make_query("茶"), "SECRET")
    odd = engine.request(make_query('茶 {key} &x=1 #y /../ "'), "SECRET")
    before, after = urlsplit(plain.url), urlsplit(odd.url)
    assert parse_qs(after.query).keys() == parse_qs(before.query).keys()
    assert (after.netloc, after.fragment) == (before.netloc, "")
    assert after.path.count("/") == before.path.count("/")
    assert f"{odd.url}{odd.body}{odd.headers}".count("SECRET") == engine.takes_key


def test_a_users_entry_makes_a_keyed_post_and_reads_its_reply(tmp_path):
    engine = load(tmp_path, WIKI)[0]["wiki"]
    request = engine.request(make_query('green "tea"'), "k1")
    assert (request.url, request.headers["X-Key"]) == ("https://wiki.test/api/en", "k1")
    assert json.loads(request.body) == {"q": 'green "tea"', "n": 20}
    reply = {"hits": [{"name": "<em>Tea</em> &amp; vector<int>", "id": 4}]}
    assert hits_of(engine, reply) == [("Tea & vector<int>", "https://wiki.test/4", "")]
    others = [{"hits": []}, {"rows": []}, {"error": "quota"}, "{broken"]
    outcomes = ["empty", "unrecognised", "failed", "unrecognised"]
    assert [hits_of(engine, other) for other in others] == outcomes


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_as_notepad_saves_it(tmp_path, encoding):
    saved = WIKI.replace("\n", "\r\n").replace(" = ", "\xa0=\xa0")
    engines, problems = load(tmp_path, saved.encode(encoding))
    assert ("wiki" in engines, problems) == (True, [])


def test_a_bad_entry_costs_only_itself_and_a_bad_file_only_the_users_entries(tmp_path):
    engines, (problem,) = load(tmp_path, WIKI + WIKI.replace("[wiki]", "[bad]").replace("nt}", "}"))
    assert "wiki" in engines
    assert "[bad]" in problem and "{cou} is no slot" in problem
    engines, (problem,) = load(tmp_path, "[wiki")
    assert "bing" in engines and "cannot be read" in problem


def test_the_replies_that_need_more_than_a_path():
    known = shipped_engines()
    forum = {"posts": [{"id": 9, "topic_id": 2}], "topics": [{"id": 2, "title": "Tea"}]}
    assert hits_of(known["python-discuss"], forum) == [
        ("Tea", "https://discuss.python.org/p/9", "")
    ]
    work = {
        "title": "T",
        "id": "https://w.test/",
        "abstract_inverted_index": {"b": [1], "a": [0, 2]},
    }
    assert hits_of(known["openalex"], {"results": [work]})[0][2] == "a b a"
    atom = """<feed xmlns="http://www.w3.org/2005/Atom"><entry><title>Tea
        leaves</title><link href="https://arxiv.org/abs/1"/></entry></feed>"""
    assert hits_of(known["arxiv"], atom) == [("Tea leaves", "https://arxiv.org/abs/1", "")]


@pytest.mark.parametrize("wording", ["green tea", "绿茶"])
@pytest.mark.parametrize("kind", get_args(QueryType)[1:])
def test_every_query_type_reaches_something_fitting(kind, wording):
    request, settings = SearchRequest(wording, type=kind), Settings()
    turns = plan.turns_for(
        request, plan.query_for(request, settings), settings, shipped_engines(), bool
    )
    first = turns[0][0]
    assert first.query.sites if kind == "shopping" else kind in first.engine.types


def test_base_url_keeps_the_path_and_the_query():
    request = shipped_engines()["searxng"].request(make_query("tea"), "")
    for base in ("http://10.0.0.2:81/sx", "http://10.0.0.2:81/sx/search"):
        assert request.at(base).url.startswith("http://10.0.0.2:81/sx/search?q=tea&")


def test_language_region_time_and_safety_reach_the_engine():
    query = replace(make_query("tea"), language="de", region="at", time_range="week", safe="strict")
    sent = parse_qs(urlsplit(shipped_engines()["google"].request(query, "").url).query)
    assert [sent[name][0] for name in ("hl", "gl", "tbs", "safe")] == ["de", "at", "qdr:w", "high"]


def test_an_engine_may_be_named_in_chinese():
    assert [engine_id(name, shipped_engines()) for name in ("必应", "百度", "B站")] == [
        "bing",
        "baidu",
        "bilibili",
    ]
