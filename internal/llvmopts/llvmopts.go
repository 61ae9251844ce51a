// Package llvmopts is what a user may tell LLVM's tools, and how a source is known to be for them.
// The words reach a tool as arguments, never through a shell, and only if they are allowed here.
package llvmopts

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strings"
)

// Choices are the options of a compile that only LLVM's tools read, beside the level.
type Choices struct {
	OptSize    bool   `json:"optSize,omitempty" doc:"-Os. It makes opt 2."`
	Passes     string `json:"passes,omitempty" doc:"A pipeline as opt -passes takes it, in place of the level's. The level is then only llc's."`
	LLCFlags   string `json:"llcFlags,omitempty" doc:"Flags for llc from the allow-list, with spaces between them."`
	ClangFlags string `json:"clangFlags,omitempty" doc:"Likewise for clang, if the source is C or C++."`
	LLVM       int    `json:"llvm,omitempty" doc:"The major version of an installed LLVM. The default is the newest."`
}

// longest bounds each of the texts. The whole of -O3, written out, takes about 5,000 bytes.
const longest = 16 << 10

// Normalize reports what is not allowed, and otherwise returns the choices in their one spelling.
func (c Choices) Normalize() (Choices, error) {
	if max(len(c.Passes), len(c.LLCFlags), len(c.ClangFlags)) > longest {
		return c, fmt.Errorf("a pipeline or a list of flags may have at most %d bytes", longest)
	}
	if c.LLVM < 0 {
		return c, fmt.Errorf("llvm must be a major version such as 22, not %d", c.LLVM)
	}
	c.Passes = strings.Join(strings.Fields(c.Passes), "")
	c.LLCFlags = strings.Join(strings.Fields(c.LLCFlags), " ")
	c.ClangFlags = strings.Join(strings.Fields(c.ClangFlags), " ")
	return c, cmp.Or(checkPasses(c.Passes), checkFlags("llc", c.LLCFlags, llcFlags), checkFlags("clang", c.ClangFlags, clangFlags))
}

// Level spells a level as it follows -O.
func (c Choices) Level(opt int) string {
	if c.OptSize {
		return "s"
	}
	return fmt.Sprint(opt)
}

// OptFlag returns the flag that gives opt its pipeline at a level, or nothing if opt does not run.
func (c Choices) OptFlag(opt int) string {
	switch {
	case c.Passes != "":
		return "-passes=" + c.Passes
	case opt > 0:
		return "-O" + c.Level(opt)
	}
	return ""
}

// Flags spells a level and the choices as Unwind's command line takes them.
func (c Choices) Flags(opt int) string {
	flags := "-O" + c.Level(opt)
	for _, each := range [][2]string{{"passes", c.Passes}, {"llc-flags", c.LLCFlags}, {"clang-flags", c.ClangFlags}} {
		if each[1] != "" {
			flags += " --" + each[0] + "=" + ShellWord(each[1])
		}
	}
	if c.LLVM != 0 {
		flags += fmt.Sprint(" --llvm ", c.LLVM)
	}
	return flags
}

var plainWord = regexp.MustCompile(`^[-\w=+.,/:@]+$`)

// ShellWord quotes an argument for someone who will paste the command into a shell.
func ShellWord(word string) string {
	if plainWord.MatchString(word) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}

var (
	// With neither a dot nor a slash, no parameter can be much of a path.
	pipelineText = regexp.MustCompile(`^[-\w,()<>;=]*$`)
	// These passes start a viewer, write a graph to a file, or read a profile or a list of symbols.
	reachesOut = regexp.MustCompile(`[-\w]*(?:\bview\b|\bdot\b|file|path|instr-use|memprof-use|function-import|ctx-prof)[-\w]*`)
)

func checkPasses(passes string) error {
	if !pipelineText.MatchString(passes) {
		return errors.New("passes may hold only letters, digits and the characters - _ , ( ) < > ; =")
	}
	if word := reachesOut.FindString(passes); word != "" {
		return fmt.Errorf("passes may not hold %.60q, which reads or writes a file or starts a program", word)
	}
	return nil
}
