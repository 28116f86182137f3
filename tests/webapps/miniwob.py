"""Tasks from MiniWoB++ (Liu et al. 2018, after Shi et al. 2017), judged by its own reward."""

import re
from datetime import datetime

from tests.webapps.agent import StuckError, Task, check, click, select, type_in
from tests.webapps.widgets import FolderSite

# Starts one seeded episode with no time limit, hides the scoreboard, and reports the reward.
START = """<script>addEventListener('load', () => {
  core.EPISODE_MAX_TIME = 1e6;
  const end = core.endEpisode;
  core.endEpisode = (reward, ...rest) => (fetch('/report', {method: 'POST', body: JSON.stringify(reward)}), end(reward, ...rest));
  Math.seedrandom(location.search);
  core.startEpisodeReal();
  for (const id of ['reward-display', 'click-canvas']) document.getElementById(id).style.display = 'none';
})</script>"""
SUBMIT = click("Submit")
COLOURS = {
    "black": "0, 0, 0", "white": "255, 255, 255", "red": "255, 0, 0", "lime": "0, 255, 0", "blue": "0, 0, 255",
    "yellow": "255, 255, 0", "cyan": "0, 255, 255", "aqua": "0, 255, 255", "magenta": "255, 0, 255", "olive": "128, 128, 0",
    "purple": "128, 0, 128", "pink": "255, 192, 203", "orange": "255, 165, 0", "grey": "128, 128, 128", "gray": "128, 128, 128",
}  # fmt: skip


def named(a, name, kind=r"\w+"):
    return a.ref(f'{kind} "{re.escape(name)}"')


def shows(a, name):
    return re.search(rf'(?m)^(?!- ).*\[e\d+ \w+ "{re.escape(name)}"', a.fields["text"])


def click_button(a):
    a.do(click(named(a, a.read(r'Click on the "(.*?)" button'), "button")))


def click_link(a):
    a.do(click(named(a, a.read(r'link "(.*?)"'))))


def click_checkboxes(a):
    names = a.read(r"Select (.*) and click Submit").split(", ")
    a.do(*(check(name) for name in names if name != "nothing"), SUBMIT)


def choose_list(a):
    a.do(select(a.ref("select"), a.read(r"Select (.*) from the").split(", ")), SUBMIT)


def click_dialog(a):
    label = a.read(r'labeled "(.*?)"')
    a.do(click("Close" if label == "x" else label))


def open_tabs_for_link(a):
    wanted, tabs = a.read(r'link "(.*?)"'), re.findall(r"\[(e\d+) tab ", a.last)
    while not shows(a, wanted) and tabs:
        a.do(click(tabs.pop(0)))
    a.do(click(named(a, wanted)))


def click_menu(a):
    *path, last = a.read(r"Select (.*)").split(">")
    for name in path:
        a.do({"hover": named(a, name)})
    a.do(click(named(a, last)))


def click_color(a):
    said = a.read(r"Click on the (.*) colored box")
    colour = re.search(r"rgb\((.*?)\)", said)[1] if "rgb" in said else COLOURS[said]
    a.do(click(a.ref(rf'button "color rgb\({colour}\)"', after="colored box")))


def copy_paste(a):
    a.do(type_in(a.ref("input"), a.read(r'textarea "[^"]*" ="(.*?)"\]')), SUBMIT)


def enter_text(a):
    a.do(type_in(a.ref("input"), a.read(r'Enter "(.*?)"')), SUBMIT)


def enter_date(a):
    day = datetime.strptime(a.read(r"Enter (\S+) as"), "%m/%d/%Y")
    a.do(type_in(a.ref("date"), f"{day:%Y-%m-%d}"), SUBMIT)


def enter_password(a):
    word = a.read(r'password "(.*?)" into')
    a.do(type_in("Password", word), type_in("Verify password", word), SUBMIT)


def login_user(a):
    user, word = a.read(r'username "(.*?)"'), a.read(r'password "(.*?)" into')
    a.do(type_in("Username", user), type_in("Password", word), click(named(a, "Login")))


def pick_date(a, field, date):
    day = datetime.strptime(date, "%m/%d/%Y")
    a.do(click(field))
    while (
        month := datetime.strptime(a.read(r"\b([A-Z][a-z]+\s20\d\d)"), "%B %Y")
    ).month != day.month:
        a.do(click("Prev" if month > day else "Next"))
    a.do(click(named(a, str(day.day))))


def choose_date(a):
    pick_date(a, a.ref("input"), a.read(r"Select (\S+) as"))
    a.do(SUBMIT)


