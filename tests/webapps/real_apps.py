"""Tasks in whole apps, each judged by the app's own database, API or files."""

import json
import os
import re
import sqlite3
import subprocess
import time
import urllib.request
import zipfile
from contextlib import closing, contextmanager, suppress

from tests.support.sites import free_port
from tests.webapps.agent import Task, check, click, select, type_in
from websift_tray.system.processes import kill_tree

USER, PASSWORD = "ann", "tide-pass-1"
DJANGO_SITE = """
SECRET_KEY, DEBUG, ROOT_URLCONF, STATIC_URL = "test", True, "urls", "/static/"
DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": "db.sqlite3"}}
INSTALLED_APPS = [f"django.contrib.{name}" for name in "admin auth contenttypes sessions messages staticfiles".split()]
MIDDLEWARE = ["django.contrib.sessions.middleware.SessionMiddleware", "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware", "django.contrib.messages.middleware.MessageMiddleware"]
TEMPLATES = [{"BACKEND": "django.template.backends.django.DjangoTemplates", "APP_DIRS": True, "OPTIONS": {"context_processors": [
    "django.template.context_processors.request", "django.contrib.auth.context_processors.auth",
    "django.contrib.messages.context_processors.messages"]}}]
"""
DJANGO_URLS = "from django.contrib import admin\nfrom django.urls import path\nurlpatterns = [path('admin/', admin.site.urls)]"
GITEA_SITE = """RUN_USER = {user}
I_AM_BEING_UNSAFE_RUNNING_AS_ROOT = true
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = {port}
ROOT_URL = http://127.0.0.1:{port}/
OFFLINE_MODE = true
DISABLE_SSH = true
[database]
DB_TYPE = sqlite3
[security]
INSTALL_LOCK = true
[cron.update_checker]
ENABLED = false
"""
README = "# Tides\n\n- high (noon)\n    - spring\n"


def fetch(url):
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(
        url, timeout=10
    ) as reply:
        return reply.read().decode()


def sql(file, statement):
    with closing(sqlite3.connect(file)) as database, database:
        return database.execute(statement).fetchall()


@contextmanager
def serving(command, url, **options):
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, **quiet, **options) as server:
        try:
            deadline = time.monotonic() + 90
            while True:
                assert server.poll() is None and time.monotonic() < deadline, f"{command} is not up"
                with suppress(OSError):
                    fetch(url)
                    break
                time.sleep(0.2)
            yield
        finally:
            kill_tree(server.pid)


def sign_in(a, url, *, user, password, button):
    """The browser keeps its cookies, so only an app's first task meets the form."""
    if " password " in a.open(url):
        a.do(type_in(a.ref(user), USER), type_in(a.ref(password), PASSWORD), click(a.ref(button)))


def sign_in_peer(p, url, *, user, password, button):
    if re.search(password, p.open(url)):
        values = {user: USER, password: PASSWORD}
        p.call(
            "fill_form",
            fields=[
                {"name": "field", "type": "textbox", "target": p.ref(k), "value": v}
                for k, v in values.items()
            ],
        )
        p.click(p.ref(button))
        p.look()


