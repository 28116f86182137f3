"""The small modules that the tray's own process imports."""

import subprocess
import sys

from websift_tray.text.query.terms import query_terms, text_terms
from websift_tray.text.sentences import split_sentences
from websift_tray.text.tokens import estimate_tokens


def test_they_import_no_parser():
    names = ("document", "options", "query.ranking", "sentences", "query.terms", "tokens", "links")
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
