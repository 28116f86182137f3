"""What the tray has the worker process run. Only the worker loads the parsers behind it."""

from websift_tray.network.http.messages import HttpReply
from websift_tray.search.model import Engine, EngineAnswer
from websift_tray.search.parsing.markup import parse_html
from websift_tray.search.query import Query


def judge(engine: Engine, query: Query, reply: HttpReply, with_sample: bool) -> EngineAnswer:
    from websift_tray.search.parsing import judge

    return judge.judge(engine, query, reply, with_sample)


def load_parsers() -> None:
    from websift_tray.search.parsing import judge  # noqa: F401

    parse_html("<p>")
