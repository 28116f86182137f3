"""Word's fields: a code that nobody sees, and then its result. They may nest."""

import re
from dataclasses import dataclass

from websift_tray.text.formats.office.content import PLAIN, Run, Style, mark

_LINK = re.compile(r'\s*HYPERLINK\s+"?(\w+://[^"\s]+)', re.IGNORECASE)
_SYMBOL = re.compile(r'\s*SYMBOL\s+(\d{2,3})\b.*?\\f\s*"([^"]+)', re.IGNORECASE)
_BUTTON = re.compile(r"\s*(?:MACRO|GOTO)BUTTON\s+\S+\s(.*)", re.IGNORECASE)
_DRAWS = {"EQ": "formula", "INCLUDEPICTURE": "picture", "DISPLAYBARCODE": "picture"}
_DRAWS |= dict.fromkeys(("FORMCHECKBOX", "FORMDROPDOWN"), "form control")
_DRAWS |= dict.fromkeys(("AUTONUM", "AUTONUMLGL", "AUTONUMOUT", "LISTNUM"), "number")


@dataclass
class _Field:
    code: str = ""
    value: Run | None = None  # A form's tick or choice, which is stored apart from the text.
    in_result: bool = False
    has_result: bool = False


class Fields:
    """Every run of a text goes through `shown`, in order."""

    def __init__(self) -> None:
        self._open: list[_Field] = []

    @property
    def code(self) -> str:
        return self._open[-1].code if self._open else ""

    def begin(self) -> None:
        self._open = [*self._open[-20:], _Field()]

    def set_value(self, value: Run | None) -> None:
        if self._open:
            self._open[-1].value = value

    def separate(self) -> None:
        if self._open:
            self._open[-1].in_result = True

    def end(self) -> list[Run]:
        """What a field draws by itself, having no result."""
        field = self._open.pop() if self._open else _Field()
        if field.has_result:
            return []
        if field.value:
            return self.shown(field.value)
        if sign := _SYMBOL.match(field.code):
            return self.shown(Run(chr(int(sign[1])), Style(font=sign[2])))
        if button := _BUTTON.match(field.code):
            return self.shown(Run(button[1], PLAIN))
        kind = _DRAWS.get("".join(field.code.upper().split()[:1]))
        return self.shown(mark(kind)) if kind else []

    def shown(self, run: Run) -> list[Run]:
        for field in reversed(self._open):
            if not field.in_result:
                field.code = (field.code + run.text)[:2000]
                return []
            field.has_result |= bool(run.text.strip())
            if link := _LINK.match(field.code):
                run = Run(run.text, run.style._replace(link=link[1]))
        return [run]

    def break_off(self) -> list[Run]:
        """At a text's end. A code that never closed has swallowed what came after it."""
        is_open = any(not field.in_result for field in self._open)
        self._open = []
        return [mark("broken field")] if is_open else []
