#!/usr/bin/env bash
# Installs the ALFWorld extra, unless it is there, and plays a few real games in each grammar.
# Usage: tests/peers/alfworld.sh DATA [pytest options]
set -euo pipefail

if [[ ! -d "${1:-}/json_2.1.1/valid_seen" ]]; then
    echo "Give the folder that holds json_2.1.1/valid_seen. docs/alfworld.md says how to get it." >&2
    exit 2
fi
ALFWORLD_DATA="$(realpath "$1")"
shift
cd "$(dirname "$0")/../.."

ALFWORLD_HOME="${ALFWORLD_HOME:-${XDG_CACHE_HOME:-$HOME/.cache}/deskhand-peers/alfworld}"
DESKHAND_HOME="$ALFWORLD_HOME" .venv/bin/deskhand extras install alfworld

export ALFWORLD_DATA ALFWORLD_HOME
exec .venv/bin/python -m pytest -m peers tests/peers/test_alfworld.py "$@"
