"""GitHub. Its API allows 60 requests an hour without a token, so free routes are tried first."""

import base64
import json
import re
from html import escape
from typing import Any
from urllib.parse import parse_qs, quote, unquote, urlsplit

from websift_tray.pages.sites.reader import RouteError, SiteReader, Source, text_of
from websift_tray.pages.sites.thread import Builder, Post, day
from websift_tray.problems import Problem
from websift_tray.text.document import Document

_RAW = "raw.githubusercontent.com"
_FULL = "application/vnd.github.full+json"  # With each body as HTML too.
_EMBEDDED = re.compile(r'data-target="react-app\.embeddedData"[^>]*>(.*?)</script>', re.DOTALL)
_NO_OWNERS = (
    "about|advisories|apps|collections|customer-stories|enterprise|events|features|login"
    "|marketplace|notifications|orgs|readme|resources|security|settings|solutions|sponsors|topics"
    "|trending|user-attachments|users"
)
_MAX_FOLDER = 1000  # The API lists no more.
_RELEASE_PAGES = 2


def read(source: Source) -> Document | None:
    parts = urlsplit(source.url)
    owner, name, *rest = parts.path.strip("/").split("/")
    site = _Repository(source, f"{owner}/{name.removesuffix('.git')}")
    match rest:
        case []:
            return site.readme()
        case ["issues", number] if number.isdecimal():
            return site.issue(number)
        case ["pull", number] if number.isdecimal():
            return site.pull(number)
        case ["pull", number, "files" | "changes"]:
            return site.diff(f"pull/{number}.diff", f"pulls/{number}")
        case ["commit", sha] | ["pull", _, "commits", sha] if "." not in sha:
            return site.diff(f"commit/{sha}.patch", f"commits/{sha}")
        case ["compare", *refs] if refs and not parts.path.endswith((".diff", ".patch")):
            return site.diff(f"compare/{'/'.join(refs)}.diff", f"compare/{'/'.join(refs)}")
        case ["blob", *path] if len(path) > 1:
            return site.file("/".join(path), as_lines="plain" in parse_qs(parts.query))
        case ["tree", ref, *path]:
            return site.folder(ref, "/".join(path))
        case ["releases"] if not parts.query:
            return site.releases("")
        case ["releases", "latest"]:
            return site.releases("/latest")
        case ["releases", "tag", *tag]:
            return site.releases(f"/tags/{'/'.join(tag)}")
    return None


