package runtime_test

import (
	"bytes"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"unwind/compiler"
	"unwind/compiler/abi"
	"unwind/sandbox/engine"
)

func runOnVM(t *testing.T, source string) (stdout, stderr string, status int) {
	t.Helper()
	result := compiler.Compile(compiler.Source{Name: "main.js", Text: []byte(source)}, compiler.Options{})
	if result.Module() == nil {
		t.Fatalf("%s does not compile: %v %v", source, result.Diagnostics, result.Failure)
	}
	var out, errors bytes.Buffer
	status, err := engine.Run(t.Context(), result.Module(), engine.Config{Target: engine.VM, Stdout: &out, Stderr: &errors})
	if err != nil {
		t.Fatal(err)
	}
	return out.String(), errors.String(), status
}

func namesIn(t *testing.T, file string) []string {
	t.Helper()
	text, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	return slices.DeleteFunc(strings.Split(string(text), "\n"), func(line string) bool { return line == "" || line[0] == '#' })
}

// scripts/node-names.mts writes the list of Node's names.
func TestEachOfNodesNamesIsEitherThereOrListedAsMissing(t *testing.T) {
	inNode, missing := namesIn(t, "testdata/node-names.txt"), namesIn(t, "missing.txt")
	stdout, stderr, status := runOnVM(t, fmt.Sprintf(`
		const holders = new Set();
		for (const path of %q.split(" ")) holders.add(path.slice(0, path.lastIndexOf(".") + 1));
		for (const prefix of holders) {
			const holder = prefix.split(".").slice(0, -1).reduce((object, name) => object[name], globalThis);
			for (const name of Object.getOwnPropertyNames(holder)) console.log(prefix + name);
		}`, strings.Join(inNode, " ")))
	if status != 0 {
		t.Fatal(stderr)
	}
	here := strings.Fields(stdout)
	for _, name := range inNode {
		inherited := strings.HasSuffix(name, ".constructor") && !strings.Contains(name, ".prototype.")
		if there, listed := slices.Contains(here, name), slices.Contains(missing, name); there == listed && !inherited {
			t.Errorf("%s: in the runtime %v, in missing.txt %v", name, there, listed)
		}
	}
	for _, name := range slices.Concat(here, missing) {
		if !slices.Contains(inNode, name) {
			t.Errorf("Node has no %s", name)
		}
	}
}

func TestWhatTheLibraryCannotDoExactlyIsRefusedByName(t *testing.T) {
	for source, name := range map[string]string{
		`(1).toLocaleString("de-DE")`:                       `toLocaleString with the locale "de-DE"`,
		`(1).toLocaleString("en", { notation: "compact" })`: "toLocaleString with the option notation",
		`"ä".localeCompare("z", "sv")`:                      `localeCompare with the locale "sv"`,
		`"日".localeCompare("本")`:                            "localeCompare of U+672C",
		`"ﬁ".normalize("NFKC")`:                             `normalize("NFKC") of U+FB01`,
		`"i".toLocaleUpperCase("tr")`:                       `toLocaleUpperCase with the locale "tr"`,
		`String(() => 1)`:                                   "Function.prototype.toString",
		`Object.create(null, { a: { value: 1 } })`:          "property descriptors",
		`(() => {}).constructor("return 1")`:                "Function()",
		`new globalThis["Da" + "te"]()`:                     "new Date()",
		`console.dir({}, { getters: true })`:                "the inspection option getters",
		`"a"["mat" + "ch"]("a")`:                            "String.prototype.match",
	} {
		_, stderr, status := runOnVM(t, source)
		if status != abi.ExitRefused || !strings.Contains(stderr, name) {
			t.Errorf("%s: want a refusal of %q, got status %d: %s", source, name, status, stderr)
		}
	}
}
