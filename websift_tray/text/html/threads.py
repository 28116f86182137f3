"""Posts: the like boxes of a forum, an issue or a page's comments, each by its own author."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from websift_tray.text.dates import AGO, find_date
from websift_tray.text.html.authors import as_name, marked_name
from websift_tray.text.html.hints import Hint
from websift_tray.text.html.marks import ACCEPTED
from websift_tray.text.html.model import Box, Mark, Markup, Piece, totals

_POST_NAME = re.compile(
    r"post|comment|reply|answer|message|floor|review|topic|comtr|\bplhin", re.IGNORECASE
)
_BESIDE_BODY = re.compile(r"(?<![a-z])(?:signatures?|sign|sig)(?![a-z])", re.IGNORECASE)
_VOTES = re.compile(r"\D{0,12}?([-−]?\d[\d,.]*[kK万]?)\D{0,12}")
_STATE = re.compile(
    r"open|closed|merged|resolved|solved|fixed|已解决|未解决|已关闭|已完成|待办的", re.IGNORECASE
)
_MIN_SIGNED_SHARE = 0.6
_MAX_FACT_CHARS = 120


@dataclass(slots=True)
class Post:
    box: Box
    own: list[int]  # Its pieces, without those of the replies within it.
    body: list[int] = field(default_factory=list)
    author: str | None = None
    date: str | None = None  # In ISO form, or else as the page words it.
    remarks: list[str] = field(default_factory=list)
    votes: int = 0
    accepted: bool = False

    def title(self) -> str:
        return " · ".join(filter(None, (self.author, self.date, *self.remarks)))


def find_threads(markup: Markup, sizes: Sequence[int], prose: Sequence[float]) -> list[list[Post]]:
    """Each run of like posts, the largest first. Remarks under an answer are a run of their own."""
    pieces = markup.pieces
    signed = [bool(piece.marks) and marked_name(piece.marks) is not None for piece in pieces]
    if not any(signed) and not any(box.author for box in markup.boxes):
        return []
    signs_in, prose_in = totals(signed), totals(prose)
    likes: dict[tuple[str, str], list[Box]] = defaultdict(list)
    for box in markup.boxes:
        if box.end > box.start and (box.look or box.tag not in ("div", "p", "td")):
            likes[box.tag, box.look].append(box)
    runs = []
    for boxes in likes.values():
        posts = [box for box in boxes if box.author or signs_in(box)]
        if len(posts) >= _MIN_SIGNED_SHARE * len(boxes) and (
            len(posts) > 1 or _is_lone_comment(posts[0])
        ):
            runs.append(posts)
    # The box that holds a post whole and alone has the most posts, and then the most text.
    runs.sort(
        key=lambda boxes: (-len([b for b in boxes if prose_in(b)]), -sum(map(prose_in, boxes)))
    )
    threads: list[list[Post]] = []
    taken: set[int] = set()
    for boxes in runs[:40]:
        found = _posts(boxes, taken)
        if _describe(markup, found, sizes, prose):
            threads.append(found)
            taken.update(index for post in found for index in post.own)
    threads.sort(key=lambda posts: -sum(sizes[index] for post in posts for index in post.body))
    return threads


def _is_lone_comment(box: Box) -> bool:
    return bool(box.hints & Hint.COMMENTS and box.parent and box.parent.hints & Hint.COMMENTS)


def _posts(boxes: list[Box], taken: set[int]) -> list[Post]:
    taken, posts = set(taken), []
    for box in reversed(boxes):  # So replies come before the post that holds them.
        if own := [index for index in range(box.start, box.end) if index not in taken]:
            taken.update(own)
            posts.append(Post(box, own))
    return posts[::-1]


def _describe(
    markup: Markup, posts: list[Post], sizes: Sequence[int], prose: Sequence[float]
) -> bool:
    """Fill in each post's body and facts. False if they are no posts, but teasers or bylines."""
    pieces = markup.pieces
    if not posts or not _find_bodies(pieces, posts, sizes, prose):
        return False
    titles: set[str] = set()
    for post in posts:
        body = set(post.body)
        around = [pieces[index] for index in post.own if index not in body]
        _take_facts(
            post,
            around or [pieces[index] for index in post.own],
            pieces[post.body[-1]].marks if post.body else [],
        )
        linked = (
            p
            for p in map(pieces.__getitem__, post.own)
            if p.block.kind == "heading" and p.link_share > 0.8 and not p.marks
        )
        titles.update(piece.block.text for piece in linked if len(piece.block.text) > 20)
    named = any(_POST_NAME.search(f"{post.box.tag} {post.box.names}") for post in posts)
    dated = 2 * sum(post.date is not None for post in posts) >= len(posts)
    signed = sum(post.author is not None for post in posts) >= _MIN_SIGNED_SHARE * len(posts)
    return signed and (named or dated) and len(titles) < max(2.5, len(posts) / 2)


