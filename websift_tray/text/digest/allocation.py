"""One budget shared among pages and parts: each is covered first, then the rest goes by worth."""

import heapq
import itertools
from collections.abc import Sequence
from dataclasses import dataclass, field

from websift_tray.text.digest.excerpt import Choice, Excerpt
from websift_tray.text.digest.units import ESSENTIAL, Addition, Units

# The weight is 1 for a claim's best passage.
COST_EFFECT = 0.16  # Of two equal passages, the shorter leaves room for more.
ADDITION = 0.87  # What a wholly needed addition is worth.
ADDITION_COST_EFFECT = 0.1
UNIT_FLOOR = 0.9  # Beside the floor for passages.
RIVAL = 0.9  # What a runner-up's additions keep, for each runner-up before it and for itself.
CLOSE = 0.85  # A passage this near the best may take the page past its tier.
CALLS_FOR_MORE = 0.45  # A weaker passage comes alone.
FAIRNESS = 0.5  # How fast a claim's offers lose worth as it uses up its even share.
_USUAL_CHARS = 200
_ALL_OVER = 0.5  # A page with this share of good passages matches all over, and keeps to its tier.
_NEAR_BLOCKS = 4
_REPEAT_CHARS = 30  # A shorter line, such as "Default: on", may rightly recur.
_SMALLEST_CHARS = 20
_MAX_MISFITS = 30  # After so many offers in a row have not fitted, the rest will not either.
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
    queue: list[tuple[float, int, _Offer]] = field(default_factory=list)
    spent: int = 0
    grown: list[int] = field(default_factory=list)  # The places whose additions are queued.
    rivals: int = 0


def allocate(claims: Sequence[Claim], total: int) -> None:
    """Fill the excerpts of the claims' shares."""
    _Allocation(claims, total).run()


class _Allocation:
    """Takes the best offer of any claim in turn. A passage that is taken may queue more offers."""

    def __init__(self, claims: Sequence[Claim], total: int) -> None:
        self._claims = claims
        self._shares = list(dict.fromkeys(claim.share for claim in claims))
        self._total = total
        self._even = total // max(len(claims), 1)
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
        for share in self._shares:
            self._complete(share)

    def _bid(self, claim: Claim) -> float:
        return float(
            -claim.queue[0][0] * claim.weight / (1 + claim.spent / max(self._even, 1)) ** FAIRNESS
        )

    def _cover(self, claim: Claim) -> None:
        """Take its best passage that fits its even share, and queue the others."""
        share, scores = claim.share, claim.scores
        weights = {
            place: score * _economy(share, [place], COST_EFFECT) for place, score in scores.items()
        }
        ranked = heapq.nlargest(30, weights, key=weights.__getitem__)
        room = min(self._left, self._even)
        have = [
            p
            for p in ranked
            if p in share.excerpt.chosen and scores[p] >= CLOSE * scores[ranked[0]]
        ]
        best = next(
            itertools.chain(have, (p for p in ranked if self._add_passage(claim, p, room))), None
        )
        if best is None and not share.excerpt.chosen:  # A repeat is better than nothing.
            best = next((p for p in ranked if self._add(claim, share.units.whole([p]), room)), None)
        if best is not None:
            self._grow(claim, best, scores[best] / max(scores.values()), is_best=True)
        alike = sum(score >= CALLS_FOR_MORE for score in scores.values())
        has_rivals = share.grows and alike < _ALL_OVER * len(share.excerpt.layout.passages)
        for place, score in scores.items():
            if score >= share.floor:
                offer = _Offer(score, place, essential=has_rivals and score >= CLOSE)
                self._push(claim, offer, weights[place])

    def _take(self, claim: Claim, offer: _Offer) -> bool:
        share, room = claim.share, self._left
        if not offer.essential:
            room = min(room, share.norm - share.excerpt.size + 1)
        if offer.place is not None:
            is_there = offer.place in share.excerpt.chosen or self._add_passage(
                claim, offer.place, room
            )
            if is_there:
                self._grow(claim, offer.place, offer.score, is_best=False)
            return is_there
        assert offer.addition
        if len(self._shares) > 1:  # The other pages still want their context.
            room = min(room, max(self._left * 3 // 4, self._total // 3))
        steps = offer.addition.steps
        ways = [share.units.whole(offer.addition.places)]
        if steps and offer.score >= CLOSE:
            ways += share.units.shortened_steps(steps, room)
        if not any(self._add(claim, choice, room) for choice in ways):
            return False
        for detail in share.units.details(steps) if steps else ():
            self._offer_addition(claim, detail, offer.score * min(offer.addition.need, 1))
        return True

    def _grow(self, claim: Claim, place: int, score: float, *, is_best: bool) -> None:
        """Queue what a passage calls for. Each further place that grows gets less than the last."""
        share, layout = claim.share, claim.share.excerpt.layout
        if not share.grows or score < CALLS_FOR_MORE or place in claim.grown:
            return
        passage = layout.passages[place]
        is_near = any(
            other.entry == passage.entry and abs(other.index - passage.index) <= _NEAR_BLOCKS
            for other in (layout.passages[grown] for grown in claim.grown)
        )
        score *= 1 if is_best else RIVAL ** (1 + claim.rivals)
        claim.rivals += not (is_near or is_best)
        claim.grown.append(place)
        for addition in share.units.additions(place, with_surroundings=not is_near):
            self._offer_addition(claim, addition, score)

    def _offer_addition(self, claim: Claim, addition: Addition, score: float) -> None:
        weight = score * addition.need
        if addition.places and weight >= claim.share.floor * (
            UNIT_FLOOR if addition.is_unit else 1
        ):
            economy = _economy(
                claim.share, addition.places, ADDITION_COST_EFFECT * (addition.need < 1)
            )
            offer = _Offer(
                score, addition=addition, essential=addition.is_unit and weight >= ESSENTIAL
            )
            self._push(claim, offer, weight * economy * ADDITION)

    def _push(self, claim: Claim, offer: _Offer, weight: float) -> None:
        heapq.heappush(claim.queue, (-weight, next(self._order), offer))

    def _add_passage(self, claim: Claim, place: int, room: int) -> bool:
        passage = claim.share.excerpt.layout.passages[place]
        key = passage.text.strip(), passage.block.label
        if key in self._said and len(key[0]) > _REPEAT_CHARS:
            return False
        return any(self._add(claim, choice, room) for choice in claim.share.units.least(place))

    def _add(self, claim: Claim, choice: Choice, room: int) -> bool:
        excerpt, before = claim.share.excerpt, claim.share.excerpt.size
        if excerpt.lacks(choice) and not excerpt.add(choice, room + (not before)):
            return False
        claim.spent += excerpt.size - before
        passages = excerpt.layout.passages
        self._said.update((passages[p].text.strip(), passages[p].block.label) for p in choice)
        return True

    def _complete(self, share: Share) -> None:
        excerpt, layout = share.excerpt, share.excerpt.layout
        is_small = len(layout.main_text) <= _WHOLE_WITHIN * max(share.norm, excerpt.size)
        if share.may_complete and is_small:
            main = (place for place, passage in enumerate(layout.passages) if passage.block.main)
            excerpt.add(share.units.whole(main), self._left + (not excerpt.size))


def _economy(share: Share, places: Sequence[int], effect: float) -> float:
    passages = share.excerpt.layout.passages
    size = sum(passages[place].end - passages[place].start for place in places)
    return float((_USUAL_CHARS / (size + 60)) ** effect)
