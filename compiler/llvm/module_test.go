package llvm

import (
	"regexp"
	"testing"
)

func TestSymbolsAreSafeAndMapBack(t *testing.T) {
	plain := regexp.MustCompile(`^js\.[\w.$]*$`)
	seen := map[string]bool{}
	for _, name := range []string{"f", "Stack.push", "main", "$", "$24", "größe", "a b\"\n\x00", "#private"} {
		symbol := Symbol(name)
		if back, ok := FuncName(symbol); !ok || back != name || !plain.MatchString(symbol) || seen[symbol] {
			t.Errorf("%q became %q and then %q", name, symbol, back)
		}
		seen[symbol] = true
	}
	if _, ok := FuncName("rt.opAdd"); ok {
		t.Error("a function of the runtime was taken for the program's")
	}
}
