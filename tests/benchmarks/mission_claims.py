"""How often the claim check passes a false claim, and a true one.

python -m tests.benchmarks.mission_claims CLAIMS.jsonl PAGES.jsonl.xz [--misses]

A claim has `claim`, `true`, `kind`, `page` and `evidence`, the page's text that settles it. A page
has `id` and `html`. Each claim is checked alone, through the real tools.
"""

import argparse
import asyncio
import json
import lzma
import re
import tempfile
from pathlib import Path
from statistics import mean

from tests.missions.support import standalone


def words(text):
    return set(re.findall(r"[\u4e00-\u9fff]|[a-z0-9]+", text.lower()))


async def checked(claims, pages, folder):
    async with standalone(folder) as (agent, site):
        for name, html in pages.items():
            await agent.ok("start", note=name)
            cited = await agent.store(site.add(f"/{name}", html))
            for claim in (claim for claim in claims if claim["page"] == name):
                note = f"# Note\n\n{claim['claim'].rstrip('.。')} {cited}.\n"
                result = await agent.verify(note)
                rows, evidence = result["numbers"] + result["quotes"], words(claim["evidence"])
                shown = words(" ".join(r.get("sentence") or r.get("nearest") or "" for r in rows))
                claim["passed"] = result["ok"]
                claim["contradicted"] = any(row["verdict"] == "contradicted" for row in rows)
                claim["shown"] = len(evidence & shown) >= 0.7 * len(evidence)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("claims", type=Path)
    parser.add_argument("pages", type=Path)
    parser.add_argument("--misses", action="store_true")
    args = parser.parse_args()
    claims = list(map(json.loads, args.claims.read_text(encoding="utf-8").splitlines()))
    wanted = {claim["page"] for claim in claims}
    with lzma.open(args.pages, "rt", encoding="utf-8") as lines:
        pages = {p["id"]: p["html"] for p in map(json.loads, lines) if p["id"] in wanted}
    with tempfile.TemporaryDirectory() as folder:
        asyncio.run(checked(claims, pages, Path(folder)))
    for claim in claims if args.misses else ():
        if claim["passed"] != claim["true"]:
            print(claim["kind"], claim["claim"], "|", claim["evidence"])
    for title, field, where in (
        ("false claims that pass", "passed", {"true": False}),
        ("true claims that pass", "passed", {"true": True}),
        ("translated ones that pass", "passed", {"kind": "translated"}),
        ("true claims called contradicted", "contradicted", {"true": True}),
        ("the settling sentence is shown", "shown", {}),
    ):
        values = [claim[field] for claim in claims if where.items() <= claim.items()]
        print(f"{title}: {mean(values):.0%} of {len(values)}")


if __name__ == "__main__":
    main()
