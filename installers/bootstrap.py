#!/usr/bin/env python3
"""Sets Deskhand up on the first start, then runs it or its tests.

usage: python3 installers/bootstrap.py run [ARGUMENTS FOR deskhand]
       python3 installers/bootstrap.py test [ARGUMENTS FOR pytest]
"""

# This file must load on Python 3.6, to be able to say that it is too old. Hence the quoted annotations.

import subprocess
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from installers.processes import BootstrapError, hand_over, say
from installers.pythons import SUPPORTED_PYTHONS, find_supported_python


def main(arguments: "list[str]") -> int:
    if arguments[:1] in (["-h"], ["--help"]):
        print(__doc__)
        return 0
    if arguments[:1] not in (["run"], ["test"]):
        print(__doc__, file=sys.stderr)
        return 2
    try:
        if sys.version_info[:2] not in SUPPORTED_PYTHONS:
            return hand_over([*find_supported_python(), __file__, *arguments])
        from installers import launch

        return launch.run(arguments[1:]) if arguments[0] == "run" else launch.test(arguments[1:])
    except (BootstrapError, OSError, subprocess.SubprocessError) as error:
        say(str(error))
        return 2
    except KeyboardInterrupt:
        say("Interrupted. The next start finishes the set-up.")
        return 130


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
