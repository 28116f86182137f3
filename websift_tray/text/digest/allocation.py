"""One budget shared among pages and parts: each is covered first, then the rest goes by worth."""

import heapq
import itertools
from collections.abc import Sequence
from dataclasses import dataclass, field

from websift_tray.text import weights as w
from websift_tray.text.digest.excerpt import Choice, Excerpt
from websift_tray.text.digest.units import Addition, Units

_USUAL_CHARS = 200
_ALL_OVER = 0.5  # A page with this share of good passages matches all over, and keeps to its tier.
_REPEAT_CHARS = 30  # A shorter line, such as "Default: on", may rightly recur.
_SMALLEST_CHARS = 20
_MAX_GROWN = 12
_MAX_MISFITS = 30  # After so many offers in a row have not fitted, the rest will not either.
_FINISHED_SECTIONS = 3
_MUCH = 0.4
_WHOLE_WITHIN = 4 / 3  # A page is not cut to save less than a quarter of it.


@dataclass(slots=True, eq=False)
class Share:
    """One page's part of the digest."""

    excerpt: Excerpt
    units: Units
    norm: int  # The size that it keeps to, but for what is essential.
    floor: float  # Offers of less worth are padding.
    may_complete: bool = True
    grows: bool = True  # False for an overview, where breadth is the point.
    known: frozenset[int] = frozenset()  # The places that the reader already has...
    withheld: set[int] = field(default_factory=set)  # ...and those of them that were wanted.
    reasons: dict[int, str] = field(default_factory=dict)  # Why each place was taken.


@dataclass(frozen=True, slots=True)
class _Offer:
    score: float
    place: int | None = None  # A passage on its own score, or else...
    addition: Addition | None = None  # ...what another passage calls for.
    essential: bool = False


@dataclass(slots=True, eq=False)
class Claim:
    """What one page has for the whole question, or for one of its parts."""

    share: Share
    scores: dict[int, float]  # By place.
    weight: float  # Beside the other claims.
    why: str = "the query"
    queue: list[tuple[float, int, _Offer]] = field(default_factory=list)
    spent: int = 0
    stands_out: bool = True  # Its good passages are few among the page's.
    grown: set[int] = field(default_factory=set)  # The places whose additions are queued.
    rivals: dict[int, int] = field(default_factory=dict)  # The order in which entries grew.


def allocate(claims: Sequence[Claim], total: int) -> None:
    """Fill the excerpts of the claims' shares."""
    _Allocation(claims, total).run()


