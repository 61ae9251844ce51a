package llvmsource

import (
	"slices"
	"strings"

	"unwind/internal/llvmopts"
	"unwind/internal/target"
)

// This file spells what was done for someone who has LLVM and not Unwind.

func command(tool string, args ...string) string {
	words := []string{tool}
	for _, arg := range args {
		words = append(words, llvmopts.ShellWord(arg))
	}
	return strings.Join(words, " ")
}

// firstCommands say which LLVM it is, and make the unit's text.
func (u *unit) firstCommands() []string {
	commands := []string{"# LLVM " + u.machine.LLVM}
	if u.language == "" {
		return append(commands, "# program.ll is the program's LLVM IR for "+u.machine.Target+", as the row LLVM IR downloads it.")
	}
	commands[0] += ", with the source in " + u.filename
	if u.language != llvmopts.IR {
		commands = append(commands, command(clang, u.clangArguments()...))
	}
	return commands
}

// compileCommands follow those, and take a plan as far as one of llc's files.
func (u *unit) compileCommands(p plan, output string) (commands []string) {
	input := u.irFile()
	if p.opt != nil {
		commands = append(commands, command(opt, slices.Concat(p.opt, []string{"-S", input, "-o", optimizedFile})...))
		input = optimizedFile
	}
	if p.llc != nil {
		commands = append(commands, command(llc, slices.Concat(p.llc, []string{input, "-o", output})...))
	}
	return commands
}

// runCommands build a native program under a name, and run it. Unwind's own needs its runtime, and
// one for Wasm an engine, so those stop at assembly.
func (u *unit) runCommands(p plan, name string) []string {
	if u.whyNotRunnable() != nil || u.strategy != "" || u.machine.Target == target.Wasm {
		return u.compileCommands(p, name+".s")
	}
	return append(u.compileCommands(p.with(llc, "-filetype=obj"), name+".o"),
		command("clang++", "--target="+u.machine.Triple, "-static", "-fuse-ld=lld", name+".o", "-o", name),
		strings.TrimSpace(u.emulator()+" ./"+name))
}

// emulator returns what runs the unit's code on a machine like this one, if that needs anything.
func (u *unit) emulator() string {
	if u.machine.Target == hostTarget() {
		return ""
	}
	return map[string]string{target.X86: "qemu-x86_64", target.ARM: "qemu-aarch64"}[u.machine.Target]
}
