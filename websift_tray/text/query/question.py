"""A query as a question: its parts, its other wordings, and the kind of answer that it wants."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

from websift_tray.text import weights as w
from websift_tray.text.query.lexicon import STOP_WORDS
from websift_tray.text.query.pasted import message_of
from websift_tray.text.query.ranking import Matcher
from websift_tray.text.query.terms import WORD, Query, fold, normalise, parse_query

MAX_PARTS = 6

_PROPER_NAME = re.compile(r"(?<![A-Za-z_.-])[A-Z]+[a-z][A-Za-z]*(?![A-Za-z_.-])")
_TOPIC = re.compile(r"([^:：,，?？]{1,40})(?::\s|：)(?=.)")
_ASKING = (
    r"\b(?:how|what|where|when|which|why|who|steps?)\b|^\s*(?:can|does|do|is|are|should)\b"
    r"|怎[么样麼]|如何|什[么麼]|哪|多[少大久长]|吗|是否|能不能|有没有|步骤"
)
_BREAK = re.compile(
    r"([?？;；、，。]|,\s|\n|以及|还有|另外"
    r"|\band\s(?=(?:how|what|where|when|which|why|who|can|does|is)\b))\s*(?:and\s|和|及)?",
    re.IGNORECASE,
)
_COMPARING = re.compile(
    r"\b(?:vs\.?|versus|compared?|differen\w+|each|both|respectively)\b|区别|分别|各自|对比|比较|不同"
)
_BETWEEN_SIDES = re.compile(r"\s(?:and|or|vs\.?|versus|compared (?:with|to))\s|[和与跟]|还是", re.I)
_STEPS = (
    r"\bstep(?:s\b|.by.step)|\bprocedure\b|\bwalk (?:me )?through|\btutorial"
    r"|步骤|流程|一步一?步|[哪几]几?步|教程"
)
_HOW = r"\bhow (?:to|do|can|should|would)\b|\bset up\b|怎[么样麼]|如何"
_EXAMPLE = (
    r"\b(?:examples?|samples?|snippets?|skeleton|boilerplate|template for|one.liner)\b"
    # "Code" and "script" ask for one only as what is to be given, and not in "status code".
    r"|(?:^|\b(?:show|give|write|need|want|full|complete|working|minimal)\b(?: \S+){0,3} )"
    r"(?:code|script)\b|\bcode (?:for|to|that)\b"
    r"|示例|例子|样例|范例|写法|怎[么麼]写|(?<!错误|状态|退出|返回|国家|语言)代码|脚本"
)
_LATEST = (
    r"\b(?:latest|newest|most recent|(?:last|current) (?:stable )?(?:version|release|update)"
    r"|what(?:'s| is) new|new features?)\b|最新|新版|新功能|新特性|当前版本"
    r"|最近的?(?:一[次个]|几[次个]|有?什么|有?哪些|版本|更新|发布|修[复改]|改|变)"
)
_VERSION = r"v?(\d+(?:\.\d+){1,3})"
_VERSIONS = re.compile(
    rf"between (?:\w+ )?{_VERSION} and (?:\w+ )?{_VERSION}"
    rf"|{_VERSION} ?(?:版本?)?(?:to|through|until|[-–~→到至]|升级?到) ?{_VERSION}"
    rf"|{_VERSION} ?[和与] ?{_VERSION} ?之间"
)
_ACCEPTED = r"\baccepted (?:answer|solution)|采纳|最佳答案"
_TOP = (
    r"\b(?:top|best|highest|most)[ -](?:\w+ )?(?:answer|repl|voted|upvoted)"
    r"|高[赞票]|[赞票]\w?最[多高]"
)
_STANDING = re.compile(rf"(?:{_ACCEPTED}|{_TOP})(?:y| answer|的?回答|的?答案)?", re.IGNORECASE)
_OUTCOME = (
    r"\b(?:op|asker|original poster|finally|eventually|in the end|end(?:ed)? up|fixed"
    r"|(?:re)?solved)\b|楼主|题主|发帖人|提问者|最[后终]|解决了|修[复好]了"
)
_COMMENTS = r"\bcomment|\breaders?\b|评论|留言"
_TIME_WORDS = (
    "latest newest recent last current stable new version release update change feature fix bug "
    "add 最新版本 最近更新 当前版本 新功能 新特性 发布 修复 变化 改动 内容"
)
_WHEN = r"\bwhen\b|\b(?:what|which) (?:year|date|day)|什么时候|何时|哪一?[年天]"
# Words that say what form the answer should have, and nothing of its subject.
_FORM = re.compile(
    rf"{_STEPS}|\b(?:full|complete|whole|please|examples?|samples?|code|sql)\b"
    r"|具体|命令|完整|详细|操作|示例|例子|样例|代码|写法|分别|怎么[写办做]"
)


@dataclass(frozen=True, slots=True)
class Wording:
    """One way to rank a page: by the whole question, by one of its parts, or by an alias."""

    text: str
    query: Query
    weights: tuple[float, ...]  # For each of the question's concepts.
    places: tuple[int, ...]  # Where its own concepts stand among the question's.
    mask: int  # The same as bits, but only for its whole words.


class Question:
    """Holds one matcher for all the wordings, so that each text is searched once."""

    def __init__(self, text: str, aliases: Sequence[str] = ()) -> None:
        message = message_of(text)
        self.is_pasted = message is not None
        folded = fold(message or text).replace("’", "'")
        # "The top answer" says where to look, and its words are not to be looked for.
        subject = _STANDING.sub(" ", message or text)
        text = subject if _has_subject(subject) else message or text
        parts = [] if self.is_pasted else split_parts(text)
        # Where a query has several identifiers, each needs its own entry, as each alias does.
        coded = (c for c in parse_query(text).concepts if c.compound and not self.is_pasted)
        names = [found[0] for c in coded if (found := WORD.match(normalise(text), c.covers[0]))]
        names = names[:MAX_PARTS] if len(names) > 1 else []
        self.matcher = Matcher(text, others=[*aliases, *parts, *names])
        self._places = {c.term: place for place, c in enumerate(self.matcher.query.concepts)}
        self.whole = self._wording(text, dict.fromkeys(aliases, w.ALIAS))
        self.parts = [self._wording(part, {text: w.OTHER_PARTS}) for part in parts]
        self.aliases = [self._wording(alias, {text: w.OTHER_PARTS}) for alias in aliases]
        self.names = [self._wording(name, {text: w.OTHER_PARTS}) for name in names]
        self.proper_names = _PROPER_NAME.findall(text)
        self.wants_steps = bool(re.search(_STEPS, folded))
        self.wants_how = self.wants_steps or bool(re.search(_HOW, folded))
        self.wants_example = bool(re.search(_EXAMPLE, folded))
        # "What is new in 2.5" names its release, and the words find that.
        self.wants_latest = bool(re.search(_LATEST, folded)) and not re.search(r"\d\.\d", folded)
        # A bit for each concept that only speaks of time and of change, as "latest fix" does.
        self.time_words = self.matcher.match(_TIME_WORDS).mask if self.wants_latest else 0
        self.wants_date = bool(re.search(_WHEN, folded))
        self.wants_accepted = bool(re.search(_ACCEPTED, folded))
        self.wants_top = bool(re.search(_TOP, folded))
        self.wants_outcome = bool(re.search(_OUTCOME, folded))
        self.wants_comments = bool(re.search(_COMMENTS, folded))
        ends = filter(None, span.groups()) if (span := _VERSIONS.search(folded)) else ()
        self.versions = sorted(tuple(map(int, end.split("."))) for end in ends)  # None, or two.
        own = zip(self.whole.places, self.whole.query.concepts, strict=True)
        self.identifiers = sum(1 << at for at, concept in own if concept.compound)

    def is_named_by(self, heading: str) -> bool:
        """Whether it has half of the question's words, or is one of the aliases."""
        named, whole = self.matcher.match(heading).mask, self.whole.mask
        if 2 * (named & whole).bit_count() >= whole.bit_count():
            return True
        return any(fold(alias.text) == fold(heading) for alias in self.aliases)

    @property
    def is_empty(self) -> bool:
        return not self.matcher.query.concepts

    def _wording(self, text: str, beside: dict[str, float]) -> Wording:
        weights = [0.0] * len(self._places)
        for other, share in (*beside.items(), (text, 1.0)):
            for concept in parse_query(other).concepts:
                place = self._places[concept.term]
                weights[place] = max(weights[place], share * concept.weight)
        query = parse_query(text)
        places = tuple(self._places[concept.term] for concept in query.concepts)
        mask = sum(1 << at for at, c in zip(places, query.concepts, strict=True) if c.covers)
        return Wording(text, query, tuple(weights), places, mask)


