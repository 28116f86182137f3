"""A program that takes its DevTools connection as Chromium does, and answers `Browser.getVersion`.

It follows Chromium's devtools_agent_host_impl.cc and devtools_pipe_handler.cc. On Windows the two
handles come as decimal numbers, must be pipes, and are used by ReadFile and WriteFile. Elsewhere
they are descriptors 3 and 4. STAND_IN chooses how it behaves.
"""

import ctypes
import json
import os
import sys
import time
from pathlib import Path

from websockets.sync.server import serve

FLAGS = dict(argument.partition("=")[::2] for argument in sys.argv[1:])
MANNER = os.environ.get("STAND_IN", "good")


def answer(message):
    asked = json.loads(message)
    result = {"product": "Chrome/150.0.0.0", "params": asked["params"]}
    result["compat_layer"] = os.environ.get("__COMPAT_LAYER")
    return json.dumps({"id": asked["id"], "result": result}, ensure_ascii=False)


def windows_pipes():
    from ctypes import wintypes

    kernel, is_pipe, done = ctypes.WinDLL("kernel32"), 3, wintypes.DWORD()
    numbers = FLAGS["--remote-debugging-io-pipes"].split(",")
    incoming, outgoing = (wintypes.HANDLE(int(number)) for number in numbers)
    assert kernel.GetFileType(incoming) == kernel.GetFileType(outgoing) == is_pipe

    def read():
        buffer = ctypes.create_string_buffer(2**16)
        succeeded = kernel.ReadFile(incoming, buffer, len(buffer), ctypes.byref(done), None)
        return buffer.raw[: done.value] if succeeded else b""

    def write(data):
        assert kernel.WriteFile(outgoing, data, len(data), ctypes.byref(done), None)
        return done.value

    return read, write


def serve_pipes():
    read, write = lambda: os.read(3, 2**16), lambda data: os.write(4, data)
    if sys.platform == "win32":
        read, write = windows_pipes()
    unread = b""
    while data := read():
        *messages, unread = (unread + data).split(b"\0")
        reply = b"".join(answer(message).encode() + b"\0" for message in messages)
        while reply:
            reply = reply[write(reply[: 2**16]) :]


def serve_port():
    def talk(socket):
        for message in socket:
            socket.send(answer(message))

    with serve(talk, "127.0.0.1", int(FLAGS["--remote-debugging-port"])) as server:
        port = server.socket.getsockname()[1]
        print(f"DevTools listening on ws://127.0.0.1:{port}/x", file=sys.stderr, flush=True)
        server.serve_forever()


def main():
    if "--version" in FLAGS:
        return
    by_pipe = "--remote-debugging-pipe" in FLAGS
    with Path(FLAGS["--user-data-dir"], "starts").open("a", encoding="utf-8") as starts:
        print("pipe" if by_pipe else "port", file=starts)
    if MANNER == "forbidden":
        said = "DevTools remote debugging is disallowed by the system admin."
        print(said, file=sys.stderr, flush=True)
        time.sleep(600)
    elif not by_pipe:
        serve_port()
    elif MANNER == "deaf":
        time.sleep(600)
    elif MANNER == "good":
        serve_pipes()
    else:
        sys.exit("Remote debugging pipe file descriptors are not open.")


if __name__ == "__main__":
    main()
