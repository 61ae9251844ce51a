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

// scripts/node-names.mts writes the list of Node's names. An object's keys include its missing members,
// and the runtime does not build if one of those is there after all.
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
		if !slices.Contains(here, name) && !inherited {
			t.Errorf("%s is neither in the runtime nor in missing.txt", name)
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
		`(1).toLocaleString("de-DE")`:                          `toLocaleString with the locale "de-DE"`,
		`(1).toLocaleString("en", { notation: "compact" })`:    "toLocaleString with the option notation",
		`"ä".localeCompare("z", "sv")`:                         `localeCompare with the locale "sv"`,
		`"日".localeCompare("本")`:                               "localeCompare of U+672C",
		`"ﬁ".normalize("NFKC")`:                                `normalize("NFKC") of U+FB01`,
		`"i".toLocaleUpperCase("tr")`:                          `toLocaleUpperCase with the locale "tr"`,
		`class A extends Blob {}`:                              "Blob",
		`eval("1")`:                                            "eval",
		`const intl = Intl; new intl.Locale("en")`:             "Intl",
		`console.log([WebAssembly])`:                           "WebAssembly",
		`Object.getOwnPropertyDescriptor(globalThis, "fetch")`: "fetch",
		`console.hasOwnProperty("profile")`:                    "console.profile",
		`import("./other.js")`:                                 "./other.js",
		`(() => {}).constructor("return 1")`:                   "Function()",
		`new Date(0).toLocaleDateString("de")`:                 `toLocaleDateString with the locale "de"`,
		`console.dir({}, { compact: true })`:                   "the inspection option compact",
	} {
		_, stderr, status := runOnVM(t, source)
		if status != abi.ExitRefused || !strings.Contains(stderr, name) {
			t.Errorf("%s: want a refusal of %q, got status %d: %s", source, name, status, stderr)
		}
	}
}

func TestAModuleThatDiesSaysWhetherAScriptWouldHaveGoneOn(t *testing.T) {
	for source, hinted := range map[string]bool{
		`total = 1;`:                          true,
		`for (i in [1]);`:                     true,
		`require("node:util");`:               true,
		`module.exports = 1;`:                 true,
		`function f() { this.a = 1; } f();`:   true,
		`Object.freeze({ a: 1 }).a = 2;`:      true,
		`{ function f() {} } f();`:            true,
		`total += 1;`:                         false,
		`total;`:                              false,
		`"use strict"; total = 1;`:            false,
		`export {}; total = 1;`:               false,
		`class A { static a = (total = 1); }`: false,
		`Object.freeze([]).push(1);`:          false,
		`const o = {}; o.a.b = 1;`:            false,
	} {
		_, stderr, status := runOnVM(t, source)
		if status != 1 || strings.Contains(stderr, "\nHint: this file is a module.") != hinted {
			t.Errorf("%s: want a hint %v, got status %d: %s", source, hinted, status, stderr)
		}
	}
}

func TestAnEndlessChainOfProxiesIsARangeError(t *testing.T) {
	for _, use := range []string{`o.a;`, `o.a = 1;`, `"a" in o;`, `o instanceof Map;`, `for (const key in o);`} {
		_, stderr, _ := runOnVM(t, `const o = {}; Object.setPrototypeOf(o, new Proxy(o, {}));`+use)
		if !strings.Contains(stderr, "RangeError") {
			t.Errorf("%s: want a RangeError, got %s", use, stderr)
		}
	}
}
