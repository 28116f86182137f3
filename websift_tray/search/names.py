"""The engines' names that a person reads in their own language. The rest are brands."""

from websift_tray.problems import Translate
from websift_tray.system.language import N_

TRANSLATED = (
    N_("360 Search"),
    N_("Baidu"),
    N_("Baidu developer search"),
    N_("Bilibili"),
    N_("Bing"),
    N_("Bocha"),
    N_("Brave in the browser"),
    N_("DuckDuckGo in the browser"),
    N_("Europe PMC, with PubMed"),
    N_("GitHub issues"),
    N_("GitHub repositories"),
    N_("Google"),
    N_("Google in the browser"),
    N_("Google News"),
    N_("Hugging Face models"),
    N_("Internet Archive"),
    N_("Juejin"),
    N_("Python's forum"),
    N_("Sina"),
    N_("Sogou"),
    N_("The Stack Exchange site in site:"),
    N_("Wikipedia"),
    N_("Wiktionary"),
    N_("Yahoo"),
)


def shown_name(name: str, _: Translate) -> str:
    return _(name) if name in TRANSLATED else name
