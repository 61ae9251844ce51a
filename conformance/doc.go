// Package conformance has only tests. They hold the compiler to its contract: each program in
// testdata/programs, and each that they generate, must do what Node does on every engine, after
// every pass and with every option.
//
// NAME.ts or NAME.js has its standard output in NAME.out, and its exit status in NAME.exit where
// that is not 0. `go test ./conformance -run Node -update` writes those from Node.
package conformance
