#!/usr/bin/env bash
# Installs llama.cpp from conda-forge with micromamba, unless there is one, and runs the peer test against it.
# Usage: tests/peers/llama_cpp.sh MODEL.gguf [pytest options]
set -euo pipefail

if [[ ! -f "${1:-}" ]]; then
    echo "Give the path of a small chat model in GGUF format, such as SmolLM2-360M-Instruct." >&2
    exit 2
fi
LLAMA_GGUF="$(realpath "$1")"
shift
cd "$(dirname "$0")/../.."

prefix="${LLAMA_PREFIX:-${XDG_CACHE_HOME:-$HOME/.cache}/deskhand-peers/llama.cpp}"
LLAMA_SERVER="${LLAMA_SERVER:-$(command -v llama-server || echo "$prefix/bin/llama-server")}"
if [[ ! -x "$LLAMA_SERVER" ]]; then
    micromamba create --yes --quiet --prefix "$prefix" --channel conda-forge 'llama.cpp=*=cpu*'
fi

export LLAMA_GGUF LLAMA_SERVER
exec .venv/bin/python -m pytest -m peers tests/peers/test_llama_cpp.py "$@"
