package main

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"unwind/sandbox"
)

func buildCommand() *cobra.Command {
	var request sandbox.BuildRequest
	var output string
	cmd := &cobra.Command{
		Use:   "build FILE --target T -o OUT",
		Short: "Make a WASI command or a static Linux executable",
		Example: `  unwind build program.ts --target x86-64 -O2 -o program
  unwind build program.ts --target wasm -o program.wasm`,
	}
	cmd.Flags().StringVar(&request.Target, "target", "", "wasm, x86-64 or aarch64")
	cmd.Flags().StringVarP(&output, "output", "o", "", "the `file` to write, or - for standard output")
	complete(cmd, "target", sandbox.CompiledTargets()...)
	cobra.CheckErr(errors.Join(cmd.MarkFlagRequired("target"), cmd.MarkFlagRequired("output")))
	return programCommand(cmd, func(in invocation) error {
		if sameFile(cmd.Flags().Arg(0), output) {
			return sandbox.BadRequest("the output would overwrite the source, %s", output)
		}
		request.Program = in.program
		response, err := sandbox.Build.Stream(cmd.Context(), in.pool, request, in.streams())
		if err != nil {
			return err
		}
		if response.Status != sandbox.StatusOK {
			return in.conclude(response.Outcome)
		}
		if output == "-" {
			_, err = cmd.OutOrStdout().Write(response.Executable)
			return err
		}
		if err := writeExecutable(output, response.Executable); err != nil {
			return sandbox.BadRequest("cannot write %s: %v", output, errors.Unwrap(err))
		}
		return nil
	})
}

func sameFile(a, b string) bool {
	first, err := os.Stat(a)
	second, otherErr := os.Stat(b)
	return err == nil && otherErr == nil && os.SameFile(first, second)
}

// writeExecutable replaces a file all at once, so that a failure keeps the old one and a running
// copy is no obstacle. A device or a link is written through.
func writeExecutable(path string, content []byte) error {
	const mode fs.FileMode = 0o755
	if info, err := os.Lstat(path); err == nil && !info.Mode().IsRegular() {
		return os.WriteFile(path, content, mode)
	}
	file, err := os.CreateTemp(filepath.Dir(path), ".unwind-*")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	defer file.Close()
	if _, err := file.Write(content); err != nil {
		return err
	}
	if err := file.Chmod(mode); err != nil {
		return err
	}
	if err := file.Close(); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}