class _Repository:
    def __init__(self, source: Source, name: str) -> None:
        self._source = source
        self._name = name
        self._api = f"https://api.github.com/repos/{name}"
        self._web = f"https://github.com/{name}"

    def issue(self, number: str) -> Document:
        issue = comments = None
        closers: list[str] = []
        with self._source.optional(None):
            issue, comments, closers = _embedded_issue(self._source.page(), int(number))
        issue = issue or self._json(f"/issues/{number}")
        if issue.get("pull_request"):
            return self.pull(number)
        posts = [_post("Issue", issue)]
        if comments is None:
            for each in self._listed(f"/issues/{number}/comments", issue.get("comments")):
                posts.append(_post("Comment", each))
        posts += (_post("Comment", each) for each in comments or ())
        # Three pages of comments have cost enough.
        if issue["state"] == "closed" and not closers and len(posts) <= 201:
            with self._source.optional(Problem("part_closer")):
                closers = _closers(self._json(f"/issues/{number}/timeline", per_page=100))
        reason = (issue.get("state_reason") or "").replace("_", " ")
        state = f"closed as {reason}" if issue["state"] == "closed" and reason else issue["state"]
        page = Builder(self._source.url, f"{issue['title']} · Issue #{number} · {self._name}")
        closed = _done("Closed", issue.get("closed_by"), issue.get("closed_at"))
        page.line(*([closed, *closers] if issue["state"] == "closed" else ()), _labels(issue))
        page.posts(posts, issue.get("comments", 0))
        return page.done(state=state, updated=day(issue.get("updated_at")))

    def pull(self, number: str) -> Document:
        pull, posts = self._json(f"/pulls/{number}"), []
        for each in self._listed(f"/issues/{number}/comments", pull["comments"]):
            posts.append((each["created_at"], _post("Comment", each)))
        begun: dict[int, str] = {}  # So that a reply follows the remark that it answers.
        for each in self._listed(f"/pulls/{number}/comments", pull["review_comments"]):
            begun[each["id"]] = begun.get(each.get("in_reply_to_id"), each["created_at"])
            line = each.get("line") or each.get("original_line")
            place = f"on {each['path']}" + f":{line}" * bool(line)
            code = "\n".join(each["diff_hunk"].splitlines()[1:][-4:])
            above = "" if each.get("in_reply_to_id") else f"<pre>{escape(code)}</pre>"
            posts.append((begun[each["id"]], _post("Review comment", each, place, above=above)))
        comments = len(posts)
        for each in self._listed(f"/pulls/{number}/reviews", None, Problem("part_reviews")):
            if each.get("submitted_at") and (each["body"] or each["state"] != "COMMENTED"):
                verdict = each["state"].lower().replace("_", " ")
                review = each | {"created_at": each["submitted_at"]}
                posts.append((each["submitted_at"], _post("Review", review, verdict)))
        page = Builder(self._source.url, f"{pull['title']} · Pull request #{number} · {self._name}")
        if pull.get("merged_at"):
            state, end = "merged", _done("Merged", pull.get("merged_by"), pull["merged_at"])
        elif pull["state"] == "closed":
            state, end = "closed without merging", _done("Closed", None, pull.get("closed_at"))
        else:
            state, end = "open draft" if pull.get("draft") else "open", ""
        commit = pull.get("merged_at") and pull.get("merge_commit_sha")
        page.line(end, commit and f"commit {commit[:10]}", _labels(pull))
        page.line(
            f"{pull['head']['label']} into {pull['base']['ref']}",
            f"{pull['changed_files']} files, +{pull['additions']} -{pull['deletions']}",
            f"The diff is at {self._web}/pull/{number}/files",
        )
        counted = pull["comments"] + pull["review_comments"] + len(posts) - comments
        posts.sort(key=lambda pair: pair[0])
        page.posts([_post("Pull request", pull), *(post for _, post in posts)], counted)
        return page.done(state=state, updated=day(pull.get("updated_at")))

    def diff(self, free: str, counted: str) -> Document:
        from websift_tray.text.formats.listing import parse_listing

        text = ""
        with self._source.optional(None):
            text = text_of(self._source.get(f"{self._web}/{free}"))
        if not text.startswith(("diff --git", "From ")):
            accept = f"application/vnd.github.{free.rpartition('.')[2]}"
            text = text_of(self._source.get(f"{self._api}/{counted}", accept))
        if not text.startswith(("diff --git", "From ")):
            raise RouteError(Problem("route_changed"))
        document = parse_listing(text, self._source.url, "diff")
        document.title = f"Changes of {free.rpartition('.')[0]} · {self._name}"
        return document

    def file(self, path: str, *, as_lines: bool = False) -> Document:
        from websift_tray.text.formats.listing import parse_listing
        from websift_tray.text.parse import parse

        reply = self._source.get(f"https://{_RAW}/{self._name}/{path}")
        if as_lines or re.search(r"\.(?:x?html?|xml|svg|vue)$", path, re.IGNORECASE):
            document = parse_listing(text_of(reply), self._source.url)  # As GitHub shows them.
        else:
            document = parse(reply.body, "text/plain", f"{self._web}/blob/{path}")
        document.url, document.title = self._source.url, f"{unquote(path)} · {self._name}"
        return document

    def folder(self, ref: str, path: str) -> Document:
        entries = self._json(f"/contents/{path}".rstrip("/"), ref=unquote(ref))
        if isinstance(entries, dict) and entries["type"] == "file":
            return self.file(f"{ref}/{path}")
        page = Builder(self._source.url, f"{unquote(f'{ref}/{path}')} · {self._name}")
        entries.sort(key=lambda entry: entry["type"] != "dir")
        items = (
            f'<li><a href="{escape(entry["html_url"] or "")}">{escape(entry["name"])}</a>'
            + ("/" if entry["type"] == "dir" else f" ({entry['size']:,} bytes)")
            for entry in entries
        )
        page.html(f"<ul>{''.join(items)}</ul>")
        for entry in [e for e in entries if re.fullmatch(r"(?i)readme(\.\w+)?", e["name"])][:1]:
            with self._source.optional(Problem("part_readme")):
                readme = self.file(f"{ref}/{quote(entry['path'])}")
                page.heading(entry["name"])
                page.blocks(readme.blocks, readme.links, below=2)
        document = page.done()
        if len(entries) >= _MAX_FOLDER:
            document.notes.append(Problem("list_partial", count=len(entries)))
        return document

    def readme(self) -> Document | None:
        from websift_tray.text.parse import parse

        readme = None
        with self._source.optional(None):
            readme = self.file("HEAD/README.md")
        if not readme:
            try:
                found = self._json("/readme")
            except RouteError:
                return None  # The ordinary page has all that there is.
            readme = parse(base64.b64decode(found["content"]), "text/plain", found["html_url"])
        page, state = Builder(self._source.url, self._name), None
        with self._source.optional(Problem("part_repository")):
            facts = self._json("")
            page.line(facts["description"], facts.get("homepage"))
            page.line(
                f"{facts['stargazers_count']:,} stars",
                f"{facts['forks_count']:,} forks",
                facts.get("language"),
                facts.get("license") and f"Licence: {facts['license']['name']}",
                facts.get("pushed_at") and f"Last push: {day(facts['pushed_at'])}",
            )
            state = "archived" if facts.get("archived") else None
        files, releases = f"{self._web}/tree/HEAD", f"{self._web}/releases"
        links = (f'<a href="{escape(url)}">{escape(url)}</a>' for url in (files, releases))
        page.html("<p>Files: {} · Releases: {}</p>".format(*links))
        page.blocks(readme.blocks, readme.links)
        document = page.done(state=state)
        document.notes += readme.notes
        return document

    def releases(self, which: str) -> Document:
        page = Builder(self._source.url, f"Releases · {self._name}")
        releases, has_more = [self._json(f"/releases{which}")] if which else [], False
        for number in range(1, 1 + _RELEASE_PAGES * (not which)):
            more, has_more = self._page_of("/releases", number)
            releases += more
            if not has_more:
                break
        for each in releases:
            names = dict.fromkeys(filter(None, (each["tag_name"], each["name"])))
            kind = "draft" if each["draft"] else "pre-release" if each["prerelease"] else None
            page.heading(" · ".join(filter(None, (*names, day(each["published_at"]), kind))))
            page.html(_body(each), below=2)
            files = (
                f'<li><a href="{escape(file["browser_download_url"])}">{escape(file["name"])}</a>'
                f" ({file['size']:,} bytes)"
                for file in each["assets"]
            )
            if each["assets"] and each is releases[0]:
                page.html(f"<p>Files:</p><ul>{''.join(files)}</ul>")
            elif each["assets"]:
                page.line(f"{len(each['assets'])} files: {each['html_url']}")
        if not releases:
            page.line(f"No release is published. Tags may be at {self._web}/tags")
        document = page.done(published=day(releases[0]["published_at"]) if which else None)
        if has_more:
            document.notes.append(Problem("list_partial", count=len(releases)))
        return document

    def _json(self, path: str, **params: object) -> Any:
        return json.loads(self._source.get(self._api + path, _FULL, **params).body)

    def _page_of(self, path: str, number: int) -> tuple[list[Any], bool]:
        page = number if number > 1 else None
        reply = self._source.get(self._api + path, _FULL, per_page=100, page=page)
        if not isinstance(items := json.loads(reply.body), list):
            raise RouteError(Problem("route_changed"))
        return items, 'rel="next"' in reply.headers.get("link", "")

    def _listed(self, path: str, count: int | None, part: Problem | None = None) -> list[Any]:
        """Comments, of which the first page must come; or else an optional `part`."""

        if count == 0:
            return []
        items, has_more, number = ([], True, 0) if part else (*self._page_of(path, 1), 1)
        with self._source.optional(part or Problem("part_later_comments")):
            while has_more:
                more, has_more = self._page_of(path, number := number + 1)
                items += more
        return items


