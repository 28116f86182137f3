"""The manual matches the code, and its links lead somewhere."""

import re
import runpy
from pathlib import Path

from websift_tray.system.language import chinese_catalogue

ROOT = Path(__file__).resolve().parents[1]


def test_the_reference_pages_are_current():
    for path, write in runpy.run_path(ROOT / "packaging/make_reference.py")["PAGES"].items():
        assert path.read_text(encoding="utf-8") == write(), "run packaging/make_reference.py"


def test_every_local_link_has_its_file_and_heading():
    for page in (ROOT / "README.md", *ROOT.glob("docs/*.md")):
        prose = re.sub(r"(?s)```.*?```|`[^`\n]*`", "", page.read_text(encoding="utf-8"))
        for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose):
            target = page.parent / (name or page.name)
            assert target.exists(), f"{page.name}: {name}"
            if anchor:
                headings = re.findall(r"(?m)^#+ (.*)", target.read_text(encoding="utf-8"))
                slugs = [
                    re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-") for text in headings
                ]
                assert anchor in slugs, f"{page.name}: {name}#{anchor}"


def test_the_chinese_pages_name_real_controls_and_what_the_english_ones_name():
    for name in ("install", "migration", "logins", "routing", "troubleshooting"):
        english = (ROOT / f"docs/{name}.md").read_text(encoding="utf-8")
        chinese = (ROOT / f"docs/{name}.zh-CN.md").read_text(encoding="utf-8")
        assert set(re.findall(r"\*\*(.+?)\*\*", chinese)) <= set(chinese_catalogue().values())
        assert not [code for code in re.findall(r"`[^`\n]+`", chinese) if code not in english]
