#!/usr/bin/env bash
# Usage: archive_test.sh CMAKE BUILD_FOLDER NVCC CATCH2_HEADERS
set -euo pipefail
source "$(dirname "$0")/consume.sh"
build=$2

"$tools/cpack" --config "$build/CPackConfig.cmake" -B "$scratch/made" >/dev/null
prefix="$scratch/moved été"
mkdir "$prefix"
tar -xf "$scratch"/made/texcheck-*.tar.gz -C "$prefix" --strip-components=1
links=$(find "$prefix" -lname '/*')
libraries=$(env -u LD_LIBRARY_PATH ldd "$prefix/bin/texcheck" "$prefix"/lib/texcheck/*/* "$prefix"/libexec/texcheck/*/*.fixed)
if grep . <<<"$links" || grep -F -e "not found" -e "$build" <<<"$libraries"; then
  echo "the archive lacks a file, or takes one from elsewhere"
  exit 1
fi
if readelf --dynamic "$prefix"/lib/texcheck/*/* | grep -E 'NEEDED.*lib(stdc|gcc)'; then
  echo "a library that enters users' programs depends on their C++ runtime"
  exit 1
fi

# An ordinary user, who can write to one other folder.
chmod -R a-w "$prefix"
chmod a+rx "$scratch"
mkdir -m 777 "$scratch/home"
as_user=(env -C "$scratch/home" HOME="$scratch/home")
((EUID != 0)) || as_user+=(setpriv --reuid=65534 --regid=65534 --clear-groups)
texcheck() { "${as_user[@]}" "$prefix/bin/texcheck" "$@"; }

diff <("$build/bin/texcheck" list) <(texcheck list)
texcheck run --backend sim --check
[[ $(texcheck explain 716) == surfaces/x-in-bytes*"moved été/share/texcheck/docs/check.md"* ]]
texcheck practice x-in-bytes mine
[[ -s $scratch/home/mine/case.cu ]]
found=$(texcheck check --backend sim -- "$prefix/libexec/texcheck/pitch/row-stride.broken" 2>&1) || true
[[ $found == *"lesson:  texcheck explain pitch/"* ]]

consume -DCMAKE_PREFIX_PATH="$prefix"
