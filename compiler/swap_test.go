package compiler

import (
	"strings"
	"testing"

	"unwind/compiler/ir"
)

func TestASwapMakesNoArrayUnlessAPrototypeCanBeReached(t *testing.T) {
	const swap = `function swap(list, i, j) { [list[i], list[j]] = [list[j], list[i]]; } swap([1, 2], 0, 1);`
	for rest, iterates := range map[string]bool{
		``:                                         false,
		`console.log([1][Math.random()]);`:         false,
		`const { prototype } = Array;`:             true,
		`Object["getPrototypeOf"];`:                true,
		`globalThis.at = (o, key) => o[key];`:      true,
		`[].__proto__;`:                            true,
		`__proto__;`:                               true,
		`Reflect.get;`:                             true,
		`new Proxy(Object, {});`:                   true,
		`Object.getOwnPropertyDescriptors(Array);`: true,
		`Object.defineProperty;`:                   true,
		`class A extends Array { static p = super.prototype; }`: true,
	} {
		listing := ir.PrintFunc(compileText("main.js", swap+rest).Module().Func("swap"))
		if strings.Contains(listing, "iter.open") != iterates {
			t.Errorf("with %q, want iteration %v:\n%s", rest, iterates, listing)
		}
	}
}
