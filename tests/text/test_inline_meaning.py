"""Formulas, raised text, listings and icons say as text what they say to the eye."""

import pytest

from tests.text.test_formats import markdown_of
from tests.text.test_html import BODY, NOTE, page
from tests.text.test_meaning import ending

ROOT = "<math><semantics><msqrt><mi>x</mi></msqrt><annotation encoding=application/x-tex>\\sqrt x</annotation></semantics></math>"


@pytest.mark.parametrize(
    ("html", "shown"),
    [
        (
            f"<span class=katex><span class=katex-mathml>{ROOT}</span><span class=katex-html>x</span></span>",
            r"$\sqrt x$",
        ),
        (
            f"<mjx-container><mjx-assistive-mml style='clip:rect(1px,1px,1px,1px)'>{ROOT}</mjx-assistive-mml></mjx-container>",
            r"$\sqrt x$",
        ),
        (
            "<span class=MathJax_Preview>r2</span><span class=MathJax>r2</span><script type=math/tex>r^2</script>",
            "$r^2$",
        ),
        (
            "<math><msubsup><mo>∑</mo><mrow><mi>i</mi><mo>=</mo><mn>1</mn></mrow><mn>10</mn></msubsup><mroot><mi>x</mi><mn>3</mn></mroot></math>",
            r"$∑_{i=1}^{10} \sqrt[3]{x}$",
        ),
        ("<span data-formula='\\pi r'><svg><path/></svg></span>", r"$\pi r$"),
        ("<img src='/equation?tex=%5Cpi+r' eeimg=1>", r"$\pi r$"),
        ("O(n<sup>2</sup>), 2<sup>n+1</sup>, x<sup>y</sup>z", "O(n^2), 2^(n+1), x^y z"),
        ("101<sub>2</sub>, H<sub>2</sub>O, x<sub>i</sub>", "101_2, H2O, x_i"),
        (
            "1987<a class=footnote-anchor href=#footnote-5>5</a>, 1990<sup><a href=#n6>6</a></sup>",
            "1987[^5], 1990[^6]",
        ),
        ("$24<sup>99</sup>", "$24.99"),
        (
            "<span>$24.99</span><span aria-hidden=true><span>$</span><span>24.</span>99</span>",
            "$24.99",
        ),
        (
            "<style>.was{text-decoration:line-through}</style><span class=was>$80</span> $65",
            "~~$80~~ $65",
        ),
        (
            "hold <img alt=Ctrl src=k.png> for the <button>draught</button>",
            "hold Ctrl for the draught",
        ),
        ("<span style='display:flex'><span>12</span><span>340</span></span>", "12 340"),
        ("<span class=size>12</span><span class=count>340</span>", "12 340"),
        ("<span style='color:red'>202</span><span style='color:red'>4</span>", "2024"),
        ("<a data-cfemail=21406110>[email protected]</a>", "a@1"),
    ],
)
def test_a_sentence_keeps_its_meaning(html, shown):
    assert ending(f"<p>So {html} holds.") == f"So {shown} holds."


@pytest.mark.parametrize(
    "html",
    [
        "<pre><code><span>if a:</span></code><code><span>  b(1)</span></code></pre>",
        "<pre><span class=line><span class=ln>1</span>if a:\n</span><span class=line><span class=ln>2</span>  b(1)</span></pre>",
        "<pre><span class=line>if a:</span><span class=line>  b(1)</span></pre>",
        "<table><tr><td><pre>1\n2</pre><td><pre>if a:\n  b(1)</pre></table>",
        "<div class=syntaxhighlighter><table><tr><td class=gutter><div>1</div><div>2</div><td><div class=line><code>if a:</code></div>"
        "<div class=line><code class=spaces>&nbsp;&nbsp;</code><code>b(1)</code></div></table></div>",
        "<textarea readonly>if a:\n  b(1)</textarea>",
    ],
)
def test_a_listing_has_its_lines_and_no_numbers(html):
    assert ending(html) == "```\nif a:\n  b(1)\n```"


@pytest.mark.parametrize(
    ("cell", "shown"),
    [
        ("<svg></svg><span class=sr-only>Not included</span>", "Not included"),
        ("<svg aria-label=Included></svg>", "Included"),
        ("<i class='fa fa-check'></i>", "✓"),
        ("<i class='fa fa-times'></i>", "✗"),
        ("<i class='fa fa-check'></i>Two", "Two"),
    ],
)
def test_an_icon_speaks_for_a_cell_that_has_no_text(cell, shown):
    assert ending(f"<table><tr><th>Part<th>Plan<tr><td>Crane<td>{cell}</table>").endswith(
        f"| Crane | {shown} |"
    )


def test_a_table_made_of_roles_is_a_table():
    rows = (("columnheader", "Port", "Fee"), ("cell", "Avik", "12"))
    html = "".join(
        f"<div role=row><span role={role}>{a}</span><span role={role}>{b}</span></div>"
        for role, a, b in rows
    )
    assert ending(f"<div role=table>{html}</div>") == "| Port | Fee |\n| --- | --- |\n| Avik | 12 |"


@pytest.mark.parametrize(
    ("html", "shown"),
    [
        ("<ol reversed><li>Silver<li>Gold</ol>", "2. Silver\n1. Gold"),
        ("<ol><li value=7>Seven<li>Eight</ol>", "7. Seven\n8. Eight"),
        (
            "<p><img alt='Prices: Basic 9 USD, Pro 29 USD' src=p.png>",
            "[Image: Prices: Basic 9 USD, Pro 29 USD]",
        ),
        ("<p><img alt='A smiling woman stands on a sunny quay' src=p.png>", ""),
        ("<embed src=/n.pdf><p>Sign it.", "[Embedded file](https://a.test/n.pdf)\n\nSign it."),
        (
            "<iframe src='/viewer.html?file=%2Fn.pdf'></iframe>",
            "[Embedded file](https://a.test/n.pdf)",
        ),
        (
            "<button aria-expanded=false>Why?</button><div style='display:none'>Because.</div>",
            "Why?\n\nBecause.",
        ),
    ],
)
def test_a_block_keeps_its_meaning(html, shown):
    assert ending(html) == shown


def test_a_streamed_part_stands_where_its_script_would_put_it():
    slot = '<!--$?--><template id="B:0"></template><p>Loading…</p><!--/$-->'
    document = page(
        f'<main>{BODY}{slot}<p>The end.</p></main><div hidden id="S:0"><div>{NOTE}</div></div><script></script>'
    )
    assert (
        document.main_text().endswith(f"turns.\n{NOTE}\nThe end.")
        and not document.signals.late_part
    )


def test_plain_text_in_a_feed_is_not_taken_for_markup():
    entry = (
        '<entry><title>Log</title><content type="text">Use Vec&lt;u8&gt; here.</content></entry>'
    )
    assert markdown_of(f'<feed xmlns="http://www.w3.org/2005/Atom">{entry}</feed>', "").endswith(
        "Use Vec<u8> here."
    )
