//go:build js

// Command unwind-tab is the compiler and the VM as WebAssembly, for a site that has no server.
// static/src/site/compiler.worker.ts starts it.
package main

import (
	"runtime/debug"
	"syscall/js"

	"unwind/cmd/internal/tab"
)

func main() {
	// The collector has no thread of its own here, so each collection is time that an edit waits.
	debug.SetGCPercent(60)
	worker := js.Global()
	given := worker.Get("unwindRuntime")
	runtime := make([]byte, given.Length())
	js.CopyBytesToGo(runtime, given)
	t, err := tab.New(runtime)
	if err != nil {
		panic(err)
	}
	// unwindCall(path, json, onProgress) returns JSON.
	worker.Set("unwindCall", js.FuncOf(func(_ js.Value, args []js.Value) any {
		return string(t.Call(args[0].String(), []byte(args[1].String()), func(line string) { args[2].Invoke(line) }))
	}))
	select {}
}
