"""Stand-ins for the services that site readers ask, shaped like their real or documented replies."""

import json
from html import escape
from urllib.parse import parse_qs, urlsplit

HOSTS = """github.com api.github.com raw.githubusercontent.com patch-diff.githubusercontent.com
    stackoverflow.com cooking.stackexchange.com api.stackexchange.com news.ycombinator.com
    hn.algolia.com www.v2ex.com www.reddit.com arxiv.org export.arxiv.org mp.weixin.qq.com
    blog.csdn.net www.zhihu.com zhuanlan.zhihu.com api.tavily.com api.firecrawl.dev""".split()
WHEN, STAMP = "2025-03-04T10:00:00Z", 1741082400
FIX = "Raising max_pump_load to 77 cures the stall."


def chatter(count):
    """The last one has the answer."""
    return [f"Run {n} fails for me too, on the outer pontoon." for n in range(count - 1)] + [FIX]


def asked(handler):
    return {name: values[-1] for name, values in parse_qs(urlsplit(handler.path).query).items()}


def as_json(value, status=200, **headers):
    def reply(handler):
        body = json.dumps(value(handler) if callable(value) else value)
        named = {name.replace("_", "-"): text for name, text in headers.items()}
        handler.reply(body, status, "application/json; charset=utf-8", named)

    return reply


def as_text(text, kind="text/plain"):
    return lambda handler: handler.reply(text, content_type=f"{kind}; charset=utf-8")


def github_list(items):
    def reply(handler):
        size, page = int(asked(handler).get("per_page", 30)), int(asked(handler).get("page", 1))
        more = (
            {"Link": '<https://api.github.com/x>; rel="next"'} if page * size < len(items) else {}
        )
        as_json(items[(page - 1) * size : page * size], **more)(handler)

    return reply


def github_post(number, words, **more):
    user = {"login": f"sailor{number}"}
    post = {"id": number, "user": user, "created_at": WHEN, "author_association": "NONE"}
    return post | {"body": words, "body_html": f"<p>{words}</p>", "reactions": {"+1": 0}} | more


def github_issue(site, count, **more):
    facts = {
        "title": "Pump stalls",
        "state": "open",
        "comments": count,
        "labels": [{"name": "bug"}],
    }
    comments = [github_post(n, words) for n, words in enumerate(chatter(count), 1)]
    site.pages |= {
        "/repos/quay/pump/issues/12": as_json(github_post(0, "It stalls.", **facts | more)),
        "/repos/quay/pump/issues/12/comments": github_list(comments),
        "/quay/pump/issues/12": "<title>Pump stalls</title><p>The ordinary page of the thread.</p>",
    }
    return "https://github.com/quay/pump/issues/12"


def github_issue_page(words, *, has_more=False):
    def node(kind, number, text):
        facts = {"databaseId": number, "author": {"login": f"sailor{number}"}, "createdAt": WHEN}
        return {"__typename": kind, "bodyHTML": f"<p>{text}</p>", **facts}

    closing = {"__typename": "ClosedEvent", "actor": {"login": "keeper"}, "createdAt": WHEN}
    closing["closer"] = {"url": "https://github.com/quay/pump/pull/13"}
    nodes = [*(node("IssueComment", n, text) for n, text in enumerate(words, 1)), closing]
    timeline = {"edges": [{"node": each} for each in nodes], "pageInfo": {"hasNextPage": has_more}}
    issue = node("Issue", 0, "It stalls.") | {
        "number": 12,
        "title": "Pump stalls",
        "state": "CLOSED",
    }
    issue |= {"stateReason": "COMPLETED", "labels": {"edges": []}, "frontTimelineItems": timeline}
    data = {
        "payload": {"preloadedQueries": [{"result": {"data": {"repository": {"issue": issue}}}}]}
    }
    text = json.dumps(data).replace("<", "\\u003c")
    return f'<script type="application/json" data-target="react-app.embeddedData">{text}</script>'


def stack_items(items, **more):
    def reply(handler):
        page = int(asked(handler)["page"])
        part = {"items": items[(page - 1) * 100 : page * 100], "has_more": page * 100 < len(items)}
        return part | {"quota_max": 300, "quota_remaining": 290} | more

    return as_json(reply)


