"""Source code by its definitions and its lines, and MDX as prose."""

import pytest

from websift_tray.errors import UnreadableError, UsageError
from websift_tray.text.digest import digest
from websift_tray.text.options import DigestOptions, ReadOptions
from websift_tray.text.parse import parse
from websift_tray.text.reading import read

SOURCES = {
    "py": (
        "import os\n\nclass Pump:\n    @cached\n    def stop(self):\n        def inner(): ...\n\nasync def run(): ...\n",
        "Pump 3-6, Pump.stop 4-6, run 8-8",
    ),
    "js": (
        "/** A pump. */\nexport class Pump {\n  stop = () => {}\n  go() {}\n}\nconst run = async () => {\n};\n"
        "exports.prime = function () {};\nconst small = 1;\n",
        "Pump 1-5, Pump.stop 3-3, Pump.go 4-4, run 6-7, exports.prime 8-8",
    ),
    "ts": (
        "export interface Fee {\n  a: number\n}\ntype Id = string\nnamespace Quay {\n  export function stop<T>(a: T) {}\n}\n",
        "Fee 1-3, Id 4-4, Quay 5-7, Quay.stop 6-6",
    ),
    "tsx": ("export const Fee = () => <b>9</b>\n", "Fee 1-1"),
    "go": (
        "package quay\n\n// Pump lifts.\ntype Pump[T any] struct{}\n\nfunc (p *Pump[T]) Stop() {}\nfunc Run() {}\n",
        "Pump 3-4, Pump.Stop 6-6, Run 7-7",
    ),
    "rs": (
        "/// Lifts.\n#[derive(Debug)]\npub struct Pump;\nimpl<T> Drop for Pump<T> {\n    fn drop(&mut self) {}\n}\nmod other;\n",
        "Pump 1-3, impl Drop for Pump 4-6, Pump.drop 5-5",
    ),
    "java": (
        "class Pump {\n  Pump() {}\n  @Override\n  void stop() {}\n  void stop(int a) {} // Late.\n  enum Mode { A }\n}\n",
        "Pump 1-7, Pump.Pump 2-2, Pump.stop 3-4, Pump.stop 5-5, Pump.Mode 6-6",
    ),
    "c": (
        "struct pump *first;\ntypedef struct {\n  int a;\n} pump_t;\nstatic char **stop(void) {\n}\n",
        "pump_t 2-4, stop 5-6",
    ),
    "cpp": (
        "namespace quay {\ntemplate <class T>\nclass Pump {\n  int &go() {}\n};\nvoid Pump::stop() {}\n}\n",
        "quay 1-7, quay.Pump 2-5, quay.Pump.go 4-4, quay.Pump::stop 6-6",
    ),
}


def shown(text, suffix, kind="text/plain", **options):
    document = parse(text.encode(), kind, f"https://site.test/a.{suffix}")
    return read(document, ReadOptions(**options)).text


@pytest.mark.parametrize("suffix", SOURCES)
def test_the_outline_names_each_definition_and_each_name_is_a_section(suffix):
    source, expected = SOURCES[suffix]
    definitions = [each.rpartition(" ")[::2] for each in expected.split(", ")]
    outline = [line.strip() for line in shown(source, suffix, outline=True).split("\n")]
    assert outline == [f"- {name} (L{lines.replace('-', '-L')})" for name, lines in definitions]
    for name, lines in definitions:
        assert f"Lines {lines} of" in shown(source, suffix, section=name)
    assert shown(source, suffix) == f"```{suffix}\n{source}```"


@pytest.mark.parametrize(
    "name", ["stop", "Pump::stop", "Pump#stop", "void stop(int a)", "Pump > Pump.stop"]
)
def test_a_name_may_be_written_in_any_usual_way_and_gives_every_overload(name):
    text = shown(SOURCES["java"][0], "java", section=name)
    assert "4:   void stop() {}" in text and "5:   void stop(int a)" in text and "Mode" not in text


def test_an_unknown_name_lists_the_known_ones():
    with pytest.raises(UsageError, match=r"Pump\.stop"):
        shown(SOURCES["py"][0], "py", section="sto")


