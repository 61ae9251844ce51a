package conformance

import (
	"testing"

	"unwind/compiler"
	"unwind/sandbox/engine"
)

// Node keeps more alive than it must, so here the rule itself is the oracle: an object lives only
// while the program will still use it, at every stage.
func TestOnlyLiveValuesKeepAnObject(t *testing.T) {
	source := compiler.Source{Name: "lifetimes.js", Text: []byte(`import { gc, preserve } from "unwind:gc";
		let ref;
		function watched() { const object = {}; ref = new WeakRef(object); return object; }
		function isAlive() { gc(); return ref.deref() !== undefined; }
		function capturesNothing() { const object = watched(); (() => object)(); return () => 1; }
		const closure = capturesNothing();
		console.log(isAlive(), closure());
		const local = watched();
		console.log(isAlive(), typeof local, isAlive());
		const kept = watched();
		{ using _ = preserve(kept); console.log(isAlive()); }
		console.log(isAlive());
		const forHandler = watched();
		try { console.log(isAlive()); } catch { console.log(forHandler); }
		console.log(isAlive(), ((argument) => isAlive())(watched()));`)}
	want := outcome{stdout: "false 1\ntrue object false\ntrue\nfalse\ntrue\nfalse false\n"}
	for _, options := range variants()[:3] {
		result := compile(t, source, options)
		for _, stage := range result.Stages {
			expect(t, stage.Module, engine.Config{Target: engine.VM}, want)
		}
		for _, target := range []string{engine.Wasm, engine.X86} {
			expect(t, result.Module(), engine.Config{Target: target}, want)
		}
	}
}
