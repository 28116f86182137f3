"""What a sentence says of a figure beside its value: which way, at most or at least, per what."""

import re
from collections.abc import Mapping

from websift_tray.missions.claims.numbers import Number


def _either(english: str, chinese: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![A-Za-z])(?:{english})(?![A-Za-z])|{chinese}", re.IGNORECASE)


_TRENDS = {
    1: _either(
        r"(?<!take )(?<!takes )(?<!free )(?<!picked )(?<!made )(?<!make )(?<!makes )"
        r"(?<!-)up(?= (?:by|from"
        r"|about|nearly|almost|over|more|\W?\d)|\W*\Z)"
        r"|ros[e]|ris(?:e[sn]?|ing)|rais(?:e[sd]?|ing)|grew|grow(?:s|n|th|ing)?|increas\w+|gain\w*"
        r"|jump\w*|climb\w*|surg(?:e[sd]?|ing)|soar\w*|boost\w*|hik(?:e[sd]?)|expand\w*|doubl\w+",
        "(?<![负負])增(?:[长長](?!率)|[加至幅])|上[升涨漲调調]|提[高升]|升至|[涨漲]|攀升",
    ),
    -1: _either(
        r"down(?! payment)|fell|fall(?:s|en|ing)?|drop\w*|decreas\w+|declin\w+|shr[aiu]nk\w*|cuts?"
        r"|reduc\w+|lower(?:ed|ing)|plung\w+|plummet\w*|slash\w*|slump\w*|slid|dipp\w+|halv\w+",
        "下[降跌滑调調]|[减減]少|降[低至幅了]|[负負]增[长長]|[跌]|[缩縮削][减減]|萎[缩縮]",
    ),
}
_COMPARISONS = {
    1: _either(
        r"higher|larger|bigger|greater|longer|heavier|faster|older|pricier"
        r"|dearer|costlier|later|ahead|leads?|above"
        r"|exceed\w*|(?<!or )more(?! than \W?\d)",
        "[高大多长長重快贵貴晚][于於出]|更[高大多长長重快贵貴]"
        "|(?<![最提升])[高多贵貴]了? ?(?=\\d)|领先|領先|比.{1,14}?[高多贵貴长長大快]",
    ),
    -1: _either(
        r"lower|smaller|shorter|lighter|slower|younger|cheaper|earlier|behind|below"
        r"|trails?(?= \w.* by )"
        r"|(?<!or )(?:less|fewer)(?! than \W?\d)",
        "[低小少短轻輕慢早][于於]|更[低小少短轻輕慢]"
        "|(?<![最降至减減])[低少]了? ?(?=\\d)|便宜|落[后後]|比.{1,14}?[低少短小慢]",
    ),
}
_GAP = r"[^\d,;，；|]{0,10}\Z"
_BOUNDS = {
    "most": (
        r"(?:up to|at most|no more than|less than|fewer than|under|below|maximum|max|capped at"
        r"|as (?:many|much|high) as|within|(?:older|earlier) than|prior to)(?![a-z])"
        r"|[<≤]|最[多高大]"
        r"|至多|不超[过過]|不[到足]|[低少小][于於]|上限|高[达達]",
        r"or (?:less|fewer|under|below)|以[下内內]",
    ),
    "least": (
        r"(?:at least|no less than|(?<!no )more than|over"
        r"|above|minimum|min|exceed\w*|start\w* (?:at|from)"
        r"|as (?:low|little|few) as|(?:newer|later) than)(?![a-z])|(?<=\w )>|≥|最[少低小]|至少"
        r"|(?<!不)超[过過]|不[低少][于於]|[高大多][于於]|逾",
        r"\+|or (?:more|over|above|higher)|and (?:up|over|above)|以上|起|[多余]",
    ),
}
_ENDS = {"from": r"(?<![a-z])from|[从從由]", "to": r"(?<![a-z])(?<!up )to|[至到]"}
_PERIODS = {
    "hour": "hour hourly hr 小时 小時 时",
    "day": "day daily 天 日",
    "night": "night nightly 晚",
    "week": "week weekly wk 周 週 星期",
    "month": "month monthly mo 月 个月",
    "quarter": "quarter quarterly 季度 季",
    "year": "year yearly annual annually annum yr 年",
    "visit": "visit session trip 次",
    "semester": "semester 学期",
    "credit": "credit 学分",
    "person": "person user seat member head adult 人 位 名 用户",
}
_PERIOD_OF = {word: period for period, words in _PERIODS.items() for word in words.split()}
_ANY_PERIOD = "|".join(sorted(_PERIOD_OF, key=len, reverse=True))
_RATE = re.compile(
    rf"(?:(?:\b(?:per|each|every|an?) "
    rf"|/ ?)(?P<after>{_ANY_PERIOD})s?(?![a-z-]| (?:ago|earl|lat|bef))"
    rf"|\bper (?P<other>(?-i:[a-z]+|[A-Z][A-Z]+))|每一?(?P<before>{_ANY_PERIOD})"
    r"|(?P<chinese>[年月日时])(?:[均费薪租]|收入|销量|产量)"
    r"|\b(?P<adverb>hourly|daily|nightly|weekly|monthly|quarterly|yearly|annual(?:ly)?)\b)",
    re.IGNORECASE,
)
NEGATION = _either(
    r"not(?! only)|no(?! (?:more|less|fewer|later) than"
    r"|\. ?\d| 1\b)|never|none|neither|nor|without|cannot"
    r"|\w+n['’]t|exclud\w+|except|fail(?:s|ed)? to|unable|lacks?|den(?:y|ies|ied)|reject\w*",
    "不(?![超到足低少仅僅同断斷过過锈])|未(?![来來])|[没沒]有?"
    "|[无無](?![线線论論限])|并非|並非|否[决認认]|禁止|除外",
)
CONDITION = _either(
    r"if|unless|only|provided|would|could|may|might|propos\w+|plans? to|but|until",
    "如果|除非|只有|[仅僅]限?|若|假如|可能|[拟擬]|但",
)
_DOUBT = _either(
    r"myths?|misconceptions?|false(?:ly)?|rumou?r\w*|hoax|untrue|wrongly|mistaken\w*|alleg\w+",
    "谣言|謠言|[误誤][传傳区區]|传言|傳言|不[实實]|虚假",
)
_NOT_YET = _either(
    r"(?:plan|aim|intend|hope|expect|project|forecast|want)(?:s|n?ed|n?ing)? to|propos\w+",
    "[预預][计計]|[计計][划劃](?!的)|[拟擬]|力争|有望",
)
_ANY_FUTURE = _either(
    r"(?:plan|aim|intend|hop|expect|project|forecast|want|propos|predict|estimat|target|goal)\w*"
    r"|will|would|could|should|may|might|set to",
    "[预預]|[计計][划劃]|[拟擬将將]|力争|有望|目[标標]|可能|估[计計]|打算",
)
# Where both sentences say one of these, they must say the same.
_TERMS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        r"(?:billed|paid|pay|paying) (month|annual|year|quarter)|(month|annual|year|quarter)(?:ly)?"
        r" (?:billing|plan|subscription)"
        r"|\((annual)(?:ly)?\)|(month)-to-month|按([年月季])[计付收缴]|([年月季])付",
        r"\b(?:past|last|next|first) (\w+ |)(?:year|month|week|day)",
        r"\bwith \w+ (?:turned |switched )?(on|off)\b",
        r"\b(within) \d|\d \w+ (before|after)\b",
    )
]
_COMPARED = _either(
    r"than(?! (?:about |half |a |an )?\W?\d)|unlike|instead of|compared (?:to|with)|versus|vs"
    r"|(?:advantage|edge|improvement) over",
    "(?<![占佔同环環])比(?![例率重赛])|[高低多少大小][于於]",
)
_CLAUSE_END = re.compile(r"[,;，；。|] |[，；。|]")


