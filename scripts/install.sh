#!/usr/bin/env bash
# Installs the programs that Unwind and its tests need, skipping those already there.
#
#   scripts/install.sh toolchain   LLVM 18 or later, lld, qemu-user and both sysroots
#   scripts/install.sh oracle      Node 26, whose output the tests compare against
#   scripts/install.sh browser     Chromium
#   scripts/install.sh firefox     Firefox
#   scripts/install.sh postgres    a PostgreSQL server
#   scripts/install.sh nats        a NATS server
#   scripts/install.sh clang       clang and libstdc++ for both targets, for C and C++ as source and the benchmarks
#   scripts/install.sh linter      golangci-lint
#
# System packages come from apt when it can run as root, from Homebrew on macOS, and otherwise from
# conda-forge. UNWIND_INSTALL=apt, brew, conda or none forces the choice, and then replaces an older
# LLVM with that route's newest. Test tools are linked into .tools/bin.
#
# With --once first, as make gives it, a toolchain or a clang that could not be installed is not tried again.
set -euo pipefail

readonly OLDEST_LLVM=18 LLVM=22 NODE=26 NATS=2.15.3 GOLANGCI=2.12.2
tools="$(cd "$(dirname "$0")/.." && pwd)/.tools"
# The binary looks here, so a conda-forge toolchain outlives the checkout.
toolchain_prefix="${XDG_DATA_HOME:-$HOME/.local/share}/unwind/toolchain"
route="${UNWIND_INSTALL:-auto}"
export PATH="$tools/bin:$PATH"

say() { printf '==> %s\n' "$*" >&2; }
have() { command -v "$1" >/dev/null; }
exists() { compgen -G "$1" >/dev/null; }

link_tool() {
  mkdir -p "$tools/bin"
  ln -sfn "$1" "$tools/bin/$2"
}

as_root() {
  if [[ $EUID == 0 ]]; then "$@"; else sudo "$@"; fi
}

may_use() { [[ $route == auto || $route == "$1" ]]; }

# Succeeds when apt can be used, after refreshing its lists once. sudo asks for a password
# only at a terminal.
apt_ready() {
  [[ -z ${apt_updated:-} ]] || return 0
  may_use apt && have apt-get || return 1
  if [[ $EUID != 0 ]]; then
    have sudo || return 1
    sudo -n true 2>/dev/null || { [[ -t 0 ]] && sudo -v; } || return 1
  fi
  say "Refreshing apt's package lists"
  as_root apt-get update -q || say "Some package lists could not be refreshed; going on with the rest"
  apt_updated=1
}

apt_install() {
  apt_ready || return 1
  say "Installing with apt: $*"
  as_root env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -q --no-install-recommends -o DPkg::Lock::Timeout=300 "$@"
}

conda_install() {
  local prefix=$1 client
  shift
  may_use conda || return 1
  for client in micromamba mamba conda; do
    have "$client" || continue
    say "Installing from conda-forge into $prefix: $*"
    "$client" create -y -p "$prefix" --override-channels -c conda-forge "$@" && return
    rm -rf "$prefix" # A half-made prefix would pass for an installed one.
    return 1
  done
  return 1
}

# Prints the major version that an LLVM tool says it has.
major_of() {
  "$1" --version 2>/dev/null | sed -nE 's/.*(LLVM version|clang version|LLD) ([0-9]+)\..*/\2/p' | head -n 1
}

