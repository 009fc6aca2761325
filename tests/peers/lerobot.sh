#!/usr/bin/env bash
# Installs LeRobot in an environment of its own, unless there is one, and runs the peer tests against it.
# Python and a CPU build of torch come from conda-forge with micromamba. That takes about 3 GB.
# Usage: tests/peers/lerobot.sh [pytest options]
set -euo pipefail
cd "$(dirname "$0")/../.."

prefix="${LEROBOT_PREFIX:-${XDG_CACHE_HOME:-$HOME/.cache}/deskhand-peers/lerobot}"
LEROBOT_PYTHON="${LEROBOT_PYTHON:-$prefix/bin/python}"
if [[ ! -x "$LEROBOT_PYTHON" ]]; then
    micromamba create --yes --quiet --prefix "$prefix" --channel conda-forge \
        python=3.12 pip 'pytorch=2.10=cpu*' 'torchvision=*=cpu*' 'torchcodec=*=cpu*' 'numpy<2.3'
fi
if ! "$LEROBOT_PYTHON" -c 'import lerobot, num2words' 2>/dev/null; then  # the second comes with SmolVLA
    "$LEROBOT_PYTHON" -m pip install --quiet 'lerobot[dataset,training,smolvla]==0.6.1'
fi

export LEROBOT_PYTHON
exec .venv/bin/python -m pytest -m peers tests/peers/test_lerobot*.py "$@"