class _Allocation:
    """Takes the best offer of any claim in turn. A passage that is taken may queue more offers."""

    def __init__(self, claims: Sequence[Claim], total: int) -> None:
        self._claims = claims
        self._shares = list(dict.fromkeys(claim.share for claim in claims))
        self._total = total
        # A claim to one passage takes no share from the others.
        self._even = total // max(
            sum(len(claim.scores) > 1 for claim in claims), len(self._shares), 1
        )
        self._order = itertools.count()
        self._said: set[tuple[str, str]] = set()

    @property
    def _left(self) -> int:
        # Each excerpt counts a last line break that it does not write.
        return self._total - sum(max(share.excerpt.size - 1, 0) for share in self._shares)

    def run(self) -> None:
        for claim in self._claims:
            self._cover(claim)
        misfits = 0
        while self._left >= _SMALLEST_CHARS and misfits < _MAX_MISFITS:
            waiting = [claim for claim in self._claims if claim.queue]
            if not waiting:
                break
            claim = max(waiting, key=self._bid)
            misfits = 0 if self._take(claim, heapq.heappop(claim.queue)[2]) else misfits + 1
        for claim in self._claims:
            self._finish_section(claim)
        for share in self._shares:
            self._complete(share)

    def _bid(self, claim: Claim) -> float:
        used = 1 + claim.spent / max(self._even, 1)
        return float(-claim.queue[0][0] * claim.weight / used**w.FAIRNESS)

    def _cover(self, claim: Claim) -> None:
        """Take its best passage that fits its even share, and queue the others."""
        share, scores = claim.share, claim.scores
        weights = {place: score * _economy(share, [place]) for place, score in scores.items()}
        ranked = heapq.nlargest(30, weights, key=weights.__getitem__)
        room, chosen = min(self._left, self._even), share.excerpt.chosen
        have = [p for p in ranked if p in chosen and scores[p] >= w.CLOSE * scores[ranked[0]]]
        known, share.known = share.known, frozenset()  # The best is given even if it is known.
        fitting = (p for p in ranked if self._add_passage(claim, p, room))
        best = next(itertools.chain(have, fitting), None)
        if best is None and not chosen:  # A repeat is better than nothing.
            alone = (p for p in ranked if self._add(claim, share.units.whole([p]), room, claim.why))
            best = next(alone, None)
        share.known = known
        alike = sum(score >= w.SURE_FLOOR for score in scores.values())
        claim.stands_out = share.grows and alike < _ALL_OVER * len(share.excerpt.layout.passages)
        if best is not None:
            self._grow(claim, best, scores[best])
        for place, score in scores.items():
            if score >= share.floor:
                offer = _Offer(score, place, essential=claim.stands_out and score >= w.CLOSE)
                self._push(claim, offer, weights[place])

    def _take(self, claim: Claim, offer: _Offer) -> bool:
        share, room, place = claim.share, self._left, offer.place
        if not offer.essential:
            room = min(room, share.norm - share.excerpt.size + 1)
        if place is not None:
            is_there = place in share.excerpt.chosen or self._add_passage(claim, place, room)
            if is_there:
                self._grow(claim, place, offer.score)
            return is_there
        assert offer.addition
        if len(self._shares) > 1:  # The other pages still want their context.
            room = min(room, max(self._left * 3 // 4, self._total // 3))
        steps = offer.addition.steps
        ways = [share.units.whole(offer.addition.places)]
        if steps and offer.score >= w.CLOSE:
            ways += share.units.shortened_steps(steps, room)
        if not any(self._add(claim, choice, room, offer.addition.why) for choice in ways):
            return False
        for detail in share.units.details(steps) if steps else ():
            self._offer_addition(claim, detail, offer.score * min(offer.addition.need, 1))
        return True

    def _grow(self, claim: Claim, place: int, score: float) -> None:
        """Queue what a passage calls for. Each further entry that grows gets less than the last."""
        if claim.share.grows and place not in claim.grown and len(claim.grown) < _MAX_GROWN:
            entry = claim.share.excerpt.layout.passages[place].entry
            rank = claim.rivals.setdefault(entry, len(claim.rivals))
            claim.grown.add(place)
            for addition in claim.share.units.additions(place):
                self._offer_addition(claim, addition, score * (1 - w.RIVAL) ** rank)

    def _offer_addition(self, claim: Claim, addition: Addition, score: float) -> None:
        weight = score * addition.need
        if addition.places and weight >= claim.share.floor:
            economy = _economy(claim.share, addition.places) ** 0.6 if addition.need < 1 else 1
            essential = weight >= w.ESSENTIAL and (
                claim.stands_out or addition.need >= w.STEP_DETAIL
            )
            offer = _Offer(score, addition=addition, essential=essential)
            self._push(claim, offer, weight * economy * w.ADDITION)

    def _push(self, claim: Claim, offer: _Offer, weight: float) -> None:
        heapq.heappush(claim.queue, (-weight, next(self._order), offer))

    def _add_passage(self, claim: Claim, place: int, room: int) -> bool:
        passage = claim.share.excerpt.layout.passages[place]
        key = passage.text.strip(), passage.block.label
        if key in self._said and len(key[0]) > _REPEAT_CHARS:
            return False
        ways = claim.share.units.least(place)
        return any(self._add(claim, choice, room, claim.why) for choice in ways)

    def _add(self, claim: Claim, choice: Choice, room: int, why: str) -> bool:
        share, excerpt, before = claim.share, claim.share.excerpt, claim.share.excerpt.size
        new = {p: end for p, end in excerpt.lacks(choice).items() if p not in share.known}
        if new and not excerpt.add(new, room + (not before)):
            return False
        share.withheld.update(share.known.intersection(choice))
        share.reasons |= dict.fromkeys(new, why)
        claim.spent += excerpt.size - before
        passages = excerpt.layout.passages
        self._said.update((passages[p].text.strip(), passages[p].block.label) for p in new)
        return True

    def _finish_section(self, claim: Claim) -> None:
        """Where room is left, a good section of which much is shown is not left half told."""
        share, layout, chosen = claim.share, claim.share.excerpt.layout, claim.share.excerpt.chosen
        shown = sorted((p for p in claim.scores if p in chosen), key=lambda p: -claim.scores[p])
        sections = list(dict.fromkeys(map(layout.section_of, shown))) if claim.stands_out else []
        for section in sections[:_FINISHED_SECTIONS]:
            places = [p for p in section if layout.passages[p].block.main]
            had = sum(layout.chars(range(p, p + 1)) for p in places if p in chosen)
            if had >= _MUCH * layout.chars(section):
                room = min(self._left, w.REST_OF_SECTION)
                self._add(claim, share.units.whole(places), room, "its section")

    def _complete(self, share: Share) -> None:
        excerpt, layout = share.excerpt, share.excerpt.layout
        is_small = len(layout.main_text) <= _WHOLE_WITHIN * max(share.norm, excerpt.size)
        if share.may_complete and is_small:
            main = (place for place, passage in enumerate(layout.passages) if passage.block.main)
            self._add(Claim(share, {}, 0), share.units.whole(main), self._left, "the page fits")


def _economy(share: Share, places: Sequence[int]) -> float:
    passages = share.excerpt.layout.passages
    size = sum(passages[place].end - passages[place].start for place in places)
    return float((_USUAL_CHARS / (size + 60)) ** w.COST)
