package toolchain

import (
	"context"
	_ "embed"
	"encoding/binary"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
)

// Every edit on the page compiles a small module to Wasm at -O0. Even a forked llc spends half of
// that on first touching its memory, so this one job has a server that does not fork. A test holds
// it to the very bytes that llc makes.
//
// A request is LLVM IR, and its answer the object file. Each comes after its length.

//go:embed wasmserver.ll
var wasmServerSource string

const (
	// A larger module gains little, and would leave the server large.
	largestServed = 512 << 10
	// A server is replaced after so many modules, in case LLVM leaks.
	mostServed = 1000
)

// CompileWasm returns the object file that llc makes of LLVM IR for Wasm, with these flags.
func (t *Toolchain) CompileWasm(ctx context.Context, flags []string, text []byte) ([]byte, error) {
	if kind, ok := wasmServerFor(flags, text); ok && ctx.Err() == nil {
		if server := t.takeServer(ctx, kind); server != nil {
			object, err := server.compile(ctx, text)
			if err == nil && server.served < mostServed {
				t.servers.put(kind, server)
			} else {
				server.stop()
			}
			if err == nil {
				return object, nil
			}
		}
	}
	return t.Pipe(ctx, LLC, slices.Concat(flags, []string{"-filetype=obj", "-o", "-"}), text)
}

var tripleLine = regexp.MustCompile(`target triple = "(wasm32[\w-]*)"`)

// wasmServerFor translates llc's flags, and reports whether it knows them all.
func wasmServerFor(flags []string, text []byte) (kind serverKind, ok bool) {
	triple := tripleLine.FindSubmatch(text)
	if triple == nil || len(text) > largestServed || !slices.Contains(flags, "-O0") {
		return serverKind{}, false
	}
	var features, options []string
	for _, flag := range flags {
		feature, isFeature := strings.CutPrefix(flag, "-mattr=")
		switch {
		case isFeature:
			features = append(features, feature)
		case strings.HasPrefix(flag, "-wasm-"):
			options = append(options, flag) // These are the back end's own.
		case flag != "-O0":
			// That includes -exception-model, which LLVM's C interface cannot set.
			return serverKind{}, false
		}
	}
	return serverKind{
		tool: LLC, library: wasmServerSource, args: strings.Join(options, " "),
		environment: fmt.Sprintf("UNWIND_TRIPLE=%s UNWIND_FEATURES=%s", triple[1], strings.Join(features, ",")),
	}, true
}

func (s *server) compile(ctx context.Context, text []byte) ([]byte, error) {
	defer s.killAtEnd(ctx)()
	// llc tells its parser the layout, which decides the alignments that the text leaves out.
	layout := fmt.Sprintf("target datalayout = %q\n", s.greeting)
	header := binary.NativeEndian.AppendUint64(nil, uint64(len(layout)+len(text)))
	if _, err := s.requests.Write(slices.Concat(header, []byte(layout), text)); err != nil {
		return nil, err
	}
	s.served++
	return s.receive()
}

func (s *server) receive() ([]byte, error) {
	var length uint64
	if err := binary.Read(s.answers, binary.NativeEndian, &length); err != nil {
		return nil, err
	}
	message := make([]byte, length)
	_, err := io.ReadFull(s.answers, message)
	return message, err
}
