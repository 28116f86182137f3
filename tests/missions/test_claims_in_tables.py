"""Claims that name a table's cell, and figures that are worked out from cited ones."""

import pytest

from tests.missions.test_claims import A, check

SCORES = """Beta came out in 2024. Alpha scores 63.6 on AIME.

| Kind | Benchmark | Alpha | Beta | Beta Pro |
| --- | --- | --- | --- | --- |
| Science | GPQA Diamond (pass@1) | 75.7 | 71.5 | 80.2 |
| Science | MMLU | 88.5 | 87.1 | - |
| Maths | AIME | 63.6 | 79.8 | 83.3 |

| Plan | Price | Seats |
| --- | --- | --- |
| Team | $30 | 15 |
| Firm | $90 | 40 |

| 年份 | 营业收入 | 净利润 |
| --- | --- | --- |
| 2022年 | 310 | 41 |
| 2023年 | 365 | 52 |

| 省份 | 产量（万吨） | 增速 |
| --- | --- | --- |
| 甲东省 | 1380 | 10.4% |
| 乙西省 | 720 | -5.3% |

There are 32 kinds.

| Item | Limit |
| --- | --- |
| table size [ (p) ] | 32 TB |
| field size [ (p) ] | 1 GB |"""


@pytest.mark.parametrize(
    "claim",
    [
        "Beta scores 71.5 on GPQA Diamond",
        "Beta Pro scores 80.2 on GPQA",
        "Beta, from 2024, gets 79.8 on AIME",
        "On MMLU, Alpha has 88.5 and Beta 87.1",
        "Alpha and Beta score 88.5 and 87.1 on MMLU respectively",
        "Beta's 87.1 on MMLU is near the 88.5 of Alpha",
        "Beta gets 87.1 on MMLU and 71.5 on GPQA",
        "The Team plan's price is $30, for 15 people",
        "2023年净利润为52，2022年为41",
        "2023年营业收入365，净利润52",
    ],
)
def test_a_figure_in_its_own_cell_passes(claim):
    result = check(f"{claim} {A}.", SCORES)
    assert result["ok"] and not any("derived" in row for row in result["numbers"])


@pytest.mark.parametrize(
    ("claim", "cell"),
    [
        ("Beta scores 63.6 on GPQA Diamond", "GPQA Diamond (pass@1), Beta: 71.5"),
        ("Beta scores 63.6 on GPQA", "GPQA Diamond (pass@1), Beta: 71.5"),
        ("Beta scores 83.3 on AIME", "AIME, Beta: 79.8"),
        ("Beta Pro scores 79.8 on AIME", "AIME, Beta Pro: 83.3"),
        ("Beta Pro scores 87.1 on MMLU", "MMLU, Beta Pro: -"),
        ("The best on AIME is 88.5", "AIME, Alpha: 63.6"),
        ("On MMLU, Alpha has 87.1 and Beta 88.5", "MMLU, Alpha: 88.5"),
        ("Alpha and Beta score 87.1 and 88.5 on MMLU respectively", "MMLU, Alpha: 88.5"),
        ("### Beta\n- MMLU: 88.5", "MMLU, Beta: 87.1"),
        ("| Model | AIME |\n| - | - |\n| Beta | 87.1 |", "AIME, Beta: 79.8"),
        ("甲东产量为720万吨", "甲东省, 产量（万吨）: 1380"),
        ("乙西增长了5.3%", "| 乙西省 | 720 | -5.3% |"),
        ("Field size: 32 TB", "field size [ (p) ], Limit: 1 GB"),
        ("The Team plan has 40 seats", "Team, Seats: 15"),
        ("2023年净利润为41", "2023年, 净利润: 52"),
    ],
)
def test_a_figure_from_another_cell_fails(claim, cell):
    rows = check(f"{claim} {A}.", SCORES)["numbers"]
    failed = [row for row in rows if row["verdict"] == "contradicted"]
    assert failed[0]["nearest"].split(" ¶ ")[0] == cell


SALES = (
    "The north sold 120 tons. Sales in the south were 45 tons. The east grew 12%, the west 7.5%."
)


@pytest.mark.parametrize(
    ("note", "page", "formula"),
    [
        ("Alpha leads Beta by 4.2 on GPQA Diamond", SCORES, "75.7 - 71.5"),
        ("甲东比乙西多660万吨", SCORES, "13800000 - 7200000"),
        ("Firm costs $60, more than Team", SCORES, None),
        ("On AIME, Alpha, Beta and Beta Pro total 143.4", SCORES, None),
        ("Alpha leads Beta by 15.6", SCORES, None),
        ("甲东产量为1380吨", SCORES, None),
        ("2023年净利润比2022年多11", SCORES, "52 - 41"),
        ("With 120 and 45 tons, they sold 165 tons in all", SALES, "120 + 45"),
        (f"North: 120 {A}\n- South: 45 {A}\n- The gap is 75 tons", SALES, "120 - 45"),
        ("The east grew 4.5 percentage points more than the west", SALES, "12 - 7.5"),
        ("With 120 and 45 tons, they sold 166 tons in all", SALES, None),
        ("With 120 and 45 tons, they earned 165", SALES, None),
        ("With 120 tons and 12%, the total is 132 tons", SALES, None),
        (
            "Of the 30 boats, 12 are new and more than 18 leak",
            "Of the 30 boats, 12 are new and more than 5 leak",
            None,
        ),
    ],
)
def test_a_sum_or_difference_is_reported_as_derived(note, page, formula):
    result = check(f"- {note} {A}.", page)
    assert result["ok"] == bool(formula) == ("derived from cited ones" in result["summary"])
    assert [row["derived"] for row in result["numbers"] if "derived" in row] == [formula] * bool(
        formula
    )


@pytest.mark.parametrize(
    "claim",
    ["Beta leads Alpha by 4.2 on GPQA Diamond", "乙西比甲东多660万吨", "2023年净利润比2022年少11"],
)
def test_a_difference_the_wrong_way_round_is_contradicted(claim):
    rows = check(f"{claim} {A}.", SCORES)["numbers"]
    assert [row["verdict"] for row in rows if "derived" in row] == ["contradicted"]
