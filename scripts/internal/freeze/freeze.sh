#!/usr/bin/env bash
# Records what a release promises, so that the tests can hold every later one to it.
#
#   scripts/internal/freeze/freeze.sh CHECKOUT   a checkout of the release, in which `make binary` has run
#
# testdata/release/README.md says what each file is, and how to add those that need a browser.
set -euo pipefail

root=$(cd "$(dirname "$0")/../../.." && pwd)
checkout=$(cd "$1" && pwd)
unwind=$checkout/bin/unwind
release=$(git -C "$checkout" rev-parse --short HEAD)
out=$root/testdata/release/$release
mkdir -p "$out/ir"
cd "$root/testdata/release"

for options in "check --finally dispatch -O0" "sjlj --finally duplicate -O0" "table --finally dispatch -O2"; do
  for pass in $("$unwind" passes); do
    # shellcheck disable=SC2086 # The options are several words.
    "$unwind" ir program.ts --eh $options --after "$pass" >"$out/ir/${options%% *}-$pass.uir"
  done
done

for command in "" $("$unwind" __complete "" 2>/dev/null | sed -n 's/\t.*//p'); do
  # shellcheck disable=SC2086 # The root command has no name.
  "$unwind" $command --help | sed -nE "s/^ +(-[a-zA-Z])?,? *(--[a-z-]+) .*/$command \2 \1/p"
done | sed 's/^ //; s/ $//' >"$out/flags.txt"

cd "$root"
go run ./scripts/internal/freeze "$checkout" >"conformance/release_${release}_test.go"
