import re
import runpy
from pathlib import Path

from babel.messages.pofile import read_po

from websift_tray.dsh import page_script
from websift_tray.system.language import chinese_catalogue, translator

ROOT = Path(__file__).resolve().parents[2]
REMEDY = "Run packaging/update_locale.py, and translate what is new."


def slots(text):
    return sorted(re.findall(r"\{\w[^{}]*\}", text))


def test_every_message_is_translated_with_the_same_slots():
    messages = runpy.run_path(str(ROOT / "packaging/update_locale.py"))["source_messages"]()
    with (ROOT / "locale/zh_CN/LC_MESSAGES/websift_tray.po").open("rb") as file:
        chinese = {message.id: message.string for message in read_po(file)}
    assert len(messages) > 300
    assert not [text for text in messages if not chinese.get(text)], REMEDY
    assert not [text for text in messages if slots(text) != slots(chinese[text])]


def test_auto_follows_the_system():
    assert translator("auto", "zh-Hans-CN")("Cancel") == "取消"
    assert translator("auto", "de-DE")("Cancel") == "Cancel"


def test_the_controls_in_dsh_have_the_windows_words():
    folder = ROOT / "resources/dsh-plugin/page"
    script = page_script.build(folder)
    assert '"Check claims": "核对论述"' in script and '"Forget": "移除"' in script
    for source in folder.glob("*.js"):
        text = source.read_text(encoding="utf-8")
        assert text.partition("\n")[0] in script and not re.search(r"[\u4e00-\u9fff]", text)
    names = re.findall(r"(?m)^(?:const|(?:async )?function) (\w+)", script)
    assert len(names) == len(set(names)) and not re.search(r"(?m)^(import|export) ", script)


def test_each_thing_has_one_chinese_name():
    chinese = chinese_catalogue()
    assert not [text for text in chinese.values() if re.search("陈述|站点|忘记|学到|学习", text)]
    assert "已记住的线路" in chinese["How long a learnt route is kept."]
