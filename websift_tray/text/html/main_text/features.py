"""What the classifier knows of each piece, as a byte for each feature.

Changing a feature means training again: see `packaging/train_main_text.py`.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import lru_cache
from itertools import accumulate
from math import log2

from websift_tray.text.html.hints import Hint
from websift_tray.text.html.main_text.rules import Regions, find_regions
from websift_tray.text.html.main_text.second_opinion import good_paragraphs
from websift_tray.text.html.model import Box, Markup, covered, totals
from websift_tray.text.html.threads import find_threads

_KINDS = ("paragraph", "item", "heading", "term", "row", "code")
_TAGS = "p li div td h1 h2 h3 figcaption button".split()
_REGIONS = "nav footer header aside main article form figure table section blockquote".split()
_HINTS = {"furniture": Hint.FURNITURE, "notice": Hint.NOTICE, "comments": Hint.COMMENTS}
_HINTS |= {"content": Hint.CONTENT, "panel": Hint.PANEL, "hidden": Hint.HIDDEN}
_SCOPES = (2, 6, 20, 60)  # A piece is seen within the smallest boxes that hold this many.
_PAGE_TYPES = {
    "article": re.compile(r"Article|BlogPosting|^article"),
    "product": re.compile(r'"Product(?:Group)?"|^(?:og:)?product'),
    "thread": re.compile(r"DiscussionForumPosting|QAPage"),
    "list": re.compile(r'"ItemList"|CollectionPage|product\.group'),
}
PRICE = re.compile(r"[$€£¥￥₹] ?\d|\d ?(?:[€元]|USD|EUR)")
_LONG_WORD = re.compile(r"[a-z]{4,}|[\u4e00-\u9fff]{2}")
_STOPS = tuple('.!?。！？”"')


def shares(values: Iterable[float]) -> bytes:
    return bytes([int(value * 255) if value < 1 else 255 for value in values])


def sizes(values: Iterable[float]) -> bytes:
    return bytes(map(_size, values))


@lru_cache(maxsize=4096)
def _size(value: float) -> int:
    return min(int(12 * log2(1 + value)), 255)


def signed(values: Iterable[float]) -> bytes:
    return bytes([max(0, min(int(128 + 24 * value), 255)) for value in values])


class PageFeatures:
    """The features of one page's pieces. `columns` has those that need no trained data."""

    def __init__(self, markup: Markup) -> None:
        self.markup = markup
        self.regions: Regions = find_regions(markup)
        self.good = good_paragraphs(markup.pieces, self.regions.sizes)
        self.count = len(markup.pieces)
        self.boxes = [box for box in markup.boxes if box.end > box.start]
        self.scopes = {
            str(least): self.nearest(lambda box, least=least: box.end - box.start >= least)  # type: ignore[misc]
            for least in _SCOPES
        }
        self.threads = find_threads(markup, self.regions.sizes, self.regions.prose)
        self.groups = self._groups()
        self.headline = self._headline()
        self.columns: dict[str, bytes] = {}
        self._add_text()
        self._add_place()
        self._add_ancestors()
        self._add_surroundings()
        self._add_topic()
        self._add_posts()
        self._add_page()

    def nearest(self, test: Callable[[Box], object]) -> list[Box]:
        """For each piece, the innermost box that passes the test, or else the whole page."""
        root = self.markup.boxes[0]
        found: dict[Box | None, Box] = {}
        for box in self.boxes:
            found[box] = box if test(box) else found.get(box.parent, root)
        return [found.get(piece.box, root) for piece in self.markup.pieces]

    def _groups(self) -> dict[str, list[Hashable]]:
        """Ways in which pieces belong together: by their look, and under one heading."""
        pieces = self.markup.pieces
        looks: list[Hashable] = [
            (piece.box.tag, piece.box.look, (piece.box.parent or piece.box).look, piece.block.kind)
            for piece in pieces
        ]
        sections = accumulate(int(piece.block.kind == "heading") for piece in pieces)
        return {"look": looks, "section": list(sections)}

    def _headline(self) -> int:
        """The piece that most surely is the page's title; -1 if none is."""
        title = f"{self.markup.title} {self.markup.metas.get('og:title', '')}".casefold()
        best = (0.0, 1)
        for index, piece in enumerate(self.markup.pieces):
            block, size = piece.block, self.regions.sizes[index]
            is_heading = block.kind == "heading"
            score = 2.0 * (is_heading and block.level == 1)
            if 6 < size < 400 and block.text.casefold() in title:
                score += min(size / 25, 2) + is_heading - piece.link_share / 2
            best = max(best, (score - self.regions.furniture[index] / 2, -index))
        return -best[1] if best[0] >= 1 else -1

    def _add_text(self) -> None:
        pieces, regions, add = self.markup.pieces, self.regions, self.columns
        texts = [piece.block.text for piece in pieces]
        add["size"], add["prose"] = sizes(regions.sizes), sizes(regions.prose)
        add["links"] = shares(piece.link_share for piece in pieces)
        add["link count"] = sizes(len(piece.links) for piece in pieces)
        add["inner link"] = bytes(bool(p.links) and p.links[0].url[:1] == "#" for p in pieces)
        add["kind"] = bytes(_KINDS.index(piece.block.kind) for piece in pieces)
        add["level"] = bytes(piece.block.level for piece in pieces)
        add["headed"] = bytes(bool(piece.block.columns) for piece in pieces)
        for tag in _TAGS:
            add[f"is {tag}"] = bytes(piece.box.tag == tag for piece in pieces)
        add["stop"] = bytes(text.endswith(_STOPS) for text in texts)
        add["cut"] = bytes(text.endswith(("...", "…", "…]", "...]")) for text in texts)
        add["colon"] = bytes(text.endswith((":", "：")) for text in texts)
        add["commas"] = sizes(text.count(",") + text.count("，") for text in texts)
        add["digits"] = shares(sum(map(str.isdigit, t[:40])) / len(t[:40]) for t in texts)
        add["capitals"] = shares(sum(map(str.isupper, t[:40])) / len(t[:40]) for t in texts)
        add["price"] = bytes(PRICE.search(text, 0, 80) is not None for text in texts)
        add["picture"] = bytes(piece.is_picture for piece in pieces)
        add["pictures"] = sizes(piece.pictures for piece in pieces)
        add["controls"] = sizes(piece.controls for piece in pieces)
        for kinds in (("author", "profile"), ("date", "updated")):
            add[kinds[0]] = bytes(any(mark.kind in kinds for mark in p.marks) for p in pieces)
        copies, seen, earlier = Counter(texts), Counter[str](), []
        for text in texts:
            earlier.append(seen[text])
            seen[text] += 1
        add["copies"], add["earlier copies"] = sizes(copies[t] for t in texts), sizes(earlier)
        metas = self.markup.metas
        summary = f"{metas.get('description', '')} {metas.get('og:description', '')}"[:1000]
        opening = summary.strip()[:30] or "\0"
        add["summary"] = bytes(len(t) > 25 and (t[:30] in summary or opening in t) for t in texts)
        add["in title"] = bytes(len(text) > 5 and text in self.markup.title for text in texts)
        add["rules"], add["furniture"] = bytes(regions.chosen), bytes(regions.furniture)
        add["justext"] = bytes(self.good)

    def _add_place(self) -> None:
        add, count, regions = self.columns, self.count, self.regions
        add["place"] = shares(index / count for index in range(count))
        add["from end"] = sizes(range(count, 0, -1))
        add["prose before"] = _running_share(regions.prose)
        add["rules before"] = _running_share(regions.chosen)
        start = max(self.headline, 0)
        add["after headline"] = sizes(max(index - start + 1, 0) for index in range(count))
        add["before headline"] = sizes(max(start - index, 0) for index in range(count))
        add["prose since headline"] = sizes(accumulate([0.0] * start + regions.prose[start:]))
        for name in ("size", "links", "prose", "kind"):
            add[f"previous {name}"], add[f"next {name}"] = (
                b"\0" + add[name][:-1],
                add[name][1:] + b"\0",
            )

    def _add_ancestors(self) -> None:
        add, count, boxes = self.columns, self.count, self.boxes
        by_tag = defaultdict(list)
        for box in boxes:
            by_tag[box.tag].append(box)
        for tag in _REGIONS:
            add[f"in {tag}"] = bytes(covered(by_tag[tag], count))
        size_in, root = totals(self.regions.sizes), self.markup.boxes[0]
        whole = size_in(root)
        for name, hint in _HINTS.items():
            holders = self.nearest(lambda box, hint=hint: box.hints & hint)  # type: ignore[misc]
            add[f"{name} box"] = _per_box(holders, lambda box: size_in(box) / whole, shares)
        depths: dict[Box | None, int] = {}
        likes = Counter((box.parent, box.tag, box.look) for box in boxes)
        ranks: dict[Box, int] = {}
        seen = Counter[Hashable]()
        for box in boxes:
            depths[box] = depths.get(box.parent, 0) + 1
            if box.end - box.start > 1 and likes[key := (box.parent, box.tag, box.look)] > 2:
                seen[key] += 1
                ranks[box] = seen[key]
        add["depth"] = sizes(depths.get(piece.box, 0) for piece in self.markup.pieces)
        # A card is one of several like boxes: a product, a post, a teaser.
        cards = self.nearest(ranks.__contains__)
        add["card rank"] = sizes(ranks.get(card, 0) for card in cards)
        add["cards"] = _per_box(cards, lambda box: likes[box.parent, box.tag, box.look], sizes)
        add["place in card"] = sizes(index - card.start for index, card in enumerate(cards))
        self.scopes["card"], self.scopes["deck"] = cards, [card.parent or card for card in cards]
        # How far up one must go to meet the headline.
        shared = self.nearest(lambda box: box.start <= self.headline < box.end)
        self.scopes["headline"] = shared
        add["steps to headline"] = sizes(
            max(depths.get(piece.box, 0) - depths.get(box, 0), 0)
            for piece, box in zip(self.markup.pieces, shared, strict=True)
        )

    def _add_surroundings(self) -> None:
        add, regions, pieces = self.columns, self.regions, self.markup.pieces
        linked = [p.link_share * size for p, size in zip(pieces, regions.sizes, strict=True)]
        size_in, prose_in, linked_in = totals(regions.sizes), totals(regions.prose), totals(linked)
        all_prose = sum(regions.prose) or 1
        counted = {
            name: totals(map(bool, add[name]))
            for name in ("price", "author", "pictures", "controls")
        }
        measures: dict[str, Callable[[Box], float]] = {
            "links": lambda box: linked_in(box) / size_in(box),
            "prose": lambda box: prose_in(box) / size_in(box),
            "share": lambda box: prose_in(box) / all_prose,
        }
        for name, count_in in counted.items():
            measures[name] = lambda box, count_in=count_in: count_in(box) / (box.end - box.start)  # type: ignore[misc]
        for scope, holders in self.scopes.items():
            add[f"{scope} size"] = _per_box(holders, size_in, sizes)
            add[f"{scope} line"] = _per_box(
                holders, lambda b: size_in(b) / (b.end - b.start), sizes
            )
            for name, measure in measures.items():
                if name not in counted or scope in ("6", "20", "card"):
                    add[f"{scope} {name}"] = _per_box(holders, measure, shares)
        for name, keys in self.groups.items():
            size, prose = group_sums(keys, regions.sizes), group_sums(keys, regions.prose)
            members, links = Counter(keys), group_sums(keys, linked)
            chosen = group_sums(keys, regions.chosen)
            add[f"{name} rules"] = shares(chosen[key] / members[key] for key in keys)
            add[f"{name} count"] = sizes(members[key] for key in keys)
            add[f"{name} size"] = sizes(size[key] for key in keys)
            add[f"{name} share"] = shares(prose[key] / all_prose for key in keys)
            add[f"{name} links"] = shares(links[key] / size[key] for key in keys)

    def _add_topic(self) -> None:
        """Whether the text around a piece speaks of what the title and the metadata speak of."""
        add, blocks = self.columns, [piece.block for piece in self.markup.pieces]
        headline = blocks[self.headline].text if self.headline >= 0 else ""
        topic = set(_LONG_WORD.findall(f"{self.markup.title.partition('|')[0]} {headline}".lower()))
        on_topic = totals(
            not topic.isdisjoint(_LONG_WORD.findall(b.text[:100].lower())) for b in blocks
        )
        for scope in ("6", "20", "deck"):
            add[f"{scope} topic"] = _per_box(
                self.scopes[scope], lambda box: on_topic(box) / (box.end - box.start), shares
            )
        levels = [block.level * (block.kind == "heading") for block in blocks]
        governing = bytearray(levels)
        for index in range(1, self.count):
            governing[index] = levels[index] or governing[index - 1]
        add["heading level"] = bytes(governing)
        start = max(self.headline, 0)
        add["sections since headline"] = sizes(
            accumulate([0] * start + [0 < n < 3 for n in levels[start:]])
        )

    def _add_posts(self) -> None:
        parts, ranks, share = bytearray(self.count), [0] * self.count, [0.0] * self.count
        all_prose = sum(self.regions.prose) or 1
        for thread in self.threads:
            held = sum(self.regions.prose[index] for post in thread for index in post.body)
            for rank, post in enumerate(thread, 1):
                for index in post.own:
                    parts[index], ranks[index], share[index] = 1, rank, held / all_prose
                for index in post.body:
                    parts[index] = 2
        before = self.regions.prose[: self.threads[0][0].box.start] if self.threads else []
        self.columns |= {
            "post part": bytes(parts),
            "post rank": sizes(ranks),
            "thread share": shares(share),
        }
        self.columns["page thread share"] = shares([max(share)]) * self.count
        self.columns["page prose before posts"] = sizes([sum(before)]) * self.count

    def _add_page(self) -> None:
        """What tells the page's type. It is the same for all of its pieces."""
        add, regions = self.columns, self.regions
        chosen = sum(size for size, kept in zip(regions.sizes, regions.chosen, strict=True) if kept)
        facts = {
            "page prose": sizes([sum(regions.prose)]),
            "page chosen": sizes([chosen]),
            "page chosen share": shares([chosen / sum(regions.sizes)]),
            "page prices": shares([min(4 * sum(add["price"]) / self.count, 1)]),
            "page authors": sizes([sum(add["author"])]),
            "page code": sizes([add["kind"].count(_KINDS.index("code"))]),
            "page has main": bytes([any(add["in main"])]),
            "page has headline": bytes([self.headline >= 0]),
        }
        declared = " ".join([self.markup.metas.get("og:type", ""), *self.markup.linked_data])
        for name, pattern in _PAGE_TYPES.items():
            facts[f"page is {name}"] = bytes([pattern.search(declared) is not None])
        add.update({name: value * self.count for name, value in facts.items()})


def group_sums(keys: Sequence[Hashable], amounts: Sequence[float]) -> dict[Hashable, float]:
    sums: dict[Hashable, float] = defaultdict(float)
    for key, amount in zip(keys, amounts, strict=True):
        sums[key] += amount
    return sums


def _per_box(
    holders: Sequence[Box],
    measure: Callable[[Box], float],
    scale: Callable[[Iterable[float]], bytes],
) -> bytes:
    distinct = list(dict.fromkeys(holders))
    values = dict(zip(distinct, scale(map(measure, distinct)), strict=True))
    return bytes(map(values.__getitem__, holders))


def _running_share(amounts: Sequence[float]) -> bytes:
    whole = sum(amounts) or 1
    return shares(so_far / whole for so_far in accumulate(amounts))