@contextmanager
def django(apps, folder):
    folder.mkdir()
    (folder / "site_settings.py").write_text(DJANGO_SITE, encoding="utf-8")
    (folder / "urls.py").write_text(DJANGO_URLS, encoding="utf-8")
    env = os.environ | {
        "DJANGO_SETTINGS_MODULE": "site_settings",
        "DJANGO_SUPERUSER_PASSWORD": PASSWORD,
    }
    manage, options = [apps / "bin/python", "-m", "django"], {"cwd": folder, "env": env}
    for words in (
        ["migrate"],
        ["createsuperuser", "--noinput", "--username", USER, "--email", "a@a.test"],
    ):
        subprocess.run([*manage, *words], check=True, capture_output=True, **options)
    port, database = free_port(), folder / "db.sqlite3"
    admin = f"http://127.0.0.1:{port}/admin/auth"

    def prepare():
        sql(database, "delete from auth_group_permissions")
        sql(database, "delete from auth_group")
        sql(database, "delete from auth_user where id > 1")
        for n in range(2, 14):
            sql(
                database,
                f"insert into auth_user (id, password, is_superuser, username, first_name, last_name, email, is_staff, is_active, date_joined) values ({n}, '!', 0, 'clerk{n:02}', '', '', 'c{n}@a.test', 0, 1, '2026-01-01')",
            )

    def enter(a, path):
        sign_in(
            a, admin + path, user='input "Username', password="password", button='button "Log in"'
        )

    def enter_peer(p, path):
        sign_in_peer(
            p,
            admin + path,
            user='textbox "Username',
            password='textbox "Password',
            button='button "Log in"',
        )

    def django_bulk_delete(a):
        enter(a, "/user/")
        boxes = [check(a.ref(f'checkbox "[^"]*{name}')) for name in ("clerk03", "clerk07")]
        a.do(
            *boxes,
            select(a.ref('select "Action'), "Delete selected users"),
            click(a.ref('button "Go"')),
        )
        a.do(click(a.ref('button "Yes')), query="deleted")

    def django_bulk_delete_peer(p):
        enter_peer(p, "/user/")
        for name in ("clerk03", "clerk07"):
            p.click(p.ref(f'checkbox "[^"]*{name}'))
        p.call("select_option", target=p.ref('combobox "Action'), values=["Delete selected users"])
        p.click(p.ref('button "Go"'))
        p.look()
        p.click(p.ref('button "Yes'))
        p.look("deleted")

    rights = [
        f"Authentication and Authorization | user | Can {verb} user" for verb in ("add", "view")
    ]

    def django_add_group(a):
        enter(a, "/group/add/")
        a.do(
            type_in("Name:", "Clerks"),
            select(a.ref('select "Available'), rights),
            click(a.ref('button "Choose selected')),
            click(a.ref('button "Save"')),
            query="added",
        )

    def django_add_group_peer(p):
        enter_peer(p, "/group/add/")
        p.type(p.ref('textbox "Name'), "Clerks")
        p.call("select_option", target=p.ref('listbox "Available'), values=rights)
        p.click(p.ref('button "Choose selected'))
        p.click(p.ref('button "Save"'))
        p.look("added")

    def django_edit_user(a):
        enter(a, "/user/")
        a.do(click("clerk05"))
        a.do(
            type_in("First name:", "Bob"),
            check("Staff status"),
            check("Active"),
            click(a.ref('button "Save"')),
            query="changed",
        )

    def django_edit_user_peer(p):
        enter_peer(p, "/user/")
        p.click(p.ref('link "clerk05"'))
        p.look()
        p.type(p.ref('textbox "First name'), "Bob")
        p.click(p.ref('checkbox "Staff status'))
        p.click(p.ref('button "Save"'))
        p.look("changed")

    def task(solve, peer, question, rows):
        return Task(solve.__name__, solve, lambda _: sql(database, question) == rows, peer, prepare)

    with serving([*manage, "runserver", "--noreload", str(port)], admin, **options):
        yield [
            task(
                django_bulk_delete,
                django_bulk_delete_peer,
                "select count(*), sum(id in (3, 7)) from auth_user",
                [(11, 0)],
            ),
            task(
                django_add_group,
                django_add_group_peer,
                "select g.name, codename from auth_group g join auth_group_permissions on group_id = g.id join auth_permission p on permission_id = p.id order by 2",
                [("Clerks", "add_user"), ("Clerks", "view_user")],
            ),
            task(
                django_edit_user,
                django_edit_user_peer,
                "select id, first_name, is_active from auth_user where is_staff and id > 1",
                [(5, "Bob", 1)],
            ),
        ]


@contextmanager
def gitea(apps, folder):
    port, config = free_port(), folder / "custom/conf/app.ini"
    config.parent.mkdir(parents=True)
    config.write_text(GITEA_SITE.format(port=port, user=config.parent.owner()), encoding="utf-8")
    program = ["gitea", "--work-path", folder, "--config", config]
    options = {"cwd": folder, "env": os.environ | {"HOME": str(folder), "USER": config.owner()}}
    person = [
        "--username",
        USER,
        "--password",
        PASSWORD,
        "--email",
        "a@a.test",
        "--must-change-password=false",
    ]
    for words in (["migrate"], ["admin", "user", "create", *person]):
        subprocess.run([*program, *words], check=True, capture_output=True, **options)
    home = f"http://127.0.0.1:{port}"
    repository, api = f"{home}/{USER}/tides", f"{home}/api/v1/repos/{USER}/tides"

    def gitea_new_repository(a):
        sign_in(
            a,
            f"{home}/user/login",
            user='input "Username',
            password="password",
            button='button "Sign In"',
        )
        a.do(click(a.ref('\\w+ "Create')))
        a.do(click("New Repository"))
        a.do(
            type_in("Repository Name", "tides"),
            select("License", "MIT"),
            check(a.ref('checkbox "Initialize')),
            click("Create Repository"),
            query="LICENSE",
        )

    def gitea_edit_file(a):
        a.open(f"{repository}/_edit/main/README.md")
        a.do(
            type_in(a.ref("editor"), README),
            click(a.ref('button "Commit Changes"')),
            query="spring",
        )

    def gitea_new_issue(a):
        a.open(f"{repository}/issues/new")
        a.do(
            type_in(a.ref('input "Title"'), "Pier closed"),
            type_in(a.ref("(?:textarea|editor)"), "Since\nMonday"),
            click("Create Issue"),
            query="Pier",
        )

    def gitea_new_issue_peer(p):
        sign_in_peer(
            p,
            f"{repository}/issues/new",
            user='textbox "Username',
            password='textbox "Password',
            button='button "Sign In"',
        )
        p.type(p.ref('textbox "Title"'), "Pier closed")
        p.type(p.ref('textbox "Leave a comment"'), "Since\nMonday")
        p.click(p.ref('button "Create Issue"'))
        p.look("Pier")

    def gitea_save_zip(a):
        a.open(repository, query="Code")
        a.do(click(a.ref('button "Code"')), query="ZIP")
        a.do({"download": "Download ZIP"}, query="ZIP")
        return a.read(r"Saved: (.*)")

    issues = []

    def has_one_more_issue(_):
        newest, *older = json.loads(fetch(f"{api}/issues")) or [{}]
        return len(older) == len(issues) and (newest.get("title"), newest["body"].split()) == (
            "Pier closed",
            ["Since", "Monday"],
        )

    def count_issues():
        issues[:] = json.loads(fetch(f"{api}/issues"))

    with serving([*program, "web"], home, **options):
        yield [
            Task(
                "gitea_new_repository",
                gitea_new_repository,
                lambda _: "MIT License" in fetch(f"{api}/raw/LICENSE"),
            ),
            Task(
                "gitea_edit_file",
                gitea_edit_file,
                lambda _: fetch(f"{api}/raw/README.md") == README,
            ),
            Task(
                "gitea_new_issue",
                gitea_new_issue,
                has_one_more_issue,
                gitea_new_issue_peer,
                count_issues,
            ),
            Task(
                "gitea_save_zip",
                gitea_save_zip,
                lambda path: "tides/LICENSE" in zipfile.ZipFile(path).namelist(),
            ),
        ]