def split_parts(text: str) -> list[str]:
    """The things that a question asks for. Empty when it asks for one."""
    topic = _TOPIC.match(text)
    pieces = _BREAK.split(text[topic.end() if topic else 0 :])
    clauses, breaks = pieces[::2], pieces[1::2]
    # Clauses before the first that asks describe the situation, unless they are a list.
    first = next((n for n, clause in enumerate(clauses) if re.search(_ASKING, clause, re.I)), 0)
    is_list = topic or "、" in breaks[:first] or ", and " in text or _COMPARING.search(text)
    if not is_list:
        clauses = clauses[first:]
    if _COMPARING.search(text) or len(clauses) > 1:
        at = len(clauses) - 1 if not _COMPARING.search(text) else None
        clauses = [
            side
            for place, clause in enumerate(clauses)
            for side in (_BETWEEN_SIDES.split(clause) if at in (None, place) else [clause])
        ]
    telling = (clause.strip() for clause in clauses if _has_subject(clause))
    parts = list(islice(dict.fromkeys(telling), MAX_PARTS))
    return parts if len(parts) > 1 else []


def _has_subject(clause: str) -> bool:
    words = (word for word in _FORM.sub(" ", fold(clause)).split() if word not in STOP_WORDS)
    concepts = parse_query(" ".join(words)).concepts
    return sum(concept.weight for concept in concepts if concept.covers) >= 0.6