def _embedded_issue(html: str, number: int) -> tuple[Any, list[Any] | None, list[str]]:
    """In the API's terms: the issue, its comments if the page has them all, and what closed it."""
    queries = (
        query["result"]["data"]["repository"]["issue"]
        for data in _EMBEDDED.findall(html)
        for query in json.loads(data)["payload"]["preloadedQueries"]
    )
    (found,) = [each for each in queries if each["number"] == number and "bodyHTML" in each]
    front, back = found["frontTimelineItems"], found.get("backTimelineItems") or {"edges": []}
    nodes = [edge["node"] for edge in front["edges"] + back["edges"]]
    closing: Any = next((n for n in reversed(nodes) if n["__typename"] == "ClosedEvent"), {})
    issue = _as_rest(found) | {
        "title": found["title"],
        "state": found["state"].lower(),
        "state_reason": (found.get("stateReason") or "").lower(),
        "labels": [edge["node"] for edge in found["labels"]["edges"]],
        "updated_at": found.get("updatedAt"),
        "closed_by": closing.get("actor"),
        "closed_at": closing.get("createdAt"),
    }
    comments = [_as_rest(node) for node in nodes if node["__typename"] == "IssueComment"]
    closer, original = closing.get("closer") or {}, found.get("duplicateOf") or {}
    closers = [f"by {closer['url']}"] if closer.get("url") else []
    closers += [f"duplicate of {original['url']}"] if original.get("url") else []
    return issue, None if front["pageInfo"]["hasNextPage"] else comments, closers


