// Package scripts_test runs install.sh on pretended machines.
package scripts_test

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// The pretended programs log what they are asked to do. Installing an LLVM makes its tools appear.
const pretenders = `#!/bin/bash
name=${0##*/}
tools() { mkdir -p "$ROOT/$1"; for t in "${@:3}"; do printf '#!/bin/sh\necho "LLVM version %s.1.0"\n' "$2" >"$ROOT/$1/$t"; chmod +x "$ROOT/$1/$t"; done; }
case "$name $1" in
  "uname -s") echo "$SYSTEM" ;;
  "uname -m") echo x86_64 ;;
  "sudo -n") ;;
  sudo*) exec "$@" ;;
  "apt-cache pkgnames") for v in $OFFERED; do echo "llvm-$v"; echo "llvm-$v-dev"; done ;;
  "apt-cache depends") echo "  Depends: gcc-13" ;;
  "apt-get update") echo update >>"$ROOT/log" ;;
  "apt-get install")
    for p in "$@"; do case $p in
      llvm-*) echo "$p" >>"$ROOT/log"; tools "usr/lib/$p/bin" "${p#llvm-}" llc wasm-ld ;;
      qemu-user)
        echo "$p" >>"$ROOT/log"; tools bin 0 qemu-aarch64
        for a in x86_64 aarch64; do tools "usr/lib/gcc/$a-linux-gnu/13" 0 libgcc_eh.a; tools "usr/lib/$a-linux-gnu" 0 libc.a; done ;;
    esac; done ;;
  "brew install") echo brew "${@:2}" >>"$ROOT/log"; tools opt/homebrew/opt/llvm/bin 21 llc; tools opt/homebrew/opt/lld/bin 21 wasm-ld ;;
esac
`

// newMachine returns a folder with a copy of the script that takes that folder for the root.
func newMachine(t *testing.T) (root string) {
	root = t.TempDir()
	script, err := os.ReadFile("install.sh")
	rooted := strings.NewReplacer("#!/usr", "#!/usr", "/usr/", root+"/usr/", "/opt/homebrew", root+"/opt/homebrew").Replace(string(script))
	err = errors.Join(err, os.Mkdir(root+"/bin", 0o700), os.Mkdir(root+"/scripts", 0o700),
		os.WriteFile(root+"/scripts/install.sh", []byte(rooted), 0o700), os.WriteFile(root+"/pretend", []byte(pretenders), 0o700))
	for _, name := range strings.Fields("uname sudo apt-get apt-cache brew") {
		err = errors.Join(err, os.Symlink(root+"/pretend", filepath.Join(root, "bin", name)))
	}
	for _, name := range strings.Fields("bash env dirname sed head sort grep cat mkdir chmod") {
		path, missing := exec.LookPath(name)
		err = errors.Join(err, missing, os.Symlink(path, filepath.Join(root, "bin", name)))
	}
	if err != nil {
		t.Fatal(err)
	}
	return root
}

func TestMakeInstallsTheNewestLLVMOnOfferAndTriesOnlyOnce(t *testing.T) {
	for _, c := range []struct{ name, system, offered, log, said string }{
		{"Ubuntu 24.04", "Linux", "14 18 17 9", "update llvm-18 qemu-user", ""},
		{"Debian 12", "Linux", "14 19 22", "update llvm-22 qemu-user", ""},
		{"Ubuntu 22.04", "Linux", "14 15", "update", "VM only"},
		{"macOS", "Darwin", "", "brew llvm lld", ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			root := newMachine(t)
			if c.system == "Darwin" {
				os.Remove(root + "/bin/apt-get")
			}
			for range 3 {
				cmd := exec.Command(root+"/scripts/install.sh", "--once", "toolchain")
				cmd.Env = []string{"PATH=" + root + "/bin", "HOME=" + root, "ROOT=" + root, "SYSTEM=" + c.system, "OFFERED=" + c.offered}
				said, err := cmd.CombinedOutput()
				if err != nil || !strings.Contains(string(said), c.said) || c.said == "" && strings.Contains(string(said), "could") {
					t.Fatalf("%v: %s", err, said)
				}
			}
			log, _ := os.ReadFile(root + "/log")
			if got := strings.Join(strings.Fields(string(log)), " "); got != c.log {
				t.Errorf("three runs did %q, want %q", got, c.log)
			}
		})
	}
}
