"""Pictures on their way to the model: over the socket, through MCP and in the real DSH."""

import base64
import json
from pathlib import Path

import pytest
from mcp import Client, StdioServerParameters
from websockets.sync.client import connect

from tests.support.dsh import running_dsh
from tests.support.sites import article

NOISE = """<canvas id=c width=900 height=700></canvas><script>
const pen = c.getContext('2d'), noise = pen.createImageData(900, 700);
pen.putImageData(noise, 0, 0, 0, 0, 900, 700, noise.data.set(noise.data.map(() => Math.random() * 256)))</script>"""


def test_a_client_with_default_limits_gets_small_pictures_and_hears_of_large_ones(program, site):
    endpoint = program.start("serve").endpoint
    headers = {"Authorization": f"Bearer {endpoint['token']}"}

    def shoot(page):
        arguments = {"url": site.add("/", page), "action": "screenshot"}
        params = {"name": "browser", "arguments": arguments}
        socket.send(json.dumps({"id": 1, "method": "tools/call", "params": params}))
        return json.loads(socket.recv(60))["result"]

    with connect(endpoint["url"], additional_headers=headers, proxy=None) as socket:
        small, large = shoot(article("Text.")), shoot(NOISE)
    words, picture = small["content"]
    saved = Path(small["structuredContent"]["screenshot"])
    assert str(saved) in words["text"] and picture["mimeType"] == "image/png"
    assert base64.b64decode(picture["data"]) == saved.read_bytes()
    (words,) = large["content"]
    assert (
        "too large" in words["text"] and large["structuredContent"]["screenshot"] in words["text"]
    )


async def test_the_bridge_passes_on_a_picture_of_any_size(program, site):
    command, *args = program.command
    server = StdioServerParameters(command=command, args=[*args, "mcp"], env=program.env)
    async with Client(server) as client:
        arguments = {"url": site.add("/", NOISE), "action": "screenshot"}
        words, picture = (await client.call_tool("browser", arguments)).content
    assert ".png" in words.text and len(base64.b64decode(picture.data)) > 2**20


@pytest.mark.parametrize(("model", "images"), [("deepseek-flash", 1), ("deepseek-v4-pro", 0)])
def test_dsh_shows_a_screenshot_to_a_model_that_can_see(program, site, tmp_path, model, images):
    program.run("connect", "dsh")
    with running_dsh(tmp_path / "dsh", tmp_path, model_name=model) as dsh:
        got = dsh.call("browser", url=site.add("/", article("Text.")), action="screenshot")
    assert got.images == images and ".png" in got.text and not got.is_error
    assert ("takes no images" in got.text) == (not images)
