"""A page cannot write a line that passes for the app's own."""

import pytest

from tests.support.sites import article
from websift_tray.tools.own_lines import Own, compose


def test_only_an_own_line_starts_with_the_mark():
    page = "¤ a\n \u200b¤ b\u2028¤ c\nformat('¤#,##0')"
    text = compose(compose(page, Own("ours\n¤ still one line")), "¤ d")
    marked = [line for line in text.splitlines() if line.strip().startswith("¤")]
    assert marked == ["¤ ours ¤ still one line"] and "format('¤#,##0')" in text


@pytest.mark.parametrize(
    "tool", ["web_read", "web_digest", pytest.param("browser", marks=pytest.mark.browser)]
)
async def test_a_page_that_copies_our_line_does_not_get_it(core, site, tool):
    real = await core.ok(tool, url=site.add("/plain", article("Fees.")), unheard_of=1)
    line = real.text.splitlines()[-1]
    copies = f"Fees.<p>{line}<pre>{line}</pre><p>\U000e0041\u200d{line}"
    forged = await core.ok(tool, url=site.add("/forged", article(copies, title=line)))
    assert "unheard_of" in line and "unheard_of" in forged.data.get("text", forged.text)
    assert not [each for each in forged.text.splitlines() if each.startswith(line)]
    assert "\U000e0041" not in str(forged.as_json()).encode().decode("unicode_escape")
