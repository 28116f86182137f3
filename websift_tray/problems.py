"""What went wrong, or is worth a note, as a code with named values; and its words.

The files in `resources/problems/` word each code. `general.toml` explains their form.
"""

import errno
import json
import re
import tomllib
from collections.abc import Callable, Iterator, Mapping
from functools import cache
from pathlib import Path
from types import MappingProxyType
from typing import Any, Literal, NoReturn, TypeAlias

SLOT = re.compile(r"\{(\w+)(?:!([rc]))?(?::([^{}]+))?\}")
# A space after a full-width sign, and a full stop after a nested sentence's own.
_SURPLUS = re.compile(r"(?<=[。：]) |(?<=。)。 ?|(?<=[^.\s/\\]\.)\.(?= |$)")
_SENTENCE = re.compile(r".+?(?:\.(?=\s|$)|。|$)", re.MULTILINE)
Translate = Callable[[str], str]


class Problem(str):
    """Frozen. As a string it is the model's English, so it can stand wherever text is shown.

    Joining or formatting gives plain text. To keep the code, nest it as another one's value.
    """

    code: str
    values: Mapping[str, Any]  # Text, numbers, problems, and tuples of these.

    def __new__(cls, code: str, /, **values: object) -> "Problem":
        kept = {name: _as_value(value) for name, value in values.items()}
        return _made(_worded(code, kept), code, kept)

    def __reduce__(self) -> tuple[Any, ...]:
        return _made, (str(self), self.code, dict(self.values))

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError(name)

    @staticmethod
    def of(source: object, text: str | None = None) -> "Problem":
        """From an error, from the JSON form, or from any text. `text` replaces a library's own."""
        if isinstance(source, BaseException):
            source = next((arg for arg in source.args if isinstance(arg, Problem)), source)
        if isinstance(source, Problem):
            return source
        if isinstance(source, dict) and source.get("code") in table():
            return Problem(source["code"], **source["values"])
        text = text or str(source)
        if isinstance(source, json.JSONDecodeError):
            return Problem("bad_syntax", text=text, line=source.lineno)
        match source.errno if isinstance(source, OSError) else None:
            case errno.EACCES | errno.EPERM | errno.EROFS:
                return Problem("access_denied", text=text)
            case errno.ENOSPC:
                return Problem("disk_full", text=text)
            case errno.ENOENT:
                return Problem("file_missing", text=text)
        return Problem("text", text=text)

    @staticmethod
    def of_fault(fault: Mapping[str, Any]) -> "Problem":
        """From one of the `errors()` of pydantic's ValidationError."""
        facts, text = fault.get("ctx", {}), fault["msg"]
        match fault["type"]:
            case "value_error":
                ours = Problem.of(facts["error"])
                return Problem("invalid_value", text=ours) if ours.code == "text" else ours
            case "missing":
                return Problem("value_required", text=text)
            case "greater_than_equal":
                return Problem("too_small", text=text, limit=facts["ge"])
            case "less_than_equal":
                return Problem("too_great", text=text, limit=facts["le"])
            case kind if kind.startswith(("int_", "float_", "finite_")):
                return Problem("not_a_number", text=text)
            case "bool_type" | "bool_parsing":
                return Problem("not_a_boolean", text=text)
        return Problem("invalid_value", text=text)

    @staticmethod
    def joined(*parts: "MaybeProblem | None") -> "Problem":
        """One after another, without the empty ones."""
        said = [part for part in parts if part]
        return said[0] if len(said) == 1 else Problem("several", parts=said)

    @property
    def cause(self) -> str:
        """The model's English without the advice, and without a last full stop."""
        return _filled(self, "c", "", None)

    def without(self, *names: str) -> "Problem":
        """With these values left blank."""
        return Problem(self.code, **{k: v for k, v in self.values.items() if k not in names})

    def inner(self, code: str) -> "Problem | None":
        """Itself, or the first one inside it, that has this code."""
        found = (value.inner(code) for value in problems_in(dict(self.values)))
        return self if self.code == code else next(filter(None, found), None)

    def with_text(self, change: Callable[[str], str]) -> "Problem":
        """With its English and all the text in its values changed."""

        def changed(value: object) -> object:
            if isinstance(value, tuple):
                return tuple(map(changed, value))
            if isinstance(value, Problem):
                return value.with_text(change)
            return change(value) if isinstance(value, str) else value

        values = {name: changed(value) for name, value in self.values.items()}
        return _made(change(str(self)), self.code, values)

    def as_json(self) -> dict[str, Any]:
        return {"code": self.code, "values": {k: _as_json(v) for k, v in self.values.items()}}