def trend_of(text: str, number: Number) -> int:
    """1 for a rise, -1 for a fall, and 0 if the sentence names neither."""
    trend = _nearest(_TRENDS, text, number)
    return -1 if number.negative and number.unit == "%" and trend >= 0 else trend


def comparison_of(text: str, number: Number) -> int:
    return _nearest(_COMPARISONS, text, number)


def bound_of(text: str, number: Number) -> str:
    before, after = text[max(0, number.start - 40) : number.start], text[number.end :]
    for bound, (leading, trailing) in _BOUNDS.items():
        if re.search(rf"(?<![a-z])(?:{leading}){_GAP}", before, re.IGNORECASE):
            return bound
        if re.match(rf"[%\w]{{0,2}}(?: [a-z]{{3}})?? ?(?:{trailing})", after, re.IGNORECASE):
            return bound
    return ""


def end_of(text: str, number: Number) -> str:
    """In a change, whether it is the figure before or the one after."""
    before = text[max(0, number.start - 20) : number.start]
    ends = (end for end, word in _ENDS.items() if re.search(rf"(?:{word}) ?\W?\Z", before, re.I))
    return next(ends, "")


def rates_of(text: str, number: Number, others: list[Number]) -> list[str]:
    """What it is counted per, the nearest first. In "$5 or $9 a month" that holds for both."""
    rates = []
    for found in _RATE.finditer(text):
        word = next(filter(None, found.groups())).lower()
        follows = bool(found["after"] or found["other"])
        figures = [n for n in others if not follows or n.end <= found.start()]
        owner = min(figures, key=lambda n: _distance(text, found, n), default=number)
        is_loose = found[0].lower().startswith("a") and found["after"]  # "For a month" is no rate.
        if is_loose and not re.fullmatch(
            r"%? ?(?:\w+ )?(?<!for )(?<!in )", text[owner.end : found.start()]
        ):
            continue
        is_shared = owner.unit == number.unit and _distance(text, found, number) < 40
        if word != "cent" and (owner == number or is_shared):
            rank = (owner != number, bool(found["adverb"]), _distance(text, found, number))
            rates.append((rank, _PERIOD_OF.get(word, word.rstrip("s"))))
    return [rate for _, rate in sorted(rates)]


