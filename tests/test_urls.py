"""The same page, the same site and trackers."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from websift_tray.urls import anchor_of, fetch_key, mirror_key, page_key, site_of, without_tracking

KEYS = (fetch_key, page_key, mirror_key)


@pytest.mark.parametrize(
    ("url", "same"),
    [
        ("https://A.test:443/p?utm_source=x#part", True),
        ("https://a.test/p?ref=main", False),
        ("https://a.test/p#/route", False),
        ("https://a.test/p#gid=2", False),
        ("https://a.test/p#:~:text=tea", True),
        ("https://a.test/p#operator==", True),
        ("https://a.test:8443/p", False),
    ],
)
def test_which_urls_are_one_page(url, same):
    assert [key(url) == key("https://a.test/p") for key in KEYS] == [same] * 3


@pytest.mark.parametrize(
    ("url", "first_degree"),
    [
        ("https://a.test/%E8%8C%B6?a=1&b=2&spm=3", fetch_key),
        ("https://a.test/x/../茶/?b=2&a=1", page_key),
        ("http://m.a.test/茶?a=1&b=2", mirror_key),
    ],
)
def test_each_degree_is_looser_than_the_last(url, first_degree):
    same = [key for key in KEYS if key(url) == key("https://a.test/茶?a=1&b=2")]
    assert same == list(KEYS[KEYS.index(first_degree) :])


def test_a_page_of_a_pdf_is_a_place_and_a_page_of_an_app_is_not():
    assert page_key("https://a.test/r.pdf#page=3") == "https://a.test/r.pdf"
    assert page_key("https://a.test/list#page=3") == "https://a.test/list#page=3"


def test_an_anchor_is_a_place_and_a_route_is_not():
    assert anchor_of("https://a.test/#%E5%AE%89%E8%A3%85") == "安装"
    assert anchor_of("https://a.test/#/route") is None


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("blog.csdn.net", "download.csdn.net", True),
        ("ann.github.io", "bob.github.io", False),
        ("www.pku.edu.cn", "news.pku.edu.cn", True),
        ("pku.edu.cn", "tsinghua.edu.cn", False),
        ("10.0.0.1", "10.1.0.1", False),
        ("localhost", "intranet", False),
    ],
)
def test_which_hosts_are_one_site(one, other, same):
    assert (site_of(f"https://{one}/") == site_of(f"http://{other}/x")) == same


def test_other_parameters_keep_their_spelling():
    assert without_tracking("https://a.test/?s=a%20b&UTM_x=1&_gl=2") == "https://a.test/?s=a%20b"


@settings(max_examples=200, deadline=None, derandomize=True)
@given(st.text(max_size=30))
def test_any_text_has_keys(text):
    for url in (text, f"https://{text}", f"https://a.test/{text}"):
        assert all(isinstance(key(url), str) for key in (*KEYS, site_of))
        assert page_key(page_key(url).strip()).strip() == page_key(url).strip()
