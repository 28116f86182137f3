"""Whether posts are the point of a page, as in a forum, or only comments under its article."""

import re
from collections import Counter
from collections.abc import Sequence

from websift_tray.text.html.hints import Hint
from websift_tray.text.html.main_text.features import PageFeatures
from websift_tray.text.html.threads import Post

THREAD_SHARE = 0.5
_ARTICLE_WEIGHT = 150
_THREAD_ADDRESS = re.compile(
    r"/(?:t|threads?|topics?|questions?|issues|discussions?|comments)/[^/]*(?:/[^/]*)?\d"
    r"|viewtopic|showthread|/thread-\d"
)


def sort_out_replies(
    page: PageFeatures, chances: Sequence[float], kept: list[bool]
) -> tuple[list[Post], int]:
    """Amends `kept` and marks the comments. Returns all posts, and the number of comments."""
    pieces, regions = page.markup.pieces, page.regions
    in_post = {index for thread in page.threads for post in thread for index in post.own}
    replies = [marked or index in in_post for index, marked in enumerate(regions.comments)]
    has_article = _keep_article(page, replies, kept)
    posts, comments = [], 0
    for place, thread in enumerate(page.threads):
        bodies = [index for post in thread for index in post.body]
        size = sum(regions.sizes[index] for index in bodies)
        is_main = sum(regions.sizes[index] for index in bodies if kept[index]) > THREAD_SHARE * size
        is_marked = 2 * sum(regions.comments[index] for index in bodies) > len(bodies)
        if not is_main and not is_marked and all(regions.furniture[index] for index in bodies):
            continue  # Such as the latest posts, in a side bar.
        if is_marked and has_article and not any(regions.chosen[index] for index in bodies):
            is_main = False  # They are called comments, and the article outweighs them.
        is_main = is_main or (not place and (not has_article or _is_discussion(page)))
        for post in filter(lambda post: post.body, thread):
            body = set(post.body)
            for index in post.own:
                stays = (
                    is_main
                    and kept[index]
                    and (index == page.headline or regions.prose[index] > 100)
                )
                kept[index] = (is_main and index in body and not pieces[index].is_picture) or stays
                pieces[index].block.comment = not is_main and index in body
            comments += not is_main
            posts.append(post)
    return posts, comments + _mark_unsigned_comments(page, in_post, kept)


def _is_discussion(page: PageFeatures) -> bool:
    """Whether the page says that it is one, by its declared type or by its address."""
    address = page.markup.metas.get("og:url") or page.markup.canonical
    return bool(page.columns["page is thread"][0] or _THREAD_ADDRESS.search(address))


def _keep_article(page: PageFeatures, replies: list[bool], kept: list[bool]) -> bool:
    """Replies never replace the text that they answer. Returns whether there is one."""
    regions = page.regions
    said = [index for index in range(page.count) if regions.prose[index]]
    first = next((index for index in said if replies[index] and kept[index]), None)
    if first is not None and page.headline >= 0:
        for index in said:
            if page.headline < index < first and not (replies[index] or regions.furniture[index]):
                kept[index] = True
    return sum(regions.prose[i] for i in said if kept[i] and not replies[i]) >= _ARTICLE_WEIGHT


def _mark_unsigned_comments(page: PageFeatures, in_post: set[int], kept: list[bool]) -> int:
    """Comments that only their boxes' names give away. Their number is that of the like boxes."""
    pieces, regions = page.markup.pieces, page.regions
    left = [
        i
        for i in range(page.count)
        if regions.comments[i] and not (kept[i] or regions.furniture[i] or i in in_post)
    ]
    if not any(regions.prose[index] for index in left) or any(
        piece.block.comment for piece in pieces
    ):
        return 0
    holders = page.nearest(lambda box: box.hints & Hint.COMMENTS)
    looks = Counter(
        box.look
        for box in {holders[i] for i in left if regions.prose[i] and holders[i].tag != "form"}
    )
    for index in left if looks else ():
        pieces[index].block.comment = True
    return max(looks.values(), default=0)
