#!/usr/bin/env bash
# Installs Node from conda-forge with micromamba and OpenClaw with Deskhand's own installer, unless they are
# there, and runs the peer test against it: in a private network namespace, where the system allows one.
# Usage: tests/peers/openclaw.sh [pytest options]
set -euo pipefail
cd "$(dirname "$0")/../.."

prefix="${OPENCLAW_PREFIX:-${XDG_CACHE_HOME:-$HOME/.cache}/deskhand-peers/openclaw}"
export PEER_NODE_FOLDER="$prefix/node/bin" PEER_OPENCLAW="$prefix/openclaw/program/bin/openclaw"
if [[ ! -x "$PEER_NODE_FOLDER/node" ]]; then
    micromamba create --yes --quiet --prefix "$prefix/node" --channel conda-forge 'nodejs>=24.16,<25'
fi
if [[ ! -x "$PEER_OPENCLAW" ]]; then
    DESKHAND_HOME="$prefix" .venv/bin/python - <<'PYTHON'
import asyncio
import os

from app.gateways.openclaw.program import Program
from app.storage.sections.openclaw import OpenClawSettings

program = Program(OpenClawSettings(node_folder=os.environ["PEER_NODE_FOLDER"]))
asyncio.run(program.install(lambda count: print(f"\rOpenClaw: {count} downloads", end="", flush=True)))
print()
PYTHON
fi

test=(.venv/bin/python -m pytest -m peers tests/peers/test_openclaw.py "$@")
if unshare --map-root-user --net ip link set lo up 2>/dev/null; then
    exec unshare --map-root-user --net bash -c 'ip link set lo up && exec "$@"' bash "${test[@]}"
fi
exec "${test[@]}"
