"""Secrets in addresses, and invisible characters."""

import pytest

from websift_tray.errors import UsageError
from websift_tray.text import masks
from websift_tray.text.sentences import without_invisible

JWT = "eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.c2lnbmF0dXJl"
RANDOM = "q7Zk2LmP0xVb9RtY4wNc8HdJ3sGf6AeU"


@pytest.mark.parametrize(
    ("form", "secret"),
    [
        ("http://ann:{}@a.test/", "hun'ter@2"),
        ("postgres://ann:{}@db.test/x", "secret"),
        ("https://{}@a.test/repo.git", RANDOM),
        ("http://a.test/?page=2&X-Amz-Signature={}&v=1", "ab%2Bcd"),
        ("See (http://a.test/#access_token={}).", "S3CR-ET"),
        ("[a](http://a.test/#/in?user[api_key]={})", "S3CR-ET"),
        ("http://a.test/cart;jsessionid={}?x=1", "0A1B2C"),
        ("http://a.test/cb?code={}&lang=en", "4/0AbCd-12345"),
        ("http://a.test/go?to=http%3A%2F%2Fb.test%2F%3Fsig%3D{}%26n%3D1", "S3CR-ET"),
        ("http://a.test/go?to=http%3A%2F%2Fann%3A{}%40b.test%2F", "S3CR-ET"),
        ("http://a.test/go?to=/in?pwd={}", "8k2f"),
        ('<a href="http://a.test/?a=1&amp;token={}">', "S3CR-ET"),
        (r'"http:\/\/a.test\/?a=1\u0026token={}"', "S3CR-ET"),
        ("链接http://a.test/?token={}，请打开", "S3CR-ET"),
        ("a.test/open/{}/view", JWT),
        ("http://a.test/?t={}", JWT),
        ("http://a.test/?unforeseen={}", RANDOM),
        ("http://a.test/reset-password/{}", RANDOM),
    ],
)
def test_a_secret_alone_is_masked_and_comes_back(form, secret):
    with masks.noting({}) as noted:
        shown = masks.masked(form.format(secret))
    assert masks.blanked(shown) == form.format("***") and masks.masked(shown) == shown
    assert masks.restored(shown, noted) == form.format(secret)


@pytest.mark.parametrize(
    "text",
    [
        "http://a.test/?page=2&key=name&code=600519&author=ann&max_tokens=100&design=A1b2C3d4e5",
        "http://a.test/commit/9fceb02d0ae598e95dc970b74767f19372d61af8?sha=9fceb02d0ae598e95dc970b7",
        "http://a.test/?token=YOUR_TOKEN&api_key=API_KEY&sig={sig}&secret=$SECRET&pwd=<pwd>",
        "http://a.test/s?__biz=MzA3MDM3NjE5NQ==&mid=2650&sn=0f3a9c1e5b7d2468ace013579bdf2468",
        f"http://a.test/watch?list={RANDOM}&title=A_History_Of_The_Harbour_In_1920_And_After",
        "http://user:password@a.test/ and git@a.test:x.git and ssh://git@a.test/",
        "let a=1;token=next(); a ***bold*** word; x = a?b:c; token=abc",
        f"A JWT looks like {JWT}",
    ],
)
def test_ordinary_text_stays(text):
    assert masks.masked(text) == text


@pytest.mark.parametrize(
    "form",
    ["http://b.test/?x={}", "b.test/?x={}", "http://b.test/?u=http://a.test/?token={}", "{}"],
)
def test_a_secret_goes_to_no_other_host(form):
    with masks.noting({}) as noted:
        mask = masks.masked("http://a.test/?token=S3CR-ET").partition("=")[2]
    with pytest.raises(UsageError):
        masks.restored(form.format(mask), noted, "http://b.test/")


def test_in_a_log_a_value_must_look_ordinary_to_stay():
    shown = masks.masked("/api?x=S3CR-ET-7741&sort=created_at&day=2024-03-05&id=7", strict=True)
    assert masks.blanked(shown) == "/api?x=***&sort=created_at&day=2024-03-05&id=7"


def test_invisible_characters_go_and_those_that_shape_text_stay():
    planted = "fee\u200d\u200c\u200d 2\ufe010\U000e0041 费\u200c用\u3164 😀\U000e0100\U000e0101"
    assert without_invisible(planted) == "fee 20 费用 😀"
    shaped = "👩\u200d🚀 ❤\ufe0f\u200d🔥 1\ufe0f\u20e3 می\u200cخواهم क्\u200dष 葛\U000e0100"
    assert without_invisible(shaped) == shaped
