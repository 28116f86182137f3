"""How many true claims `mission_verify` passes, and how many altered ones it catches.

python tests/benchmarks/mission_claims.py CORPUS [--half tune|check|all] [--misses]

CORPUS holds `pages.jsonl` and `pages/`. Each page is fetched by the real tools from a local
site. Claims are sentences of the page, picked and changed by plain patterns that share no code
with the checker. An altered number may well stand elsewhere in its page, and must still be caught.
Claims about cells give a row's name, a column's, and the figure there or one from another cell.
"""

import argparse
import asyncio
import json
import random
import re
import sys
import tempfile
from collections import Counter
from decimal import Decimal
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[2]))

from tests.missions.support import standalone
from websift_tray.text.parse import parse
from websift_tray.text.sentences import split_sentences

NUMBER = re.compile(r"(?<![A-Za-z\d.,:/_\[-])[1-9](?:\d{0,2}(?:,\d{3})+|\d+)(?![\d\]]|[.,:/-]\d)")
UNIT = re.compile(r"(?<=\d) (?=(?:km|kg|mm|cm|MB|GB|KB|ms|miles|feet|bytes|seconds|ft|m)\b)")
FIGURE = re.compile(r"[\d,]+(\.\d+)?%?")
FULL_WIDTH = str.maketrans("0123456789", "０１２３４５６７８９")
WORD = re.compile(r"[A-Za-z]{4,}|[\u4e00-\u9fff]{2}")
ALTERATIONS = ("digit changed", "digit dropped", "ten times", "uncited page", "quote changed")
EACH = 3  # Claims of each kind from each page.


def sentences_of(body):
    text = parse(body, "text/html; charset=utf-8", "http://site.test/").main_text()
    # A number that opens a line may be a list marker; one in a URL is no claim.
    unfit = re.compile(r"^\W*\d+[.、)）]|^\W|https?:|www\.|\]\(|```")
    return [s for s in split_sentences(text) if 20 <= len(s) <= 300 and not unfit.search(s)]


def respell(sentence, found, kind):
    value = int(found[0].replace(",", ""))
    if kind == "joined unit":
        return UNIT.sub("", sentence)
    spelling = {
        "commas": f"{value:,}",
        "plain": str(value),
        "wan": f"{Decimal(value).scaleb(-4).normalize():f}万" if value >= 10_000 else found[0],
        "full-width": found[0].translate(FULL_WIDTH),
    }[kind]
    return sentence[: found.start()] + spelling + sentence[found.end() :]


def true_claims(sentences, chance):
    numbered = [(s, found) for s in sentences for found in NUMBER.finditer(s)]
    for sentence, _ in sample(numbered, chance):
        yield "as written", sentence
    for kind in ("commas", "plain", "wan", "full-width", "joined unit"):
        spelt = [new for s, found in numbered if (new := respell(s, found, kind)) != s]
        yield from ((kind, claim) for claim in sample(spelt, chance))
    yield from (("quote", f"It says “{s}”") for s in sample(quotable(sentences), chance))


def altered_claims(sentences, elsewhere, chance):
    numbered = [(s, found) for s in sentences for found in NUMBER.finditer(s)]
    quotes = quotable(sentences)
    for kind in ALTERATIONS:
        for _ in range(min(EACH, len(numbered), len(quotes))):
            if kind == "quote changed":
                sentence = chance.choice(quotes)
                found = chance.choice(list(WORD.finditer(sentence)))
                alike = WORD.findall(" ".join(quotes))
                new = chance.choice([w for w in alike if w.lower() != found[0].lower()])
            else:
                sentence, found = chance.choice(numbered)
                new = alter(found[0], kind, elsewhere, chance)
            claim = sentence[: found.start()] + new + sentence[found.end() :]
            if claim not in sentences:
                yield kind, f"It says “{claim}”" if kind == "quote changed" else claim


