"""`deskhand serve` with the HTTP API on, in a process and a home of its own."""

import os
import re
import subprocess
import sys
from contextlib import contextmanager, suppress

SERVE = (sys.executable, "-c", "from app.cli.main import main; main()", "serve")


@contextmanager
def served(home, *lines, command=SERVE):
    """Yields its address and its token. `lines` go into the table `http`."""
    (home / "settings.toml").write_text("\n".join(["[http]", "enabled = true", "port = 0", *lines, ""]))
    environment = os.environ | {"DESKHAND_HOME": str(home), "DISPLAY": ""}  # no screen to be watched
    output = home / "output.txt"
    with output.open("w") as file:
        app = subprocess.Popen(command, env=environment, stdin=subprocess.DEVNULL, stdout=file, stderr=file)
    try:
        while not (found := re.search(r"http://127\.0\.0\.1:\d+", output.read_text())):
            assert app.poll() is None, output.read_text()
            with suppress(subprocess.TimeoutExpired):
                app.wait(0.05)
        yield found[0], (home / "token").read_text().strip()
    finally:
        app.terminate()
        app.wait(30)
