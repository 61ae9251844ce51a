package main

import (
	"io/fs"
	"os"
	"path/filepath"
)

// bundled returns a driver from testdata/npm together with the package that it imports. The packages
// are installed in the run's directory when the first is needed.
func (b *bench) bundled(file string) program {
	dir := filepath.Join(b.dir, "npm")
	if _, err := os.Stat(dir); err != nil {
		check(os.CopyFS(dir, must(fs.Sub(testdata, "testdata/npm"))))
		command("npm", "install", "--prefix", dir, "--ignore-scripts", "--no-audit", "--no-fund")
	}
	return program{file, command("node_modules/.bin/esbuild", filepath.Join(dir, file), "--bundle", "--format=esm").output}
}
