"""Seeded properties and a bounded fuzz run for our own parsers.

Each gets well-formed samples with random damage, and must answer with a value or with its own
kind of error. FUZZ_EXAMPLES raises the number of cases.
"""

import json
import os
import tempfile
from contextlib import suppress
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

from tests.search.test_parsers import RESULTS
from websift_tray.browser.steps.parsing import parse_steps
from websift_tray.dsh import patch_file
from websift_tray.errors import UsageError, WebsiftError
from websift_tray.missions.fetch.allowlist import load_allowlist
from websift_tray.network import addresses, wire
from websift_tray.network.http.messages import HttpReply
from websift_tray.search.catalogue import Catalogue, shipped_engines
from websift_tray.search.parsing.judge import judge
from websift_tray.search.query import make_query
from websift_tray.server import rpc
from websift_tray.settings import Settings, SettingsStore
from websift_tray.system.paths import resource_text

seeded = settings(
    max_examples=int(os.environ.get("FUZZ_EXAMPLES", 200)),
    derandomize=True,
    deadline=None,
    database=None,
)
SPLINTERS = st.binary(max_size=4) | st.sampled_from(
    [
        word.encode()
        for word in (
            "\r\n",
            "[",
            "]",
            "{",
            "}",
            '"',
            "\\",
            "%",
            "@",
            ":",
            "*",
            "..",
            "\0",
            "中",
            "²",
            "9" * 30,
            "\\ud800",
            "<",
            "&#",
            "=",
            "#",
        )
    ]
)
VALUES = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats()
    | st.text(max_size=20)
    | st.sampled_from(["http://[", "a:b:c", "1", "。" * 70, "*.", "x:99999"]),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=8), inner, max_size=3)
    ),
    max_leaves=6,
)
KEYS = [field.alias for field in Settings.model_fields.values()]


@st.composite
def damaged(draw, *samples):
    data = bytearray(draw(st.sampled_from(samples)).encode())
    for _ in range(draw(st.integers(0, 4))):
        start = draw(st.integers(0, len(data)))
        data[start : start + draw(st.integers(0, 6))] = draw(SPLINTERS)
    return bytes(data)


@seeded
@given(
    damaged(
        "CONNECT site.test:443 HTTP/1.1\r\nProxy-Authorization: Basic YTpi",
        "POST http://[::1]:81/a?b HTTP/1.1\r\nHost: x\r\nContent-Length: 1",
    )
)
def test_a_relay_request_is_refused_or_passed_on_as_one_request(head):
    try:
        request = wire.parse_request(head.partition(wire.HEAD_END)[0] + wire.HEAD_END)
        assert request.ticket is None or isinstance(request.ticket, str)
    except ValueError:
        return
    assert addresses.make_target(*request.target) == request.target
    for passed_on in (request.for_site(), request.for_proxy(b"")):
        assert passed_on.count(wire.HEAD_END) == 1 and passed_on.endswith(wire.HEAD_END)
        assert b"\r\nproxy-authorization:" not in passed_on.lower()


@seeded
@given(
    damaged("https://user@例子.test:8443/a?b#c", "localhost:3000/x", "http://[::ffff:10.0.0.1]/")
)
def test_a_url_is_refused_or_has_a_target(text):
    with suppress(UsageError):
        assert addresses.target_of(addresses.web_url(text.decode(errors="replace"))).host


@seeded
@given(damaged('{"jsonrpc": "2.0", "id": 1.5e3, "method": "tools/call", "params": {"name": "x"}}'))
def test_every_socket_frame_can_be_answered_in_json(frame):
    try:
        request_id = rpc.parse_request(frame.decode(errors="replace")).id
    except rpc.RpcError as error:
        request_id = error.request_id
    reply = rpc.encode({"id": request_id})
    assert b"Infinity" not in reply and "id" in json.loads(reply)


@seeded
@given(
    st.lists(
        st.dictionaries(
            st.sampled_from(
                [
                    "click",
                    "type",
                    "wait",
                    "wait_for",
                    "scroll",
                    "press",
                    "select",
                    "selector",
                    "text",
                    "action",
                ]
            ),
            VALUES,
            max_size=3,
        ),
        max_size=3,
    )
)
def test_no_step_is_dropped(steps):
    with suppress(UsageError):
        assert len(parse_steps(steps)) == len(steps)


@seeded
@given(st.sampled_from(sorted(shipped_engines())), st.sampled_from([200, 302, 429]), st.data())
def test_any_result_page_has_an_outcome_and_only_web_links(engine_id, status, data):
    page = RESULTS.get(
        engine_id, '{"results": [{"title": "Green tea", "url": "https://tea.test/"}], "items": [1]}'
    )
    raw = HttpReply("https://engine.test/search?q=tea", data.draw(damaged(page)), status, {})
    answer = judge(shipped_engines()[engine_id], make_query("green tea"), raw)
    assert answer.outcome and all(hit.url.lower().startswith("http") for hit in answer.hits)


@seeded
@given(damaged(*("[" + entry for entry in resource_text("engines.toml").split("\n\n[")[1:9])))
def test_a_damaged_catalogue_costs_no_shipped_engine(content):
    with tempfile.TemporaryDirectory() as home:
        Path(home, "engines.toml").write_bytes(content)
        assert Catalogue(Path(home)).engines().keys() >= shipped_engines().keys()


@seeded
@given(damaged("a.test\n*.b.test  # note\nhttps://c.test:8443/docs/\n"))
def test_a_damaged_allowlist_never_allows_a_stranger(content):
    with tempfile.TemporaryDirectory() as project:
        Path(project, "allowlist.txt").write_bytes(content)
        try:
            load_allowlist(Path(project, "web-missions")).check("https://stranger.example/")
        except WebsiftError:
            return
    assert b"*" in content.replace(b"*.b", b"")


@seeded
@given(st.dictionaries(st.sampled_from(KEYS), VALUES, max_size=3))
def test_any_patch_is_stored_whole_or_changes_nothing(patch):
    with tempfile.TemporaryDirectory() as home:
        store = SettingsStore(Path(home))
        with suppress(UsageError):
            store.update(patch)
            assert not store.problems
        assert SettingsStore(Path(home)).current == store.current
        store.path.write_text(json.dumps(patch | {"waitMs": 7}), encoding="utf-8")
        assert store.refresh().wait_ms == 7


@seeded
@given(
    damaged(
        '{"proxyMode": "never", "hosts": {"*.a.test": "10.0.0.1:80"}, "proxySites": "a.test, b.test"}'
    )
)
def test_a_damaged_settings_file_is_never_changed_by_reading(content):
    with tempfile.TemporaryDirectory() as home:
        Path(home, "settings.json").write_bytes(content)
        assert SettingsStore(Path(home)).path.read_bytes() == content


@seeded
@given(damaged("# mine\n- id: a\n  config: {b: [1, '2']}\n- insert:\n  - id: c\n", "[{id: a}]\n"))
def test_a_row_added_to_a_patch_file_comes_out_again(content):
    text = content.decode(errors="replace")
    try:
        before = [row.data for row in patch_file.read_rows(text)]
        added = patch_file.add_rows(text, [{"id": "ours"}])
    except ValueError:
        return
    assert [row.data for row in patch_file.read_rows(added)] == [*before, {"id": "ours"}]
    assert patch_file.remove_row(added, len(before)) == text
