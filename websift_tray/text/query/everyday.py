"""Everyday words. It was written for this project by a language model.

A question that uses one may well be answered in other words. A word that is not here, such as a
product's name or a term of art, is seldom replaced, so a page without it is in doubt.
"""

ENGLISH = """
able above accept access across act action actual add address affect again ago ahead allow almost
alone along already although always amount another answer anybody anyone anything anyway anywhere
apart appear apply area around arrive ask attempt automatically available avoid away back bad base
basic become begin behind believe below best better beyond big bit block body book bottom box break
bring broken build bunch busy buy call care careful carry case catch cause certain chance change
check child choice choose clean clear click close code come command common complete computer
consider contain content continue control copy correct cost count couple course cover create current
cut data date day deal decide default delete depend describe detail differ different difficult
direct directly double down drop due each early easy effect either else empty end enough enter
entire error even event ever every everybody everyone everything everywhere exact example except
exist expect extra face fact fail fall far fast feel few field figure file fill final find fine
finish first fit fix folder follow force forever forget form forward free front full further
general get give go gone good got grab great group grow guess half hand handle hang happen hard head
hear help hide high hit hold home hope hour huge idea ignore important include increase inside
instead issue item job join keep key kind know large last late later lead learn least leave left
less let letter level life light like likely limit line list little live load long longer look lose
lost lot low machine made main make manage matter maybe mean meet mess message method middle mind
minute miss mistake moment month more most move name near necessary need never new next nice nobody
none normal nothing notice now number off often okay old once one only open option order original
other otherwise outside page part particular pass past pay people per perhaps person pick piece
place plain plan play point possible prefer pretty prevent previous print probably problem process
produce program proper properly provide pull purpose push put question quick quickly quiet quite
rather reach read ready real really reason receive recent remain remember remove repeat replace
report request require rest result return rid right room round run safe same save say second see
seem send separate set setting several short show side similar simple simply since single site size
skip slow small somebody somehow someone something sometimes somewhere soon sort space special
specific spend stand start state stay step still stop store straight strange stuck stuff suddenly
support suppose sure switch system take talk tell test text thing think third though three throw
till time today together tool top total touch trouble true try turn twice two type understand unless
update use useful user usual usually value various version via view visit wait walk want watch way
website week weird well went whatever whenever whole within without wonder word work worth write
wrong year yet
boilerplate compare procedure sample skeleton snippet tutorial versus
"""

# The characters of everyday speech.
CHINESE = (
    "一二三四五六七八九十两几半多少大小长短高低快慢好坏新老旧早晚上下左右前后里外中间边面头回来去进出过起"
    "开关到走跑看见听说讲问答叫想要会能该得让给把被使用做作干弄搞整拿放找换改变成加算懂知道觉认记忘试帮"
    "我你他她它们自己人别谁大家这那哪每各些点个次条件台张份篇种样块笔手东西事情地方时候天年月今现在刚才"
    "已经正总常又再还也都就才只全光很太更最真挺比较不没无非是有为因所以但可如果然而且或者跟和同与从向对"
    "于之其着了的么吗呢吧啥怎什等当行完掉住动发生活打带接连交转送收买卖钱值吃喝玩住坐站写读画字词话名"
    "具体东直接随便到底究竟本原先始结束够差错怪乱丢救留剩空满像似乎应必须需意思办法问题"
)
