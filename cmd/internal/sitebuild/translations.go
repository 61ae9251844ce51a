package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// clearTranslations overwrites TypeScript's messages in other languages with zeros, which compress to
// nothing. We only ever ask for English. They are an eighth of the download, and typescript-go has no
// build tag that leaves them out.
func clearTranslations(module []byte) error {
	folder, err := exec.Command("go", "list", "-f", "{{.Dir}}", "github.com/microsoft/typescript-go/internal/diagnostics").Output()
	if err != nil {
		return err
	}
	paths, err := filepath.Glob(filepath.Join(strings.TrimSpace(string(folder)), "loc", "*.json.gz"))
	if err != nil {
		return err
	}
	for _, path := range paths {
		translation, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		at := bytes.Index(module, translation)
		if at < 0 {
			return fmt.Errorf("%s is not in the module in one piece", path)
		}
		clear(module[at : at+len(translation)])
	}
	return nil
}
