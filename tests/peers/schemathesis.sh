#!/usr/bin/env bash
# Installs Schemathesis in an environment of its own, unless there is one, and runs it against the HTTP API.
# Usage: tests/peers/schemathesis.sh [pytest options]
set -euo pipefail
cd "$(dirname "$0")/../.."

prefix="${SCHEMATHESIS_PREFIX:-${XDG_CACHE_HOME:-$HOME/.cache}/deskhand-peers/schemathesis}"
SCHEMATHESIS="$prefix/bin/schemathesis"
if [[ ! -x "$SCHEMATHESIS" ]]; then
    .venv/bin/python -m venv "$prefix"
    "$prefix/bin/pip" install --quiet 'schemathesis>=4.32,<5'
fi

export SCHEMATHESIS
exec .venv/bin/python -m pytest -m peers tests/peers/test_schemathesis.py "$@"
