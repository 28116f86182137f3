import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from websift_tray.errors import UsageError
from websift_tray.search.engines import duckduckgo
from websift_tray.search.query import derive_aliases, guess_type, make_query
from websift_tray.urls import mirror_key


@pytest.mark.parametrize(
    ("wording", "text"),
    [
        ("帮我搜一下绿茶的冲泡方法，谢谢", "绿茶的冲泡方法"),
        ("请问 C++ std::vector 怎么用？", "C++ std::vector 怎么用"),
        ('Please look up "exact phrase" max_size for me', '"exact phrase" max_size'),
        ("Can you search the web for information about tea?", "tea?"),
        ("search algorithms", "search algorithms"),
        ("查询优化", "查询优化"),
        ("找不到模块", "找不到模块"),
        ("look up tables in C", "look up tables in C"),
        ('"site:kept.test" tea\r\nleaf', '"site:kept.test" tea leaf'),
    ],
)
def test_courtesies_go_and_the_subject_stays(wording, text):
    assert make_query(wording).text == text


def test_site_filters_from_the_text_and_the_arguments_are_joined():
    query = make_query("tea site:a.test -site:b.test", sites=["https://C.test/docs/"])
    assert query.with_filters == "tea (site:c.test/docs OR site:a.test) -site:b.test"


@pytest.mark.parametrize(("wording", "sites"), [("  ", []), ("tea", ["two words"])])
def test_an_empty_query_and_a_bad_site_are_refused(wording, sites):
    with pytest.raises(UsageError):
        make_query(wording, sites=sites)


def test_aliases_are_looser_wordings():
    assert derive_aliases('安装 "nginx" debian') == ("安装 nginx debian", "nginx debian")
    assert derive_aliases("green tea") == ()


def test_a_type_is_guessed_only_when_it_is_plain():
    wordings = ("transformer 论文", "KeyError in pandas", "paper towels")
    assert list(map(guess_type, wordings)) == ["academic", "code", "general"]


@pytest.mark.parametrize(
    ("href", "real"),
    [
        ("https://a.test/p?utm_source=x&ref=main&gclid=1#top", "https://a.test/p?ref=main#top"),
        ("https://a.test/url?q=https://b.test/", "https://a.test/url?q=https://b.test/"),
        ("//duckduckgo.com/l/?uddg=https%3A%2F%2Fduckduckgo.com%2Fy.js%3Fad%3D1", None),
        ("https://www.bing.com/ck/a?u=a1L3ZpZGVvcw", None),
        ("javascript:void(0)", None),
        ("http://[broken", None),
    ],
)
def test_destinations(href, real):
    assert duckduckgo.LINKS.destination(href, "https://www.bing.com/search") == real


@settings(max_examples=60, deadline=None)
@given(st.text(max_size=40))
def test_any_link_becomes_a_web_address_or_nothing(text):
    for href in (text, f"https://{text}", f"/url?q={text}", f"/ck/a?u=a1{text}"):
        url = duckduckgo.LINKS.destination(href, "https://www.bing.com/search")
        assert url is None or (url.startswith("http") and mirror_key(url))


@pytest.mark.parametrize(
    ("wording", "asked"),
    [
        ("幫我搜尋一下台積電股價，謝謝", "台積電股價"),
        ("帮我看一下 --no-cache 是啥", "--no-cache 是啥"),
        ("帮我百度一下红烧肉", "红烧肉"),
        ("用必应搜一下红烧肉", "红烧肉"),
        ("麻烦帮我在知乎上搜一下 Rust 学习路线", "Rust 学习路线 知乎"),
        ("我想在Windows里搜索文件", "我想在Windows里搜索文件"),
        ("请找出错误", "错误"),
        ("我要搜狗输入法", "我要搜狗输入法"),
        ("给我查重的软件", "给我查重的软件"),
    ],
)
def test_a_chinese_request_loses_its_courtesies_and_no_part_of_a_word(wording, asked):
    assert make_query(wording).text == asked