def _as_rest(node: Any) -> dict[str, Any]:
    groups = node.get("reactionGroups") or ()
    ups = sum(g["reactors"]["totalCount"] for g in groups if g["content"] == "THUMBS_UP")
    return {
        "id": node["databaseId"],
        "user": node["author"],
        "created_at": node["createdAt"],
        "author_association": node.get("authorAssociation"),
        "body_html": node["bodyHTML"],
        "reactions": {"+1": ups},
        "hidden_as": node.get("minimizedReason"),
    }


def _closers(events: list[Any]) -> list[str]:
    closings = [event for event in events if event["event"] == "closed"]
    found = [f"by commit {last['commit_id'][:10]}" for last in closings[-1:] if last["commit_id"]]
    for event in events:
        other = event["source"]["issue"] if event["event"] == "cross-referenced" else {}
        if (other.get("pull_request") or {}).get("merged_at"):
            found.append(f"mentioned in the merged pull request {other['html_url']}")
    return found[:4]


def _post(kind: str, item: Any, *remarks: str, above: str = "") -> Post:
    role = (item.get("author_association") or "").lower()
    prefix = {"Review comment": "discussion_r", "Review": "pullrequestreview-"}
    return Post(
        kind,
        (item["user"] or {"login": "ghost"})["login"],
        day(item["created_at"]),
        above + _body(item),
        votes=(item.get("reactions") or {}).get("+1"),
        remarks=(
            role if role in ("owner", "member", "collaborator") else None,
            item.get("hidden_as") and f"hidden as {item['hidden_as'].lower()}",
            *remarks,
        ),
        anchors=[f"{prefix.get(kind, 'issuecomment-')}{item['id']}"],
    )


def _body(item: Any) -> str:
    if "body_html" in item:
        return str(item["body_html"] or "")
    from markdown_it import MarkdownIt

    return str(MarkdownIt().enable(["table", "strikethrough"]).render(item["body"] or ""))


def _done(deed: str, user: Any, when: str | None) -> str:
    said = [f"by {user['login']}"] if user else []
    said += [f"on {day(when)}"] if when else []
    return " ".join([deed, *said]) if said else ""


def _labels(item: Any) -> str:
    names = ", ".join(label["name"] for label in item.get("labels") or ())
    return names and f"Labels: {names}"


READER = SiteReader(
    "GitHub",
    read,
    sample="https://github.com/sigmavirus24/github3.py/pull/235",
    address=rf"github\.com/(?!(?:{_NO_OWNERS})/)[\w-]+/[\w.-]+"
    r"(?:/?(?:[?#]|$)|/(?:issues|pull|commit|compare|blob|tree|releases)\b)",
    asks_first=True,
    lacks=Problem("part_of_github"),
    api="api.github.com",
    quota="api.github.com core",  # GitHub counts searches apart, by the minute.
    key="github",
    own_hosts=("api.github.com", _RAW, "patch-diff.githubusercontent.com"),
)
