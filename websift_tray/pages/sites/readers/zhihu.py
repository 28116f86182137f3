"""Zhihu, from the data that its pages start from."""

import json
import re
from typing import Any

from websift_tray.errors import PageError
from websift_tray.pages.sites.reader import RouteError, SiteReader, Source
from websift_tray.pages.sites.thread import CHINA, Builder, Post, day
from websift_tray.problems import Problem
from websift_tray.text.document import Document

_DATA = re.compile(r'id="js-initialData"[^>]*>(.*?)</script>', re.DOTALL)
_PLACE = re.compile(r"/(?:question/(\d+)(?:/answer/(\d+))?|answer/(\d+)|p/(\d+))")


def read(source: Source) -> Document | None:
    try:
        data, place = _DATA.search(source.page()), _PLACE.search(source.url)
    except RouteError as error:
        if error.status in (404, 410):
            raise PageError(Problem("post_not_there", site="Zhihu"), error.status) from None
        raise
    if not (data and place):
        return None
    known = json.loads(data[1])["initialState"]["entities"]
    if place[4]:
        items = [article := known["articles"][place[4]]]
        page = Builder(source.url, article["title"])
        page.line(f"{article['voteupCount']} votes")
        page.html(article["content"])
        document = page.done(
            author=article["author"]["name"],
            published=day(article["created"], CHINA),
            updated=day(article.get("updated"), CHINA),
        )
    else:
        linked = place[2] or place[3]
        number = place[1] or str(known["answers"][linked]["question"]["id"])
        question = known["questions"][number]
        items = [a for a in known["answers"].values() if str(a["question"]["id"]) == number]
        items.sort(key=lambda answer: (str(answer["id"]) != linked, -answer["voteupCount"]))
        if not items and question["answerCount"]:
            return None
        page = Builder(source.url, question["title"])
        # The page does not show who asked.
        asked = Post("Question", None, day(question["created"], CHINA), question["detail"])
        page.posts([asked, *map(_answer, items)], question["answerCount"])
        document = page.done()
    if any(item.get("contentNeedTruncated") or item.get("paidInfo") for item in items):
        document.notes.append(Problem("article_cut_short"))
    if count := sum(item.get("commentCount", 0) for item in items):
        document.more_comments = Problem("comments_late", total=count)
    return document


def _answer(answer: Any) -> Post:
    date, edited = day(answer["createdTime"], CHINA), day(answer.get("updatedTime"), CHINA)
    return Post(
        "Answer",
        answer["author"]["name"],
        date,
        answer["content"],
        votes=answer["voteupCount"],
        remarks=[f"edited {edited}" if edited not in (None, date) else None],
    )


READER = SiteReader(
    "Zhihu",
    read,
    sample="https://www.zhihu.com/question/586816837/answer/2916374892",
    address=r"(?:zhuanlan\.)?zhihu\.com/(?:question|answer|p)/\d",
)
