"""The claim check on its own."""

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from websift_tray.missions.claims.check import Source, check_note

A, B = "[p-aaaaaaaa](http://a.test/x_(y))", "[p-bbbbbbbb](http://b.test/2024/77)"


def check(note, a, b="Nothing of note.", quality="full"):
    sources = {
        name: Source(name, url, frozenset([url]), quality, text)
        for name, url, text in (
            ("p-aaaaaaaa", "http://a.test/x_(y)", a),
            ("p-bbbbbbbb", "http://b.test/2024/77", b),
        )
    }
    return check_note(note, sources.get, with_numbers=True)


def verdicts(result):
    return [(row["value"], row["ok"]) for row in result["numbers"]]


@pytest.mark.parametrize(
    ("claim", "page"),
    [
        *((spelling, "14,000") for spelling in ("14000", "1.4万", "１４，０００", "14 000", "14k")),
        *(
            ("14000", spelling)
            for spelling in ("一万四千", "一万四", "1万4千", "fourteen thousand")
        ),
        ("120km", "120 公里"),
        ("120", "120km."),
        ("$1.5bn", "15亿美元"),
        ("3,500,000", "3.5 million"),
        ("3 million", "3 to 4 million"),
        ("5000", "5千"),
        ("5 kg", "5千克"),
        ("12%", "百分之十二"),
        ("10%", "10-12 percent"),
        ("$1.50", "1.5 dollars"),
        ("0.5", ".5"),
        ("3", "three"),
        ("200", "100，200"),
        ("2024-03-05", "March 5, 2024"),
        ("5 Mar 2024", "2024年3月5日"),
        ("March 2024", "2024/03/05"),
        ("2024", "2024-03-05"),
        ("v3.11.2", "3.11.2."),
        ("9:05", "09:05:30"),
    ],
)
def test_a_number_passes_in_another_spelling(claim, page):
    result = check(f"The figure was {claim} {A}.", f"The figure is {page}")
    assert result["ok"] and result["numbers"][0]["sentence"] == f"The figure is {page}"


@pytest.mark.parametrize(
    ("claim", "page"),
    [
        *(("12", page) for page in ("312", "12.5", "1.12", "12,000", "12万", "12:30", "x [12]")),
        ("12", "2024-12-01"),
        ("12", "at https://a.test/12"),
        ("2", "12"),
        ("200", "1,200"),
        ("14万", "14,000"),
        ("三万", "14,000"),
        ("two million", "2 billion"),
        ("3.11", "3.11.2"),
        ("3.1", "3.10"),
        ("2024-03-05", "2024-05-03"),
        ("March 5, 2023", "March 5, 2024, and in 2023"),
        ("120 km", "120 miles"),
        ("$40", "€40"),
        ("40%", "40 people"),
        ("-40 °C", "40 °C"),
    ],
)
def test_another_number_fails_and_the_nearest_sentence_is_shown(claim, page):
    result = check(f"The figure was {claim} {A}.", f"Hello there.\nThe figure is {page}")
    (row,) = result["numbers"]
    assert not result["ok"] and not row["ok"] and row["nearest"] == f"The figure is {page}"


@pytest.mark.parametrize(
    ("note", "expected"),
    [
        (f"Ships: 41 {A}. Crew: 41 {B}.", [True, False]),
        (f"Ships: 41. {A} Crew: 41. {B}", [True, False]),
        (f"Ships: 41. ({A}) Crew: 52. ({B})", [True, True]),
        (f"船有41艘{A}。船员41人{B}。", [True, False]),
        (f"ships 41 {A}\nCrew 41 {B}", [True, False]),
        (f"- Ships: 41. Really {A}\n- Crew: 41. Really\n  so {B}", [True, False]),
        (f"| ships | 41 | {A} |\n| crew | 41 | {B} |", [True, False]),
        (f"From {A}:\n- 41 ships\n- 52 crew\n\nAlso {B}.", [True, False]),
        (f"Ships: 41; crew: 52; masts: 63.\n\n{A}\n\n{B}", [True, True, False]),
    ],
)
def test_the_nearest_citations_answer_for_a_number(note, expected):
    assert [ok for _, ok in verdicts(check(note, "Ships: 41. 船有41艘。", "Crew: 52."))] == expected


def test_links_ids_markers_and_the_goal_are_no_claims():
    note = (
        "# Best 10 boats\n\n_status: active_\n\n## Goal\n\nUnder 900 euros\n\n## 2.1 Findings\n"
        f"11. See [top 50](http://c.test/99), https://c.test/88 and m-12345678 on IPv6 {B}\n"
        f"12、另见 p-00112233[^13] {A}\n\nI read 2 pages. <!-- 77 -->"
    )
    result = check(note, "Text.")
    assert result["ok"] and not result["numbers"]


