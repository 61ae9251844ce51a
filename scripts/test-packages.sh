#!/usr/bin/env bash
# Checks that the release archive and `make install` each give a binary that works on its own.
# It packages the last commit from a fresh clone, and deletes that clone before running anything.
set -euo pipefail

repository="$(cd "$(dirname "$0")/.." && pwd)"
scratch=$(mktemp -d)
server=
trap '[[ -z $server ]] || kill "$server"; rm -rf "$scratch"' EXIT
cd "$scratch"

git clone -q "file://$repository" clone
make -C clone install dist PREFIX="$scratch/prefix"
mkdir unpacked
tar -xzf clone/dist/unwind-*.tar.gz -C unpacked --strip-components 1
rm -rf clone

echo 'try { throw 6; } catch (e: any) { console.log(e * 7); }' >program.ts

check() {
  local name=$1
  shift
  if "$@"; then echo "PASS: $name"; else echo "FAIL: $name" && exit 1; fi
}

prints_42() { [[ $("$@") == 42 ]]; }

serves_page_and_runs() {
  # shellcheck disable=SC2016 # The dollars are JavaScript's.
  node --input-type=module -e '
    const url = process.argv[1];
    const script = (await (await fetch(url)).text()).match(/<script[^>]* src="([^"]+)"/)[1];
    const request = { method: "POST", headers: { "Content-Type": "application/json" } };
    const run = await fetch(`${url}/api/v1/run`, { ...request, body: JSON.stringify({ source: "console.log(42)" }) });
    process.exit((await fetch(new URL(script, url))).ok && (await run.json()).stdout === "42\n" ? 0 : 1);
  ' "$1"
}

for unwind in unpacked/unwind prefix/bin/unwind; do
  for target in vm wasm x86-64 aarch64; do
    check "$unwind runs on $target" prints_42 "$unwind" run program.ts --target "$target"
  done
  exec 3< <(exec "$unwind" serve --addr 127.0.0.1:0 --database shares.db --log-level warn)
  server=$!
  read -r announcement <&3
  check "$unwind serves" serves_page_and_runs "${announcement##* }"
  kill "$server"
  server=
done
