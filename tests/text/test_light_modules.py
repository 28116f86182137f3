"""The small modules that the tray's own process imports."""

import subprocess
import sys

import pytest

from websift_tray.text.query.terms import query_terms, text_terms
from websift_tray.text.sentences import split_sentences
from websift_tray.text.tokens import estimate_tokens
from websift_tray.text.urls import anchor_of, url_key


def test_they_import_no_parser():
    names = ("document", "options", "ranking", "sentences", "terms", "tokens", "urls")
    imports = "".join(f"import websift_tray.text.{name};" for name in names)
    code = f"{imports}import sys; print(sys.modules.keys() & {{'lxml', 'w3lib', 'pypdfium2'}})"
    assert subprocess.check_output([sys.executable, "-c", code]).strip() == b"set()"


def test_sentences_end_at_stops_but_not_at_abbreviations():
    sentences = ["Dr. Li uses 3.11.2, e.g. Python.", "It works!", "真的。", "很好"]
    assert split_sentences(" ".join(sentences)) == sentences


def test_a_query_loses_its_chat_and_matches_other_forms_of_its_words():
    assert query_terms("Could you tell me about the connections?") == text_terms("connected")


def test_chinese_costs_more_tokens_a_character_and_traditional_most():
    english, simplified, traditional = ("the machine ", "机器学习网络", "機器學習網絡")
    each = [estimate_tokens(text * 10) / len(text) for text in (english, simplified, traditional)]
    assert 2 * each[0] < each[1] < each[2]
    assert estimate_tokens("") == 0


@pytest.mark.parametrize(
    ("url", "same"),
    [
        ("https://A.test:443/p?utm_source=x#part", True),
        ("https://a.test/p?ref=main", False),
        ("https://a.test/p#/route", False),
    ],
)
def test_which_urls_are_one_page(url, same):
    assert (url_key(url) == url_key("https://a.test/p")) == same


def test_an_anchor_is_a_place_and_a_route_is_not():
    assert anchor_of("https://a.test/#%E5%AE%89%E8%A3%85") == "安装"
    assert anchor_of("https://a.test/#/route") is None
