"""A worker script that does what the tests ask for."""

import os
import threading


def reverse(payload, report, steps=0):
    print("a library that prints")
    for step in range(steps):
        report(step)
    return {"pid": os.getpid(), "text": "方块"}, payload[::-1]


def fail(payload, report):
    raise KeyError("cube")


def crash(payload, report):
    os._exit(7)


def hang(payload, report):
    report(os.getpid())
    threading.Event().wait()
