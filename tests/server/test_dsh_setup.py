"""Our rows in DSH's patch file."""

import json

import pytest

from websift_tray.dsh import connecting, patch_file
from websift_tray.errors import SettingsFileError
from websift_tray.settings import SettingsStore


@pytest.fixture
def dsh(tmp_path):
    (tmp_path / "dsh").mkdir()
    return tmp_path / "dsh"


@pytest.fixture
def settings(tmp_path):
    return SettingsStore(tmp_path / "我的 'home' #1")


def rows(dsh):
    return [
        row.data for row in patch_file.read_rows((dsh / "cordis.patch.yml").read_text("utf-8-sig"))
    ]


@pytest.mark.parametrize(
    "original",
    [
        "# 注释\n- id: a\n  config:\n    key: !!js process.env.KEY  # why\n\n# end\n",
        "\ufeff- id: a\r\n  disabled: true\r\n",
        "- id: a",
        "  - id: a\n    text: |\n      - no row\n",
        "# only a comment\n",
        "# none yet\n[]\n",
        '[\n  {"id": "a"}\n]\n',
        "---\n- id: a\n...\n",
    ],
)
def test_disconnect_gives_back_the_file_as_it_was(dsh, settings, original):
    path = dsh / "cordis.patch.yml"
    path.write_bytes(original.encode())
    before = rows(dsh)
    done = connecting.connect(dsh, settings)
    connecting.connect(dsh, settings)
    *kept, ours = rows(dsh)
    assert kept == before and (settings.home / "dsh-plugin/lib/index.js").samefile(
        ours["insert"][0]["name"]
    )
    assert done.backup.read_bytes() == original.encode()
    assert connecting.disconnect(dsh) and path.read_bytes() == original.encode()
    assert not connecting.disconnect(dsh)


def test_rows_added_later_survive(dsh, settings):
    connecting.connect(dsh, settings)
    with (dsh / "cordis.patch.yml").open("a", encoding="utf-8") as file:
        file.write("- id: later\n")
    connecting.disconnect(dsh)
    assert rows(dsh) == [{"id": "later"}]


@pytest.mark.parametrize("content", [b"- id: [", b"key: value", "# 注释".encode("gbk")])
def test_a_file_that_cannot_be_read_is_left_alone(dsh, settings, content):
    (dsh / "cordis.patch.yml").write_bytes(content)
    with pytest.raises(SettingsFileError, match="left alone"):
        connecting.connect(dsh, settings)
    assert (dsh / "cordis.patch.yml").read_bytes() == content


def test_old_plugins_are_found_in_any_profile_and_disabled_on_request(dsh, settings):
    bundle = dsh / "profiles/desktop/node_modules/dsh-websift"
    bundle.mkdir(parents=True)
    (bundle / "cordis.patch.yml").write_text(
        "- insert:\n  - {id: sift, name: dsh-websift}\n", encoding="utf-8"
    )
    manifest = {"dsh": {"profile": {"bundles": ["dsh-websift", "other"]}}}
    (dsh / "profiles/desktop/package.json").write_text(json.dumps(manifest), encoding="utf-8")
    (dsh / "profiles/web").mkdir()
    by_path = "- insert:\n  - {id: quests, name: 'C:\\plugins\\dsh-web-missions\\lib\\index.js'}\n"
    (dsh / "profiles/web/cordis.patch.yml").write_text(by_path, encoding="utf-8")

    assert [p.row_id for p in connecting.connect(dsh, settings).clashing] == ["sift", "quests"]
    assert not connecting.connect(dsh, settings, replace=True).clashing
    connecting.connect(dsh, settings)
    assert rows(dsh)[:2] == [{"id": "sift", "disabled": True}, {"id": "quests", "disabled": True}]
    connecting.disconnect(dsh)
    assert not (dsh / "cordis.patch.yml").exists()