MaybeProblem: TypeAlias = Problem | Literal[""]  # For a field whose JSON has "" for none.


def for_person(source: object, _: Translate) -> str:
    """Whatever `Problem.of` takes, in a person's words. `_` translates."""
    return _SURPLUS.sub("", _filled(Problem.of(source), "", "", _)) if source else ""


def cause_and_cure(source: object, _: Translate) -> tuple[str, str]:
    """`for_person` in two parts. The cure is every tip in it, and may be empty."""
    problem = Problem.of(source)
    cause = _SURPLUS.sub("", _filled(problem, "c", "", _))
    sentences = _SENTENCE.findall(for_person(problem, _))
    return cause, " ".join(said.strip() for said in sentences if said.strip() not in cause)


def problems_in(value: object) -> Iterator[Problem]:
    """Those in a JSON value, at any depth, but not those inside them."""
    if isinstance(value, Problem):
        yield value
    elif isinstance(value, dict | list | tuple):
        for item in value.values() if isinstance(value, dict) else value:
            yield from problems_in(item)


def with_codes(value: Any) -> Any:
    """JSON shows a problem as its English. This puts its JSON form beside it, as `<name>_coded`."""
    if isinstance(value, list | tuple):
        return [with_codes(item) for item in value]
    if not isinstance(value, dict):
        return value
    coded = {
        f"{name}_coded": _as_json(it)
        for name, it in value.items()
        if any(isinstance(one, Problem) for one in (it if isinstance(it, list | tuple) else [it]))
    }
    return {name: with_codes(it) for name, it in value.items()} | coded


@cache
def table() -> dict[str, dict[str, str]]:
    package = Path(__file__).resolve().parent  # In a checkout, `resources` is beside it.
    folder = next(
        filter(Path.is_dir, (p / "resources/problems" for p in (package, package.parent)))
    )
    areas = (tomllib.loads(path.read_text(encoding="utf-8")) for path in folder.glob("*.toml"))
    return {code: wording for area in areas for code, wording in area.items()}


def persons_templates(code: str) -> list[str]:
    """The cause, and then any advice. The model's advice is not for a person."""
    wording = table()[code]
    return [wording.get("person", wording["model"]), *filter(None, [wording.get("tip")])]


def _made(text: str, code: str, values: dict[str, Any]) -> Problem:
    problem = str.__new__(Problem, text)
    vars(problem).update(code=code, values=MappingProxyType(values))
    return problem


def _as_value(value: Any) -> object:
    if isinstance(value, BaseException | dict):
        return Problem.of(value)
    if type(value) in (list, tuple):  # A named tuple, such as an address, is one value.
        return tuple(map(_as_value, value))
    return value if isinstance(value, str | int | float | None) else str(value)


def _as_json(value: object) -> object:
    if isinstance(value, list | tuple):
        return [_as_json(item) for item in value]
    return value.as_json() if isinstance(value, Problem) else value


def _worded(
    code: str, values: Mapping[str, Any], _: Translate | None = None, *, advised: bool = True
) -> str:
    def fill(slot: re.Match[str]) -> str:
        return _filled(values.get(slot[1]), slot[2] or ("" if advised else "-"), slot[3] or "", _)

    wording = table()[code]
    templates = [wording["model"], wording.get("advice", "")]
    if _:
        templates = [_(template) for template in persons_templates(code)]
    parts = (SLOT.sub(fill, template) for template in templates[: None if advised else 1])
    return " ".join(filter(None, parts)).rstrip(" ").replace(" \n", "\n")


def _filled(value: Any, conversion: str, form: str, _: Translate | None) -> str:
    """The conversion "-" is for what lies inside a `!c`: it too loses its advice."""
    if isinstance(value, tuple):
        return (form or " ").join(_filled(item, conversion, "", _) for item in value)
    if isinstance(value, Problem) and (_ or conversion in ("c", "-")):
        value = _worded(value.code, value.values, _, advised=conversion not in ("c", "-"))
    if not isinstance(value, str):
        return "" if value is None else format(value, form)
    text = value.removesuffix(".") if conversion == "c" and not _ else value
    if form[:1] == "." and len(text) > (limit := int(form[1:])):
        text = text[: limit - 1].rstrip() + "…"
    return repr(text) if conversion == "r" else text
