#!/usr/bin/env bash
# Installs and runs every peer test in turn, and says at the end how each went.
# llama.cpp runs only if LLAMA_GGUF names a model, and ALFWorld only if ALFWORLD_DATA names its games.
# Usage: tests/peers/all.sh
set -uo pipefail

declare -A needs=([llama_cpp.sh]=LLAMA_GGUF [alfworld.sh]=ALFWORLD_DATA)
outcomes=()
status=0
for path in "$(dirname "$0")"/*.sh; do
    script="$(basename "$path")"
    variable="${needs[$script]:-}"
    if [[ $script == all.sh ]]; then
        continue
    elif [[ -n $variable && -z ${!variable:-} ]]; then
        outcomes+=("$script: not run, since $variable is not set")
    elif bash "$path" ${variable:+"${!variable}"}; then
        outcomes+=("$script: passed")
    else
        outcomes+=("$script: FAILED")
        status=1
    fi
done
printf '%s\n' "${outcomes[@]}"
exit $status