# Prints the major version of the newest LLVM that has its linker, or 0. It looks where the binary does.
installed_llvm() {
  local llc major newest=0
  for llc in /usr/lib/llvm-*/bin/llc {/opt/homebrew,/usr/local}/opt/llvm*/bin/llc \
    "$toolchain_prefix/bin/llc" $(compgen -c llc | grep -E '^llc(-[0-9]+)?$'); do
    major=$(major_of "$llc") || continue
    ((${major:-0} > newest)) || continue
    # The linker is beside llc, or in Homebrew's formula lld.
    local linker=${llc%llc*}wasm-ld${llc##*llc}
    if [[ $(major_of "$linker") == "$major" || $(major_of "${linker/opt\/llvm/opt/lld}") == "$major" ]]; then
      newest=$major
    fi
  done
  echo "$newest"
}

# Prints the major version of the newest LLVM that apt's lists offer with its lld, or 0.
offered_llvm() {
  local major
  for major in $(apt-cache pkgnames llvm- | sed -n 's/^llvm-\([0-9]*\)$/\1/p' | sort -rn); do
    if apt-cache show "lld-$major" >/dev/null 2>&1; then
      echo "$major"
      return
    fi
  done
  echo 0
}

# Native programs run only on Linux, so elsewhere nothing is missing.
native_libraries_present() {
  local arch
  [[ $(uname -s) == Linux && ! -x $toolchain_prefix/bin/llc ]] || return 0
  for arch in x86_64 aarch64; do
    [[ $arch == "$(uname -m)" ]] || have "qemu-$arch" || have "qemu-$arch-static" || return 1
    exists "/usr/lib/gcc*/$arch-linux-gnu/*/libgcc_eh.a" || return 1
    [[ -e /usr/lib/$arch-linux-gnu/libc.a || -e /usr/$arch-linux-gnu/lib/libc.a ]] || return 1
  done
}

toolchain_present() { (($(installed_llvm) >= OLDEST_LLVM)) && native_libraries_present; }

apt_toolchain() {
  local foreign=arm64 gcc offered
  [[ $(uname -m) != aarch64 ]] || foreign=amd64
  apt_ready || return 1
  offered=$(offered_llvm)
  if ((offered >= OLDEST_LLVM && offered > $(installed_llvm))); then
    apt_install "llvm-$offered" "lld-$offered" || return 1
  fi
  (($(installed_llvm) >= OLDEST_LLVM)) || return 1
  if native_libraries_present; then return; fi
  gcc=$(apt-cache depends gcc | sed -n 's/.*Depends: gcc-\([0-9]*\)$/\1/p' | head -n 1)
  apt_install qemu-user libc6-dev "libgcc-$gcc-dev" "libc6-dev-$foreign-cross" "libgcc-$gcc-dev-$foreign-cross"
}

brew_toolchain() {
  [[ $(uname -s) == Darwin ]] && may_use brew && have brew || return 1
  say "Installing with Homebrew: llvm lld"
  brew install llvm lld
}

conda_toolchain() {
  local foreign=aarch64 packages=("llvm-tools=$LLVM" "lld=$LLVM")
  [[ $(uname -m) != aarch64 ]] || foreign=x86_64
  if [[ -x $toolchain_prefix/bin/llc ]] && (($(major_of "$toolchain_prefix/bin/llc") >= LLVM)); then return; fi
  if [[ $(uname -s) == Linux ]]; then
    packages+=("qemu-execve-$foreign" sysroot_linux-64 sysroot_linux-aarch64 libgcc-devel_linux-64 libgcc-devel_linux-aarch64)
  fi
  conda_install "$toolchain_prefix" "${packages[@]}"
}

install_toolchain() {
  local tried=$tools/toolchain-tried
  if [[ $route == auto || $route == none ]] && toolchain_present; then return; fi
  if [[ $route == apt ]] && toolchain_present && (($(installed_llvm) >= $(offered_llvm))); then return; fi
  if [[ -z $once || $(cat "$tried" 2>/dev/null) != "$route" ]]; then
    if apt_toolchain || brew_toolchain || conda_toolchain; then return; fi
    mkdir -p "$tools" && echo "$route" >"$tried"
  fi
  if (($(installed_llvm) >= OLDEST_LLVM)); then
    say "Part of the toolchain could not be installed. 'unwind doctor' says which engines work."
  else
    say "No LLVM from $OLDEST_LLVM on could be installed, so programs will run on the VM only."
  fi
  say "To try again, run 'scripts/install.sh toolchain' as root on a system whose apt has such an LLVM,"
  say "or with Homebrew, micromamba, mamba or conda on PATH."
}

install_oracle() {
  local node
  for node in "${UNWIND_NODE:-}" "$tools/bin/node$NODE" "$(command -v node)"; do
    [[ -x $node && $("$node" --version) == "v$NODE".* ]] || continue
    [[ $node == "$tools/bin/node$NODE" ]] || link_tool "$node" "node$NODE"
    return
  done
  if conda_install "$tools/node" "nodejs=$NODE"; then
    link_tool "$tools/node/bin/node" "node$NODE"
  else
    say "Installing Node $NODE from npm into $tools/node"
    npm install --prefix "$tools/node" --no-save "node@$NODE"
    link_tool "$tools/node/node_modules/node/bin/node" "node$NODE"
  fi
}

install_browser() {
  local name
  for name in chromium chromium-browser google-chrome; do
    have "$name" || continue
    [[ $name == chromium ]] || link_tool "$(command -v "$name")" chromium
    return
  done
  apt_install chromium fonts-dejavu-core && return
  say "The browser tests need Chromium. Install it, so that 'chromium' is on PATH."
  return 1
}

install_firefox() {
  if have firefox-esr || have firefox || apt_install firefox-esr; then return; fi
  say "One browser test needs Firefox. Install it, so that 'firefox-esr' or 'firefox' is on PATH."
  return 1
}

install_postgres() {
  local debian='/usr/lib/postgresql/*/bin/initdb'
  if exists "$debian" || have initdb || apt_install postgresql; then return; fi
  if ! conda_install "$tools/postgres" postgresql; then
    say "The database tests need PostgreSQL. Install it, so that 'initdb' is on PATH."
    return 1
  fi
  link_tool "$tools/postgres/bin/initdb" initdb
}

# Debian's package would also start a server that is open to the network.
install_nats() {
  if have nats-server; then return; fi
  say "Building nats-server $NATS into $tools/bin"
  GOBIN="$tools/bin" go install "github.com/nats-io/nats-server/v2@v$NATS"
}

# Succeeds if the newest LLVM has its clang, and each native target its C++ library.
clang_present() {
  local arch clang found= major
  major=$(installed_llvm)
  for clang in "/usr/lib/llvm-$major/bin/clang" {/opt/homebrew,/usr/local}/opt/llvm*/bin/clang \
    "$toolchain_prefix/bin/clang" "clang-$major" clang; do
    [[ $(major_of "$clang") != "$major" ]] || found=1
  done
  [[ -n $found ]] || return 1
  [[ $(uname -s) == Linux ]] || return 0
  for arch in x86_64 aarch64; do
    exists "/usr/lib/gcc*/$arch-linux-gnu/*/libstdc++.a" ||
      exists "$toolchain_prefix/lib/gcc/$arch-conda-linux-gnu/*/libstdc++.a" || return 1
  done
}

apt_clang() {
  local foreign=arm64 gcc major
  [[ $(uname -m) != aarch64 ]] || foreign=amd64
  major=$(installed_llvm)
  apt_ready && apt-cache show "clang-$major" >/dev/null 2>&1 || return 1
  gcc=$(apt-cache depends gcc | sed -n 's/.*Depends: gcc-\([0-9]*\)$/\1/p' | head -n 1)
  apt_install "clang-$major" "libstdc++-$gcc-dev" "libstdc++-$gcc-dev-$foreign-cross"
}

# It adds to the toolchain's prefix, where the binary looks.
conda_clang() {
  local client major packages verb=install
  major=$(installed_llvm)
  packages=("clangxx=$major")
  if [[ $(uname -s) == Linux ]]; then
    packages+=(sysroot_linux-64 sysroot_linux-aarch64 lib{gcc,stdcxx}-devel_linux-{64,aarch64})
  fi
  [[ -d $toolchain_prefix/conda-meta ]] || verb=create
  may_use conda || return 1
  for client in micromamba mamba conda; do
    have "$client" || continue
    say "Installing from conda-forge into $toolchain_prefix: ${packages[*]}"
    "$client" "$verb" -y -p "$toolchain_prefix" --override-channels -c conda-forge "${packages[@]}" || return 1
    link_tool "$toolchain_prefix/bin/clang++" "clang++-$major"
    return
  done
  return 1
}

install_clang() {
  local tried=$tools/clang-tried
  if clang_present; then return; fi
  if (($(installed_llvm) >= OLDEST_LLVM)) && [[ -z $once || $(cat "$tried" 2>/dev/null) != "$route" ]]; then
    if apt_clang || conda_clang; then return; fi
    mkdir -p "$tools" && echo "$route" >"$tried"
  fi
  say "C and C++ need the clang of LLVM's own release, and libstdc++. Everything else works without them."
  say "To try again, run 'scripts/install.sh clang' as root, or with micromamba, mamba or conda on PATH."
  [[ -n $once ]]
}

install_linter() {
  if have golangci-lint && [[ $(golangci-lint version --short) == "$GOLANGCI" ]]; then return; fi
  # conda-forge's build does not know its own version.
  if have golangci-lint && compgen -G "$tools/golangci/conda-meta/golangci-lint-$GOLANGCI-*" >/dev/null; then return; fi
  if conda_install "$tools/golangci" "golangci-lint=$GOLANGCI"; then
    link_tool "$tools/golangci/bin/golangci-lint" golangci-lint
  else
    say "Building golangci-lint $GOLANGCI into $tools/bin"
    GOBIN="$tools/bin" go install "github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$GOLANGCI"
  fi
}

once=
if [[ ${1:-} == --once ]]; then
  once=1
  shift
fi
for part in "${@:-toolchain}"; do
  case $part in
    toolchain | oracle | browser | firefox | postgres | nats | clang | linter) "install_$part" ;;
    *)
      say "Unknown part '$part'. Choose from: toolchain oracle browser firefox postgres nats clang linter"
      exit 64
      ;;
  esac
done
