"""What holds for any page, on pages generated from fixed seeds."""

import random
import re
from itertools import groupby

import pytest

from websift_tray.text.digest import digest
from websift_tray.text.options import DigestOptions, ReadOptions
from websift_tray.text.parse import parse
from websift_tray.text.reading import read, to_markdown

WORDS = "pool Size max_size 3.11.2 C++ retry the of idle 连接 超时 記憶體 默认 é 🙂 a`b 12 ms"
SEEDS = range(150)
COUNT = re.compile(r"\[(?:\d+ of \d+ \w+|all \d+ steps, shortened|shortened)(?:; section .*)?\]")


def words(chance, most):
    return " ".join(chance.choices(WORDS.split(), k=chance.randint(1, most)))


def element(chance):
    def some(make, most):
        return "".join(make() for _ in range(chance.randint(1, most)))

    def prose():
        ends = [". ", "。", ": ", " "]
        return some(lambda: words(chance, chance.choice([3, 15, 150])) + chance.choice(ends), 5)

    def row(cell):
        return "<tr>" + some(lambda: f"<{cell}>{words(chance, chance.choice([2, 60]))}", 4)

    def line():
        return " " * chance.choice([0, 4]) + words(chance, chance.choice([5, 99])) + "\n"

    level = chance.randint(1, 4)
    return chance.choice(
        [
            lambda: f"<h{level}>{words(chance, chance.choice([1, 30]))}</h{level}>",
            lambda: f"<p>{prose()}</p>",
            lambda: f"<p><b>{words(chance, 5)}</b></p>",
            lambda: f"<blockquote>{prose()}</blockquote>",
            lambda: f"<ol><li>{words(chance, 9)}<ul><li>{prose()}</ul><li>{prose()}</ol>",
            lambda: f"<dl><dt>{words(chance, 60)}<dd>{prose()}</dl>",
            lambda: f"<table>{row('th')}{some(lambda: row('td'), 6)}</table>",
            lambda: f"<pre>{some(line, 12)}</pre>",
            lambda: f"<nav><a href=/x>{words(chance, 4)}</a></nav>",
        ]
    )()


def generate(seed):
    chance = random.Random(seed)
    sources = [
        "".join(element(chance) for _ in range(chance.randint(1, 14)))
        for _ in range(chance.randint(1, 4))
    ]
    documents = [
        parse(html.encode(), "text/html", f"https://site{n}.test/")
        for n, html in enumerate(sources)
    ]
    return chance, sources, documents, chance.choice(["", "unheard", words(chance, 4)])


@pytest.mark.parametrize("seed", SEEDS)
def test_the_budget_is_never_exceeded(seed):
    chance, _, documents, query = generate(seed)
    for budget in (chance.randint(0, 200), 600, chance.randint(600, 6000)):
        pages = digest(documents, query, DigestOptions(budget))
        assert sum(len(p.text) + sum(len(s.name) for s in p.rest) for p in pages) <= budget
    options = DigestOptions()
    pages = digest(documents, query, options)
    allowed = [options.tiers.budget_for(page.chars_in) for page in pages]
    assert sum(len(page.text) for page in pages) <= max(options.default_budget, *allowed)


@pytest.mark.parametrize("seed", SEEDS)
def test_every_passage_is_the_pages_own_text_in_page_order(seed):
    chance, sources, documents, query = generate(seed)
    pages = digest(documents, query, DigestOptions(chance.randint(600, 4000)))
    for html, document, page in zip(sources, documents, pages, strict=True):
        source, place = re.sub(r"<[^>]*>|\s", "", html), 0
        assert page.text or page.duplicate_of is not None or not document.main_text()
        for line in page.text.splitlines():
            if COUNT.fullmatch(line):
                continue
            bare = re.sub(r"^ *(?:## |\d+\. |[->] |```)|\*\*", "", line)
            for piece in re.split(r"…| > ", bare):
                piece = re.sub(r"[\s|]", "", piece)
                if line.startswith(("## ", "**")):  # Captions may be repeated from further up.
                    assert piece in source
                else:
                    place = source.index(piece, place)


@pytest.mark.parametrize("seed", SEEDS[:40])
def test_paging_neither_loses_nor_repeats_text(seed):
    chance, _, (document, *_), _ = generate(seed)
    size, offset, whole = chance.randint(1, 900), 0, ""
    while offset is not None:
        reading = read(document, ReadOptions(offset=offset, max_chars=size))
        assert len(reading.text) <= size
        whole, offset = whole + reading.text, reading.next_offset
    assert whole == to_markdown(document)


def manual(chance):
    """Procedures and listings in which every step, sentence and line has a name of its own."""
    html, units = "", []
    for section in range(chance.randint(1, 5)):
        html += f"<h2>Part {section}</h2><p>{words(chance, 30)}.</p>"
        names = [f"u{section}n{n}x" for n in range(chance.randint(2, 30))]
        if chance.random() < 0.5:
            wrap = chance.choice(["{}", "<p>{}</p>", "<p><b>{}</b></p>"])
            items = (
                f"<li>{wrap.format(f'Run {n} {words(chance, 8)}')}<p>It is {words(chance, 40)} {n}end.</p>"
                for n in names
            )
            html += f"<p>Follow these steps:</p><ol>{''.join(items)}</ol>"
            units.append(("steps", names))
        else:
            html += (
                "<pre>"
                + "".join(
                    f"{n} {words(chance, 6)}\n" + "\n" * (chance.random() < 0.2) for n in names
                )
                + "</pre>"
            )
            units.append(("code", names))
    return parse(html.encode(), "text/html", "https://a.test/"), units


@pytest.mark.parametrize("seed", SEEDS)
def test_no_step_or_code_line_is_left_out_without_a_mark(seed):
    chance = random.Random(seed)
    document, units = manual(chance)
    asked = chance.choice(chance.choice(units)[1])
    query = chance.choice(
        ["", "steps to run", f"how to {asked}", f"{asked} example", words(chance, 3)]
    )
    budget = chance.choice([None, chance.randint(600, 5000)])
    text = digest([document], query, DigestOptions(budget))[0].text
    for kind, names in units:
        shown = [n for n, name in enumerate(names) if name in text]
        if not shown:
            continue
        if kind == "steps":
            assert all(re.search(rf"(?m)^{n + 1}\. (?:\*\*)?Run {names[n]}", text) for n in shown)
            if len(shown) < len(names):
                assert f"[{len(shown)} of {len(names)} steps; section Part" in text
            elif any(f"{name}end" not in text for name in names):
                assert f"[all {len(names)} steps, shortened; section Part" in text
            continue
        (listing,) = [block for block in text.split("```")[1::2] if names[shown[0]] in block]
        lines = [line.split()[0] for line in listing.splitlines() if line.strip()]
        expected = [name if n in shown else "…" for n, name in enumerate(names)]
        assert lines == [line for line, _ in groupby(expected)]
