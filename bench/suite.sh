#!/usr/bin/env bash
# Times `texcheck run` against the same programs run one at a time. Needs a GPU.
# Usage: bench/suite.sh [BUILD_FOLDER] [ROUNDS]
set -euo pipefail
build=${1:-build}
rounds=${2:-3}

milliseconds() {
  local start
  start=$(date +%s%N)
  "$@" >/dev/null
  echo $((($(date +%s%N) - start) / 1000000))
}

one_at_a_time() {
  for program in "$build"/libexec/texcheck/*/*.{broken,fixed}; do "$program" || true; done
}

"$build/bin/texcheck" run --backend gpu | tail -n 1
for ((round = 1; round <= rounds; ++round)); do
  plain=$(milliseconds one_at_a_time)
  runner=$(milliseconds "$build/bin/texcheck" run --backend gpu)
  awk -v plain="$plain" -v runner="$runner" \
    'BEGIN { printf "one at a time %.2f s, texcheck run %.2f s, ratio %.2f\n", plain / 1000, runner / 1000, plain / runner }'
done
