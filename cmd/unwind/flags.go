package main

import (
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"unwind/compiler"
	"unwind/sandbox"
)

func addLimitFlags(flags *pflag.FlagSet, limits *sandbox.Limits) {
	flags.IntVar(&limits.Nesting, "max-nesting", compiler.DefaultMaxNesting, "the deepest nesting in a source")
	flags.Var(&limits.Source, "max-source", "the largest source; 0 for no limit, here and below")
	flags.DurationVar(&limits.CompileTime, "compile-timeout", limits.CompileTime, "the longest compile")
	flags.Var(&limits.CompileMemory, "max-compile-memory", "the most memory for the compiler and its tools")
	flags.DurationVar(&limits.RunTime, "timeout", limits.RunTime, "the longest run")
	flags.Var(&limits.Memory, "max-memory", "the most memory for a program")
	flags.Var(&limits.Output, "max-output", "the most output from a program")
	flags.Var(&limits.Dump, "max-dump", "the largest dump of IR, assembly or an executable")
	flags.SortFlags = false
}

func checkLimits(limits sandbox.Limits) error {
	if limits.Nesting < 1 {
		return errors.New("--max-nesting must be positive")
	}
	if limits.CompileTime < 0 || limits.RunTime < 0 {
		return errors.New("a timeout cannot be negative")
	}
	return nil
}

// level is the value of -O.
type level struct{ options *compiler.Options }

func (l level) String() string { return l.options.Level(l.options.Opt) }

func (level) Type() string { return "level" }

func (l level) Set(text string) (err error) {
	l.options.OptSize = text == "s"
	if l.options.OptSize {
		text = "2"
	}
	l.options.Opt, err = strconv.Atoi(text)
	if err != nil {
		return errors.New("the level must be 0, 1, 2, 3 or s")
	}
	return nil
}

// complete offers a flag's values to the shell.
func complete(cmd *cobra.Command, flag string, values ...string) {
	if err := cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp)); err != nil {
		panic(err) // The flag's name is misspelt.
	}
}

// readEnvironment gives each flag that was not set the value of its variable:
// UNWIND_MAX_SOURCE for --max-source, and so on.
func readEnvironment(flags *pflag.FlagSet) (err error) {
	flags.VisitAll(func(flag *pflag.Flag) {
		variable := "UNWIND_" + strings.ToUpper(strings.ReplaceAll(flag.Name, "-", "_"))
		if value := os.Getenv(variable); value != "" && !flag.Changed && flag.Name != "help" {
			if invalid := flags.Set(flag.Name, value); invalid != nil {
				err = errors.Join(err, fmt.Errorf("%s: %w", variable, invalid))
			}
		}
	})
	return err
}