def stack_question(site, count, **more):
    def post(number, score, words, **own):
        owner = {"display_name": f"sailor{number} &amp; co"}
        return {
            "score": score,
            "body": f"<p>{words}</p>",
            "owner": owner,
            "creation_date": STAMP,
        } | own

    question = post(0, 12, "It stalls.", question_id=71, title="Why &quot;stall&quot;?")
    question |= {"answer_count": 3, "accepted_answer_id": 73, "tags": ["boats"]}
    answers = [
        post(72, 410, "Double every line.", answer_id=72, is_accepted=False),
        post(73, 9, "Clean the strainer.", answer_id=73, is_accepted=True),
        post(74, -2, "Buy another boat.", answer_id=74, is_accepted=False),
    ]
    comments = [post(n, 0, w, comment_id=n, post_id=72) for n, w in enumerate(chatter(count), 100)]
    site.pages |= {
        "/2.3/questions/71": stack_items([question], **more),
        "/2.3/answers/74/questions": stack_items([question]),
        "/2.3/questions/71/answers": stack_items(answers),
        "/2.3/posts/71;73;72;74/comments": stack_items(comments),
        "/2.3/posts/71;74;73;72/comments": stack_items(comments),
        "/questions/71/why": "<title>Why</title><p>The ordinary page of the thread.</p>",
    }
    return "https://stackoverflow.com/questions/71/why"


def discourse_topic(site, count, *, preloaded=False):
    posts = [
        {"id": 500 + n, "post_number": n, "username": f"sailor{n}", "created_at": WHEN}
        | {"cooked": f"<p>{words}</p>", "actions_summary": [{"id": 2, "count": n % 3}]}
        | {"accepted_answer": words == FIX}
        for n, words in enumerate(["It stalls.", *chatter(count)], 1)
    ]
    stream = {"posts": posts[:20], "stream": [post["id"] for post in posts]}
    topic = {"title": "Pump stalls", "post_stream": stream, "closed": False}

    def some(handler):
        ids = parse_qs(urlsplit(handler.path).query)["post_ids[]"]
        return {"post_stream": {"posts": [post for post in posts if str(post["id"]) in ids]}}

    data = escape(json.dumps({"topic_9": json.dumps(topic)}))
    page = '<meta name="generator" content="Discourse 3.5"><p>The ordinary page of the thread.</p>'
    page += f'<div id="data-preloaded" data-preloaded="{data}"></div>' * preloaded
    site.pages |= {"/t/pump/9": page, "/t/9.json": as_json(topic), "/t/9/posts.json": as_json(some)}
    return "https://forum.test/t/pump/9"


def hacker_news_story(site, count):
    def item(number, text, children=(), **more):
        facts = {"id": number, "type": "comment", "author": f"sailor{number}", "created_at": WHEN}
        return facts | {"title": None, "text": text, "children": list(children)} | more

    *others, last = [item(n, words) for n, words in enumerate(chatter(count), 10)]
    deleted = item(2, None, [last], author=None)
    story = item(5, None, [*others, deleted], type="story", title="Pump stalls", points=88)
    site.pages["/api/v1/items/5"] = as_json(story | {"url": "https://site.test/pump"})
    site.pages["/item"] = "<p>The ordinary page of the thread.</p>"
    return "https://news.ycombinator.com/item?id=5"


def v2ex_topic(site, count):
    def item(number, words):
        member = {"username": f"sailor{number}"}
        return {"id": number, "member": member, "created": STAMP, "content_rendered": words}

    def replies(handler):
        start = (int(asked(handler).get("page", 1)) - 1) * 100
        return [item(n, words) for n, words in enumerate(chatter(count), 1)][start : start + 100]

    site.pages |= {
        "/api/topics/show.json": as_json(
            [item(0, "水泵停了") | {"title": "水泵", "replies": count}]
        ),
        "/api/replies/show.json": as_json(replies),
        "/t/7": '<p>The ordinary page of the thread.</p><div class="subtle">附言：已经修好</div>',
    }
    return "https://www.v2ex.com/t/7"


def reddit_page(count, comments=""):
    facts = (
        f'id="t3_ab1" comment-count="{count}" post-title="Pump stalls" author="sailor0" score="5"'
    )
    return (
        f'<title>Pump stalls</title><shreddit-post {facts} post-type="text" created-timestamp="{WHEN}">'
        f'<div slot="text-body"><p>The ordinary page of the thread.</p></div></shreddit-post>{comments}'
    )


def reddit_thread(site, count):
    entries = (
        f"<entry><author><name>/u/sailor{n}</name></author><id>{'t1_x' if n else 't3_ab1'}</id>"
        f"<updated>{WHEN}</updated><title>Pump stalls</title>"
        f'<content type="html">{escape(f"<p>{words}</p>")}</content></entry>'
        for n, words in enumerate(["It stalls.", *chatter(count)])
    )
    feed = f'<feed xmlns="http://www.w3.org/2005/Atom">{"".join(entries)}</feed>'
    site.pages["/comments/ab1/.rss"] = as_text(feed, "application/atom+xml")
    site.pages["/r/boats/comments/ab1/pump/"] = reddit_page(count)
    return "https://www.reddit.com/r/boats/comments/ab1/pump/"
