"""CSDN's blogs, whose pages show the date of another article above each post."""

import re

from websift_tray.errors import PageError
from websift_tray.pages.sites.reader import RouteError, SiteReader, Source
from websift_tray.pages.sites.thread import Builder, inside, tree_of
from websift_tray.problems import Problem
from websift_tray.text.dates import find_date
from websift_tray.text.document import Document


def read(source: Source) -> Document | None:
    try:
        html = source.page()
    except RouteError as error:
        if error.status in (404, 410):
            raise PageError(Problem("post_not_there", site="CSDN"), error.status) from None
        raise
    tree = tree_of(html)

    def shown(path: str) -> str:
        return str(tree.xpath(f"normalize-space({path})"))

    def stated(name: str) -> str | None:
        return find_date("".join(re.findall(rf'"{name}": ?"([^"]*)"', html)[:1]))

    if not (content := inside(tree.xpath("//*[@id='content_views']"))).strip():
        return None
    page = Builder(source.url, shown("//*[@id='articleContentId']") or shown("//title"))
    likes = shown("//*[@id='spanCount']")
    page.line(likes and f"{likes} likes")
    page.html(content)
    document = page.done(
        published=stated("pubDate") or find_date(shown("//*[contains(@class, 'blog-postTime')]")),
        updated=stated("upDate"),
        author=shown("//a[contains(@class, 'follow-nickName')]") or None,
    )
    if tree.xpath("//*[contains(@class, 'vip-mask') or contains(@class, 'column-mask')]"):
        document.notes.append(Problem("article_cut_short"))
    if count := sum(map(int, re.findall(r"var commentscount = (\d+)", html)[:1])):
        document.more_comments = Problem("comments_late", total=count)
    return document


READER = SiteReader(
    "CSDN",
    read,
    sample="https://blog.csdn.net/weixin_54697010/article/details/138497415",
    address=r"[\w-]+(?:\.blog)?\.csdn\.net/(?:[\w-]+/)?article/details/\d",
)
