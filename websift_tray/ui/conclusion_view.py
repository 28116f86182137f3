"""A mission's conclusion, with each number marked by its verdict."""

from html import escape

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QTextBrowser, QWidget

from websift_tray.json_types import Json
from websift_tray.system.language import N_
from websift_tray.ui.dialogs import plain_label
from websift_tray.ui.widgets import Tone, colour, column
from websift_tray.ui.words import Words

# A sign goes with each colour, for those who cannot tell the colours apart.
VERDICTS: dict[str, tuple[Tone, str, str]] = {
    "confirmed": ("green", "✓", N_("Confirmed")),
    "unconfirmed": ("amber", "?", N_("Unconfirmed")),
    "contradicted": ("red", "✗", N_("Contradicted")),
}


class ConclusionView(QWidget):
    """A click on a number shows the page's sentence below; one on a link opens it."""

    def __init__(self, _: Words) -> None:
        super().__init__()
        self._words = _
        self._tree: list[Json | str] = []
        self._claims: list[Json] = []
        self.setAccessibleName(_("Conclusion"))
        self.text, self.says = QTextBrowser(), plain_label()
        self.text.setPlaceholderText(_("No conclusion yet."))
        self.text.setOpenLinks(False)
        self.text.anchorClicked.connect(self._clicked)
        self.says.hide()
        self.setLayout(layout := column(self.text, self.says))
        layout.setContentsMargins(0, 0, 0, 0)

    def show_tree(self, tree: list[Json | str]) -> None:
        """Showing the same one anew would lose the person's place."""
        if tree != self._tree:
            self._tree, self._claims = tree, []
            self.text.setHtml("".join(map(self._html, tree)))
            _ = self._words
            self.says.setText(_("Click a marked number to see the page's sentence."))
            self.says.setVisible(bool(self._claims))

    def _html(self, node: Json | str) -> str:
        if isinstance(node, str):
            return escape(node)
        tag, inner = node["tag"], "".join(map(self._html, node["children"]))
        if tag == "claim":
            tone, sign, _ = VERDICTS[node["verdict"]]
            self._claims.append(node)
            return _anchor(f"claim:{len(self._claims) - 1}", tone, f"<b>{inner}{sign}</b>")
        if tag == "a":
            return _anchor(node["url"], "blue", inner)
        more = (
            ' border="1" cellspacing="0" cellpadding="4" style="margin:8px 0"'
            if tag == "table"
            else ""
        )
        more += f' start="{int(node["start"])}"' if "start" in node else ""
        return f"<{tag}>" if tag in ("br", "hr") else f"<{tag}{more}>{inner}</{tag}>"

    def _clicked(self, url: QUrl) -> None:
        if url.scheme() != "claim":
            QDesktopServices.openUrl(url)
            return
        _, claim = self._words, self._claims[int(url.path())]
        verdict = f"{claim['children'][0]}: {_(VERDICTS[claim['verdict']][2])}"
        self.says.setText(
            verdict + (f"\n{_('The page says:')} {claim['says']}" if claim["says"] else "")
        )


def _anchor(url: str, tone: Tone, inner: str) -> str:
    return f'<a href="{escape(url)}" style="color:{colour(tone).name()}">{inner}</a>'
