#!/usr/bin/env bash
# Times whole processes on a GPU: plain, under `texcheck check`, and under memcheck.
# Usage: bench/checker.sh [BUILD_FOLDER] [ROUNDS] [JOBS]
set -euo pipefail
source "$(dirname "$0")/timing.sh"
build=${1:-build}
rounds=${2:-7}
check=("$build/bin/texcheck" check --backend gpu --)

# Each run must print the plain program's digest.
run_under() { "$@" "$build/bench/${program:-checker}" "$job" | grep -x "$digest"; }
# The driver keeps what it has compiled, so only a program's first check pays for that.
with_an_empty_cache() { CUDA_CACHE_PATH=$(mktemp -d -p "$scratch") "$@"; }

for job in ${3:-tiny launches views fours batches tables}; do
  digest=$("$build/bench/checker" "$job")
  row "$job, plain" "$rounds" run_under
  row "$job, checked" "$rounds" run_under "${check[@]}"
  row "$job, checked for the first time" 1 with_an_empty_cache run_under "${check[@]}"
  [[ $job != fours ]] || program=rehearsed row "$job, rehearsed" "$rounds" run_under "${check[@]}"
  row "$job, under memcheck" 1 run_under compute-sanitizer
done
