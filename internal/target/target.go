// Package target is the one list of the engines that a program can run on.
package target

import "slices"

// The engines.
const (
	VM   = "vm"
	Wasm = "wasm"
	X86  = "x86-64"
	ARM  = "aarch64"
)

// Native returns the targets whose code is an executable for Linux.
func Native() []string { return []string{X86, ARM} }

// Compiled returns the targets that llc compiles for.
func Compiled() []string { return slices.Concat([]string{Wasm}, Native()) }

// All returns the names of all engines.
func All() []string { return slices.Concat([]string{VM}, Compiled()) }
