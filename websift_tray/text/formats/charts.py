"""The figures of a slide's chart, as a table."""

from contextlib import suppress
from datetime import datetime, time, timedelta
from typing import Any

from lxml import etree

from websift_tray.text.document import Block
from websift_tray.text.formats.number_formats import figure, is_date, is_percentage
from websift_tray.text.formats.tabular import table_blocks
from websift_tray.text.sentences import clean_line

_AXES = {"xVal": "X", "yVal": "Y", "bubbleSize": "Size"}


def chart_blocks(chart: Any, table: int) -> list[Block]:
    title = clean_line(chart.chart_title.text_frame.text) if chart.has_title else ""
    blocks = [Block("term", f"Chart: {title}".rstrip(": "))]
    system = chart.element.find("{*}date1904")
    is_1904 = system is not None and system.get("val", "1") in ("1", "true")
    epoch = datetime(1904, 1, 1) if is_1904 else datetime(1899, 12, 30)
    try:
        for plot in chart.plots:
            if not (series := list(plot.series)):
                continue
            is_scatter = series[0]._element.find("{*}yVal") is not None
            rows = _point_rows(series, epoch) if is_scatter else _category_rows(plot, epoch)
            blocks += table_blocks(rows, table + len(blocks) - 1, headed=True)
    except (NotImplementedError, ValueError):  # python-pptx does not know every kind of chart.
        blocks.append(Block("paragraph", "[The chart's figures could not be read.]"))
    return blocks


def _category_rows(plot: Any, epoch: datetime) -> list[list[str]]:
    series = list(plot.series)
    names = _points(series[0]._element.find("{*}cat"), epoch)
    if plot.categories.depth > 1:
        names = dict(enumerate(clean_line(" ".join(n)) for n in plot.categories.flattened_labels))
    columns = [_points(each._element.find("{*}val"), epoch) for each in series]
    return [
        ["Category", *(clean_line(each.name) or "Value" for each in series)],
        *(
            [names.get(index, str(index + 1)), *(column.get(index, "") for column in columns)]
            for index in sorted(set(names).union(*columns))
        ),
    ]


def _point_rows(series: list[Any], epoch: datetime) -> list[list[str]]:
    """Each series of a scatter or bubble chart has X values of its own."""
    axes = list(_AXES)[: 2 + (series[0]._element.find("{*}bubbleSize") is not None)]
    rows = [["Series", *(_AXES[axis] for axis in axes)]]
    for each in series:
        across, *others = (_points(each._element.find(f"{{*}}{axis}"), epoch) for axis in axes)
        for index in sorted(others[0]):
            x = across.get(index, "") if across else str(index + 1)
            rows.append([clean_line(each.name), x, *(other.get(index, "") for other in others)])
    return rows


def _points(source: etree._Element | None, epoch: datetime) -> dict[int, str]:
    if source is None:
        return {}
    code = source.findtext(".//{*}formatCode") or ""
    is_numeric = next(source.iter("{*}numCache", "{*}numLit"), None) is not None
    points = {}
    for point in source.iter("{*}pt"):
        text = clean_line(point.findtext("{*}v") or "")
        if is_numeric:
            with suppress(ValueError, OverflowError):  # Such as #N/A, which stays as it is.
                text = _shown(float(text), point.get("formatCode", code), epoch)
        points[int(point.get("idx", 0))] = text
    return points


def _shown(value: float, code: str, epoch: datetime) -> str:
    if not is_date(code):
        return figure(value, percentage=is_percentage(code))
    moment = epoch + timedelta(seconds=round(value * 86400))
    return str(moment.date() if moment.time() == time() else moment)
