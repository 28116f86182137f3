"""Bring the catalogues in locale/ up to date with the source, and compile them.

New messages arrive untranslated, and a test fails until they are translated.
"""

import re
from pathlib import Path

from babel.messages.catalog import Catalog
from babel.messages.extract import extract_from_dir
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po, write_po

from websift_tray import problems

ROOT = Path(__file__).resolve().parents[1]
_IN_SCRIPTS = re.compile(r'\b(?:t|N_)\("([^"]+)"')


def source_messages() -> list[str]:
    found = extract_from_dir(ROOT / "websift_tray", keywords={"_": None, "N_": None})
    in_windows = extract_from_dir(
        ROOT / "websift_tray/ui", keywords={"words": None, "_words": None}
    )
    messages = [str(message) for _, _, message, _, _ in (*found, *in_windows)]
    for script in sorted(ROOT.glob("resources/dsh-plugin/page/*.js")):
        messages += _IN_SCRIPTS.findall(script.read_text(encoding="utf-8"))
    templates = (t for code in sorted(problems.table()) for t in problems.persons_templates(code))
    messages += [t for t in templates if re.search("[A-Za-z]", problems.SLOT.sub("", t))]
    return list(dict.fromkeys(messages))


def main() -> None:
    for path in ROOT.glob("locale/*/LC_MESSAGES/*.po"):
        with path.open("rb") as file:
            old = read_po(file)
        dates = {"creation_date": old.creation_date, "revision_date": old.revision_date}
        name = "Websift Tray"
        new = Catalog(path.parents[1].name, header_comment="", project=name, fuzzy=False, **dates)
        new.version = "0"
        new.msgid_bugs_address = new.last_translator = new.language_team = name
        for message in source_messages():
            new.add(message, old[message].string if message in old else "")
        with path.open("wb") as text, path.with_suffix(".mo").open("wb") as compiled:
            write_po(text, new, width=0)
            write_mo(compiled, new)
        print(f"{path}: {sum(not message.string for message in new)} untranslated")


if __name__ == "__main__":
    main()