@contextmanager
def jupyter(apps, folder):
    folder.mkdir()
    port = free_port()
    command = [
        apps / "bin/jupyter-lab",
        "--no-browser",
        "--allow-root",
        f"--port={port}",
        "--ip=127.0.0.1",
        "--IdentityProvider.token=",
    ]
    command += [
        "--LabApp.news_url=",
        "--LabApp.extension_manager=readonly",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    ]
    url = f"http://127.0.0.1:{port}/lab"

    def jupyter_run_cell(a):
        a.open(url)
        a.do({"wait_for": "Python 3"})
        a.do(click(a.ref('button "Python 3', after="Notebook")), {"wait_for": "Idle"})
        a.do(
            type_in(a.ref("editor"), "def f(n):\n    return n * 7\nf(606)"),
            {"press": "Shift+Enter"},
            {"wait_for": "4242"},
            {"press": "Control+S"},
        )
        a.do(click("Rename and Save"))

    def is_saved(_):
        cells = json.loads((folder / "Untitled.ipynb").read_bytes())["cells"]
        results = [(len(c["source"]), o["data"]["text/plain"]) for c in cells for o in c["outputs"]]
        return results == [(3, ["4242"])]

    with serving(command, url, cwd=folder, env=os.environ | {"HOME": str(folder)}):
        yield [Task("jupyter_run_cell", jupyter_run_cell, is_saved)]


@contextmanager
def datasette(apps, folder):
    folder.mkdir()
    port, database = free_port(), folder / "harbour.db"
    sql(database, "create table berths (id integer primary key, pier text, fee integer)")
    sql(
        database,
        "insert into berths (pier, fee) values "
        + ", ".join(f"('pier{n % 4}', {n * 37 % 500})" for n in range(20)),
    )
    url, question = (
        f"http://127.0.0.1:{port}/harbour",
        "select 'total ' || sum(fee) as answer\nfrom berths where pier = 'pier2'",
    )

    def datasette_sql(a):
        a.open(url)
        a.do(type_in(a.ref("editor"), question), click("Run SQL"))
        return a.read(r"(total \d+)")

    def datasette_filter(a):
        a.open(f"{url}/berths")
        a.do(
            select(a.ref("select"), "fee"),
            select(a.ref('select "_filter_op'), ">"),
            type_in(a.ref("input"), "400"),
            click("Apply"),
        )
        return int(a.read(r"(\d+) rows? where"))

    def datasette_filter_peer(p):
        column, operator = re.findall(r"combobox \[ref=(\w+)", p.open(f"{url}/berths"))[:2]
        p.call("select_option", target=column, values=["fee"])
        p.call("select_option", target=operator, values=[">"])
        p.type(p.ref("textbox"), "400", submit=True)
        p.look()
        return int(p.read(r"(\d+) rows? where"))

    with serving([apps / "bin/datasette", database, "-p", str(port)], url):
        yield [
            Task("datasette_sql", datasette_sql, lambda said: [(said,)] == sql(database, question)),
            Task(
                "datasette_filter",
                datasette_filter,
                lambda n: [(n,)] == sql(database, "select count(*) from berths where fee > 400"),
                datasette_filter_peer,
            ),
        ]


APPS = {"django": django, "gitea": gitea, "jupyter": jupyter, "datasette": datasette}
