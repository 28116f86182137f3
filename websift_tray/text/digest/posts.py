"""The posts of a thread that count whatever their words."""

from websift_tray.text.digest.layout import Layout
from websift_tray.text.query.question import Question


def key_posts(layout: Layout, question: Question) -> dict[range, bool]:
    """The places of the accepted answer, the top one and the asker's last word.

    Each comes with whether the question asks for it by that standing.
    """
    posts = layout.posts
    replies = {places: post for places, post in posts.items() if not post.by_asker}
    accepted = [places for places, post in posts.items() if post.accepted][:1]
    top = sorted((p for p in replies if replies[p].votes > 0), key=lambda p: -replies[p].votes)[:1]
    first_reply = min((places.start for places in replies), default=len(layout.passages))
    last = [p for p, post in posts.items() if post.by_asker and p.start > first_reply][-1:]
    found = dict.fromkeys([*accepted, *top, *last], False)
    if question.wants_accepted:
        found |= dict.fromkeys(accepted or top, True)
    if question.wants_top:
        found |= dict.fromkeys(top or accepted, True)
    if question.wants_outcome:
        found |= dict.fromkeys(last or accepted, True)
    return found
