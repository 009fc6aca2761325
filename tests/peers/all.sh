#!/usr/bin/env bash
# Installs and runs every peer test in turn, and says at the end how each went.
# llama.cpp runs only if LLAMA_GGUF names a model.
# Usage: tests/peers/all.sh
set -uo pipefail

outcomes=()
status=0
for path in "$(dirname "$0")"/*.sh; do
    script="$(basename "$path")"
    arguments=()
    if [[ $script == all.sh ]]; then
        continue
    elif [[ $script == llama_cpp.sh && -z ${LLAMA_GGUF:-} ]]; then
        outcomes+=("$script: not run, since LLAMA_GGUF is not set")
        continue
    elif [[ $script == llama_cpp.sh ]]; then
        arguments=("$LLAMA_GGUF")
    fi
    if bash "$path" "${arguments[@]}"; then
        outcomes+=("$script: passed")
    else
        outcomes+=("$script: FAILED")
        status=1
    fi
done
printf '%s\n' "${outcomes[@]}"
exit $status
