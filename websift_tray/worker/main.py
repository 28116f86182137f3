"""The worker process: runs the app's jobs one after another, until its input closes."""

import os
import pickle
import sys
import traceback

from websift_tray.errors import WebsiftError, WorkerError
from websift_tray.problems import Problem
from websift_tray.system.processes import die_with_parent


def serve() -> int:
    die_with_parent()
    requests, replies = sys.stdin.buffer, os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # A library that prints must not garble a reply.
    import websift_tray.text.html.page  # noqa: F401

    while True:
        try:
            job, args = pickle.load(requests)
        except EOFError:
            return 0
        outcome: object
        try:
            outcome = (job(*args),)
        except WebsiftError as error:
            outcome = error
        except MemoryError:
            outcome = WorkerError(Problem("worker_memory"))
        except Exception as error:
            place = traceback.extract_tb(error.__traceback__)[-1]
            outcome = WorkerError(
                Problem(
                    "worker_fault",
                    kind=type(error).__name__,
                    place=place.name,
                    detail=str(error)[:200],
                )
            )
        replies.write(pickle.dumps(outcome))
        replies.flush()
        del args, outcome