@pytest.mark.parametrize("suffix", ["py", "txt", "md", "yaml", "log"])
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_lines_count_as_in_an_editor(suffix, ending):
    source = "\ufeff" + ending.join(["", "", "a = 1\f", "", "b = 2", "c = 3", ""])
    assert (
        shown(source, suffix, anchor="L5-L99")
        == f"Lines 5-6 of 6:\n```{suffix}\n5: b = 2\n6: c = 3\n```"
    )
    assert "3: a = 1\n```" in shown(source, suffix, section="L3")
    with pytest.raises(UsageError, match="no line 7: the file has 6"):
        shown(source, suffix, anchor="L7")


def test_lines_that_cannot_be_given_are_not_replaced_by_others():
    with pytest.raises(UsageError, match="no line numbers"):
        shown("word\n" * 300_000, "txt", anchor="L7")


def test_a_digest_names_the_definition_that_it_quotes():
    source = "".join(f"def step_{n}(boat):\n    return boat.mark_{n}\n\n" for n in range(400))
    source += "LIMIT = 'overboard'\n"
    document = parse(source.encode(), "text/plain", "https://site.test/a.py")
    (found,) = digest([document], "step_310", DigestOptions())
    assert "return boat.mark_310" in found.text and len(found.text) < 1500
    assert document.blocks[-1].path == ("Top level",)


def test_typescript_is_told_from_video_by_its_content():
    assert "let a" in shown("let a = 1\n", "ts", "video/mp2t")
    with pytest.raises(UnreadableError):
        parse(b"G@\x11\x10\x00\x42\x01\x02" * 500, "video/mp2t", "https://site.test/a.ts")


MDX = """---
title: Fees
description: What a berth costs.
sidebar_position: 3
---
import Tabs from '@theme/Tabs';
export const Fee = () => {

  return null
}

{/* Check in May. */}
A `<Tab title="x">` holds a List<T>, <Tooltip tip="a > b">mostly</Tooltip>.

<Tabs groupId="who">
  <TabItem value="m" label="Members" default>
    Five pounds.

    ```js
    import fee from 'fee'
    <Fee />
    ```
  </TabItem>
</Tabs>

<ParamField path="nights" type="integer" default={1} required>
    How long.
</ParamField>

<Warning>No refunds.</Warning>

<PriceTable rows={[{a: 1}]} />
"""


@pytest.mark.parametrize("suffix", ["mdx", "md"])
def test_mdx_is_prose(suffix):
    assert shown(MDX, suffix).split("\n\n") == [
        "What a berth costs.",
        'A `<Tab title="x">` holds a List<T>, (tip: a > b) mostly.',
        "**Members**",
        "Five pounds.",
        "```js\nimport fee from 'fee'\n<Fee />\n```",
        "**nights (type: integer, default: 1, required)**",
        "How long.",
        "**Warning**",
        "No refunds.",
        "[PriceTable: a component, not shown; rows: [{a: 1}]]",
    ]


def test_what_no_grammar_saw_is_named_by_its_lines():
    source = "fn first() {}\nwrap! {\n" + "    fn inner() {}\n" * 40 + "}\n"
    assert "- [other lines] (L2-L43)" in shown(source, "rs", outline=True)
    with pytest.raises(UsageError, match="on lines 3, 4"):
        shown(source, "rs", section="inner")


def test_a_declaration_without_a_body_is_listed():
    assert "S.send" in shown("declare class S {\n  send(m: string): void;\n}\n", "ts", outline=True)
    assert shown("int count;\nchar *stop(int a);\n", "c", outline=True) == "- stop (L2-L2)"


def test_a_name_gives_its_methods_too():
    found = shown("class A:\n    def stop(self): ...\ndef stop(): ...\n", "py", section="stop")
    assert "2:     def stop(self)" in found and "3: def stop()" in found


def test_mdx_keeps_a_components_facts_and_its_constants():
    text = 'export const MAX = 500\n\nUp to {MAX} calls.\n\n<Card title="Pro" price="$29" icon="star" />\n'
    assert shown(text, "mdx").split() == "Up to 500 calls. **Pro (price: $29)**".split()
