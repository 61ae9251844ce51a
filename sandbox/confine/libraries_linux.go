package confine

import (
	"debug/elf"
	"fmt"
	"os/exec"
	"regexp"
	"slices"
	"sync"

	"golang.org/x/sys/unix"
)

var (
	knownLibraries sync.Map // The result of librariesOf, by path.
	loadedObject   = regexp.MustCompile(`(?m)(?:^\s*|=> )(/.*) \(0x`)
	missingObject  = regexp.MustCompile(`(\S+) => not found`)
)

// librariesOf lists the files that the dynamic loader opens to start a trusted executable,
// so that an emulated program or a tool can read those and nothing else.
func librariesOf(path string) ([]string, error) {
	if known, ok := knownLibraries.Load(path); ok {
		return known.([]string), nil
	}
	file, err := elf.Open(path)
	if err != nil {
		return nil, fmt.Errorf("reading %s: %w", path, err)
	}
	defer file.Close()
	var libraries []string
	if slices.ContainsFunc(file.Progs, func(p *elf.Prog) bool { return p.Type == elf.PT_INTERP }) {
		trace := exec.Command(path)
		trace.Env = []string{"LD_TRACE_LOADED_OBJECTS=1"}
		listing, err := trace.Output()
		if err != nil {
			return nil, fmt.Errorf("listing the libraries of %s: %w", path, err)
		}
		if missing := missingObject.FindSubmatch(listing); missing != nil {
			return nil, fmt.Errorf("%s needs the library %s, which is not installed", path, missing[1])
		}
		for _, match := range loadedObject.FindAllSubmatch(listing, -1) {
			libraries = append(libraries, string(match[1]))
		}
		if unix.Access("/etc/ld.so.cache", unix.R_OK) == nil {
			libraries = append(libraries, "/etc/ld.so.cache")
		}
	}
	knownLibraries.Store(path, libraries)
	return libraries, nil
}
