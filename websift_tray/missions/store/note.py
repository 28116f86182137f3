"""`mission.md`. The agent writes in it, so we only add to it, or change what we put there."""

import re
from collections.abc import Callable
from pathlib import Path

from websift_tray.missions.failures import damaged
from websift_tray.missions.store.disk import encoding_of, inside
from websift_tray.missions.store.manifest import Manifest
from websift_tray.problems import Problem
from websift_tray.system.files import read_bytes, write_atomic
from websift_tray.text.masks import blanked, masked
from websift_tray.text.sentences import clip

NAME = "mission.md"
MAX_NOTE_BYTES = 2**20
_STATUS = re.compile(r"^_status: \w+_(?=\s*$)", re.MULTILINE)
_FOOTER = re.compile(r"\n*^_stop reason: .*_$", re.MULTILINE)
_OUR_HEADING = "## Conclusion\n\n"
_HEADING = r"##[ \t]+(?:Conclusions?|Outcome|结论|結論)[ \t:：]*\n"
_CONCLUSION = re.compile(
    rf"^{_HEADING}(.*?)(?=^##?[ \t]|^_stop|\Z)",
    re.MULTILINE | re.DOTALL | re.IGNORECASE,
)


def create(folder: Path, mission: Manifest) -> None:
    title, goal = clip(_one_line(mission.note), 200), _one_line(mission.goal)
    text = f"# {title}\n\n_status: active_\n\n## Goal\n\n{goal}\n\n## Sources\n"
    write_atomic(folder / NAME, masked(text))


def read(folder: Path) -> str:
    return _load(folder)[0].replace("\r\n", "\n")


def conclusion_in(text: str) -> str | None:
    written = (section.strip() for section in reversed(_CONCLUSION.findall(text)))
    return next(filter(None, written), None)


def amend_goal(folder: Path, old: str, new: str) -> None:
    """Only a goal that still reads as we wrote it is replaced."""
    ours = re.compile(rf"(?m)(^## Goal\n+){re.escape(_one_line(old))}$")
    _change(folder, lambda text: ours.sub(lambda m: m[1] + _one_line(new), text, count=1))


def mark_stopped(folder: Path, conclusion: str | None, reason: str, former: str | None) -> None:
    """`conclusion` takes the place of `former`, with which the mission was stopped before."""

    def stopped(text: str) -> str:
        text = _STATUS.sub("_status: stopped_", _FOOTER.sub("", text), count=1).rstrip("\n")
        if conclusion:
            text = _concluded(text, conclusion, former)
        return f"{text}\n\n_stop reason: {_one_line(reason)}_\n"

    _change(folder, stopped)


def _concluded(text: str, conclusion: str, former: str | None) -> str:
    """The note has one section for the conclusion. What the agent wrote there itself stays."""
    if former and (former := former.replace("\r\n", "\n")) != conclusion:
        without = _without_conclusion(text, former)
        # The agent may have made the new one by writing on under the old.
        if conclusion != conclusion_in(text) or conclusion == conclusion_in(without):
            text = without.rstrip("\n")
    if conclusion == conclusion_in(text) or text.endswith(conclusion):
        return text
    body = re.sub(rf"(?i)\A{_HEADING}\s*", "", conclusion)
    if sections := list(_CONCLUSION.finditer(f"{text}\n")):
        end = sections[-1].end()
        return "\n\n".join([text[:end].rstrip("\n"), body, text[end:]]).rstrip("\n")
    return f"{text}\n\n{conclusion if body != conclusion else _OUR_HEADING + body}"


def _without_conclusion(text: str, conclusion: str) -> str:
    """Its heading goes with it, unless the agent's own words come between the two."""
    body = re.escape(re.sub(rf"(?i)\A{_HEADING}\s*", "", conclusion))
    heading = re.search(f"(?im)^{_HEADING}", text)
    start = heading.start() if heading else len(text)
    return text[:start] + re.sub(rf"(?im)^(?:{_HEADING}\s*)?{body}$\n*", "", text[start:], count=1)


def mark_active(folder: Path) -> None:
    _change(folder, lambda text: _STATUS.sub("_status: active_", _FOOTER.sub("", text), count=1))


def mask_secrets(folder: Path) -> None:
    _change(folder, lambda text: text)


def without_marks(text: str) -> str:
    """The same for a note before and after it was stopped or reopened."""
    return blanked(_STATUS.sub("", _FOOTER.sub("", text))).strip()


def _change(folder: Path, edit: Callable[[str], str]) -> None:
    """The file keeps its encoding and its kind of line break, and loses any secret."""
    text, encoding = _load(folder)
    plain = text.replace("\r\n", "\n")
    if (changed := masked(edit(plain))) != plain:
        changed = changed.replace("\n", "\r\n") if "\r\n" in text else changed
        write_atomic(folder / NAME, changed.encode(encoding))


def _load(folder: Path) -> tuple[str, str]:
    path = inside(folder, NAME)
    try:
        if path.stat().st_size > MAX_NOTE_BYTES:
            raise damaged(path, Problem("file_too_large"), Problem("shorten_it"))
        data = read_bytes(path)
        return data.decode(encoding_of(data)), encoding_of(data)
    except FileNotFoundError:
        return "", "utf-8"
    except OSError as error:
        raise damaged(path, error) from None
    except UnicodeError:
        raise damaged(path, Problem("not_utf8"), Problem("save_as_utf8")) from None


def _one_line(text: str) -> str:
    return " ".join(text.split())
