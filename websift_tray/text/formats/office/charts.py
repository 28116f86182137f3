"""The figures of a chart, as a table."""

from contextlib import suppress

from websift_tray.text.formats.office.content import Item, grid, marked, said, whole
from websift_tray.text.formats.office.number_formats import shown
from websift_tray.text.formats.office.package import Element

_AXES = {"xVal": "X", "yVal": "Y", "bubbleSize": "Size"}


def chart_content(chart: Element) -> list[Item]:
    """A chart that was saved without its figures, or is of a kind not known here, gets a mark."""
    system = chart.find("{*}date1904")
    is_1904 = system is not None and system.get("val", "1") in ("1", "true")
    title = _words(chart.find("{*}chart/{*}title"))
    content: list[Item] = [said(f"Chart: {title}".rstrip(": "), bold=True)]
    if axes := list(filter(None, map(_words, chart.iterfind(".//{*}plotArea/*/{*}title")))):
        content.append(said(f"Axes: {'; '.join(axes)}"))
    plots = [
        series for plot in chart.iterfind(".//{*}plotArea/*") if (series := plot.findall("{*}ser"))
    ]
    for series in plots:
        is_scatter = series[0].find("{*}yVal") is not None
        rows = _point_rows(series, is_1904) if is_scatter else _category_rows(series, is_1904)
        content.append(grid(rows) if len(rows) > 1 else marked("chart"))
    return content if plots else [*content[not title :], marked("chart")]


def _words(holder: Element | None) -> str:
    lines = () if holder is None else holder.iter("{*}p", "{*}v")
    return " ".join("".join(line.itertext("{*}t", "{*}v", with_tail=False)) for line in lines)


def _category_rows(series: list[Element], is_1904: bool) -> list[list[str]]:
    categories = series[0].find("{*}cat")
    tiers = [] if categories is None else categories.findall(".//{*}lvl")
    names = _points(tiers[0] if tiers else categories, is_1904)
    for tier in tiers[1:]:  # An outer name holds until the next one.
        outer, name = _points(tier, is_1904), ""
        for index in sorted(names):
            name = outer.get(index, name)
            names[index] = f"{name} {names[index]}"
    columns = [_points(each.find("{*}val"), is_1904) for each in series]
    return [
        ["Category", *(_words(each.find("{*}tx")) or "Value" for each in series)],
        *(
            [names.get(index, str(index + 1)), *(column.get(index, "") for column in columns)]
            for index in sorted(set(names).union(*columns))
        ),
    ]


def _point_rows(series: list[Element], is_1904: bool) -> list[list[str]]:
    """Each series of a scatter or bubble chart has X values of its own."""
    axes = list(_AXES)[: 2 + (series[0].find("{*}bubbleSize") is not None)]
    rows = [["Series", *(_AXES[axis] for axis in axes)]]
    for each in series:
        name = _words(each.find("{*}tx"))
        across, *others = (_points(each.find(f"{{*}}{axis}"), is_1904) for axis in axes)
        for index in sorted(others[0]):
            x = across.get(index, "") if across else str(index + 1)
            rows.append([name, x, *(other.get(index, "") for other in others)])
    return rows


def _points(source: Element | None, is_1904: bool) -> dict[int, str]:
    if source is None:
        return {}
    code = source.findtext(".//{*}formatCode") or ""
    is_numeric = next(source.iter("{*}numCache", "{*}numLit"), None) is not None
    points = {}
    for point in source.iter("{*}pt"):
        text = point.findtext("{*}v") or ""
        if is_numeric:
            with suppress(ValueError):  # Such as #N/A, which stays as it is.
                text = shown(float(text), point.get("formatCode", code), is_1904=is_1904)
        points[whole(point.get("idx"))] = text
    return points