def test_a_number_from_elsewhere_in_the_page_does_not_pass_for_the_one_stated():
    page = "The bridge was opened to road traffic in 1932. Its toll ended in 1958."
    (row,) = check(f"The bridge was opened to road traffic in 1958 {A}.", page)["numbers"]
    assert row["verdict"] == "contradicted" and "1932" in row["nearest"]


def test_a_true_claim_in_the_words_of_another_sentence_passes():
    page = "The Model A has a range of 120 km on a single charge. Model B manages 150 km."
    assert check(f"The Model B has a range of 150 km on a single charge {A}.", page)["ok"]


@pytest.mark.parametrize(
    ("said", "ok"),
    [
        ('"the ferry doesn’t run. Take the bus"', True),
        ("“the ferry doesn't run … the bus”", True),
        ("“In winter … take the bus”", False),
        ("“the ferry … run”", False),
        ("「渡輪冬季停航」", True),
        ('"the ferry does run"', False),
        ("'the ferry never runs'", False),
        ("“he ferry”", False),
        ("“take the bus … in winter”", False),
        ("“渡轮夏季停航”", False),
        ("\n> In summer the ferry doesn't run.", False),
    ],
)
def test_quoted_text_must_be_in_the_page(said, ok):
    page = "In winter the ferry doesn't run. Take the bus.\n渡轮冬季停航。"
    (row,) = check(f"It's the ship's rule: {said} {A}", page)["quotes"]
    assert row["ok"] == ok and row["sentence" if ok else "nearest"] in page


def test_each_bad_citation_has_its_reason():
    result = check("[p-aaaaaaaa](http://a.test/other) [p-cccccccc](x) [p-bbbbbbbb]", "Text.")
    reasons = [row["reason"] for row in result["citations"]]
    assert reasons == ["url_mismatch", "unresolved", "url_mismatch"]
    thin = check(f"It has 41 {A}.", "It has 41.", quality="thin")
    assert thin["citations"][0]["reason"] == "cited_thin" and verdicts(thin) == [("41", False)]
    uncited = check("Nothing.", "Text.")
    assert not uncited["ok"] and "[p-" in uncited["citation_format_example"]


PIECES = [
    *"0159１٣.,，:-/ 万千十一两点年月日%$\"“”'\n>|#ſ²",
    "May",
    " million",
    "a ",
    "six",
    "k",
    "多",
]


@settings(max_examples=150, deadline=None, phases=[Phase.generate])
@given(st.lists(st.sampled_from(PIECES), max_size=14).map("".join))
def test_any_text_bears_out_its_own_numbers(text):
    line = "So " + " ".join(text.split())
    assert all(ok for _, ok in verdicts(check(f"{line} {A}", line)))
    assert check(f"{text} {A}", text)["citations"][0]["ok"]


SALES = (
    "销量为949.5万辆，同比增长37.9%，市场占有率达到31.6%。老用户占三成。Profit fell by 8%.\n\n"
    "| 车型 | 销量（万辆） | 门店 |\n| --- | --- | --- |\n| 秦 | 48.2 | 77 |\n\n"
    "In millions of dollars\n\n| Item | Sum |\n| --- | --- |\n| Sales | 96,773 |"
)


@pytest.mark.parametrize(
    ("claim", "reason"),
    [
        ("秦的销量为48.2万辆", None),
        ("秦卖了48.2亿辆", "not_in_cited_pages"),
        ("有77万家门店", "not_in_cited_pages"),
        ("Sales were $96.773 billion", None),
        ("老用户占30%", None),
        ("老用户占3成", None),
        ("老用户占五成", "not_in_cited_pages"),
        ("同比增长37.9个百分点", "other_unit_or_form"),
        ("销量同比上升了37.9%", None),
        ("销量同比下降37.9%", "page_says_otherwise"),
        ("Profit rose 8%", "page_says_otherwise"),
        ("Profit was down 8%", None),
        ("市场占有率达到37.9%", "not_clearly_the_same"),
        ("市场份额是31.6%", None),
    ],
)
def test_a_figure_is_read_with_its_heading_and_its_clause(claim, reason):
    assert [row["reason"] for row in check(f"{claim} {A}", SALES)["numbers"]] == [reason]


TRIAL = """# The Lumen trial

The dose is 250 mg per day. Profit was 18% lower than a year before. A ticket costs 900 yen.
The share of patients who recovered rose from 41% to 57%. The grant does not cover 12 of the clinics.
The Alpha plan stores up to 40 GB and the Beta plan 90 GB.
Nurses in Oregon earn $52 an hour. Nurses in Texas earn $44 an hour.
Dr Holm said the drug is not safe for children."""


