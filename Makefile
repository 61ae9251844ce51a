PREFIX ?= $(if $(filter 0,$(shell id -u)),/usr/local,$(HOME)/.local)
VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo unknown)
ARCHIVE = unwind-$(VERSION)-$(shell go env GOOS)-$(shell go env GOARCH)

# Without inlining, and with a lazier collector, typescript-go builds in half the time and
# checks programs just as fast.
export GOFLAGS := -buildvcs=false -gcflags=github.com/microsoft/typescript-go/internal/...=-l
export PATH := $(CURDIR)/.tools/bin:$(CURDIR)/node_modules/.bin:$(PATH)
export UNWIND_NODE ?= $(CURDIR)/.tools/bin/node26

# The page's types for the API come from its OpenAPI document.
API_TYPES = npm exec --no --workspace scripts/api-types -- openapi-typescript --array-length --enum-values
API_TYPES_FILE = static/src/server/api.ts

.PHONY: run build binary site page toolchain test test-tools lint api-types format test-go test-page test-packages load sweep sweep-llvm fuzz test262 bench install dist clean
.NOTPARALLEL:

run: build
	bin/unwind serve $(ARGS)

build: toolchain binary
	bin/unwind warm

binary: page
	@echo "==> Building bin/unwind (the first build takes a few minutes)"
	GOGC=400 go build -ldflags '-X main.version=$(VERSION)' -o bin/unwind ./cmd/unwind

# The compiler and the VM as WebAssembly, which `unwind export` puts in a site.
site: binary
	@echo "==> Building the compiler for browsers (the first build takes a few minutes)"
	GOGC=400 go run ./cmd/internal/sitebuild bin/unwind-site

page: node_modules/.package-lock.json
	npm run --if-present build

toolchain:
	@scripts/install.sh --once toolchain clang

node_modules/.package-lock.json: package-lock.json
	@echo "==> Installing the page's npm packages"
	npm ci

test: test-tools build site lint test-go test-page

test-tools:
	@scripts/install.sh toolchain clang oracle browser firefox postgres nats linter

lint: binary
	@scripts/install.sh linter
	go mod tidy -diff
	golangci-lint run
	go run ./scripts/internal/crossvet darwin/arm64 linux/arm64
	GOOS=js GOARCH=wasm go vet ./playground/... ./cmd/unwind-tab
	bin/unwind openapi | $(API_TYPES) | diff -q - $(API_TYPES_FILE) || { echo "Run make api-types."; exit 1; }
	npm run lint
	tsc -p compiler/runtime
	tsc -p .

api-types: binary
	bin/unwind openapi | $(API_TYPES) >$(API_TYPES_FILE)

format: node_modules/.package-lock.json
	gofmt -w *.go bench cmd compiler conformance internal playground sandbox scripts static web
	npm run format

test-go:
	go test -v -timeout 20m ./...

test-page:
	npm run --if-present test

# The archive and the installed binary, from a fresh clone that is then deleted.
test-packages:
	scripts/test-packages.sh

# A class of students, the cost of an edit and of NATS, and workers killed at random. About 4 minutes.
load: build
	@scripts/install.sh nats
	cd cmd/unwind && go test -count 1 -tags load -run TestLoad

# Unwind beside clang++ and Node. BENCH='-only fannkuch -runs 9' narrows it.
bench: build site
	@scripts/install.sh oracle clang browser
	go run ./bench $(BENCH)

# Every test program with every combination of engine and options. ONLY='sync-' narrows it.
sweep: test-tools build
	go test -v -count 1 -timeout 6h ./conformance -sweep -run '/$(ONLY)'

# LLVM IR from rustc and 200 files from llvm-stress, at every stage. It needs rustc on PATH.
sweep-llvm: toolchain
	go test -v -count 1 -timeout 1h ./playground/llvmsource -run TestOthers -stress 200 -rustc

# Generated programs against Node, and then the IR parser.
SEED ?= 1
fuzz: test-tools build
	go test -v -count 1 -timeout 3h -run TestGenerated ./conformance -seed $(SEED) -programs 10000 -everywhere 500
	go test -v -count 1 -timeout 3h -run TestHot ./conformance -seed $(SEED) -hot 10000 -hot-everywhere 120
	go test -run '^$$' -fuzz FuzzParse -fuzztime 1m ./compiler/ir
	go test -run '^$$' -fuzz FuzzIRInput -fuzztime 1m ./compiler

# A checkout of tc39/test262: make test262 SUITE=../test262 ARGS='-target wasm -sample 1500'.
test262: toolchain
	@scripts/install.sh oracle
	GOGC=400 go run ./scripts/internal/test262 $(ARGS) $(SUITE)

install: build
	install -d "$(DESTDIR)$(PREFIX)/bin"
	install -m 755 bin/unwind "$(DESTDIR)$(PREFIX)/bin/unwind"
	if [ -d bin/unwind-site ]; then cp -R bin/unwind-site "$(DESTDIR)$(PREFIX)/bin"; fi

dist: binary
	rm -rf dist/$(ARCHIVE)
	mkdir -p dist/$(ARCHIVE)/scripts
	cp -R bin/unwind $(wildcard bin/unwind-site) README.md LICENSE docs dist/$(ARCHIVE)
	cp scripts/install.sh dist/$(ARCHIVE)/scripts
	tar -C dist -czf dist/$(ARCHIVE).tar.gz $(ARCHIVE)
	rm -rf dist/$(ARCHIVE)
	@echo "==> dist/$(ARCHIVE).tar.gz"

clean:
	rm -rf bin dist static/dist