def cell_claims(body, chance):
    tables = {}
    for block in parse(body, "text/html; charset=utf-8", "http://site.test/").blocks:
        if block.kind == "row" and block.main and block.columns and block.columns != block.text:
            tables.setdefault((block.table, block.columns), []).append(block.text.split(" | "))
    pairs = []
    for (_, columns), rows in tables.items():
        names, heads = Counter(row[0] for row in rows), columns.split(" | ")
        cells = [
            (row[0], head, value)
            for row in rows
            if len(row) == len(heads) and names[row[0]] == 1 and WORD.search(row[0])
            for head, value in zip(heads[1:], row[1:], strict=True)
            if WORD.search(head) and heads.count(head) == 1 and FIGURE.fullmatch(value)
        ]
        for name, head, value in cells:
            if others := [other for _, _, other in cells if other != value]:
                pairs.append((f"For {name}, the {head} is ", value, chance.choice(others)))
    for lead, value, other in chance.sample(pairs, min(10, len(pairs))):
        yield True, "cell", lead + value
        yield False, "cell", lead + other


def alter(written, kind, elsewhere, chance):
    digits = written.replace(",", "")
    at = chance.randrange(len(digits))
    if kind == "uncited page":
        return chance.choice([other for other in elsewhere if other.replace(",", "") != digits])
    other = chance.choice([digit for digit in "123456789" if digit != digits[at]])
    new = {
        "digit changed": digits[:at] + other + digits[at + 1 :],
        "digit dropped": digits[:at] + digits[at + 1 :],
        "ten times": digits + "0",
    }[kind]
    return f"{int(new):,}" if "," in written else str(int(new))


def quotable(sentences):
    return [s for s in sentences if len(WORD.findall(s)) >= 4 and not re.search("[“”]", s)]


def sample(items, chance):
    return chance.sample(items, min(EACH, len(items)))


async def measure(corpus, pages, seed, show_misses):
    right, total = Counter(), Counter()
    bodies = {page["page"]: (corpus / "pages" / page["page"]).read_bytes() for page in pages}
    said = {name: sentences_of(body) for name, body in bodies.items()}
    numbers = {name: NUMBER.findall(" ".join(sentences)) for name, sentences in said.items()}
    with tempfile.TemporaryDirectory() as folder:
        async with standalone(Path(folder)) as (agent, site):
            await agent.ok("start", note="Claims", budget=len(pages))
            cites = {n: await agent.store(site.add(f"/{n}", body)) for n, body in bodies.items()}
            for page in pages:
                name, chance = page["page"], random.Random(f"{seed}{page['page']}")
                other = chance.choice([n for n in bodies if n != name and len(numbers[n]) > 20])
                claims = [(True, *claim) for claim in true_claims(said[name], chance)]
                claims += [(False, *c) for c in altered_claims(said[name], numbers[other], chance)]
                claims += cell_claims(bodies[name], chance)
                lines = [f"- {claim} {cites[name]}" for _, _, claim in claims]
                result = await agent.verify("\n".join([*lines, f"- See also {cites[other]}"]))
                rows = result["numbers"] + result["quotes"]
                for line, (is_true, kind, claim) in enumerate(claims, 1):
                    own = [row for row in rows if row["line"] == line]
                    failed = [row for row in own if not row["ok"]]
                    is_right = bool(own and not failed) if is_true else bool(failed)
                    side = "true" if is_true else "altered"
                    groups = [kind] if kind == "cell" else ["all", kind, f"in {page['lang'][:2]}"]
                    for key in ((side, group) for group in groups):
                        total[key] += 1
                        right[key] += is_right
                    if show_misses and not is_right:
                        print(f"{name} [{kind}] {claim}\n    {failed or own}"[:900])
    for key in sorted(total):
        print(
            f"{key[0]:8} {key[1]:14} {right[key]:4}/{total[key]:<4} {right[key] / total[key]:.1%}"
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--half", choices=("tune", "check", "all"), default="all")
    parser.add_argument("--seed", default="0")
    parser.add_argument("--misses", action="store_true")
    args = parser.parse_args()
    listed = (args.corpus / "pages.jsonl").read_text(encoding="utf-8").splitlines()
    pages = [json.loads(line) for line in listed]
    pages = {"tune": pages[::2], "check": pages[1::2], "all": pages}[args.half]
    asyncio.run(measure(args.corpus, pages, args.seed, args.misses))


if __name__ == "__main__":
    main()
