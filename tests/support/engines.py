"""Search engines on the local site, each answering in its own markup."""

from html import escape
from urllib.parse import parse_qs, urlsplit

from tests.support.apps import write_settings

_MARKUP = {
    "bing": ("/search", "<li class=b_algo><h2><a href='{url}'>{title}</a></h2><p>{text}</p></li>"),
    "baidu": (
        "/s",
        "<div id=content_left><div tpl=www_index><h3><a href='{url}'>{title}</a></h3></div></div>",
    ),
    "duckduckgo": (
        "/html/",
        "<div class=web-result><a class=result__a href='{url}'>{title}</a>{text}</div>",
    ),
    "mojeek": (
        "/search",
        "<ul class=results-standard><li><h2><a href='{url}'>{title}</a></h2>{text}</li></ul>",
    ),
    "sogou": ("/web", "<div class=vrwrap><h3><a href='{url}'>{title}</a></h3>{text}</div>"),
    "google": ("/search", "<div id=rso><a href='{url}'><h3>{title}</h3></a></div>"),
}
_MARKUP["google-web"] = _MARKUP["google"]
CAPTCHA = "<div class=g-recaptcha></div>"


def result_page(engine, *links, title="Green tea"):
    """A link is a URL, or a URL and its title."""
    titled = [(link, f"{title} at {link}") if isinstance(link, str) else link for link in links]
    row = _MARKUP[engine][1]
    return "".join(row.format(url=escape(url), title=name, text="Leaves.") for url, name in titled)


def tea_links(prefix, count=3):
    return [f"http://{prefix}{number}.example/tea" for number in range(count)]


class Engines:
    def __init__(self, site, home):
        self.site = site
        self._home = home
        self._options = {}

    def serve(self, engine, page, path=None, **options):
        """Enable `engine`. `page` is a list of links, or anything that a Site takes."""
        self.site.pages[f"/{engine}{path or _MARKUP[engine][0]}"] = (
            result_page(engine, *page) if isinstance(page, list) else page
        )
        self._options[engine] = {"baseUrl": f"http://{engine}.site.test/{engine}"} | options
        write_settings(self._home, searchEngines=list(self._options), engineOptions=self._options)

    def hang(self, handler):
        self.site.closing.wait()

    def asked(self, engine):
        """The fields of each request that it got, but for a visit to its home page."""
        seen = [seen for seen in self.site.seen if seen.path.startswith(f"/{engine}/")]
        sent = (parse_qs(seen.body.decode() or urlsplit(seen.path).query) for seen in seen)
        return [{name: values[0] for name, values in fields.items()} for fields in sent if fields]