def book_flight(a):
    goal, date = a.read(r"Book the (\w+)"), a.read(r" on (\d\d/\d\d/\d+)")
    places = {"From:": a.read(r"from: (.*?) to:"), "To:": a.read(r" to: (.*?) on ")}
    for field, place in places.items():
        a.do(type_in(field, place), {"wait": 400})
        a.do(click(a.ref(rf'\w+ "[^"]*{re.escape(place)}[^"]*"\]')))
    pick_date(a, a.ref('input "datepicker"'), date)
    flights = re.findall(
        r"(?s)(\d+)h (\d+)m.*?\[(e\d+) button \"Book flight for \$(\d+)", a.do(click("Search"))
    )
    cost = (lambda f: int(f[3])) if goal == "cheapest" else (lambda f: int(f[0]) * 60 + int(f[1]))
    a.do(click(min(flights, key=cost)[2]))


def drag_items(a):
    items, name, order = (
        a.fields["text"].split("\n")[1:],
        a.read(r"\nDrag (?!Items)(\w+)"),
        a.read(r"\nDrag (?!Items)\w+ (.*)"),
    )
    place = items.index(name)
    goals = {"up by": place - 1, "down by": place + 1, "top": 0, "bottom": len(items) - 1}
    goal = next((goals[words] for words in goals if words in order), None)
    goal = int(re.search(r"\d", order)[0]) - 1 if goal is None else goal
    a.do({"drag": {"selector": name, "to": items[goal]}})


def drag_box(a):
    a.do({"drag": {"selector": named(a, "s"), "to": named(a, "L")}}, SUBMIT)


def email_inbox(a):
    order, sender = a.read(r"(Find the email.*)"), a.read(r"email by (\w+)")
    if icon := re.search(r"the (trash|star) icon", order):
        return a.do(click(a.ref(f'button "{icon[1]}"', after=rf"\] {sender}\n")))
    a.do(click(a.read(rf"\[(e\d+) button\] {sender}\n")))
    if reply := re.search(r'with the text "(.*)"', order):
        a.do(click("Reply"))
        a.do(type_in(a.ref("textarea"), reply[1]), click(a.ref('button "[^"]*send')))
    else:
        a.do(click("Forward"))
        a.do(
            type_in(a.ref("input"), re.search(r"to (\w+)\.", order)[1]),
            click(a.ref('button "[^"]*send')),
        )
    return None


def grid_coordinate(a):
    point = re.escape(a.read(r"coordinate (\(.*?\))"))
    a.do(click(a.ref(f'button "[^"]*{point}')))


def highlight_text(a):
    a.do(
        click(
            a.read(r'"Submit"\]\n(.*)')
            if a.fields["text"][-1] != "]"
            else a.read(r'(.*)\n\[e\d+ button "Submit"'),
            count=3,
        ),
        SUBMIT,
    )


def navigate_tree(a):
    wanted, opened = a.read(r'named "(.*?)"'), set()
    while not shows(a, wanted):
        folders = [
            ref
            for ref in re.findall(r'\[(e\d+) \w+ "[^"]*expandable', "".join(a.outputs))
            if ref not in opened
        ]
        if not folders:
            raise StuckError("every folder is open")
        opened.add(folders[0])
        a.do(click(folders[0]))
    a.do(click(named(a, wanted)))


def read_table(a):
    key = a.read(r"value of (.*?) into")
    a.do(type_in(a.ref("input"), a.read(rf"(?m)^{key} \| (.*)")), SUBMIT)