def period_of(rates: list[str]) -> str:
    """A price is per one span of time, or per one thing. Per person may come on top."""
    return next((rate for rate in rates if rate != "person"), "")


def rates_in(text: str) -> set[str]:
    words = (next(filter(None, found.groups())).lower() for found in _RATE.finditer(text))
    return {_PERIOD_OF.get(word, word.rstrip("s")) for word in words}


def denied_spans(text: str) -> list[tuple[int, int]]:
    return _spans(NEGATION, text)


def compared_spans(text: str, number: Number | None) -> list[tuple[int, int]]:
    """What something is compared with, unless that is this figure."""
    spans = _spans(_COMPARED, text)
    return [span for span in spans if not (number and lies_in(number.start, [span]))]


def lies_in(at: int, spans: list[tuple[int, int]]) -> bool:
    return any(start <= at < end for start, end in spans)


def is_doubted(text: str) -> bool:
    return _DOUBT.search(text) is not None


def same_frame(claim: str, text: str, number: Number) -> bool:
    """False if the claim makes a fact of a rumour or a plan, or has other terms."""
    if is_doubted(text) and not is_doubted(claim):
        return False
    if lies_in(number.start, _spans(_NOT_YET, text)) and not _ANY_FUTURE.search(claim):
        return False
    for pattern in _TERMS:
        ours, theirs = (
            {
                _PERIOD_OF.get(said := found[found.lastindex or 0].lower(), said)
                for found in pattern.finditer(each)
            }
            for each in (claim, text)
        )
        if ours and theirs and ours.isdisjoint(theirs):
            return False
    return True


def _spans(opening: re.Pattern[str], text: str) -> list[tuple[int, int]]:
    """From each such word to the end of its clause."""
    ends = ((found, _CLAUSE_END.search(text, found.end())) for found in opening.finditer(text))
    return [(found.start(), end.start() if end else len(text)) for found, end in ends]


def _nearest(ways: Mapping[int, re.Pattern[str]], text: str, number: Number) -> int:
    found = (
        (_distance(text, m, number), way) for way, rx in ways.items() for m in rx.finditer(text)
    )
    return min(found, default=(0, 0))[1]


def _distance(text: str, word: re.Match[str], number: Number) -> int:
    """In characters. A word in another clause is far."""
    start, end = min(word.end(), number.end), max(word.start(), number.start)
    return max(0, end - start) + 40 * len(_CLAUSE_END.findall(text, start, end))