def _find_bodies(
    pieces: Sequence[Piece], posts: list[Post], sizes: Sequence[int], prose: Sequence[float]
) -> bool:
    """A body is the kind of box that has most of the posts' prose and least of their trimmings."""
    scores = Counter[tuple[str, str, int]]()
    holders: dict[int, set[tuple[str, str, int]]] = {}
    copies = Counter(pieces[index].block.text for post in posts for index in post.own)
    for post in posts:
        for index in post.own:
            piece, chain = pieces[index], list[Box]()
            box: Box | None = piece.box
            while box and box is not post.box and len(chain) < 40:
                chain.append(box)
                box = box.parent
            holders[index] = {
                (b.tag, b.look, 0 if b.look else depth) for depth, b in enumerate(reversed(chain))
            }
            if any(_BESIDE_BODY.search(b.classes) for b in chain):
                holders[index] = set()
            is_trimming = (piece.marks and not prose[index]) or copies[piece.block.text] > 2
            score = -30 if is_trimming else prose[index] or sizes[index] * (0.3 - piece.link_share)
            for key in holders[index]:
                scores[key] += round(score) - (key[0] == "p")
    best, score = max(scores.items(), key=lambda pair: (pair[1], pair[0]), default=(None, 0))
    if score < 0.4 * sum(prose[index] for index in holders) or score <= 0:
        for post in posts:  # No box of its own holds the text.
            post.body = [index for index in post.own if prose[index]]
    else:
        for post in posts:
            post.body = [index for index in post.own if best in holders[index]]
    return 2 * sum(bool(post.body) for post in posts) >= len(posts) + (len(posts) == 2)


def _take_facts(post: Post, around: list[Piece], below: Sequence[Mark]) -> None:
    """`below` are the marks of the body's last piece, which include those of buttons under it."""
    # Whoever last edited a post is named beside its author, and often first.
    edits = [
        _edit_notice(p, around) for p in around if p.block.text[:7].lower().strip() == "edited"
    ]
    own = [piece for piece in around if not any(piece in notice for notice in edits)]
    marks = [mark for piece in (*own, *around) for mark in piece.marks]
    linked = marked_name(mark for mark in marks if mark.kind == "profile")
    post.author = as_name(post.box.author) or linked or marked_name(marks)
    lines = [
        p.block.text for p in own if len(p.block.text) < _MAX_FACT_CHARS and not _is_about_member(p)
    ]
    stamps = [m for p in own if not _is_about_member(p) for m in p.marks if m.kind == "date"]
    texts = [text for mark in stamps for text in (mark.value, mark.text)] + lines
    relative = (found[0] for text in texts if (found := re.search(AGO, text)))
    worded = (m.text for m in stamps if len(m.text) < 25 and any(map(str.isdigit, m.text)))
    post.date = (
        next(filter(None, map(find_date, texts)), None)
        or next(relative, None)
        or next(worded, None)
    )
    counts = (_VOTES.fullmatch(m.text or m.value) for m in (*marks, *below) if m.kind == "votes")
    if (votes := next(filter(None, counts), None)) and votes[1] != "0":
        post.remarks.append(f"{votes[1]} vote{'s' * (votes[1] != '1')}")
        post.votes = _count(votes[1])
    if _is_accepted(post.box, around):
        post.remarks.append("accepted")
        post.accepted = True


def _edit_notice(first: Piece, around: list[Piece]) -> list[Piece]:
    """The line that says "edited", up to the name that follows it within a box of their own."""
    following = around[around.index(first) :][:4]
    for count, piece in enumerate(following, 1):
        if not piece.is_picture and marked_name(piece.marks):
            box: Box | None = piece.box
            while box and box.start > first.box.start:
                box = box.parent
            if count == 1 or (box and box.start == first.box.start):
                return following[:count]
    return following[:2]


def _count(votes: str) -> int:
    scale = {"k": 1000, "万": 10_000}.get(votes[-1].lower(), 1)
    number = re.match(r"\d+(?:\.\d+)?", votes.lstrip("-−").replace(",", "")[:12])
    return round(float(number[0]) * scale) if number and votes[0].isdigit() else 0


def _is_about_member(piece: Piece) -> bool:
    said = f"{piece.block.label} {piece.block.text[:20]}".lower()
    return any(word in said for word in ("join", "regist", "member since", "注册", "最后登录"))


def _is_accepted(box: Box, around: list[Piece]) -> bool:
    names = [f"{piece.box.names} {piece.names}" for piece in around]
    wrapper: Box | None = box
    while wrapper and wrapper.start >= box.start - 1 and wrapper.end <= box.end + 1:
        names.append(wrapper.names)
        wrapper = wrapper.parent
    said = ("accepted answer", "best answer", "solution", "最佳答案", "已采纳", "被采纳")
    return any(map(ACCEPTED.search, names)) or any(
        p.block.text.lower() in said and not p.links for p in around
    )


def thread_state(pieces: Sequence[Piece]) -> str | None:
    said = (mark.text for piece in pieces for mark in piece.marks if mark.kind == "state")
    return next((text.lower() for text in said if _STATE.fullmatch(text)), None)
