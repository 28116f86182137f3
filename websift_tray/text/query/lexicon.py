"""Word lists for reading a query. They were written for this project by a language model."""

from websift_tray.text.sentences import word_set

STOP_WORDS = word_set(
    """a about after all also am an and any are as at be because been before being between both but
    by can could did do does doing done during each for from had has have having he her here hers
    him his how i if in into is it its itself just let many me might much must my no nor not now of
    on
    onto or our ours out over own s shall she should so some such t than that the their theirs them
    then there these they this those through to too under until up upon us very vs was we were what
    whats when where whether which while who whom whose why will with would you your yours"""
)

# What people wrap a question in.
CHAT = (
    r"\b(?:(?:can|could|would|will) you|please|pls|kindly|thanks|thank you|hi|hey|hello"
    r"|(?:tell|show|help|give) me|let me know|i(?:'d| would) like to(?: know)?|i(?:'m| am) "
    r"(?:wondering|looking for|trying to|curious)|i was wondering|i (?:want|need) to(?: know)?"
    r"|do you know|find out|look up|figure out|quick question|explain|exactly|actually)\b"
    r"|(?:请|麻烦|能不能|可不可以|能否|可以)?你?(?:帮我|帮忙|给我|替我|告诉我)"
    r"(?:查查|查询|查找|搜索|看看|找找|查|搜|找|看)?"
    r"|(?:查|搜|看|问|找|说|讲|介绍|解释|了解)一下|一下|请问|请教|麻烦|谢谢|你好|我想(?:知道|了解|问|要)?"
)
CHINESE_QUESTION_WORDS = (
    r"[是有为叫]?什么(?:时候|意思|样)?|怎么(?:样|办|回事)?|怎样|如何|为何|为啥|是不是|有没有|能不能|是否"
    r"|[是有在]?哪(?:一?[个些种位年国家座条项部]|里|儿|一)?|[是有]?多少|是?谁|何时|何处|何种|到底|究竟|应该"
    r"|可以|[吗呢吧啊呀嘛啥]|(?<!目)的(?!确)"
)
# A pair of characters with one of these in it seldom is a word.
CHINESE_PARTICLES = "了是在和与及或把被就都也还又而之于个这那我你他她它要会能有从对为所其几"

# Words of so many pages that finding them says little about a page's subject.
COMMON_WORDS = """
    use make get set go take come give know see find need want work call name type kind
    way thing part time year day people new old first last one two other another more most main
    good best large long high number value default example list change mean happen become begin
    start end include follow show only same different like well often still without against"""

# Each line holds words that may stand for each other. Stemming joins the regular forms.
KINDRED = """
max maximum limit largest biggest highest upper
min minimum smallest lowest
delete remove drop erase
clean clear purge prune cleanup
disable off deactivate
enable activate
error exception failure
fail break broken crash
fix repair resolve solve
damage corrupt corruption
option parameter argument flag setting param arg
config configuration configure
directory folder dir
doc documentation docs
db database
env environment
auth authentication authenticate
login logon signin
password passphrase passwd
repo repository
app application program
info information
admin administrator superuser
permission privilege
user account
start begin began begun launch
end finish stop
kill terminate abort
quit exit
pause suspend
resume continue
restart reboot
create build built make made generate
add append insert
copy duplicate clone
save store keep kept retain
get obtain retrieve fetch
undo revert rollback
restore recover recovery
upgrade update
join merge combine concatenate
split divide separate
convert transform
compress zip
extract unpack unzip
increase raise enlarge
decrease reduce lower shrink
buy bought purchase
price cost fee charge
big large huge size
small tiny little
fast quick speed performance
slow delay latency
duration elapsed time
often frequency interval
timeout expire expiry expiration lifetime
wait block
empty blank
unique distinct
same identical equal
multiple several
concurrent simultaneous parallel
temporary temp tmp
automatic auto
mandatory require compulsory
require need must
initial first
current present
previous earlier prior
missing absent nonexistent unknown
allow permit
forbid deny reject refuse disallow
restrict limit
change modify alter edit
show display print
hide suppress omit exclude
check test verify validate
find search locate lookup
choose chose chosen select pick
stop prevent avoid
ignore skip bypass
override overwrite replace
notify notification alert warn
message msg
mail email
image picture photo
link hyperlink url
machine computer host
disk drive storage
memory ram
connect connection
secure security safe
encrypt encryption cipher
version release
release publish
extension suffix
plugin addon extension
example sample
sort order
count number
happen occur
write wrote written author
old obsolete deprecated
movie film
come came
sing sang sung
win won winner
die died death dead
born birth
give gave given
take took taken
find found
lead led leader
hold held
run ran execute
send sent
become became
speak spoke spoken
grow grew grown
pay paid
sell sold
lose lost
fight fought
teach taught
child children
woman women
man men
locate location situated
tall height
long length
wide width
deep depth
heavy weight weigh
old age
found establish
invent discover
"""

# Words that go together, then after the colon the single words that a page may use for them.
PHRASES = """
turn on, switch on: enable activate
turn off, switch off: disable deactivate
set up: configure install
log in, logging in, logged in, sign in: login authenticate
get rid, throw away: remove delete discard
get back, bring back: restore recover
shut down: stop terminate
take up: use occupy
at once, same time: concurrent simultaneous parallel
how long: duration timeout lifetime
"""