def search_engine(a):
    place = int(a.read(r"click the (\d+)")) - 1
    a.do(type_in(a.ref("input"), a.read(r'enter "(.*?)"')), click("Search"))
    if place >= 3:
        a.do(click(named(a, str(place // 3 + 1))))
    results = re.findall(r'(?m)^(?:\+ )?\[(e\d+) link "[A-Z][^"]*"\]$', a.fields["text"])
    a.do(click(results[place % 3]))


def social_media(a):
    user, button = a.read(r"user (@\w+)"), a.read(r'on the "(.*?)" button')
    post = rf"{user} \d+h ago"
    if button in ("Reply", "Retweet", "Like"):
        return a.do(click(a.ref(f'button "{button.lower()}"', after=post)))
    a.do(click(a.ref('button "more"', after=post)))
    return a.do(click(a.ref(f'button "{button}')))


def terminal(a):
    ending = re.search(r"extension (\.[\w.]*\w)", a.last)
    a.do(type_in(a.ref("input"), "ls"), {"press": "Enter"})
    files = a.read(r"user\$ ls\n(?:\+ )?(.*)").split()
    file = next(name for name in files if (name.endswith(ending[1]) if ending else "." not in name))
    a.do({"type": {"text": f"rm {file}"}}, {"press": "Enter"})


def text_editor(a):
    order, text = a.read(r"editor, \w+ (.*) and press"), a.read(r"editor\]\n(.*)")
    word = re.match(r"the text (\S+) the", order)
    steps = [click(a.ref("editor")), {"press": "Control+A"}]
    if word:
        moves = [("ArrowRight", text.index(word[1])), ("Shift+ArrowRight", len(word[1]))]
        steps[1:] = [
            {"press": "Control+Home"},
            *({"press": {"key": key, "times": n}} for key, n in moves if n),
        ]
    style = order.split()[-1]
    if "color" in order:
        a.do(*steps, click(a.ref('button "[^"]*picker')))
        a.do(click(a.ref(rf'button "[^"]*rgb\({COLOURS.get(style, "0, 128, 0")}\)')), SUBMIT)
    else:
        a.do(*steps, click(a.ref(f'button "{style[:4]}')), SUBMIT)


def use_autocomplete(a):
    start, end = a.read(r'starts with "(.*?)"'), re.search(r'ends with "(.*?)"', a.last)
    a.do(type_in("Tags:", start), {"wait": 400})
    a.do(click(a.ref(rf'\w+ "(?={start})[^"]*{end[1] if end else ""}"\]')), SUBMIT)


def use_slider(a):
    distance = int(a.read(r"Select (-?\d+)")) - int(a.read(r"(?m)^(?:\[e.*\] )?(-?\d+)$"))
    key = {
        "selector": a.ref('button "[^"]*slider'),
        "key": "ArrowRight" if distance > 0 else "ArrowLeft",
    }
    a.do(*[{"press": key | {"times": abs(distance)}}] * bool(distance), SUBMIT)


def use_spinner(a):
    distance = int(a.read(r"Select (-?\d+)"))
    arrow = a.ref(f'button "spinner {"up" if distance > 0 else "down"}')
    a.do(*[click(arrow)] * abs(distance), SUBMIT)


def ascending_numbers(a):
    """After the first click, blank boxes stand where the other numbers were."""
    numbers = re.findall(r' "([2-5])"', a.last)
    boxes = re.findall(r'(e\d+) \w+ "rect"', a.do(click(named(a, "1"))))
    a.do(*(click(box) for _, box in sorted(zip(numbers, boxes, strict=True))))


SOLVERS = {
    "ascending-numbers": ascending_numbers,
    "book-flight": book_flight,
    "choose-date": choose_date,
    "choose-list": choose_list,
    "click-button": click_button,
    "click-checkboxes": click_checkboxes,
    "click-collapsible-2": open_tabs_for_link,
    "click-color": click_color,
    "click-dialog-2": click_dialog,
    "click-link": click_link,
    "click-menu": click_menu,
    "click-option": click_checkboxes,
    "click-scroll-list": choose_list,
    "click-tab-2": open_tabs_for_link,
    "copy-paste": copy_paste,
    "drag-box": drag_box,
    "drag-items": drag_items,
    "email-inbox": email_inbox,
    "enter-date": enter_date,
    "enter-password": enter_password,
    "enter-text": enter_text,
    "grid-coordinate": grid_coordinate,
    "highlight-text": highlight_text,
    "login-user": login_user,
    "navigate-tree": navigate_tree,
    "read-table": read_table,
    "search-engine": search_engine,
    "social-media": social_media,
    "terminal": terminal,
    "text-editor": text_editor,
    "use-autocomplete": use_autocomplete,
    "use-slider": use_slider,
    "use-spinner": use_spinner,
}


def miniwob_site(html_folder):
    site = FolderSite({"/": html_folder})
    for kind in SOLVERS:
        site.pages[f"/miniwob/{kind}.html"] = (html_folder / f"miniwob/{kind}.html").read_text(
            "utf-8"
        ) + START
    return site


def miniwob_tasks(site, seeds):
    def task(kind, seed):
        def solve(agent):
            agent.open(f"{site.url}/miniwob/{kind}.html?{seed}")
            SOLVERS[kind](agent)

        def judge(_):
            return site.reported(1) and len(site.hits("/report")) == 1

        return Task(f"{kind} {seed}", solve, judge, prepare=site.seen.clear)

    return [task(kind, seed) for kind in SOLVERS for seed in seeds]
