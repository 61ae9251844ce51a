//go:build linux

package confine

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"unwind/compiler/toolchain"
)

func TestMain(m *testing.M) {
	Main()
	os.Exit(m.Run())
}

// A probe is a tiny static executable that makes one system call, and exits with the
// call's error number, or with 0 if the call succeeded.
type probe struct {
	name         string
	amd64, arm64 uint64 // The call's numbers.
	args         [4]uint64
	text         string // Placed at textAddress.
	allowed      bool
}

const (
	loadAddress = 0x400000
	textAddress = loadAddress + 0x400
	workingDir  = ^uint64(99) // AT_FDCWD
)

func (p probe) amd64Code() (code []byte) {
	values := append([]uint64{p.amd64}, p.args[:]...)
	// movabs into rax, rdi, rsi, rdx and r10.
	for i, opcode := range [][]byte{{0x48, 0xb8}, {0x48, 0xbf}, {0x48, 0xbe}, {0x48, 0xba}, {0x49, 0xba}} {
		code = binary.LittleEndian.AppendUint64(append(code, opcode...), values[i])
	}
	return append(code,
		0x0f, 0x05, // syscall
		0x31, 0xff, // xor edi, edi
		0x48, 0xf7, 0xd8, // neg rax
		0x0f, 0x4f, 0xf8, // cmovg edi, eax
		0xb8, 231, 0, 0, 0, 0x0f, 0x05) // exit_group
}

func (p probe) arm64Code() (code []byte) {
	emit := func(word uint32) { code = binary.LittleEndian.AppendUint32(code, word) }
	load := func(register uint32, value uint64) {
		for part := range uint32(4) { // movk
			emit(0xf2800000 | part<<21 | uint32(value>>(16*part))&0xffff<<5 | register)
		}
	}
	for i, value := range p.args {
		load(uint32(i), value)
	}
	load(8, p.arm64)
	emit(0xd4000001) // svc 0
	emit(0xeb0003e0) // negs x0, x0
	emit(0x9a9fc000) // csel x0, x0, xzr, gt
	load(8, 94)      // exit_group
	emit(0xd4000001)
	return code
}

func (p probe) write(t *testing.T, arch string) string {
	machine, code := elf.EM_X86_64, p.amd64Code()
	if arch == "arm64" {
		machine, code = elf.EM_AARCH64, p.arm64Code()
	}
	image := make([]byte, 0x1000)
	size, err := binary.Encode(image, binary.LittleEndian, elf.Header64{
		Ident: [16]byte{0x7f, 'E', 'L', 'F', 2, 1, 1}, Type: uint16(elf.ET_EXEC), Machine: uint16(machine),
		Version: 1, Entry: loadAddress + 0x100, Phoff: 64, Ehsize: 64, Phentsize: 56, Phnum: 1,
	})
	if err != nil {
		t.Fatal(err)
	}
	if _, err := binary.Encode(image[size:], binary.LittleEndian, elf.Prog64{
		Type: uint32(elf.PT_LOAD), Flags: uint32(elf.PF_R | elf.PF_X),
		Vaddr: loadAddress, Filesz: 0x1000, Memsz: 0x1000, Align: 0x1000,
	}); err != nil {
		t.Fatal(err)
	}
	copy(image[0x100:], code)
	copy(image[textAddress-loadAddress:], p.text)
	path := filepath.Join(t.TempDir(), "probe")
	if err := os.WriteFile(path, image, 0o700); err != nil {
		t.Fatal(err)
	}
	return path
}

func exitStatus(t *testing.T, cmd *exec.Cmd) int {
	t.Helper()
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	var exit *exec.ExitError
	if err := cmd.Run(); err != nil && !errors.As(err, &exit) || stderr.Len() > 0 {
		t.Fatalf("%v: %s", err, &stderr)
	}
	return cmd.ProcessState.ExitCode()
}

func findEmulator(t *testing.T, arch string) string {
	target := map[string]string{"amd64": toolchain.X86, "arm64": toolchain.ARM}[arch]
	if err := toolchain.Find().CanRun(target); err != nil {
		t.Fatal(err)
	}
	return toolchain.Find().Emulator(target)
}

// Each probe first runs unconfined, so that a refusal is known to be confinement's doing.
func TestProgramsCanOnlyComputeAndPrint(t *testing.T) {
	dir := t.TempDir()
	secret := filepath.Join(dir, "secret")
	if err := os.WriteFile(secret, []byte("secret"), 0o600); err != nil {
		t.Fatal(err)
	}
	probes := []probe{
		{name: "print", amd64: 1, arm64: 64, args: [4]uint64{1, textAddress, 2}, text: "hi", allowed: true},
		{name: "read a file", amd64: 257, arm64: 56, args: [4]uint64{workingDir, textAddress}, text: secret},
		{name: "list a directory", amd64: 257, arm64: 56, args: [4]uint64{workingDir, textAddress}, text: dir},
		{name: "create a file", amd64: 257, arm64: 56, args: [4]uint64{workingDir, textAddress, 0o101, 0o600}, text: dir + "/new"},
		{name: "truncate a file", amd64: 257, arm64: 56, args: [4]uint64{workingDir, textAddress, 0o1000}, text: secret},
		{name: "change a mode", amd64: 268, arm64: 53, args: [4]uint64{workingDir, textAddress, 0o600}, text: secret},
		{name: "make a socket", amd64: 41, arm64: 198, args: [4]uint64{2, 1}},
		{name: "fork", amd64: 56, arm64: 220, args: [4]uint64{17}},
		{name: "signal this test", amd64: 62, arm64: 129, args: [4]uint64{uint64(os.Getpid()), 0}},
		{name: "leave the process group", amd64: 112, arm64: 157},
	}
	for _, arch := range []string{"amd64", "arm64"} {
		emulator := findEmulator(t, arch)
		for _, p := range probes {
			t.Run(arch+"/"+p.name, func(t *testing.T) {
				executable := p.write(t, arch)
				free := exec.Command(executable)
				if emulator != "" {
					free = exec.Command(emulator, executable)
				}
				if status := exitStatus(t, free); status != 0 {
					t.Fatalf("unconfined, the call fails with errno %d", status)
				}
				confined, err := Command(t.Context(), emulator, executable)
				if err != nil {
					t.Fatal(err)
				}
				if status := exitStatus(t, confined); status < 0 || (status == 0) != p.allowed {
					t.Errorf("confined, the call gives errno %d; allowed = %v", status, p.allowed)
				}
			})
		}
	}
}
