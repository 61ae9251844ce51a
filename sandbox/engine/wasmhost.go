package engine

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"sync"

	"github.com/tetratelabs/wazero"

	"unwind/compiler/backend"
)

// wasmHost is a wazero runtime in which Unwind's runtime, for one strategy, is already compiled.
//
// wazero can keep machine code only in a directory, and then keeps every module's there. Programs
// must not pile up on disk, so its directory is a temporary one that exists only while it compiles,
// and the runtime's file travels between there and Unwind's own cache.
type wasmHost struct {
	sync.Mutex
	wazero   wazero.Runtime
	runtime  wazero.CompiledModule
	root     string
	filesDir string // the directory that wazero made in root

	module, entry []byte // the runtime and its file, once they are fetched and until they are loaded
}

var wasmHosts sync.Map // by strategy

func compiledRuntime(ctx context.Context, eh string) (*wasmHost, error) {
	host, err := fetchedRuntime(ctx, eh)
	if err != nil {
		return nil, err
	}
	return host, host.loadRuntime(context.WithoutCancel(ctx))
}

// fetchedRuntime reads the runtime's machine code from the cache, or makes it.
func fetchedRuntime(ctx context.Context, eh string) (*wasmHost, error) {
	found, _ := wasmHosts.LoadOrStore(eh, &wasmHost{})
	host := found.(*wasmHost)
	host.Lock()
	defer host.Unlock()
	if host.runtime != nil || host.module != nil {
		return host, nil
	}
	module, err := backend.RuntimeModule(ctx, eh)
	if err != nil {
		return nil, err
	}
	if host.root, err = os.MkdirTemp("", "unwind-wazero-"); err != nil {
		return nil, err
	}
	defer os.RemoveAll(host.root)
	cache, err := wazero.NewCompilationCacheWithDir(host.root)
	if err != nil {
		return nil, err
	}
	if host.filesDir, err = onlyEntry(host.root); err != nil {
		return nil, err
	}
	if host.wazero, err = newWazero(ctx, wazero.NewRuntimeConfig().WithCompilationCache(cache)); err != nil {
		return nil, err
	}
	return host, host.fetchRuntime(ctx, module)
}

func onlyEntry(dir string) (string, error) {
	entries, err := os.ReadDir(dir)
	if err != nil || len(entries) != 1 {
		return "", fmt.Errorf("wazero left %d entries in its cache, not one (%v)", len(entries), err) //nolint:errorlint // It may be nil.
	}
	return filepath.Join(dir, entries[0].Name()), nil
}

// fileNameLength is that of the hexadecimal hash by which wazero names a module's file.
const fileNameLength = 2 * sha256.Size

func (h *wasmHost) fetchRuntime(ctx context.Context, module []byte) error {
	hash := sha256.Sum256(module)
	name := fmt.Sprintf("%x-%s", hash[:12], filepath.Base(h.filesDir))
	entry, err := backend.Cached(ctx, name, func() (_ []byte, err error) {
		if h.runtime, err = h.wazero.CompileModule(inParallel(ctx), module); err != nil {
			return nil, err
		}
		path, err := onlyEntry(h.filesDir)
		if err != nil {
			return nil, nil // On a processor that its compiler does not support, wazero interprets.
		}
		code, err := os.ReadFile(path)
		return append([]byte(filepath.Base(path)), code...), err
	})
	if err == nil && h.runtime == nil {
		h.module, h.entry = module, entry
	}
	return err
}

// loadRuntime gives wazero what has been fetched, unless it has the runtime already.
func (h *wasmHost) loadRuntime(ctx context.Context) (err error) {
	h.Lock()
	defer h.Unlock()
	if h.runtime != nil {
		return nil
	}
	if h.runtime, err = h.compileWithFile(inParallel(ctx), h.module, h.entry); err == nil {
		h.module, h.entry = nil, nil
	}
	return err
}

// compile compiles a program's own module.
func (h *wasmHost) compile(ctx context.Context, module []byte) (wazero.CompiledModule, error) {
	h.Lock()
	defer h.Unlock()
	// Waking more threads would cost a small module more than it saves.
	const smallModule = 64 << 10
	if len(module) > smallModule {
		ctx = inParallel(ctx)
	}
	return h.compileWithFile(ctx, module, nil)
}

// compileWithFile compiles a module while wazero's directory exists, with an entry's file in it if there is one.
func (h *wasmHost) compileWithFile(ctx context.Context, module, entry []byte) (wazero.CompiledModule, error) {
	// This fails if someone else has taken the name since it was last removed.
	if err := os.Mkdir(h.root, 0o700); err != nil {
		return nil, err
	}
	defer os.RemoveAll(h.root)
	if err := os.Mkdir(h.filesDir, 0o700); err != nil {
		return nil, err
	}
	if len(entry) > fileNameLength {
		path := filepath.Join(h.filesDir, filepath.Base(string(entry[:fileNameLength])))
		if err := os.WriteFile(path, entry[fileNameLength:], 0o600); err != nil {
			return nil, err
		}
	}
	return h.wazero.CompileModule(ctx, module)
}
