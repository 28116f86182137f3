"""An HTML page as a document."""

from collections.abc import Sequence
from itertools import pairwise

from websift_tray.problems import Problem
from websift_tray.text.document import (
    ELSEWHERE,
    Block,
    Document,
    Link,
    Signals,
    Standing,
    assign_paths,
)
from websift_tray.text.html import readiness
from websift_tray.text.html.facts import find_facts
from websift_tray.text.html.headings import with_whole_headings
from websift_tray.text.html.main_text import mark_main_text
from websift_tray.text.html.main_text.classifier import Classifier
from websift_tray.text.html.main_text.rules import DOCUMENT_FILE, is_attachment
from websift_tray.text.html.model import Markup, Piece
from websift_tray.text.html.more_comments import more_comments_note
from websift_tray.text.html.pager import read_pager
from websift_tray.text.html.reader import read_markup
from websift_tray.text.html.stand_ins import PICTURE
from websift_tray.text.html.threads import Post, thread_state
from websift_tray.text.html.unshown import EMBEDDED
from websift_tray.text.html.visibility import drop_unseen
from websift_tray.text.links import collect_links, refresh_target, resolve
from websift_tray.text.sentences import clean_line, clip

_POST_LEVEL = 2
_MUCH_PROSE_CHARS = 500
_MAX_FILES_SHOWN = 40


def parse_html(html: str, url: str, classifier: Classifier | None = None) -> Document:
    markup = visible_markup(html)
    markup.canonical = markup.canonical or url
    choice = mark_main_text(markup, classifier)
    base = resolve(url, markup.base) or url
    document = Document(url, "", "html", comments=choice.comments)
    document.signals = Signals(
        has_scripts=markup.has_scripts,
        script_shell=readiness.is_shell(markup),
        late_part=readiness.has_late_part(markup),
        password_field=markup.password_field,
        refresh_url=refresh_target(base, markup.metas.get("refresh", "")),
    )
    opening = _opening_post(markup.pieces, choice.posts)
    facts = find_facts(markup, url, choice.headline, opening)
    document.published, document.updated = facts.published, facts.updated
    document.author, document.next_url = facts.author, facts.next_url
    document.paging, document.next_url = read_pager(markup, url, base, facts.next_url)
    document.state = thread_state(markup.pieces) if choice.posts else None
    headings = (piece.block.text for piece in markup.pieces if piece.block.kind == "heading")
    title = markup.title or clean_line(markup.metas.get("og:title", "")) or next(headings, "")
    document.title = clip(title, 200)

    titles = _post_titles(markup.pieces, choice.posts, facts.author)
    whole = with_whole_headings(markup.pieces)
    pieces = [each for piece in whole for each in (titles.get(piece), piece) if each]
    _show_files(pieces, base)
    document.blocks = [piece.block for piece in pieces]
    if count := _show_announced_pictures(document.blocks):
        document.notes.append(Problem("page_pictures_unread", count=count))
    assign_paths(document.blocks)
    document.more_comments = more_comments_note(html, document.blocks, choice.comments)
    for index, piece in enumerate(pieces):
        for anchor in piece.anchors:
            document.anchors.setdefault(anchor, index)
    closed = markup.nofollow
    written = [
        link._replace(nofollow=link.nofollow or closed, block=index)
        for index, piece in sorted(enumerate(pieces), key=lambda pair: not pair[1].block.main)
        for link in piece.links
    ]
    written += [Link(source, "(frame)", closed) for source in markup.frames]
    document.links = collect_links(base, written)
    if choice.prose_outside > max(_MUCH_PROSE_CHARS, len(document.main_text()) / 3):
        document.notes.append(
            Problem("prose_elsewhere", count=choice.prose_outside, section=ELSEWHERE)
        )
    return document


def _show_announced_pictures(blocks: Sequence[Block]) -> int:
    """Such a picture is main text if the words that point to it are."""
    count = 0
    for before, block in pairwise(blocks):
        if block.text == PICTURE:
            block.main = before.main
            count += block.main
    return count


def visible_markup(html: str) -> Markup:
    """Where a page shows next to nothing, what it offers to clients without scripts is read."""
    markup = read_markup(html)
    drop_unseen(markup)
    if readiness.may_have_plain_version(markup):
        plain = read_markup(html, scripts_run=False)
        drop_unseen(plain)
        markup = plain if readiness.says_more(plain, markup) else markup
    markup.title = clean_line(markup.title)
    return markup


def read_fragment(html: str) -> tuple[list[Block], list[Link]]:
    """All that a fragment shows, for markup that is known to hold no furniture."""
    markup = read_markup(html)
    drop_unseen(markup)
    pieces = markup.pieces
    links = [link._replace(block=at) for at, piece in enumerate(pieces) for link in piece.links]
    return [piece.block for piece in pieces], links


def _opening_post(pieces: Sequence[Piece], posts: Sequence[Post]) -> Post | None:
    """The first post, if the page begins with it and not with an article or a question."""
    shown = [post for post in posts if pieces[post.body[0]].block.main]
    first = min(shown, key=lambda post: post.body[0], default=None)
    before = (piece.block for piece in pieces[: first.box.start]) if first else ()
    said = sum(len(block.text) for block in before if block.main and block.kind != "heading")
    return first if said < 100 else None


def _post_titles(
    pieces: list[Piece], posts: Sequence[Post], asker: str | None
) -> dict[Piece, Piece]:
    """A heading above each post says who wrote it, so that any part of it is shown with that."""
    titles: dict[Piece, Piece] = {}
    for post in posts:
        shown = [i for i in post.body if pieces[i].block.main or pieces[i].block.comment]
        if not shown:
            continue
        first = pieces[shown[0]].block
        block = Block(
            "heading",
            post.title() or "Post",
            main=first.main,
            level=_POST_LEVEL,
            comment=first.comment,
            post=Standing(
                post.author or "", post.votes, post.accepted, bool(asker) and post.author == asker
            ),
        )
        titles[pieces[shown[0]]] = title = Piece(block, post.box)
        title.anchors = [
            a for index in post.own if index <= shown[0] for a in pieces[index].anchors
        ]
        outer_list = first.list_id if _is_in_list(post) else 0
        for index in post.own:
            inner = pieces[index].block
            pieces[index].anchors = [] if index <= shown[0] else pieces[index].anchors
            if inner.kind == "heading" and index >= shown[0]:
                inner.level = max(inner.level, _POST_LEVEL + 1)
            if outer_list:  # A list of posts is no procedure.
                inner.list_id = inner.item = 0
                inner.label = ""
    return titles


def _is_in_list(post: Post) -> bool:
    box = post.box
    for _ in range(6):
        if box.tag == "li":
            return True
        box = box.parent or box
    return False


def _show_files(pieces: Sequence[Piece], base: str) -> None:
    """An attachment's address is written out, since its name alone cannot be read."""
    lines = (
        p
        for p in pieces
        if p.links and p.block.main and p.block.kind in ("paragraph", "item", "row")
    )
    for piece in [line for line in lines if is_attachment(line) and line.link_share > 0.3][
        :_MAX_FILES_SHOWN
    ]:
        for link in piece.links:
            is_file = (
                link.text == EMBEDDED
                or DOCUMENT_FILE.search(link.url)
                or DOCUMENT_FILE.search(link.text)
            )
            if (
                is_file
                and f"[{link.text}](" not in piece.block.text
                and (target := resolve(base, link.url))
            ):
                address = target.replace(" ", "%20").replace(")", "%29")
                piece.block.text = piece.block.text.replace(
                    link.text, f"[{link.text}]({address})", 1
                )
