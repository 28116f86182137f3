"""WeChat's public accounts. A script fills in each post's date, and the whole of a short post."""

import re
from html import unescape

from websift_tray.errors import PageError
from websift_tray.pages.sites.reader import SiteReader, Source
from websift_tray.pages.sites.thread import CHINA, Builder, day, inside, paragraphs, tree_of
from websift_tray.problems import Problem
from websift_tray.text.document import Document

_GONE = re.compile("删除|无法查看|违规|屏蔽|迁移|注销|过期")
_NOTICE = "//*[contains(@class, 'weui-msg__title') or @class='mesg-block']"
_ARTICLE = "0"


def read(source: Source) -> Document | None:
    html = source.page()
    data, tree = html.partition("cgiDataNew = {")[2], tree_of(html)

    def field(name: str) -> str:
        found = re.search(rf"\b{name}: (?:JsDecode\()?'([^']*)'", data)
        return re.sub(r"\\x(\w\w)", lambda code: chr(int(code[1], 16)), found[1]) if found else ""

    def shown(path: str) -> str:
        return str(tree.xpath(f"normalize-space({path})"))

    content, kind = field("content_noencode"), field("item_show_type") or _ARTICLE
    if kind == _ARTICLE:
        content = inside(tree.xpath("//*[@id='js_content']")) or content
    elif content:
        content = paragraphs(unescape(re.sub(r"</?a\b[^<>]*>", "", content)))
    if not content.strip():
        if _GONE.search(notice := shown(_NOTICE)):
            raise PageError(Problem("post_removed", said=notice), 410)
        return None
    page = Builder(source.url, unescape(field("title")) or shown("//*[@id='activity-name']"))
    page.html(content)
    if pictures := len(re.findall(r"\bis_qr_code:", data)) * (kind != _ARTICLE):
        page.line(f"[{pictures} pictures, which may hold more text]")
    stamps = [field("ori_create_time"), *re.findall(r'var ct = "(\d+)"', html)]
    account = unescape(field("nick_name")) or shown("//*[@id='js_name']")
    writer = shown("//meta[@name='author']/@content")
    document = page.done(
        published=day(int(next(filter(None, stamps), 0)), CHINA),
        author=", ".join(dict.fromkeys(filter(None, (writer, account)))) or None,
    )
    if field("is_pay_subscribe") == "1":
        document.notes.append(Problem("article_cut_short"))
    return document


READER = SiteReader(
    "WeChat",
    read,
    sample="https://mp.weixin.qq.com/s/KDWh_qGpFN5Vu1TR9t30Mw",
    address=r"mp\.weixin\.qq\.com/s\b",
    sign=b"rich_media_meta_nickname",
)
