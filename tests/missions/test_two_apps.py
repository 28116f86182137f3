"""Two apps that share one project."""

import shutil
from concurrent.futures import ThreadPoolExecutor

from tests.support.apps import Program
from tests.support.sites import article


def test_no_acknowledged_page_is_lost(program, site, tmp_path):
    site.add("/", article("Text."))
    with Program(shutil.copytree(program.home, tmp_path / "other home")) as other:
        apps, cwd = [program.start("serve"), other.start("serve")], str(tmp_path)
        program.call("mission_start", note="Fees", budget=100, cwd=cwd)

        def fetch(number):
            url = f"http://site.test/?{number}"
            result = apps[number % 2].call("mission_fetch", url=url, cwd=cwd)
            assert not result["isError"], result["content"]
            return result["structuredContent"]

        with ThreadPoolExecutor(10) as pool:
            acknowledged = {receipt["artifact_id"] for receipt in pool.map(fetch, range(40))}
        state = other.call("mission_status", cwd=cwd)["structuredContent"]
    assert {page["artifact_id"] for page in state["artifacts"]} == acknowledged
    assert state["budget"]["spent"] == len(acknowledged) == 40
