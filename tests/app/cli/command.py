"""Runs the real `deskhand` command."""

import json
import os
import subprocess
import sys
from pathlib import Path

DESKHAND = str(Path(sys.executable).with_name("deskhand"))


def deskhand(*arguments, stdin="", **environment):
    return subprocess.run(
        [DESKHAND, *map(str, arguments)],
        input=stdin,
        capture_output=True,
        encoding="utf-8",
        env=os.environ | environment,
        timeout=120,
    )


def as_json(*arguments, exits=0, **environment):
    done = deskhand(*arguments, "--json", **environment)
    assert done.returncode == exits, done.stderr + done.stdout
    return json.loads(done.stdout)


def complaint(*arguments):
    """The one line with which the command turns bad input down."""
    done = deskhand(*arguments)
    assert (done.returncode, done.stdout) == (2, "")
    (line,) = done.stderr.splitlines()
    return line
