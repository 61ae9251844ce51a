#!/usr/bin/env bash
# Installs the programs that Unwind and its tests need, skipping those already there.
#
#   scripts/install.sh toolchain   LLVM 22, lld, qemu-user and both sysroots
#   scripts/install.sh oracle      Node 26, whose output the tests compare against
#   scripts/install.sh browser     Chromium
#   scripts/install.sh postgres    a PostgreSQL server
#   scripts/install.sh clang       clang++ 22, which the benchmarks compare against
#   scripts/install.sh linter      golangci-lint
#
# System packages come from apt when it can run as root, and otherwise from conda-forge.
# UNWIND_INSTALL=apt, conda or none forces the choice. Test tools are linked into .tools/bin.
set -euo pipefail

readonly LLVM=22 NODE=26 GOLANGCI=2.12.2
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

# Succeeds when apt can be used, after refreshing its lists once. sudo asks for a password
# only at a terminal.
apt_ready() {
  [[ -z ${apt_updated:-} ]] || return 0
  [[ $route == auto || $route == apt ]] && have apt-get || return 1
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
  [[ $route == auto || $route == conda ]] || return 1
  for client in micromamba mamba conda; do
    have "$client" || continue
    say "Installing from conda-forge into $prefix: $*"
    "$client" create -y -p "$prefix" --override-channels -c conda-forge "$@" && return
    rm -rf "$prefix" # A half-made prefix would pass for an installed one.
    return 1
  done
  return 1
}

system_toolchain_present() {
  local arch
  have "llc-$LLVM" && have "opt-$LLVM" && have "ld.lld-$LLVM" && have "wasm-ld-$LLVM" || return 1
  for arch in x86_64 aarch64; do
    [[ $arch == "$(uname -m)" ]] || have "qemu-$arch" || return 1
    exists "/usr/lib/gcc*/$arch-linux-gnu/*/libgcc_eh.a" || return 1
    [[ -e /usr/lib/$arch-linux-gnu/libc.a || -e /usr/$arch-linux-gnu/lib/libc.a ]] || return 1
  done
}

apt_toolchain() {
  local foreign=arm64 gcc
  [[ $(uname -m) != aarch64 ]] || foreign=amd64
  apt_ready || return 1
  gcc=$(apt-cache depends gcc | sed -n 's/.*Depends: gcc-\([0-9]*\)$/\1/p' | head -n 1)
  apt_install "llvm-$LLVM" "lld-$LLVM" qemu-user libc6-dev "libgcc-$gcc-dev" \
    "libc6-dev-$foreign-cross" "libgcc-$gcc-dev-$foreign-cross"
}

install_toolchain() {
  local foreign=aarch64
  [[ $(uname -m) != aarch64 ]] || foreign=x86_64
  if [[ $route != conda ]] && system_toolchain_present; then return; fi
  if [[ -x $toolchain_prefix/bin/llc ]] || apt_toolchain; then return; fi
  conda_install "$toolchain_prefix" "llvm-tools=$LLVM" "lld=$LLVM" "qemu-execve-$foreign" \
    sysroot_linux-64 sysroot_linux-aarch64 libgcc-devel_linux-64 libgcc-devel_linux-aarch64 && return
  say "LLVM $LLVM could not be installed, so programs will run on the VM only."
  say "For Wasm and native code, run this again as root on a system whose apt has llvm-$LLVM,"
  say "or with micromamba, mamba or conda on PATH."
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

install_postgres() {
  local debian='/usr/lib/postgresql/*/bin/initdb'
  if exists "$debian" || have initdb || apt_install postgresql; then return; fi
  if ! conda_install "$tools/postgres" postgresql; then
    say "The database tests need PostgreSQL. Install it, so that 'initdb' is on PATH."
    return 1
  fi
  link_tool "$tools/postgres/bin/initdb" initdb
}

install_clang() {
  if have "clang++-$LLVM" || apt_install "clang-$LLVM" g++; then return; fi
  if ! conda_install "$tools/clang" "clangxx=$LLVM"; then
    say "The benchmarks need clang++ $LLVM. Install it, so that 'clang++-$LLVM' is on PATH."
    return 1
  fi
  link_tool "$tools/clang/bin/clang++" "clang++-$LLVM"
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

for part in "${@:-toolchain}"; do
  case $part in
    toolchain | oracle | browser | postgres | clang | linter) "install_$part" ;;
    *)
      say "Unknown part '$part'. Choose from: toolchain oracle browser postgres clang linter"
      exit 64
      ;;
  esac
done
