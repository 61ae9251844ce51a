package toolchain

import (
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
)

// Source in C or LLVM IR can make a tool read a file, with #include, #embed, .incbin or .include.
// This file says which files each tool has any business with.

// Jail confines tools.
type Jail interface {
	// Run runs a command to its end. The command may read its own program and libraries, those of
	// the other programs, and the readable paths. It may write only in its directory.
	Run(cmd *exec.Cmd, programs, readable []string) error
}

// filesFor returns what a tool reads beside its job's directory.
func (t *Toolchain) filesFor(tool string) (paths []string) {
	switch tool {
	case Clang:
		// Its own headers, such as stddef.h. Debian's are behind a link.
		for _, lib := range []string{"lib", "lib64"} {
			paths = append(paths, filepath.Join(t.llvm[Clang].file, "..", "..", lib, "clang", strconv.Itoa(t.Major()), "include"))
		}
		for _, root := range t.sysroots {
			paths = append(paths, root.Libgcc, root.headers())
		}
	case LLD:
		for _, root := range t.sysroots {
			paths = append(paths, root.Libgcc, root.Libc, filepath.Dir(root.Libstdcxx()))
		}
	}
	return slices.DeleteFunc(paths, func(path string) bool { return !filepath.IsAbs(path) })
}

// systemFiles returns the headers and libraries of every target.
func (t *Toolchain) systemFiles() []string { return append(t.filesFor(Clang), t.filesFor(LLD)...) }

// isConda reports whether the libraries are in a conda prefix, as PREFIX/TRIPLE/sysroot/usr/lib64.
func (s Sysroot) isConda() bool { return filepath.Base(filepath.Join(s.Libc, "..", "..")) == "sysroot" }

// headers returns the folder of the C library's headers. It has those of C++ too, unless Libgcc does.
func (s Sysroot) headers() string {
	if filepath.Dir(s.Libc) == "/usr/lib" {
		return "/usr/include"
	}
	return filepath.Join(s.Libc, "..", "include")
}

// Libstdcxx returns the path of the static C++ library, or nothing if the target has none.
func (s Sysroot) Libstdcxx() string {
	const name = "libstdc++.a"
	if s.Libc == "" {
		return ""
	}
	return firstMatch([]string{filepath.Join(s.Libgcc, name), filepath.Join(s.Libc, "..", "..", "..", "lib", name)})
}

// ClangFlags tell clang where the headers are, so that it does not have to look around for them.
func (s Sysroot) ClangFlags() []string {
	if s.Libc == "" {
		return nil
	}
	return append(s.LinkerFlags(), "--gcc-install-dir="+s.Libgcc)
}

// LinkerFlags say where the paths in the C library's own linker scripts start.
func (s Sysroot) LinkerFlags() []string {
	if !s.isConda() {
		return nil
	}
	return []string{"--sysroot=" + filepath.Join(s.Libc, "..", "..")}
}
