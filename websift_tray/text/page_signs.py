"""What a loading part, a fold and a consent banner look like. `walls` has the signs of a wall.

The page scripts get these as `SIGNS`. So a pattern keeps to what JavaScript has too, and is
compiled by `pattern`, under which it means the same in both.
"""

import re

_MARKS = r"[^\w\u00c0-\u1fff\u3040-\ud7ff]*"  # \W would take in Chinese.

LOADING = (
    rf"^{_MARKS}(?:(?:loading|please wait|redirecting|just a moment)\b.{{0,25}}"
    r"|.{0,6}(?:加载中|正在加载|載入中|请稍[候等后]).{0,10})$"
)
# The elements that a script fills with the whole page.
MOUNT_IDS = "root app __next __nuxt ___gatsby react-root application main-app".split()

FOLD_LABELS = (
    "阅读全文|展开全文|展开阅读全文|查看全文|展开剩余内容|点击阅读全文|点击展开全文|点击查看全文|"
    "点击展开阅读全文|閱讀全文|read more|continue reading|read full article|show full article|"
    "weiterlesen".split("|")
)
# In the class of what is out of sight until a click, and of what comes into sight by itself.
FOLD_NAMES = """tab tabs tabpanel tabpane tabcontent tabbed tabitem pane collapse collapsed
    collapsible accordion expandable expander spoiler fold folded faq answer toggle
    disclosure""".split()
FADES_IN = r"fade|reveal|anim|appear|\bwow\b|aos|scroll"

# In order of preference: refusing comes before accepting.
CONSENT_LABELS = (
    "reject all|reject all cookies|reject|decline|decline all|only necessary|"
    "necessary only|only essential cookies|alle ablehnen|ablehnen|nur notwendige|"
    "全部拒绝|拒绝全部|仅必要|拒绝|accept all|accept all cookies|accept cookies|"
    "accept|i accept|allow all|allow all cookies|allow cookies|agree|i agree|"
    "accept and continue|got it|ok|alle akzeptieren|akzeptieren|"
    "alle cookies akzeptieren|akzeptieren und weiter|alle zulassen|zustimmen|"
    "einverstanden|全部接受|接受全部|接受所有|接受所有cookie|接受所有 cookie|接受|"
    "同意|我同意|同意并继续|我知道了|知道了".split("|")
)
CONSENT_NAMES = "cookie cookies consent gdpr onetrust cookiebot".split()  # In a banner's class.
ABOUT_CONSENT = r"cookie|consent|privacy|partners|datenschutz|隐私|隱私"
FOR_ALL_COOKIES = r"cookie|\balle?\b|necessary|essential|notwendig|全部|所有|必要"  # In a label.
# A banner says that the site uses cookies. To mention them, or privacy, is not enough.
USES_COOKIES = (
    r"\b(?:we|our|site|website|partners|wir|diese)\b[^.?!]{0,100}"
    r"\b(?:uses?|using|sets?|stores?|places?|(?:verwend|nutz|benutz|setz)\w+)\b[^.?!]{0,100}cookies?"
    r"|\b(?:use|verwendung|einsatz) (?:of|von) cookies"
    r"|cookies (?:are|werden) [^.?!]{0,40}(?:used|verwendet|eingesetzt)"
    r"|(?:使用|采用|採用|利用)[^。？！]{0,30}cookie"
)
CONSENT_TITLE = (
    rf"^{_MARKS}(?:cookies?\b|datenschutz|(?:we (?:value|care about|respect) )?your privacy"
    r"|privacy (?:settings|preferences|choices)|隐私(?:设置|偏好)|隱私(?:設定|偏好))"
)


def pattern(sign: str) -> re.Pattern[str]:
    return re.compile(sign, re.IGNORECASE | re.ASCII)
