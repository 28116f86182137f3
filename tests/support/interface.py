"""The public interface as a list of plain statements, to compare one release with another.

python -m tests.support.interface > tests/samples/interface/version-N.txt

It uses only what every release has, so that it also runs in a checkout of an earlier one.
"""

import argparse
import importlib
import inspect
import os
import tempfile
from pathlib import Path

from tests.support.apps import Program, write_settings
from tests.support.engines import Engines
from tests.support.sites import BadHost, Site, article
from websift_tray import errors
from websift_tray.cli.parser import build_parser
from websift_tray.server.methods import all_methods
from websift_tray.settings import Settings
from websift_tray.tools.toolbox import TOOLS

STABLE_IMPORTS = """cli.main app.run app.running app.serving settings.SettingsStore
server.client.request server.client.start_app tools.base.Call tools.toolbox.Toolbox
text.parse.parse text.digest.digest text.options.DigestOptions""".split()
# Their keys are data, such as host names, and not fields.
_OPEN_MAPS = ("hosts", "engineOptions", "host_cooldowns", "sessionUsage")


def python_names():
    for name in STABLE_IMPORTS:
        module, _, attribute = name.rpartition(".")
        thing = getattr(importlib.import_module(f"websift_tray.{module}"), attribute)
        members = inspect.getmembers(thing, inspect.isfunction) if inspect.isclass(thing) else []
        public = [(f"{name}.{member}", value) for member, value in members if member[0] != "_"]
        for label, function in [(name, thing), *public]:
            yield f"python {label}"
            for place, given in enumerate(inspect.signature(function).parameters.values()):
                where = "by keyword" if given.kind is given.KEYWORD_ONLY else f"at {place}"
                yield f"python {label} takes {given.name} {where}"
                if given.default is given.empty:
                    yield f"python {label} requires {given.name}"
    for name, kind in inspect.getmembers(errors, inspect.isclass):
        yield from (f"python errors.{name} is a {base.__name__}" for base in kind.__mro__[1:-2])


def commands(parser, name="websift-tray"):
    yield f"command {name}"
    for action in parser._actions:
        if isinstance(action, argparse._SubParsersAction):
            for word, inner in action.choices.items():
                yield from commands(inner, word)
            continue
        for flag in action.option_strings or [action.dest]:
            yield f"command {name} takes {flag}"
            yield from (f"command {name} takes {flag} = {word}" for word in action.choices or ())
        if action.required:
            yield f"command {name} requires {action.dest}"


def choices(schema):
    kinds = schema.get("anyOf", [schema])
    return [
        word
        for kind in kinds
        for word in kind.get("enum", choices(kind["items"]) if "items" in kind else ())
    ]


def declarations():
    for tool in TOOLS:
        yield f"tool {tool.name} is in {tool.group}"
        shown = tool.definition()["inputSchema"].get("properties", {})
        for name, field in tool.arguments.model_fields.items():
            alias = field.validation_alias
            for spelling in getattr(alias, "choices", [alias or name]):
                yield f"tool {tool.name} takes {spelling}"
                for word in choices(shown.get(spelling, {})):
                    yield f"tool {tool.name} takes {spelling} = {word}"
            if field.is_required():
                yield f"tool {tool.name} requires {name}"
    for name, schema in Settings.model_json_schema()["properties"].items():
        yield f"setting {name}"
        yield from (f"setting {name} = {word}" for word in choices(schema))
    yield from (f"method {name}" for name in all_methods(None))


def fields(label, value):
    """Null says nothing of a field's type, only that the field is there."""
    yield label
    if isinstance(value, dict) and not label.endswith(_OPEN_MAPS):
        for name, inner in value.items():
            yield from fields(f"{label}.{name}", inner)
    elif isinstance(value, list):
        for inner in value:
            yield from fields(f"{label}[]", inner)
    elif isinstance(value, str | bool):
        yield f"{label} is {type(value).__name__}"


def results(program, site, project):
    meta = {"_meta": {"conversation": "one", "cwd": str(project)}}
    seen = []

    def call(tool, **arguments):
        result = program.request("tools/call", {"name": tool, "arguments": arguments} | meta)
        seen.extend(fields(f"result {tool}{' failure' * result['isError']}", result))
        return result["structuredContent"]

    def request(method, **params):
        seen.extend(fields(f"result {method}", program.request(method, params | meta)))

    link = "<p><a href=/more>More about green tea</a></p><button>Brew</button>"
    url = site.add("/tea", article(f"Green tea steeps for 120 seconds.</p>{link}<p>"))
    Engines(site, program.home).serve("bing", [url, "http://other.test/tea"])
    call("web_digest", urls=[url, "http://site.test/none"], query="green tea")
    call("web_digest", query="green tea", max_pages=1)
    call("web_digest", query="green tea", links_only=True)
    for tool in ("web_digest", "web_read", "web_find", "browser", "mission_read"):
        call(tool)
    call("web_read", url=url)
    call("web_find", query="green tea")
    call("web_search_meta", query="green tea")
    call("web_search_status")
    call("web_search_proxy", action="reset")
    call("browser", url=url, actions=[{"click": "Brew"}])
    for action in ("elements", "html", "screenshot"):
        call("browser", action=action)
    call("browser", action="eval", js="'tea'")
    call("browser_proxy", action="test", url=url)
    started = call("mission_start", note="Tea", seeds=[url], query="green tea")
    page = call("mission_fetch", url=url)["artifact_id"]
    claims = f'\n- It steeps for 120 seconds, or 77: "Green tea steeps" [{page}]({url}).\n'
    Path(started["mission_md_path"]).write_text(claims, encoding="utf-8")
    call("mission_find", query="green tea")
    call("mission_read", artifact_id=page)
    for tool in ("mission_status", "mission_verify", "mission_list"):
        call(tool)
    call("mission_stop", conclusion="It is quick.")
    call("mission_list")
    for method in ("status", "tools/list", "settings/get", "search/engines", "missions/list"):
        request(method)
    request("missions/detail", mission_id=started["mission_id"])
    request("web/order", kind="search")
    request("web/search", query="green tea")
    request("web/fetch", url=url)
    # What the definitions hold is compared above.
    return [line for line in seen if ".inputSchema." not in line]


def describe(program, site, project):
    program.start("serve")
    found = (
        python_names(),
        commands(build_parser()),
        declarations(),
        results(program, site, project),
    )
    return sorted({line for lines in found for line in lines})


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, Site() as site, BadHost("refusing") as dead_end:
        home = Path(folder, "home")
        hosts = {"*": dead_end.address, "site.test": site.address, "*.site.test": site.address}
        write_settings(home, hosts=hosts, proxyUrl="", autoStartClash=False, language="en")
        (home / "profile").mkdir()
        os.environ |= {
            "DSH_HOME": str(Path(folder, "dsh")),
            "PYTHON_KEYRING_BACKEND": "keyring.backends.fail.Keyring",
        }
        with Program(home) as program:
            print(*describe(program, site, Path(folder)), sep="\n")
