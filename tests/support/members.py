"""A site with a members' page behind a session cookie."""

from tests.support.sites import article

SECRET = "The members' ferry code is 7741."
FORM = """<title>Members sign-in</title><form method=post action=/session>
<input name=user autofocus><input name=password type=password><button>Sign in</button></form>"""


def add_members_area(site):
    """Returns the members' page's URL. The password is `secret`."""

    def session(handler):
        if b"password=secret" not in handler.body:
            return FORM
        return handler.redirect("/members", {"Set-Cookie": "member=yes; HttpOnly"})

    def members(handler):
        if "member=yes" in handler.headers.get("Cookie", ""):
            store = "<script>localStorage.visits = +(localStorage.visits ?? 0) + 1</script>"
            return article(SECRET, "Members", tail="<p id=account></p>" + store)
        return handler.redirect("/login")

    site.add("/login", FORM)
    site.add("/session", session)
    return site.add("/members", members)


def type_password(desktop):
    desktop.type_into(desktop.window("Members sign-in"), "me\tsecret\n")
    desktop.window("^Members - ")
