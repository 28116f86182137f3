"""What the wording of a passage says about its role: a fact, a caveat, a step, a scrap."""

import re
from functools import lru_cache

from websift_tray.text.digest.passages import Passage
from websift_tray.text.document import CELL_SEPARATOR
from websift_tray.text.query.terms import fold
from websift_tray.text.sentences import weight, word_set

_SCRAP_WEIGHT = 40
FACT = re.compile(
    r"\d\.\d+\.\d|\bv\d+\.\d|(?:version|版本) ?\d|[$€£¥￥]\s?\d"
    r"|\d\s?(?:[%‰°℃]|(?:[kmgt]i?b|[kmg]?hz|[kcmn]?m|[km]?g|[mnµ]?s|[km]?w|mah|px|bytes?|bits?"
    r"|sec(?:ond)?s?|min(?:ute)?s?|hours?|days?|percent|[mb]illion|miles?|feet|ft)(?![a-z])"
    r"|[万亿元秒天米克吨倍]|分钟|小时|毫秒|字节|公[里斤])",
    re.IGNORECASE,
)
_GOVERNS = re.compile(
    r"\b(?:never|warning|caution|beware|danger\w*|only|must|can ?not|can't|unless|deprecated"
    r"|however|except|requires?d?|implies|note|important|caveats?|restart|defaults?"
    r"|(?:added|new|changed|removed) in|since (?:v|\d)\w*|at (?:most|least)"
    r"|not (?:be )?(?:supported|allowed|available))\b"
    r"|警告|注意|切勿|只[有能在对]|仅|必须|不能|除非|已弃用|不过|然而|不要|无法|前提|否则|默认|缺省|预设"
)
# A kind of question, and what its answer looks like.
_ANSWER_KINDS = [
    (re.compile(question), re.compile(answer))
    for question, answer in (
        (
            r"\bwhen\b|\b(?:what|which) (?:year|date|day)|什么时候|何时|哪一?[年天]|几[月号]",
            r"(?<!\d)(?:1\d|20)\d\d(?!\d)|\d ?[年月日]|century|世[纪紀]",
        ),
        (
            r"\bhow (?:many|much|long|old|big|large|far|tall|often)|\b(?:max|min)(?:imum)?\b"
            r"|多[少大长久高远重]|几[个次天种]|最[大小多少]|上限",
            r"\d|\b(?:two|three|four|five|six|seven|eight|nine|ten)\b|[两三四五六七八九十百千]",
        ),
        (r"\bwho(?:m|se)?\b", r"\bby [A-Z]|[A-Z][a-z]+ [A-Z][\w']+ (?:as|plays|is|was)\b"),
        (r"\bwhere\b", r"\b(?:in|at|near) (?:the )?[A-Z]|[Ll]ocat"),
        (
            r"\bwhy\b|为什么|为何|原因",
            r"\b(?:because|due to|caus|reason|so that)|因[为為此]|由[于於]|原因|[导導]致",
        ),
        (r"\bdefault|默认|缺省", r"(?i)default|默[认認]|缺省|[预預][设設]|\w=\S"),
    )
]
_ORDERS = word_set(
    """comment uncomment keep try search expire
    add adjust apply assign attach back boot build change check choose click clone close commit
    compile configure confirm connect continue copy create cut declare define delete deploy disable
    do double-click download drag drop edit enable ensure enter execute export extract fill finally
    find first generate get go import initialize insert install launch let load locate log make mark
    mix modify mount move navigate next now open paste place point pour prepare press put reboot
    register reload remember remove rename repeat replace reset restart restore right-click run save
    scroll select send set shut sign specify start stop submit switch take tap test then turn type
    unpack update upgrade upload use verify visit wait write"""
)
_CHINESE_ORDER = re.compile(
    r"点击|单击|双击|选择|选中|勾选|输入|填写|打开|关闭|运行|执行|安装|下载|创建|新建|编辑|修改|设置|配置"
    r"|添加|删除|复制|保存|重启|启动|停止|登录|进入|按下|使用|上传|提交|首先|然后|接着|最后"
)
ANNOUNCES_STEPS = re.compile(
    r"\bsteps?\b|\bprocedure|\binstructions\b|in (?:this|the following) order|^to \w+ .*:$"
    r"|步骤|流程|操作|^(?:若|如)?要.*[:：]$"
)


def expected_values(query: str) -> list[re.Pattern[str]]:
    """What the answer to this kind of question looks like."""
    return [answer for asks, answer in _ANSWER_KINDS if asks.search(query)]


def is_an_order(text: str) -> bool:
    """Whether it tells the reader to do something, at once or after a first clause."""
    if _CHINESE_ORDER.search(text, 0, 30):
        return True
    clauses = text[:120].lower().split(", ", 1)
    return any(word in _ORDERS for clause in clauses for word in clause.split(None, 1)[:1])


@lru_cache(maxsize=512)  # Each chosen passage asks about its neighbours.
def governs(text: str) -> bool:
    """Whether it limits or qualifies what stands near it."""
    return _GOVERNS.search(fold(text)) is not None


def is_scrap(passage: Passage) -> bool:
    """A date, a byline or a button's name, where a sentence was hoped for."""
    block = passage.block
    if block.kind == "row" and CELL_SEPARATOR in block.text:
        return block.text == block.columns
    if block.kind == "code" or len(block.text) >= _SCRAP_WEIGHT:
        return False
    return weight(block.text) < _SCRAP_WEIGHT
