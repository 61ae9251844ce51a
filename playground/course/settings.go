package course

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"unwind/compiler"
	"unwind/internal/llvmopts"
	"unwind/internal/target"
)

var paneNames = []string{"source", "passes", "ir", "graph", "dock"}

// settings has a check for each setting of a view block but the compiler's options. The page gives
// them their meaning, in static/src/lessons/steps.ts.
var settings = map[string]func(value string) error{
	"pass":      checkStage,
	"target":    oneOf(target.Compiled()...),
	"function":  anything,
	"block":     anything,
	"highlight": anything,
	"lines":     each(number),
	"show":      each(oneOf("diff", "dominators", "names", "graphs", "details")),
	"compare":   each(checkDifference),
	"engine":    oneOf(append(target.All(), "all", "browser")...),
	"tab":       oneOf("output", "step", "unwinder", "cost", "check", "build"),
	"seek":      checkSeek,
	"step":      number,
	"unwinder":  number,
	"pane":      oneOf(paneNames...),
	"panes":     each(oneOf(paneNames...)),
}

var optionNames = []string{"eh", "finally", "opt", "skip", "inject", "wasm", "passes", "llc", "clang", "llvm", "shell"}

// optionsOf returns the compiler's options among some settings.
func optionsOf(given map[string]string) compiler.Options {
	level, _ := strconv.Atoi(given["opt"])  // checkSetting has passed it, or it is absent or s.
	major, _ := strconv.Atoi(given["llvm"]) // Likewise.
	return compiler.Options{
		EH: given["eh"], Finally: given["finally"], Opt: level, OptGiven: given["opt"] != "",
		Skip: given["skip"], Inject: given["inject"], WasmEH: given["wasm"], Shell: given["shell"] == "on",
		Choices: llvmopts.Choices{
			OptSize: given["opt"] == "s", Passes: given["passes"], LLCFlags: given["llc"], ClangFlags: given["clang"], LLVM: major,
		},
	}
}

// Compared returns the settings of side B, or nil if the step compares nothing.
func (s Step) Compared() map[string]string {
	if s.Settings["compare"] == "" {
		return nil
	}
	other := maps.Clone(s.Settings)
	for _, difference := range strings.Fields(s.Settings["compare"]) {
		name, value, _ := strings.Cut(difference, "=")
		other[name] = value
	}
	return other
}

func checkSetting(name, value string) error {
	if slices.Contains(optionNames, name) {
		return checkOption(name, value)
	}
	check := settings[name]
	if check == nil {
		names := slices.Concat(optionNames, slices.Sorted(maps.Keys(settings)))
		return fmt.Errorf("there is no setting %.40q; there are: %s", name, strings.Join(names, ", "))
	}
	if value == "" { // It takes back the lesson's own setting.
		return nil
	}
	if err := check(value); err != nil {
		return fmt.Errorf("%s %w", name, err)
	}
	return nil
}

func checkOption(name, value string) error {
	if name == "opt" && value != "" && value != "s" && number(value) != nil {
		return fmt.Errorf("opt must be from 0 to 3, or s, not %.40q", value)
	}
	if name == "llvm" && value != "" && number(value) != nil {
		return fmt.Errorf("llvm must be a major version such as 22, not %.40q", value)
	}
	if name == "shell" && value != "" && value != "on" && value != "off" {
		return fmt.Errorf("shell must be on or off, not %.40q", value)
	}
	given := map[string]string{name: value}
	if name == "wasm" {
		given["eh"] = "table" // Only that strategy has the choice.
	}
	_, err := optionsOf(given).Normalize()
	return err
}

func anything(string) error { return nil }

func oneOf(allowed ...string) func(string) error {
	return func(value string) error {
		if slices.Contains(allowed, value) {
			return nil
		}
		return fmt.Errorf("must be one of %s, not %.40q", strings.Join(allowed, ", "), value)
	}
}

// each checks every word of a value.
func each(check func(string) error) func(string) error {
	return func(value string) error {
		for _, word := range strings.Fields(value) {
			if err := check(word); err != nil {
				return err
			}
		}
		return nil
	}
}

func number(value string) error {
	if n, err := strconv.Atoi(value); err != nil || n < 0 {
		return fmt.Errorf("must be a whole number, not %.40q", value)
	}
	return nil
}

var llvmPass = regexp.MustCompile(`^(opt|mir)/.+$`)

// LoweredStages returns the stages that follow Unwind's own passes, but for LLVM's single passes.
func LoweredStages() []string {
	stages := []string{"llvm", "opt", "mir", "wat", "tables"}
	for _, name := range target.Compiled() {
		stages = append(stages, "asm/"+name)
	}
	return stages
}

func checkStage(value string) error {
	if llvmPass.MatchString(value) {
		return nil
	}
	return oneOf(slices.Concat(compiler.StageNames(), LoweredStages())...)(value)
}

func checkDifference(word string) error {
	name, value, found := strings.Cut(word, "=")
	switch {
	case found && name == "pass":
		return checkStage(value)
	case found && name == "program":
		return oneOf("lesson")(value)
	case found && slices.Contains(optionNames, name):
		return checkOption(name, value)
	}
	return errors.New("says how side B differs in an option or its pass, as in: eh=table")
}

func checkSeek(value string) error {
	event, count, _ := strings.Cut(value, " ")
	return cmp.Or(oneOf("call", "return", "throw", "handler", "cleanup", "suspend", "resume")(event), number(cmp.Or(count, "1")))
}
