from websift_tray.dsh.old_search_plugin import convert


def test_each_setting_finds_its_counterpart():
    imported = convert(
        {
            "mode": "fallback",
            "engines": ["brave", "google", "ddg-web"],
            "region": "en-GB",
            "proxy": "http://127.0.0.1:7890",
            "bing": {"baseUrl": "https://www.bing.com", "rss": False, "proxy": ""},
            "duckduckgo": {"region": "cn-zh", "baseUrl": "https://mirror.test"},
            "brave": {"apiKey": "k1"},
            "browser": {"headless": False, "idleMs": 0},
        }
    )
    assert imported.patch == {
        "searchMode": "fallback",
        "searchEngines": ["brave-api", "ddg-web"],
        "searchRegion": "GB",
        "searchProxy": "on",
        "searchProxyUrl": "http://127.0.0.1:7890",
        "bingRss": False,
        "engineOptions": {"duckduckgo": {"baseUrl": "https://mirror.test", "region": "cn"}},
        "visible": True,
        "idleMs": 0,
    }
    assert imported.brave_key == "k1"
    assert "2027-01-01" in imported.left_out[0]


def test_a_bad_value_costs_only_itself():
    imported = convert({"maxResults": 5, "proxy": "ftp://x", "mojeek": {"baseUrl": "nowhere"}})
    assert imported.patch == {"searchResultsPerEngine": 5}
    assert len(imported.left_out) == 2
