#!/usr/bin/env bash
# Installs the voice part as a user would, and runs the peer test with a real Whisper model. Needs espeak-ng.
# WHISPER_MODEL may name a folder with a model in faster-whisper's format. Otherwise one is converted from
# openai/whisper-base with CTranslate2's own converter, which brings PyTorch.
# Usage: tests/peers/whisper.sh [pytest options]
set -euo pipefail
cd "$(dirname "$0")/../.."

if ! command -v espeak-ng >/dev/null; then
    echo "Install espeak-ng, which speaks the test's sentences." >&2
    exit 2
fi
prefix="${WHISPER_PREFIX:-${XDG_CACHE_HOME:-$HOME/.cache}/deskhand-peers/whisper}"
WHISPER_HOME="$prefix/home"
DESKHAND_HOME="$WHISPER_HOME" .venv/bin/deskhand extras install voice

if [[ -z "${WHISPER_MODEL:-}" ]]; then
    WHISPER_MODEL="$prefix/whisper-base"
    if [[ ! -f "$WHISPER_MODEL/model.bin" ]]; then
        .venv/bin/python -m venv "$prefix/converter"
        "$prefix/converter/bin/pip" install --quiet torch==2.13.0 transformers ctranslate2
        "$prefix/converter/bin/ct2-transformers-converter" --model openai/whisper-base --quantization int8 \
            --copy_files tokenizer.json preprocessor_config.json --output_dir "$WHISPER_MODEL" --force
        rm -r "$prefix/converter"
    fi
fi

export WHISPER_HOME WHISPER_MODEL
exec .venv/bin/python -m pytest -n 0 -m peers tests/peers/test_whisper.py "$@"