@pytest.mark.parametrize(
    ("claim", "verdict"),
    [
        ("Patients take a daily dose of 250 mg", "confirmed"),
        ("每天的剂量是 250 毫克", "confirmed"),
        ("俄勒冈州的护士每小时收入 52 美元", "confirmed"),
        ("The share who recovered grew from 41% to 57%", "confirmed"),
        ("The Beta plan stores 90 GB", "confirmed"),
        ("The grant does not cover 12 clinics", "confirmed"),
        ('Dr Holm said it is "not safe for children"', "confirmed"),
        ("The dose is 250 g per day", "contradicted"),
        ("The dose is 250 mg per week", "contradicted"),
        ("A ticket costs 900 yuan", "contradicted"),
        ("The share who recovered fell from 57% to 41%", "contradicted"),
        ("The Alpha plan stores at least 40 GB", "contradicted"),
        ('Dr Holm said "the drug is … safe for children"', "contradicted"),
        ("Profit was 18% higher than a year before", "unconfirmed"),
        ("The grant covers 12 of the clinics", "unconfirmed"),
        ("Nurses in Texas earn $52 an hour", "unconfirmed"),
        ("得克萨斯州的护士每小时收入 52 美元", "unconfirmed"),
        ("Nurses in Nevada earn $52 an hour", "unconfirmed"),
        ("The hospital has 250 beds", "unconfirmed"),
        ('Dr Holm said the drug is "safe for children"', "unconfirmed"),
        ('Dr Varga said it is "not safe for children"', "unconfirmed"),
    ],
)
def test_only_what_one_place_bears_out_is_confirmed(claim, verdict):
    result = check(f"{claim} {A}.", TRIAL)
    rows = result["numbers"] + result["quotes"]
    assert {row["verdict"] for row in rows} == {verdict}, rows
    assert result["ok"] == (verdict == "confirmed")
    assert all(row.get("sentence") or row["nearest"] for row in rows)
    assert ("not false" in result["summary"]) == (verdict == "unconfirmed")


@pytest.mark.parametrize(
    ("page", "right", "wrong"),
    [
        ("Some 86% of skippers sail in the morning.", "86% 的船长在早晨航行", "86% 的船长在晚上航行"),
        ("New members get 28% off a berth.", "New members get 28% off", "Existing members get 28% off"),
        ("A berth is $17 per month (billed annually).", "A berth is $17 per month on annual billing", "A berth is $17 per month when billed monthly"),
        ("The Tern costs $50 less than the Gull.", "The Tern costs $50 less than the Gull", "The Gull costs $50 less than the Tern"),
        ("Over the past five years, 41% of yards merged.", "41% of yards merged in the past five years", "41% of yards merged in the past year"),
        ("It runs 23 hours in sonar mode and 13 days in standby.", "It runs 13 days in standby", "It runs 13 days in sonar mode"),
        ("The yard plans to hire 300 welders.", "The yard will hire 300 welders", "The yard hired 300 welders"),
        ("It is a myth that the pump lasts 15 years.", "That the pump lasts 15 years is a myth", "The pump lasts 15 years"),
        ("The daily fibre target is 30 g. Fish has protein.", "The daily fibre target is 30 g", "The daily protein target is 30 g"),
        ("The yard has 260 partners, and offers courses.", "The yard has 260 partners", "The yard has 260 courses"),
        ("A berth is $13 CAD a night.", "A berth is 13 CAD a night", "A berth is 13 US dollars a night"),
        ("Each berth has a 60-day guarantee.", "A berth has a 60-day guarantee", "A berth has no 60-day guarantee"),
    ],
)  # fmt: skip
def test_the_pages_figure_in_a_statement_that_it_does_not_make(page, right, wrong):
    assert [check(f"{claim} {A}.", page)["ok"] for claim in (right, wrong)] == [True, False]


def test_a_note_without_figures_is_told_that_nothing_was_checked():
    assert "No number or quotation was checked" in check(f"It is cheap {A}.", "Dear.")["summary"]


def test_a_cell_is_checked_against_its_own_citation():
    pages = "North Quay has berths for 340 boats.", "South Quay has berths for 125 boats."
    head = "| | North Quay | South Quay |\n|---|---|---|\n"
    for cells, ok in (
        (f"340 {A} | 125 {B}", True),
        (f"125 {A} | 340 {B}", False),
        (f"125 {B} | 340 {A}", False),
    ):
        assert [ok for _, ok in verdicts(check(f"{head}| berths | {cells} |", *pages))] == [ok, ok]
